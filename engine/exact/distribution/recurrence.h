#pragma once

#include <algorithm>
#include <vector>

#include "exact/distribution/costs.h"
#include "exact/distribution/free_moves.h"
#include "exact/distribution/kernels.h"
#include "exact/distribution/limits.h"
#include "exact/linear/lane_vector.h"

namespace oddsmith::distribution {

/// The step x(t, s) = sum of chance(e) * x(t - cost(e), e.to) for the moving states, whose cells
/// have their numbers. All states that have ended share the last cell, and other states count as 0.
/// Free moves between moving states are left out if they have cycles. Costs are whole and >= 0.
StepTable make_step_table(FreeMoves& free, const Costs& costs);

/// The step x(t, s) = sum of chance(e) * x(t - 1, e.from) over the edges that lead to s. A state
/// that has ended leads to itself, by a slot after the graph's `slot_count`, which must have
/// chance 1.
StepTable make_forward_table(const StateGraph& graph, std::size_t slot_count);

/// The latest layers of such a recurrence. They begin as 0.
template <typename T>
class Ring {
 public:
  /// `table` outlives this.
  Ring(const StepTable& table, std::size_t lanes)
      : table_(table), lanes_(lanes), values_(table.layers * table.cells * lanes) {}

  std::span<T> all() { return values_; }
  /// The lanes of a cell, `age` steps ago.
  std::span<T> cell(std::size_t cell, std::size_t age = 0) {
    const std::size_t layer = newest_ >= age ? newest_ - age : newest_ + table_.layers - age;
    return {values_.data() + (layer * table_.cells + cell) * lanes_, lanes_};
  }
  std::span<T> ended(std::size_t age = 0) { return cell(table_.cells - 1, age); }
  /// The newest layer's cells of states.
  std::span<T> states() { return {cell(0).data(), (table_.cells - 1) * lanes_}; }

  /// Adds a layer, in which the states that have ended are worth `value`.
  void advance(const T* chances, T value) {
    if (++newest_ == table_.layers) newest_ = 0;
    std::ranges::fill(ended(), value);
    step(table_, lanes_, chances, values_.data(), newest_);
  }

  /// Turns chances under kLeastChance into 0, before they become denormal and slow.
  void flush() {
    for (T& chance : values_) chance = chance < kLeastChance ? 0 : chance;
  }

 private:
  const StepTable& table_;
  std::size_t lanes_;
  std::vector<T, CacheLineAllocator<T>> values_;
  std::size_t newest_ = 0;
};

}  // namespace oddsmith::distribution

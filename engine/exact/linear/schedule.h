#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exact/options.h"
#include "graph/reach.h"

namespace oddsmith {

/// How much work a component gets. Only the first try of `auto` is quick.
enum class Effort : std::uint8_t { kQuick, kThorough };

/// States that are solved together: positions `first` to just before `last` of a Schedule.
struct Block {
  enum class Kind : std::uint8_t {
    kAcyclic,     ///< Each state depends only on itself and on earlier ones.
    kEliminated,  ///< One component, whose rows in the FillPattern begin at `number`.
    kChecked      ///< One component, the `number`th of those that are left to a CheckedSolver.
  };
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t number = 0;
  Kind kind = Kind::kAcyclic;

  std::uint32_t size() const { return last - first; }
};

/// Where the factors L and U have entries. Columns count from the first state of the block.
struct FillPattern {
  /// Row r has its entries of L from `bounds[2r]` and those of U from `bounds[2r + 1]`, all rising.
  std::vector<std::uint32_t> bounds{0};
  std::vector<std::uint32_t> columns;
  std::vector<bool> leads_back;  ///< By row: whether an edge leads to an earlier block.

  std::size_t rows() const { return bounds.size() / 2; }
};

/// The order in which the unknown states of a LinearSystem are solved, and by what means. It
/// depends on the graph alone, never on the chances.
struct Schedule {
  static constexpr std::uint32_t kExit = Components::kNone;

  const StateGraph* graph = nullptr;
  std::vector<std::uint8_t> followed;
  std::vector<StateId> order;
  std::vector<std::uint32_t> position;  ///< By state: its place in `order`, or kExit.
  std::vector<Block> blocks;            ///< An edge never leads to a later block.
  FillPattern fill;
  std::uint32_t widest_eliminated = 0;
  std::uint32_t checked_count = 0;
  /// How many roundings, at the very most, can bear on one number of a solution.
  double roundings = 0;

  /// The position that an edge leads to, or kExit.
  std::uint32_t target(const Edge& edge) const {
    return followed.empty() || followed[index(edge.slot)] != 0 ? position[index(edge.to)] : kExit;
  }
  std::span<const Edge> edges_at(std::size_t at) const {
    const std::uint32_t* first = graph->first_edge.data() + index(order[at]);
    return {graph->edges.data() + first[0], graph->edges.data() + first[1]};
  }
};

/// Throws TooLarge if `options` insist on elimination and a component is beyond its budget.
Schedule make_schedule(const StateGraph& graph, const StateMask& unknown,
                       std::span<const std::uint8_t> followed, const ExactOptions& options,
                       Effort effort);

}  // namespace oddsmith

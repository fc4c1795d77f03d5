#pragma once

#include <optional>
#include <vector>

#include "exact/linear_system.h"

namespace oddsmith::distribution {

/// The moves that add nothing to a counter, among the states in which a game goes on. Any number
/// of them fit into one step: in order if they form no cycle, or else by solving their equations.
class FreeMoves {
 public:
  /// `graph` outlives this. Which costs are 0 is the same at every point of a shape.
  FreeMoves(const StateGraph& graph, StateMask moving, const Weights& weights, std::size_t counter,
            const std::stop_token& stop);

  const StateGraph& graph() const { return graph_; }
  /// The states given as moving, less those from which free moves go round for ever.
  bool is_moving(StateId state) const { return moving_[index(state)] != 0; }
  bool is_free(SlotId slot) const { return free_[index(slot)] != 0; }
  bool exist() const { return !places_.empty(); }

  /// The moving states. Unless there are cycles, a free move leads to an earlier one.
  const std::vector<StateId>& order() const { return order_; }
  /// A moving state's position in `order`, if free moves exist.
  std::uint32_t place(StateId state) const { return places_[index(state)]; }
  /// Their equations if they have cycles, or else null. The caller factors them.
  LinearSystem* cycles() { return cycles_ ? &*cycles_ : nullptr; }
  /// What each solve of them takes, in edges visited, apart from iterations.
  double work_of_a_solve() const { return work_of_a_solve_; }
  /// The same for all iterations at one point since they were factored.
  double work_of_iterations() const;

 private:
  bool has_free_move(StateId state) const;
  /// Returns whether the component has a cycle that can be left.
  bool take(std::span<const StateId> component, const Components& components);

  const StateGraph& graph_;
  StateMask moving_;
  std::vector<std::uint8_t> free_;
  std::vector<StateId> order_;
  std::vector<std::uint32_t> places_;
  std::optional<LinearSystem> cycles_;
  double work_of_a_solve_ = 0;
};

}  // namespace oddsmith::distribution

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "exact/linear/lane_vector.h"
#include "graph/state_graph.h"

namespace oddsmith {

/// What the kernel of a Reduction works on.
struct ReductionTask {
  const StateGraph* graph;
  std::span<const std::uint32_t> states;
  std::span<const std::uint32_t> anchors;
  const double* chances;
  const double* gains;
  double* anchor_values;
};

/// Solves x(s) = gain(s) + sum of chance(e) * x(e.to), with x = 0 where the game has ended, for a
/// graph with few *anchors*: states to which an edge leads from a higher state.
///
/// One sweep from the last state to the first writes each x as a row of numbers: a constant, the
/// chance of ending before any anchor, and that of meeting each anchor first. The anchors' own few
/// equations are then eliminated. Nothing is subtracted, and the memory is used again.
class Reduction {
 public:
  /// Returns false if the graph has too many anchors or states. `graph` outlives the solves.
  bool prepare(const StateGraph& graph);

  /// `gains` is by state, and `chances` by slot. Returns false if a pivot underflows, or if
  /// some state with a way in cannot end, even one out of the start's reach.
  bool solve(const double* chances, const double* gains);

  /// x(state) in the last solve. `state` must be the start, or have an edge leading to it.
  double value(StateId state) const;
  /// A bound on the relative error of every x, if the gains have one sign.
  double error() const;

 private:
  void list_states();

  const StateGraph* graph_ = nullptr;
  std::vector<std::uint32_t> source_bound_;  ///< By state: above all that have an edge to it.
  std::vector<std::uint32_t> swept_;         ///< The unended states with a way in, rising.
  std::vector<std::uint32_t> ended_;
  std::vector<std::uint32_t> anchors_;
  std::vector<double> anchor_values_;
  std::size_t width_ = 0;  ///< Of a row.
  LaneVector rows_;
};

}  // namespace oddsmith

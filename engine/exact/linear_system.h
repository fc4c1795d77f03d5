#pragma once

#include <memory>
#include <span>

#include "exact/options.h"
#include "graph/reach.h"
#include "graph/state_graph.h"

namespace oddsmith {

/// How far one point's solutions can be trusted.
struct Accuracy {
  Solver solver = Solver::kElimination;
  double error = 0;       ///< A bound on the relative error.
  bool converged = true;  ///< If not, the solutions mean nothing.
  std::uint64_t iterations = 0;
};

/// The equations x(s) = b(s) + sum of chance(e) * x(e.to), one for each unknown state s, over those
/// edges e of s that are followed and lead to an unknown state. Every other edge is an exit, and
/// each unknown state must have a path to one. Planned once for a shape; serves one thread.
///
/// Vectors hold `weights.lanes()` numbers for each state of the graph. The entries of states that
/// are not unknown are neither read nor written. A point's result does not depend on the others.
class LinearSystem {
 public:
  /// `graph` has no choices and outlives this. `followed` is by slot; empty follows all.
  /// This and the solves throw TooLarge if `options` name a solver that cannot take a component.
  LinearSystem(const StateGraph& graph, const StateMask& unknown,
               std::span<const std::uint8_t> followed, const ExactOptions& options);
  LinearSystem(LinearSystem&&) noexcept;
  ~LinearSystem();

  /// Takes the chances that later solves use. `weights` outlives those solves.
  void factor(const Weights& weights);
  /// Turns b into x. With b >= 0, each entry of x is accurate relative to itself.
  void solve(std::span<double> values);
  /// The same with every edge reversed: b of 1 at one state gives the expected visits from it.
  void solve_transposed(std::span<double> values);
  /// Of all solves since `factor`. An overflow counts as not converged.
  Accuracy accuracy(std::size_t lane) const;

  /// About how many numbers `factor` keeps for each lane.
  std::size_t numbers_per_lane() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace oddsmith

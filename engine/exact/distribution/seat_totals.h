#pragma once

#include <map>

#include "exact/distribution/absorption.h"
#include "exact/distribution/curve.h"
#include "results/metric.h"

namespace oddsmith::distribution {

/// Whether a seat in this state is in the middle of a turn.
inline bool is_within_turn(const StateGraph& graph, const Weights& weights, StateId state) {
  return !graph.has_ended(state) && weights.cost(kLength, graph.edges_of(state)[0].slot) == 0;
}

/// The totals of all seats in the games that end in some round, from those of one seat: in its
/// games still going `before` and `after` that round, and in those that `ended` in it. They are
/// sums of independent totals: the winner's, and those of the seats that have moved and that have
/// not.
template <typename Totals, typename Product>
Totals totals_of_round(const Totals& before, const Totals& after, const Totals& ended,
                       std::size_t seats, const Product& product) {
  // After each pass: the games won by any of so many seats, and by the first of them.
  Totals any = ended;
  Totals first = ended;
  for (std::size_t seat = 1; seat < seats; ++seat) {
    first = product(first, before);
    any = product(any, after);
    any.add(first);
  }
  return any;
}

/// A counter that all seats add to, such as rolls, up to the move that wins. It follows one seat's
/// turns and totals jointly.
class SeatTotals {
 public:
  /// `absorption` outlives this. `weights` are those of any point of the shape.
  SeatTotals(const AbsorptionProbabilities& absorption, const Weights& weights,
             std::size_t counter);

  /// Fills the curve until its needs are met or the budget is spent.
  void find(const Weights& point, DistributionQuery& asked);

  /// The least or greatest total of a game that ends. Some game must end, and for the greatest one
  /// seat's total must be bounded. Throws TooLarge.
  double extreme(const Costs& costs, bool greatest) const;

 private:
  /// The least total, times `sign`, with which a game reaches each state.
  using Lows = std::map<StateId, double>;

  Lows lows_after_a_turn(Lows leaving, const Costs& costs, double sign, double& work) const;

  const AbsorptionProbabilities& absorption_;
  FreeMoves within_turns_;  ///< Games rest between turns.
};

}  // namespace oddsmith::distribution

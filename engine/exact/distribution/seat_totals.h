#pragma once

#include <map>

#include "exact/distribution/curve.h"
#include "exact/distribution/prospects.h"

namespace oddsmith::distribution {

/// A counter that all seats add to, such as rolls, up to the move that wins.
///
/// It follows one seat's turns and totals jointly. If seat i wins in round n, the total is a sum
/// of independent ones: its own, those of the seats before it after n turns without ending, and
/// those of the others after n - 1.
class SeatTotals {
 public:
  /// `prospects` outlives this. `weights` are those of any point of the shape.
  SeatTotals(const Prospects& prospects, const Weights& weights, std::size_t counter);

  /// Fills the curve until at most the share `needs.rest` of its tail is left out. Throws TooLarge.
  void find(const Weights& point, Inquiry& inquiry);

  /// The least or greatest total of a game that ends. Some game must end, and for the greatest one
  /// seat's total must be bounded. Throws TooLarge.
  double extreme(const Costs& costs, bool greatest) const;

 private:
  /// The least total, times `sign`, with which a game reaches each state.
  using Lows = std::map<StateId, double>;

  Lows lows_after_a_turn(Lows leaving, const Costs& costs, double sign, double& work) const;

  const Prospects& prospects_;
  FreeMoves within_turns_;  ///< Games rest between turns.
};

}  // namespace oddsmith::distribution

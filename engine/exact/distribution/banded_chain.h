#pragma once

#include <vector>

#include "exact/distribution/absorption.h"
#include "exact/distribution/curve.h"
#include "exact/distribution/stencil.h"

namespace oddsmith::distribution {

/// Follows a game forwards whose moves all cost one unit and lead to states with nearby numbers,
/// as on a long board. The games then stay within a window of states, and only that is stepped.
class BandedChain {
 public:
  /// Whether the moves between live states are short enough.
  static bool suits(const AbsorptionProbabilities& absorption);

  /// `absorption` outlives this.
  explicit BandedChain(const AbsorptionProbabilities& absorption);

  /// Fills the query's curve until its needs are met, or the budget is seen to be too small.
  void follow(const Weights& point, DistributionQuery& asked) const;

 private:
  /// The games of one point.
  struct Window {
    /// By state, with a margin on each side: 0 outside the window.
    double* chances;
    double* spare;  ///< The same, a step ago.
    std::size_t first;
    std::size_t last;  ///< One past it.
    std::size_t spare_first = 0;
    std::size_t spare_last = 0;
    std::vector<double> held;  ///< The chances of its irregular states, during a step.
  };
  struct Exit {
    std::size_t from;
    SlotId slot;
  };

  double chance_of_ending(const Window& window, const Weights& point) const;
  void advance(Window& window, const Weights& point, double floor) const;
  double chance_of_ending_later(const Window& window, std::size_t lane) const;
  double work_of_a_step(const Window& window) const;
  /// A guess at the work until any game ends, which errs low while the window grows.
  double work_ahead(const Window& window) const;

  const AbsorptionProbabilities& absorption_;
  std::size_t reach_;  ///< Of the longest move.
  Stencil stencil_;
  std::vector<Stencil::Tap> arrivals_;  ///< The taps, seen from where they lead.
  std::vector<Exit> exits_;             ///< The moves that end the game, by state.
};

}  // namespace oddsmith::distribution

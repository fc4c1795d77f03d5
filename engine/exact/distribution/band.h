#pragma once

#include <vector>

#include "exact/distribution/curve.h"
#include "exact/distribution/kernels.h"
#include "exact/distribution/prospects.h"

namespace oddsmith::distribution {

/// Follows a game forwards whose moves all cost one unit and lead to states with nearby numbers,
/// as on a long board. The games then stay within a window of states, and only that is stepped.
class Band {
 public:
  /// Whether the moves between live states are short enough.
  static bool suits(const Prospects& prospects);

  /// `prospects` outlives this.
  Band(const Prospects& prospects, std::size_t slot_count);

  /// Fills the inquiry's curve until its needs are met, or the budget is seen to be too small.
  void follow(const Weights& point, Inquiry& inquiry) const;

 private:
  /// The games of one point.
  struct Window {
    std::vector<double> chances;  ///< By state: 0 outside the window.
    std::vector<double> spare;    ///< All 0.
    std::size_t first;
    std::size_t last;  ///< One past it.
    double work = 0;   ///< Of the last step.
  };
  struct Exit {
    std::size_t from;
    SlotId slot;
  };

  bool continues(const Stretch& stretch, std::size_t state) const;
  double chance_of_ending(const Window& window, const Weights& point) const;
  void advance(Window& window, const Weights& point, double floor) const;
  double chance_of_ending_later(const Window& window, std::size_t lane) const;
  /// A guess at the work until any game ends, which errs low while the window grows.
  double work_ahead(const Window& window) const;

  const Prospects& prospects_;
  std::size_t reach_;  ///< Of the longest move.
  StepTable table_;
  std::vector<Stretch> stretches_;
  std::vector<double> work_before_;  ///< By stretch, and one more.
  std::vector<Exit> exits_;          ///< The moves that end the game, by state.
};

}  // namespace oddsmith::distribution

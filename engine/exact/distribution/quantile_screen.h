#pragma once

#include <vector>

#include "exact/distribution/recurrence.h"

namespace oddsmith::distribution {

/// Quantiles of the number of moves, in a game that always ends, stepped in single precision: half
/// the work. A quantile is a whole number, so it is exact if the chances on its two sides are
/// further from the target than rounding can carry them. If they are not, there is no answer.
class QuantileScreen {
 public:
  /// Every move of `table` costs one unit.
  QuantileScreen(StepTable table, StateId start);

  /// Steps until the chance of ending later is under `least` in every lane, or for long enough.
  void step(const Weights& weights, double least);
  /// The least number of moves after which that chance is at most `later`, or NaN.
  double first_with_later(double later, std::size_t lane) const;

 private:
  /// A bound on the relative error after so many moves.
  double error(std::size_t moves) const { return error_per_move_ * static_cast<double>(moves + 1); }

  StepTable table_;
  StateId start_;
  double error_per_move_;
  std::size_t lanes_ = 0;
  std::size_t moves_ = 0;  ///< Made by the last `step`.
  std::vector<float> chances_;
  std::vector<float> history_;  ///< By moves made, then lane.
};

}  // namespace oddsmith::distribution

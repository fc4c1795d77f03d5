#pragma once

#include <stop_token>

#include "base/error.h"

namespace oddsmith::loot {

/// Keeps account of a formula's work and of its error. Work is counted, never timed, so that a
/// point is answered or refused alike on every machine.
class WorkBudget {
 public:
  explicit WorkBudget(std::stop_token stop) : stop_(std::move(stop)) {}

  /// Call it before the work. A step is about one complex multiplication.
  void spend(double steps) {
    throw_if_stopped(stop_);
    if (spent_ + steps > kMostSteps) throw TooLarge("the formula would take too long");
    spent_ += steps;
  }

  void allow_error(double error) { error_ = error <= error_ || error_ != error_ ? error_ : error; }
  const std::stop_token& stop() const { return stop_; }
  /// The largest error allowed so far, or NaN if one of them was NaN.
  double error() const { return error_; }

  /// What a logarithm or an exponential costs.
  static constexpr double kLogSteps = 20;

 private:
  static constexpr double kMostSteps = 1e10;

  std::stop_token stop_;
  double spent_ = 0;
  double error_ = 0;
};

}  // namespace oddsmith::loot

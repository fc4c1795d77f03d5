#pragma once

#include "base/numbers.h"

namespace oddsmith::distribution {

/// The chance of some games, with the mean and variance of their totals, kept so that no digits
/// cancel (West, 1979).
class Mixture {
 public:
  Mixture() = default;
  Mixture(double chance, double mean, double variance = 0)
      : chance_(chance), mean_(mean), squares_(chance * variance) {}

  double chance() const { return chance_; }
  double mean() const { return chance_ > 0 ? mean_ : kNaN; }
  double variance() const { return squares_ / chance_; }

  void add(const Mixture& other) {
    if (other.chance_ == 0) return;
    const double distance = other.mean_ - mean_;
    const double share = other.chance_ / (chance_ + other.chance_);
    squares_ += other.squares_ + distance * share * distance * chance_;
    mean_ += distance * share;
    chance_ += other.chance_;
  }

  /// Both happen, independently, and their totals add up.
  Mixture operator*(const Mixture& other) const {
    Mixture both(chance_ * other.chance_, mean_ + other.mean_);
    both.squares_ = squares_ * other.chance_ + other.squares_ * chance_;
    return both;
  }

 private:
  double chance_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace oddsmith::distribution

#pragma once

#include <vector>

#include "graph/slots.h"

namespace oddsmith::distribution {

/// A counter's costs at one point, as whole multiples of their greatest common unit if they have
/// one. Totals of such costs are exact, and 160 gems a pull take one step and not 160.
class Costs {
 public:
  Costs(const Weights& weights, std::size_t counter, std::size_t lane = 0);
  /// By slot.
  explicit Costs(std::vector<double> costs);

  /// In units.
  double operator[](SlotId slot) const { return in_units_[index(slot)]; }
  bool are_whole() const { return whole_; }
  bool may_be_negative() const { return negative_; }
  /// The largest size of a cost, in units.
  double largest() const { return largest_; }
  /// Whether both are the same multiples, of whatever unit.
  bool is_like(const Costs& other) const {
    return whole_ == other.whole_ && in_units_ == other.in_units_;
  }

  /// What a total in units comes to.
  double amount(double total) const { return total * numerator_ / denominator_; }
  /// The greatest total that is at most `amount`, forgiving the rounding of a decimal.
  double total_within(double amount) const;
  /// The greatest total that is less than `amount`, likewise.
  double total_below(double amount) const;
  /// Totals this close to `total` differ from it only by rounding.
  double blur(double total) const;

 private:
  bool try_denominator(double denominator);

  std::vector<double> in_units_;
  double numerator_ = 1;
  double denominator_ = 1;
  double largest_ = 0;
  bool whole_ = false;
  bool negative_ = false;
};

/// What every move costs at one point, or NaN if they differ or there are none.
double common_cost(const Weights& weights, std::size_t counter, std::size_t lane);

}  // namespace oddsmith::distribution

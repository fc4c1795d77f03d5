#include "exact/distribution/costs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"

namespace oddsmith::distribution {
namespace {

/// The relative error of a number that took a few operations to compute.
constexpr double kRounding = 1e-15;
/// The same of a sum of many such numbers.
constexpr double kSumRounding = 1e-13;
/// Tried as a unit: decimals of so many places, and so small a part of the smallest cost.
constexpr int kMostPlaces = 9;
constexpr int kMostParts = 360;
/// Scaled up further, any number would look whole.
constexpr double kMostScaled = 1e12;

bool is_nearly_whole(double x) {
  return std::abs(x) <= kMaxWhole && std::abs(x - std::round(x)) <= kRounding * std::abs(x);
}

std::vector<double> costs_of(const Weights& weights, std::size_t counter, std::size_t lane) {
  std::vector<double> costs(weights.slot_count());
  for (std::size_t slot = 0; slot < costs.size(); ++slot) {
    costs[slot] = weights.cost(counter, slot_id(slot), lane);
  }
  return costs;
}

}  // namespace

Costs::Costs(const Weights& weights, std::size_t counter, std::size_t lane)
    : Costs(costs_of(weights, counter, lane)) {}

Costs::Costs(std::vector<double> costs) : in_units_(std::move(costs)) {
  double smallest = kInfinity;
  for (const double cost : in_units_) {
    negative_ |= cost < 0;
    if (cost != 0) smallest = std::min(smallest, std::abs(cost));
  }
  double power = 1;
  for (int places = 0; places <= kMostPlaces && !whole_; ++places, power *= 10) {
    whole_ = try_denominator(power);
  }
  for (int parts = 1; parts <= kMostParts && !whole_; ++parts) {
    whole_ = try_denominator(parts / smallest);
  }
  largest_ = largest_size(in_units_);
}

bool Costs::try_denominator(double denominator) {
  std::int64_t divisor = 0;
  for (const double cost : in_units_) {
    const bool telling = denominator == 1 || std::abs(cost * denominator) <= kMostScaled;
    if (!telling || !is_nearly_whole(cost * denominator)) return false;
    divisor = std::gcd(divisor, std::llround(cost * denominator));
  }
  numerator_ = static_cast<double>(std::max<std::int64_t>(divisor, 1));
  denominator_ = denominator;
  for (double& cost : in_units_) cost = std::round(cost * denominator) / numerator_;
  return true;
}

double Costs::total_within(double amount) const {
  if (!whole_) return amount + blur(amount);
  const double scaled = amount * denominator_;
  return std::floor((is_nearly_whole(scaled) ? std::round(scaled) : scaled) / numerator_);
}

double Costs::total_below(double amount) const {
  return whole_ ? -total_within(-amount) - 1 : std::nextafter(amount - blur(amount), -kInfinity);
}

double Costs::blur(double total) const {
  return whole_ ? 0 : kSumRounding * (std::abs(total) + (negative_ ? largest_ : 0));
}

double common_cost(const Weights& weights, std::size_t counter, std::size_t lane) {
  if (weights.slot_count() == 0) return kNaN;
  const double cost = weights.cost(counter, {}, lane);
  for (std::size_t slot = 1; slot < weights.slot_count(); ++slot) {
    if (weights.cost(counter, slot_id(slot), lane) != cost) return kNaN;
  }
  return cost;
}

}  // namespace oddsmith::distribution

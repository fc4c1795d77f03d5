#include "simulate/tally/readings.h"

#include <algorithm>
#include <cmath>

namespace oddsmith {

void Readings::add(std::int64_t value, double amount) {
  least_ = std::min(least_, amount);
  greatest_ = std::max(greatest_, amount);
  if (has_too_many_values()) return;
  by_value_[value].add(amount);
  keep_bounded();
}

void Readings::merge(const Readings& other) {
  drift_.merge(other.drift_);
  least_ = std::min(least_, other.least_);
  greatest_ = std::max(greatest_, other.greatest_);
  too_many_ |= other.too_many_;
  for (const auto& [value, sums] : other.by_value_) by_value_[value].merge(sums);
  keep_bounded();
}

void Readings::keep_bounded() {
  if (by_value_.size() > kMaxValues) too_many_ = true;
  if (has_too_many_values()) by_value_.clear();
}

bool Readings::drifts(double errors) const {
  const SampleMoments drift = drift_.moments();
  // A standard error from a few games is itself uncertain.
  const double doubt = 1 + errors * errors / static_cast<double>(games());
  return std::abs(drift.mean) > errors * doubt * drift.mean_se;
}

void Readings::write(ByteWriter& out) const {
  drift_.write(out);
  out.number(too_many_ ? 1 : 0);
  out.number(by_value_.size());
  for (const auto& [value, sums] : by_value_) {
    out.number(static_cast<std::uint64_t>(value));
    sums.write(out);
  }
}

void Readings::read(ByteReader& in) {
  drift_.read(in);
  too_many_ = in.number() != 0;
  for (std::uint64_t left = in.number(); left > 0; --left) {
    by_value_[static_cast<std::int64_t>(in.number())].read(in);
  }
}

void Readings::write_range(ByteWriter& out) const {
  out.real(least_);
  out.real(greatest_);
}

void Readings::read_range(ByteReader& in) {
  least_ = in.real();
  greatest_ = in.real();
}

}  // namespace oddsmith

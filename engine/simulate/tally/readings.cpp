#include "simulate/tally/readings.h"

#include <cmath>

namespace oddsmith {

void Readings::add(std::int64_t value, double amount) {
  if (has_too_many_values()) return;
  by_value_[value].add(amount);
  keep_bounded();
}

void Readings::merge(const Readings& other) {
  drift_.merge(other.drift_);
  too_many_ |= other.too_many_;
  for (const auto& [value, sums] : other.by_value_) by_value_[value].merge(sums);
  keep_bounded();
}

void Readings::keep_bounded() {
  if (by_value_.size() > kMaxValues) too_many_ = 1;
  if (has_too_many_values()) by_value_.clear();
}

bool Readings::drifts(double errors) const {
  const SampleMoments drift = drift_.moments();
  // A standard error from a few games is itself uncertain.
  const double doubt = 1 + errors * errors / static_cast<double>(games());
  return std::abs(drift.mean) > errors * doubt * drift.mean_se;
}

void Readings::write(TallyWriter& out) const {
  drift_.write(out);
  out.write(too_many_, std::uint64_t{by_value_.size()});
  for (const auto& [value, sums] : by_value_) {
    out.write(value);
    sums.write(out);
  }
}

void Readings::read(TallyReader& in) {
  drift_.read(in);
  std::uint64_t size = 0;
  in.read(too_many_, size);
  for (std::uint64_t i = 0; i < size; ++i) {
    std::int64_t value = 0;
    in.read(value);
    by_value_[value].read(in);
  }
}

}  // namespace oddsmith

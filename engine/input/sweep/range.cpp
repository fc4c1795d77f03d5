#include "input/sweep/range.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace oddsmith {
namespace {

constexpr std::int64_t kMaxValues = 100'000'000;

/// The least power of ten that makes every one of `numbers` whole, with `room` to multiply by.
std::optional<double> decimal_scale(std::initializer_list<double> numbers, double room) {
  double scale = 1;
  for (int digits = 0; digits <= 22; ++digits, scale *= 10) {
    const auto fits = [&](double x) {
      return std::round(x * scale) / scale == x && std::abs(x * scale) * room <= kMaxWhole / 4;
    };
    if (std::ranges::all_of(numbers, fits)) return scale;
  }
  return std::nullopt;
}

/// The short decimal that `value` misses only by rounding, or else `value`.
double tidied(double value) {
  std::array<char, 32> digits;
  const auto written =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::scientific, 11);
  double tidy = value;
  std::from_chars(digits.begin(), written.ptr, tidy);
  return std::abs(tidy - value) <= 2e-14 * std::abs(value) ? tidy : value;
}

}  // namespace

Range::Range(const Value& table, Scope& scope) {
  table.allow_only({"from", "to", "step", "count", "scale"});
  from_ = origin_ = scope.constant(table.require("from", "1"));
  to_ = scope.constant(table.require("to", "10"));
  const Value* step = table.find("step");
  const Value* count = table.find("count");
  const Value* scale = table.find("scale");
  logarithmic_ = scale != nullptr && scale->as_choice({"linear", "log"}) == 1;
  if (step != nullptr && count != nullptr) {
    throw InputError(count->location, "a range has a `step` or a `count`, not both");
  }
  if (logarithmic_ && (count == nullptr || from_ <= 0 || to_ <= 0)) {
    throw InputError(scale->location, "a log scale needs a `count`, and `from` and `to` above 0");
  }
  if (!std::isfinite((to_ - from_) * kMaxValues)) {
    throw InputError(table.location, "this range is too wide to compute with");
  }
  if (count == nullptr) {
    space_by_step(step != nullptr ? *step : table, step != nullptr ? scope.constant(*step) : 1);
  } else {
    const std::int64_t size =
        scope.whole_constant(*count, "`count` (the limit of an axis)", 1, kMaxValues);
    space_by_count(*count, static_cast<std::uint64_t>(size));
  }
}

void Range::space_by_step(const Value& table, double step) {
  if (step == 0) throw InputError(table.location, "a `step` of 0 never reaches `to`; use another");
  if ((to_ - from_) / step < 0) {
    throw InputError(table.location,
                     "no value lies from {} to {} in steps of {}; swap the ends or the step's sign",
                     readable(from_), readable(to_), readable(step));
  }
  stride_ = step;
  // A `to` that is missed only by rounding is included.
  double steps = std::floor((to_ - from_) / step * (1 + 1e-14) + 1e-9);
  if (const std::optional<double> scale = decimal_scale({from_, to_, step}, 1)) {
    scale_ = *scale;
    origin_ = std::round(from_ * scale_);
    stride_ = std::round(step * scale_);
    steps = std::floor((std::round(to_ * scale_) - origin_) / stride_);
  }
  if (steps >= kMaxValues) {
    throw InputError(table.location,
                     "this range has {} values, and the limit of an axis is {}; take a larger step",
                     readable(steps + 1), with_commas(kMaxValues));
  }
  size_ = static_cast<std::uint64_t>(steps) + 1;
}

void Range::space_by_count(const Value& table, std::uint64_t count) {
  size_ = count;
  if (count == 1 && from_ != to_) {
    throw InputError(table.location, "one value cannot be both `from` and `to`; raise `count`");
  }
  if (count == 1) return;
  const auto gaps = static_cast<double>(count - 1);
  stride_ = (to_ - from_) / gaps;
  if (const std::optional<double> scale = decimal_scale({from_, to_}, gaps)) {
    scale_ = *scale * gaps;
    origin_ = std::round(from_ * *scale) * gaps;
    stride_ = std::round(to_ * *scale) - std::round(from_ * *scale);
  }
}

double Range::operator[](std::uint64_t i) const {
  const auto position = static_cast<double>(i);
  if (i == 0) return from_;
  if (!logarithmic_) {
    const double value = (origin_ + position * stride_) / scale_;
    return i + 1 == size_ && std::abs(value - to_) <= 1e-9 * std::abs(stride_ / scale_) ? to_
                                                                                        : value;
  }
  if (i + 1 == size_) return to_;
  const double share = position / static_cast<double>(size_ - 1);
  return tidied(std::exp(std::lerp(std::log(from_), std::log(to_), share)));
}

bool Range::is_whole() const {
  if (!logarithmic_ && std::fmod(stride_, scale_) != 0) return false;
  const std::uint64_t checked = logarithmic_ ? size_ : 1;
  for (std::uint64_t i = 0; i < checked; ++i) {
    if (!oddsmith::is_whole((*this)[i])) return false;
  }
  return oddsmith::is_whole((*this)[size_ - 1]);
}

}  // namespace oddsmith

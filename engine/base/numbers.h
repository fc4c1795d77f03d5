#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace oddsmith {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// Doubles hold every whole number up to this size.
inline constexpr double kMaxWhole = 9007199254740992.0;

/// Chances this close count as equal in a quantile, a mode or a choice.
inline constexpr double kTie = 1e-12;

/// Points that are solved side by side. It is the same on every instruction set.
inline constexpr std::size_t kLanes = 16;

inline bool is_whole(double x) {
  return std::abs(x) <= kMaxWhole && x == static_cast<double>(static_cast<long long>(x));
}

/// The whole number that `x` misses only by rounding, as 0.07 * 100 misses 7; or else `x`.
inline double nearly_whole(double x) {
  if (is_whole(x)) return x;
  const double nearest = std::round(x);
  return std::abs(x - nearest) <= 4e-16 * std::abs(x) ? nearest : x;
}

/// The largest absolute value, or 0 if there is none. NaN is passed over.
inline double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// Makes every bit depend on every other: the finaliser of Steele, Lea and Flood's SplitMix64.
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace oddsmith

#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

namespace oddsmith {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// Doubles hold every whole number up to this size.
inline constexpr double kMaxWhole = 9007199254740992.0;

/// Chances this close count as equal in a quantile, a mode or a choice.
inline constexpr double kTie = 1e-12;

/// Points that are solved side by side. It is the same on every instruction set.
inline constexpr std::size_t kLanes = 16;

inline bool is_whole(double x) { return std::abs(x) <= kMaxWhole && x == std::floor(x); }

}  // namespace oddsmith

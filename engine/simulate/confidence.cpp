#include "simulate/confidence.h"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "simulate/tally/power_sums.h"

namespace oddsmith {
namespace {

/// Student's counterpart of kNormalBound.
double student_bound(std::uint64_t count) {
  // From here on, the first term of its expansion is right to a millionth.
  constexpr double kManyDegrees = 2000;
  const auto degrees = static_cast<double>(count - 1);
  if (degrees >= kManyDegrees) {
    return kNormalBound * (1 + (kNormalBound * kNormalBound + 1) / (4 * degrees));
  }
  // Rounded, so that the last bits of the C library's functions stay out of the results.
  return std::round(1e6 * boost::math::quantile(boost::math::students_t(degrees), 0.975)) / 1e6;
}

}  // namespace

SimulatedNumber estimate_chance(std::uint64_t count, std::uint64_t games) {
  if (games == 0) return {};
  const auto tries = static_cast<double>(games);
  const auto hits = static_cast<double>(count);
  const double share = hits / tries;
  const double variance = share * static_cast<double>(games - count);
  const double square = kNormalBound * kNormalBound;
  const double reach = kNormalBound * std::sqrt(variance + square / 4);
  return {.value = share,
          .error = std::sqrt(variance) / tries,
          .low = count == 0 ? 0 : (hits + square / 2 - reach) / (tries + square),
          .high = count == games ? 1 : (hits + square / 2 + reach) / (tries + square)};
}

SimulatedNumber estimate_mean(double mean, double error, std::uint64_t count) {
  if (count < 2) return {.value = mean};
  const double reach = student_bound(count) * error;
  return {.value = mean, .error = error, .low = mean - reach, .high = mean + reach};
}

}  // namespace oddsmith

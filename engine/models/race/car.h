#pragma once

#include <bit>
#include <cstdint>

namespace oddsmith::race {

/// A race is cut off when its speed leaves this range. Within it, neither the variance of its
/// time nor the square of its speed overflows.
inline constexpr double kSlowest = 1e-60;
inline constexpr double kFastest = 1e150;

/// A race between two balls. It holds only doubles, so that lanes can keep it field by field.
struct Car {
  // What the expressions of a phase read, in the order of their variables:
  double speed = 0;
  double balls = 0;
  double road = 0;
  double time = 0;

  double obstacles = 0;
  double presses = 0;
  double reach = 0;  ///< The road at which the energy is spent.
  double top_speed = 0;
  double next_key = 0;  ///< The earliest time of the next press.
  double band_time = 0;

  // Over the phases that count towards `swing`:
  double log_speed = 0;  ///< Relative to the speed with which they began.
  double swing_time = 0;
  double swing_sum = 0;  ///< Of log speed, weighted by time.
  double swing_squares = 0;
};

/// The random numbers of one race in one phase, so that they stay with its balls whatever other
/// races and phases do. This is xoroshiro128+ (Blackman and Vigna, "Scrambled linear pseudorandom
/// number generators", 2021), seeded from a RandomStream.
struct Dice {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  std::uint64_t next() {
    const std::uint64_t word = low + high;
    high ^= low;
    low = std::rotl(low, 24) ^ high ^ (high << 16);
    high = std::rotl(high, 37);
    return word;
  }
};

/// From [0, 1), in steps of 2^-52.
inline double share_of(std::uint64_t word) { return static_cast<double>(word >> 12) * 0x1p-52; }

}  // namespace oddsmith::race

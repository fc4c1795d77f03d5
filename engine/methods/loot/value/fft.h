#pragma once

#include <cstddef>
#include <vector>

namespace oddsmith::loot {

/// The most points of one transform. It then takes about 0.5 GB.
inline constexpr std::size_t kMostFftPoints = std::size_t{1} << 24;

/// The least quick size for a transform of `points` points.
std::size_t fft_size(std::size_t points);

struct Convolution {
  std::vector<double> chances;
  double error = 0;  ///< Bounds the rounding in any sum of consecutive chances.
};

/// The cyclic convolution of two distributions of one size, which `fft_size` gave.
Convolution convolve(std::vector<double> a, std::vector<double> b);

/// The cyclic convolution of `count` copies of a distribution: its transform to that power.
Convolution convolution_power(std::vector<double> chances, double count);

}  // namespace oddsmith::loot

#include "simulate/lottery.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kAllWords = ~std::uint64_t{0};

/// log((1 + s) / (1 - s)), for |s| up to 0.18.
double log_ratio(double s) {
  double sum = 0;
#pragma GCC unroll 11
  for (int odd = 21; odd > 0; odd -= 2) sum = sum * (s * s) + 1.0 / odd;
  return 2 * s * sum;
}

/// -log(1 - chance). The C library's logarithm rounds differently on processors with and without
/// fused multiply-add, so this one is made of plain arithmetic.
double hazard_of(double chance) {
  if (chance >= 1) return kInfinity;
  if (chance < 0.25) return log_ratio(chance / (2 - chance));
  int exponent = 0;
  const double fraction = std::frexp(1 - chance, &exponent) * std::numbers::sqrt2;
  return log_ratio((1 - fraction) / (1 + fraction)) + (0.5 - exponent) * std::numbers::ln2;
}

}  // namespace

std::uint64_t words_for(double share) {
  return share >= 1 ? kAllWords : static_cast<std::uint64_t>(std::ceil(share * 0x1p64));
}

std::vector<AliasColumn> alias_columns(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<AliasColumn> columns;
  std::vector<double> heights;
  std::vector<std::uint32_t> low;
  std::vector<std::uint32_t> high;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    columns.push_back({.threshold = kAllWords, .alias = i});
    heights.push_back(weights[i] / total * static_cast<double>(weights.size()));
    (heights[i] < 1 ? low : high).push_back(i);
  }
  // Only likely outcomes are ever subtracted from, so rare ones keep all their digits.
  while (!low.empty() && !high.empty()) {
    const std::uint32_t taker = low.back();
    const std::uint32_t giver = high.back();
    low.pop_back();
    columns[taker] = {.threshold = words_for(heights[taker]), .alias = giver};
    heights[giver] = (heights[giver] - 1) + heights[taker];
    if (heights[giver] >= 1) continue;
    high.pop_back();
    low.push_back(giver);
  }
  return columns;
}

std::size_t draw_once(std::span<const double> weights, std::uint64_t word) {
  const double scale = 1 / std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::size_t likeliest = std::ranges::max_element(weights) - weights.begin();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (i == likeliest) continue;  // It takes what is left, and so all the rounding.
    const std::uint64_t words = words_for(weights[i] * scale);
    if (word < words) return i;
    word -= words;
  }
  return likeliest;
}

Geometric::Geometric(double chance) : hazard_(hazard_of(chance)) {}

double Geometric::failures(std::uint64_t word) const {
  if (hazard_ == 0) return kInfinity;
  const double uniform = std::min(static_cast<double>(word) * 0x1p-64, 1 - 0x1p-53);
  return std::floor(hazard_of(uniform) / hazard_);
}

}  // namespace oddsmith

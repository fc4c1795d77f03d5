// By the Euler-Maclaurin formula the trapezoidal rule of stride h is a series in h^2. Romberg
// extrapolates it to h = 0 for an integral; extrapolating to h = 1 gives the sum over whole
// numbers.
#include "methods/loot/formula/summation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"

namespace oddsmith::loot {
namespace {

constexpr std::size_t kHalvings = 6;
constexpr std::size_t kStrides = std::size_t{1} << kHalvings;
constexpr double kPanelTolerance = 2e-13;
/// Rounding a rate shifts a narrow bulk by this share of its centre, which no splitting mends.
constexpr double kBulkShift = 4e-16;
constexpr double kNegligiblePanel = 1e-18;
constexpr int kMostSplits = 50;

class Panels {
 public:
  Panels(const Summand& summand, std::size_t size, LocationScale scale, Support support)
      : summand_(&summand),
        unit_(scale.unit),
        tolerance_(std::max(kPanelTolerance, kBulkShift * scale.centre / scale.unit)),
        whole_(support == Support::kWhole),
        sums_{std::vector(size, 0.)} {}

  /// `length` is a power of two.
  void add(double from, double length) {
    if (whole_ && length <= kStrides) return add_terms(from, static_cast<std::size_t>(length));
    add_panel(from, length, sample(from, length, {}), 0);
  }

  bool has_died_away(double at, double length) const {
    std::vector<double> values(sums_.values.size());
    (*summand_)(at, values);
    return !(largest_size(values) * length / unit_ > kNegligiblePanel * largest_size(sums_.values));
  }

  const Sums& sums() const { return sums_; }

 private:
  using Samples = std::vector<std::vector<double>>;  ///< By stride, and one more.
  struct Estimate {
    double value;
    double error;
  };

  /// `known` is empty, or holds every other sample.
  Samples sample(double from, double length, std::span<const std::vector<double>> known) const {
    Samples samples(kStrides + 1, std::vector<double>(sums_.values.size()));
    for (std::size_t i = 0; i <= kStrides; ++i) {
      if (i % 2 == 0 && !known.empty()) {
        samples[i] = known[i / 2];
      } else {
        (*summand_)(from + static_cast<double>(i) * (length / kStrides), samples[i]);
      }
    }
    return samples;
  }

  void add_terms(double from, std::size_t count) {
    std::vector<double> values(sums_.values.size());
    for (std::size_t i = 0; i < count; ++i) {
      (*summand_)(from + static_cast<double>(i), values);
      for (std::size_t v = 0; v < values.size(); ++v) sums_.values[v] += values[v] / unit_;
    }
  }

  void add_panel(double from, double length, const Samples& samples, int splits) {
    std::vector<double> values;
    double error = 0;
    for (std::size_t v = 0; v < sums_.values.size(); ++v) {
      const Estimate estimate = extrapolate(samples, v, length);
      values.push_back(estimate.value);
      error = std::max(error, estimate.error);
    }
    if (error > tolerance_ && splits < kMostSplits) {
      const double half = length / 2;
      for (const std::size_t side : {0, 1}) {
        const double start = from + static_cast<double>(side) * half;
        const auto known = std::span(samples).subspan(side * kStrides / 2);
        add_panel(start, half, sample(start, half, known), splits + 1);
      }
      return;
    }
    for (std::size_t v = 0; v < values.size(); ++v) sums_.values[v] += values[v];
    sums_.error += error;
  }

  Estimate extrapolate(const Samples& samples, std::size_t v, double length) const {
    const double first = samples.front()[v];
    const double last = samples.back()[v];
    // Strides are in lengths of the panel. The rule counts half of each end; a sum only the first.
    std::array<double, kHalvings + 1> rules{(first + last) / 2};
    for (std::size_t level = 1; level <= kHalvings; ++level) {
      const std::size_t stride = kStrides >> level;
      double sum = 0;
      for (std::size_t i = stride; i < kStrides; i += 2 * stride) sum += samples[i][v];
      rules[level] = rules[level - 1] / 2 + std::ldexp(sum, -static_cast<int>(level));
    }
    const double ends = whole_ ? (first - last) / 2 / unit_ : 0;
    if (whole_ && length == kStrides) return {rules.back() * (length / unit_) + ends, 0};

    const double goal = whole_ ? 1 / (length * length) : 0;
    const auto square = [](std::size_t level) {
      return std::ldexp(1., -2 * static_cast<int>(level));
    };
    for (std::size_t order = 1; order <= kHalvings; ++order) {
      for (std::size_t level = kHalvings; level >= order; --level) {
        rules[level] += (rules[level] - rules[level - 1]) * (square(level) - goal) /
                        (square(level - order) - square(level));
      }
    }
    return {rules.back() * (length / unit_) + ends,
            std::abs(rules.back() - rules[kHalvings - 1]) * (length / unit_)};
  }

  const Summand* summand_;
  double unit_;
  double tolerance_;
  bool whole_;
  Sums sums_;
};

}  // namespace

Sums sum_below(const Summand& summand, std::size_t size, LocationScale scale, Support support) {
  Panels panels(summand, size, scale, support);
  double end = scale.centre;
  double length = scale.unit;
  while (end > 0) {
    // No panel reaches down to 0. Every chance is 0 there, so its first stride could hide the rise
    // of a quick item beside a slow one.
    const double longest = support == Support::kWhole && end <= kStrides ? end : end / 2;
    while (length > longest) length /= 2;
    end -= length;
    panels.add(end, length);
    if (panels.has_died_away(end, end)) break;
    length *= 2;
  }
  return panels.sums();
}

Sums sum_above(const Summand& summand, std::size_t size, LocationScale scale, Support support) {
  Panels panels(summand, size, scale, support);
  double from = scale.centre;
  double length = 2 * scale.unit;
  do {
    panels.add(from, length);
    from += length;
    length *= 2;
  } while (!panels.has_died_away(from, length));
  return panels.sums();
}

}  // namespace oddsmith::loot

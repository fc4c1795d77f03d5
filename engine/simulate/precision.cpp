#include "simulate/precision.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "simulate/estimate.h"
#include "simulate/random.h"
#include "simulate/rare/tail_risk.h"

namespace oddsmith {
namespace {

/// A mean that so many games cannot tell from 0 is given up: no share of 0 can be met.
constexpr double kMaxGamesNearZero = 1e7;

/// How one estimate stands, and about the games in all that it will take.
struct PrecisionGap {
  Refinement refinement = Refinement::kMet;
  double games = 0;

  void join(const PrecisionGap& other) {
    refinement = std::max(refinement, other.refinement);
    if (other.refinement == Refinement::kUnmet) games = std::max(games, other.games);
  }
};

PrecisionGap gap_of(double size, double error, double games, double precision) {
  const double half_width = kNormalBound * error;
  if (!(half_width > precision * size)) return {};
  if (size < 2 * half_width && games >= kMaxGamesNearZero) return {Refinement::kOutOfReach};
  const auto games_for = [&](double mean) {
    const double excess = half_width / (precision * mean);
    return games * std::max(1.0, excess * excess);
  };
  if (games_for(size + 2 * half_width) >= kMaxGamesForPrecision) return {Refinement::kOutOfReach};
  return {Refinement::kUnmet, games_for(std::max(size, 2 * half_width))};
}

/// Of one metric's means. Along a dimension, `precision` is a share of the largest of them.
/// Without `precision`, only a doubt about rare outcomes makes the games go on.
PrecisionGap gap_of(const MeanSamples& means, std::optional<double> precision, const Tally& tally,
                    const Query& query) {
  const auto games = static_cast<double>(tally.games());
  double size = 0;
  for (const MeanSample& mean : means) size = std::max(size, std::abs(mean.moments.mean));
  PrecisionGap gap;
  for (const MeanSample& mean : means) {
    const TailRisk risk = weigh_tail(mean, tally, query);
    if (risk.doubt.empty()) {
      // So few games met the condition that there is no standard error yet.
      if (precision && mean.count < 2 && games < kMaxGamesNearZero && means.size() == 1) {
        gap.join({Refinement::kUnmet, 2 * games});
      } else if (precision && mean.count >= 2) {
        gap.join(gap_of(size, risk.error, games, *precision));
      }
      continue;
    }
    double needed = risk.games_needed;
    if (precision && risk.unseen_square > 0) {
      const double errors = kNormalBound / (*precision * (size + std::abs(risk.unseen_mean)));
      needed = std::max(needed, errors * errors * risk.unseen_square);
    }
    // A doubt that is out of reach marks the point by itself, in its own words.
    if (needed < kMaxGamesForPrecision) gap.join({Refinement::kUnmet, needed});
  }
  return gap;
}

PrecisionGap gap_towards(double precision, const Tally& tally, const Query& query) {
  const auto is_bare_mean = [&](const Metric& metric) {
    return metric.statistic == Statistic::kMean && metric.subject == query.vocabulary.subject;
  };
  const bool asks_bare_mean = std::ranges::any_of(query.metrics, is_bare_mean);
  PrecisionGap gap;
  bool any_mean = false;
  for (std::size_t m = 0; m < query.metrics.size(); ++m) {
    const std::optional<MeanSamples> means = mean_samples(tally, query, m);
    if (!means || summary_of(query.metrics[m]) == Statistic::kSd) continue;
    any_mean = true;
    const bool decides = !asks_bare_mean || is_bare_mean(query.metrics[m]);
    gap.join(gap_of(*means, decides ? std::optional(precision) : std::nullopt, tally, query));
  }
  if (any_mean) return gap;
  // No chance varies more than that of a fair coin.
  const auto games = static_cast<double>(tally.games());
  return gap_of(1, 0.5 / std::sqrt(games), games, precision);
}

/// The first end of a stage that is not below `games`. Stages grow by about a fifth.
std::uint64_t end_of_stage(std::uint64_t games) {
  std::uint64_t blocks = 2;
  while (blocks * kGamesPerBlock < games) blocks += 2 * (blocks / 10 + 1);
  return blocks * kGamesPerBlock;
}

}  // namespace

Refinement refinement_towards(double precision, const Tally& tally, const Query& query) {
  return gap_towards(precision, tally, query).refinement;
}

double games_expected(const Tally& tally, const Query& query, const SimulationOptions& options) {
  const auto wanted = static_cast<double>(games_wanted(tally, query, options));
  if (!options.precision || tally.games() == 0) return wanted;
  const double needed = gap_towards(*options.precision, tally, query).games;
  return std::clamp<double>(needed, std::min<double>(wanted, kMaxGamesForPrecision),
                            kMaxGamesForPrecision);
}

std::uint64_t games_wanted(const Tally& tally, const Query& query,
                           const SimulationOptions& options) {
  if (!options.precision) return options.games;
  const std::uint64_t games = tally.games();
  if (end_of_stage(games) != games) return end_of_stage(games);
  const bool goes_on = refinement_towards(*options.precision, tally, query) == Refinement::kUnmet;
  return goes_on ? end_of_stage(games + 1) : games;
}

}  // namespace oddsmith

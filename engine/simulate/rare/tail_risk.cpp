#include "simulate/rare/tail_risk.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace oddsmith {
namespace {

/// The normal law serves once an outcome that makes up the variance has come up this often.
constexpr double kEnoughHits = 20;
/// An outcome that so many games were expected to meet, and none did, is unlikely to be as common.
constexpr double kMostHitsMissed = 3;
/// An averaged payout may be the sum of millions of terms.
constexpr double kRoundingOfAverages = 1e-10;

/// What lies far beyond all that the games met.
struct Unseen {
  double mean = 0;    ///< Its part of the mean.
  double size = 0;    ///< The same if gains and losses did not cancel.
  double square = 0;  ///< Its part of the variance.
  double chance = 0;  ///< Of any of it.
  RareOutcomes::Outcome weightiest;
  bool is_sought = false;  ///< The chance of the weightiest is rough, or 0 if it is unknown.
};

Unseen unseen_in(const RareOutcomes::Tail& tail, const MeanSample& sample, double games) {
  // Any game may set a new record. One that doubles it, and lies this far out, is of another sort.
  constexpr double kFarDeviations = 10;
  // An unknown chance may be negligible, so it counts only if it is a jackpot beyond doubt.
  constexpr double kUnweighedReaches = 100;
  // A rough chance may be so many times too low.
  constexpr double kMarginOfRoughChance = 10;
  constexpr std::uint64_t kFewGames = 100;
  const double mean = sample.moments.mean;
  double reach = std::max(sample.greatest - mean, mean - sample.least);
  if (sample.count < kFewGames) {
    reach = std::max({reach, tail.usual_high - mean, mean - tail.usual_low});
  }
  reach = std::max({2 * reach, kFarDeviations * sample.moments.sd, 1e-9 * std::abs(mean)});

  const auto count = static_cast<double>(sample.count);
  Unseen unseen;
  double most = 0;
  const auto add = [&](const RareOutcomes::Outcome& outcome, double chance, bool is_sought) {
    const double distance = outcome.value - mean;
    if (std::abs(distance) <= (outcome.chance == 0 ? kUnweighedReaches : 1) * reach) return;
    unseen.chance += chance;
    unseen.mean += chance * distance;
    unseen.size += chance * std::abs(distance);
    unseen.square += chance * distance * distance;
    if (chance * std::abs(distance) <= most) return;
    most = chance * std::abs(distance);
    unseen.weightiest = {outcome.value, is_sought ? outcome.chance : 0};
    unseen.is_sought = is_sought;
  };
  for (const RareOutcomes::Outcome& outcome : tail.outcomes)
    add(outcome, outcome.chance * games / count, false);
  for (const RareOutcomes::Outcome& outcome : tail.sought) {
    const double hits =
        outcome.chance > 0 ? kMarginOfRoughChance * outcome.chance * games : kInfinity;
    add(outcome, std::min(hits, kMostHitsMissed / 2) / count, true);
  }
  const double scale = std::min(1.0, kMostHitsMissed / (count * unseen.chance));
  for (double* part : {&unseen.mean, &unseen.size, &unseen.square, &unseen.chance}) *part *= scale;
  for (const auto& [value, chance] : tail.outcomes) {
    const double share = (value - mean) / (unseen.weightiest.value - mean);
    if (share >= 1 && !unseen.is_sought) unseen.weightiest.chance += scale * chance * games / count;
  }
  return unseen;
}

Unseen largest_unseen(const MeanSample& sample, const Tally& tally) {
  Unseen largest;
  for (const RareOutcomes::Tail& tail : tally.rare_outcomes().tails) {
    if (tail.metric != sample.metric || tail.label != sample.label) continue;
    const Unseen unseen = unseen_in(tail, sample, static_cast<double>(tally.games()));
    if (unseen.size > largest.size) largest = unseen;
  }
  return largest;
}

std::string roughly(double number) {
  if (number >= 1e15) return readable(number, 1);
  const double unit = std::pow(10, std::floor(std::log10(std::max(number, 1.0))));
  return with_commas(static_cast<std::uint64_t>(std::round(number / unit) * unit));
}

/// A count of a rare event has a skewed law, but hides nothing larger behind it.
bool is_small_count(const MeanSample& sample) {
  constexpr double kWidestRange = 10;
  return is_whole(sample.least) && is_whole(sample.greatest) &&
         sample.greatest - sample.least <= kWidestRange;
}

/// If k games make up the variance, the kurtosis is the number of games over k.
void weigh_seldom_seen(const MeanSample& sample, const Metric& metric, bool may_doubt,
                       TailRisk& risk) {
  constexpr double kLargeError = 0.03;
  const auto count = static_cast<double>(sample.count);
  const SampleMoments& moments = sample.moments;
  const double hits = count / moments.kurtosis;
  // A few hundred tame games can show a kurtosis of 50 by chance.
  if (!(hits < kEnoughHits) || (count < 1000 && moments.kurtosis < 100)) return;
  // This stretches a normal interval to the upper limit of a Poisson count.
  risk.error *= 1 + 1.3 / std::sqrt(hits);
  if (!may_doubt || is_small_count(sample) ||
      moments.mean_se <= kLargeError * std::abs(moments.mean)) {
    return;
  }
  risk.games_needed = 2 * count * kEnoughHits / hits;
  const bool is_high = !(sample.greatest - moments.mean < moments.mean - sample.least);
  const double extreme = is_high ? sample.greatest : sample.least;
  risk.doubt = fmt::format(
      "a few extreme games{} make up `sim_{}`, so it may be far off, and its standard error too; "
      "it takes {} games or more. Raise `games`, go by quantiles, or solve it exactly",
      std::isnan(extreme) ? "" : ", such as one of " + readable(extreme) + ",", metric.name,
      roughly(risk.games_needed));
}

void weigh_never_seen(const Unseen& unseen, const MeanSample& sample, const Metric& metric,
                      double games, TailRisk& risk) {
  // The probe may err low, so a wider interval will do only for a small part of the answer.
  constexpr double kSmallShare = 0.05;
  constexpr double kSmallCount = 1e-3;  // Where every game gave 0.
  const double mean = sample.moments.mean;
  const double small = mean == 0 ? kSmallCount : kSmallShare * std::abs(mean);
  const bool is_tolerable = unseen.size <= std::max(risk.error, small);
  const double sd = sample.moments.sd;
  risk.unseen_sd = std::sqrt(sd * sd + unseen.square) - sd;
  const bool spoils_sd =
      summary_of(metric) == Statistic::kSd &&
      risk.unseen_sd > std::max(sample.moments.sd_se, mean == 0 ? std::sqrt(small) : small);
  risk.error = std::sqrt(risk.error * risk.error + 4 * unseen.size * unseen.size);
  risk.unseen_mean = unseen.mean;
  risk.unseen_square = unseen.square;
  if (is_tolerable && !spoils_sd) return;
  const double chance = unseen.weightiest.chance;
  const std::string outcome = (metric.statistic == Statistic::kRate ? "a rate of " : "") +
                              readable(unseen.weightiest.value);
  if (unseen.is_sought) {
    // The bound on its chance falls as games go by without it.
    const double excess =
        std::max(unseen.size / small, spoils_sd ? unseen.square / (small * (2 * sd + small)) : 0);
    const double likely = std::min(chance, kMostHitsMissed / games);
    risk.games_needed =
        std::max(risk.games_needed, chance > 0 ? kEnoughHits / likely : 2 * games * excess);
    risk.doubt = fmt::format(
        "`sim_{}` lacks an outcome that no game met: a game can give {}, by a chance {}, and it "
        "may "
        "take {} games to weigh that. Raise `games`, or solve it exactly",
        metric.name, outcome,
        chance > 0 ? "of very roughly one in " + roughly(1 / likely) : "that is unknown",
        roughly(risk.games_needed));
    return;
  }
  const double counted_share = static_cast<double>(sample.count) / games;
  risk.games_needed = std::max(risk.games_needed, kEnoughHits / (chance * counted_share));
  risk.doubt = fmt::format(
      "`sim_{}` lacks an outcome that no game met: about one game in {} gives {} or {}, and it "
      "takes about {} games to weigh that. Raise `games`, or solve it exactly",
      metric.name, roughly(1 / chance), outcome, unseen.weightiest.value > mean ? "more" : "less",
      roughly(risk.games_needed));
}

MeanSamples observed_means(const Tally& tally, const Observation& observation, std::size_t m) {
  const ObservedSamples& observed = tally.observed(observation);
  MeanSamples means;
  for (std::size_t label = 0; label < observed.cells().size(); ++label) {
    const auto& [known, open, stuck] = observed.cells()[label];
    if (observed.undecided() + open.count() + stuck > 0) return {};
    means.push_back(mean_sample(known, m, label));
  }
  return means;
}

}  // namespace

std::optional<MeanSamples> mean_samples(const Tally& tally, const Query& query, std::size_t m) {
  const Metric& metric = query.metrics[m];
  switch (metric.statistic) {
    case Statistic::kMean:
    case Statistic::kSd:
      if (tally.games(Fate::kStuck) > 0 || tally.rare_outcomes().found_trap) return MeanSamples{};
      [[fallthrough]];
    case Statistic::kMeanIfFinished:
      if (tally.games(Fate::kCutOff) > 0) return MeanSamples{};
      return MeanSamples{mean_sample(tally.totals(metric.subject).ended, m)};
    case Statistic::kRate: {
      const Readings& rates = tally.readings(m);
      if (rates.games() < tally.games() || rates.by_value().empty()) return MeanSamples{};
      return MeanSamples{
          {m, 0, rates.by_value().at(0).moments(), rates.games(), rates.least(), rates.greatest()}};
    }
    case Statistic::kOwn: {
      const OwnMetric& own = query.vocabulary.own[metric.subject];
      if (own.source != OwnMetric::Source::kMean || !own.column.dimension.empty()) break;
      if (tally.own(metric.subject).count() < tally.games()) return MeanSamples{};
      return MeanSamples{{m, 0, tally.own(metric.subject).moments(), tally.games()}};
    }
    case Statistic::kObserved:
      if (metric.summary != Statistic::kMean && metric.summary != Statistic::kSd) break;
      if (is_chance(metric, query.vocabulary)) break;
      return observed_means(tally, metric.observation, m);
    default:
      break;
  }
  return std::nullopt;
}

bool is_heavy_tailed(const MeanSample& sample, const Tally& tally, double games) {
  constexpr double kHeavyKurtosis = 50;
  constexpr double kNoticeableErrors = 0.03;
  const double unseen = largest_unseen(sample, tally).size;
  return sample.moments.kurtosis > kHeavyKurtosis ||
         unseen > kNoticeableErrors * sample.moments.sd / std::sqrt(games);
}

MeanSample mean_sample(const Sample& sample, std::size_t metric, std::size_t label) {
  return {metric, label, sample.moments(), sample.count(), sample.least(), sample.greatest()};
}

TailRisk weigh_tail(const MeanSample& sample, const Tally& tally, const Query& query) {
  const Metric& metric = query.metrics[sample.metric];
  const auto games = static_cast<double>(tally.games());
  TailRisk risk{.error = sample.moments.mean_se};
  if (!std::isfinite(risk.error) || is_chance(metric, query.vocabulary)) return risk;
  // A list of items has rare ones as a rule, and each has an interval to show it.
  const bool lists_items =
      metric.statistic == Statistic::kOwn && !query.columns[metric.sim_column].dimension.empty();
  weigh_seldom_seen(sample, metric, !lists_items, risk);

  const Unseen largest = largest_unseen(sample, tally);
  if (largest.size > 0) weigh_never_seen(largest, sample, metric, games, risk);

  const bool is_observed = metric.statistic == Statistic::kObserved;
  const std::size_t counter = is_observed ? metric.observation.subject : metric.subject;
  if (metric.observation.of == Observation::Of::kCounter &&
      std::ranges::count(tally.rare_outcomes().averaged, counter) > 0) {
    risk.error = std::max(risk.error, kRoundingOfAverages * std::abs(sample.moments.mean));
  }
  return risk;
}

}  // namespace oddsmith

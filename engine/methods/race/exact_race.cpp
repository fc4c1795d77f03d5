#include "methods/race/exact_race.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "base/text.h"
#include "methods/race/lattice.h"

namespace oddsmith::race {
namespace {

using Chances = std::map<double, double>;

/// The most that races which were not followed to their end may have added to an answer.
constexpr double kMaxLoss = 1e-13;

std::optional<std::string> why_no_lattice(const Course& course) {
  if (course.skilled()) return "a skilled driver";
  if (std::ranges::any_of(course.phases(), &Phase::spreads)) return "a `spread` above 0";
  return std::nullopt;
}

Detail detail_for(const Metric& metric) {
  switch (metric.statistic) {
    case Statistic::kMin:
      return Detail::kLeastTime;
    case Statistic::kMax:
      return Detail::kMostTime;
    case Statistic::kQuantile:
    case Statistic::kWithin:
    case Statistic::kAtLeast:
      return metric.subject == kLength ? Detail::kTime : Detail::kNone;
    case Statistic::kOwn: {
      constexpr std::array kByMetric{Detail::kTooFast,  Detail::kTopSpeed, Detail::kTime,
                                     Detail::kBandTime, Detail::kNone,     Detail::kSwing};
      return kByMetric.at(metric.subject - kCommonCount);
    }
    default:
      return Detail::kNone;
  }
}

Timing moments_of(const Metric& metric, const LatticeResult& outcomes) {
  if (metric.subject == kLength) return outcomes.time;
  Timing moments;
  for (const auto& [total, chance] : outcomes.totals[metric.subject])
    moments.merge({chance, total});
  return moments;
}

double chance_between(const Chances& chances, double above, double up_to) {
  double sum = 0;
  for (const auto& [total, chance] : chances) sum += total > above && total <= up_to ? chance : 0;
  return sum;
}

double quantile_of(const Chances& chances, double share) {
  double sum = 0;
  for (const auto& [total, chance] : chances) {
    sum += chance;
    if (sum >= share - kTie) return total;
  }
  return chances.rbegin()->first;
}

double mode_of(const Chances& chances) {
  const double most = std::ranges::max_element(chances, {}, &Chances::value_type::second)->second;
  return std::ranges::find_if(chances, [&](const auto& pair) { return pair.second >= most - kTie; })
      ->first;
}

Series pmf_of(const Chances& chances, double horizon) {
  Series series;
  for (std::int64_t total = 0; static_cast<double>(total) <= horizon; ++total) {
    const auto found = chances.find(static_cast<double>(total));
    series.labels.push_back(total);
    series.values.push_back(found == chances.end() ? 0 : found->second);
  }
  return series;
}

double number_of(const Metric& metric, const LatticeResult& outcomes) {
  // The chances add up to 1 but for rounding, which dividing by their sum takes off a certainty.
  const double all = outcomes.time.chance;
  const auto chances = [&]() -> const Chances& { return outcomes.totals[metric.subject]; };
  switch (metric.statistic) {
    case Statistic::kFinish:
      return 1;
    case Statistic::kEnding:
      return outcomes.endings[metric.subject] / all;
    case Statistic::kMean:
    case Statistic::kMeanIfFinished:
      return moments_of(metric, outcomes).mean;
    case Statistic::kSd:
      return std::sqrt(moments_of(metric, outcomes).variance);
    case Statistic::kMin:
      return chances().begin()->first;
    case Statistic::kMax:
      return chances().rbegin()->first;
    case Statistic::kMode:
      return mode_of(chances());
    case Statistic::kQuantile:
      return quantile_of(chances(), metric.argument);
    case Statistic::kWithin:
      return chance_between(chances(), -1, metric.argument * (1 + kTie)) /
             chance_between(chances(), -1, kInfinity);
    case Statistic::kAtLeast:
      return chance_between(chances(), std::nextafter(metric.argument * (1 - kTie), -kInfinity),
                            kInfinity) /
             chance_between(chances(), -1, kInfinity);
    case Statistic::kPmfTail:
      return chance_between(chances(), metric.argument, kInfinity);
    case Statistic::kOwn:
      return metric.subject == kWarmUp ? outcomes.warm_up.mean : outcomes.own[metric.subject] / all;
    default:
      throw TooLarge("a race has no exact method for it");
  }
}

/// The share of the answer that the races which were not followed to their end had come to.
double loss_of(const Metric& metric, const LatticeResult& outcomes) {
  if (!outcomes.any_lost) return 0;
  const Timing& lost = outcomes.lost;
  const Timing& kept = outcomes.time;
  const Statistic statistic = metric.statistic;
  if (statistic == Statistic::kMin || statistic == Statistic::kMax || kept.chance == 0) return 1;
  double share = 0;
  if (statistic == Statistic::kOwn) {
    if (metric.subject == kWarmUp) share = lost.chance * lost.mean / outcomes.warm_up.mean;
    if (metric.subject == kTopSpeed) share = outcomes.lost_top_speed / outcomes.own[kTopSpeed];
  } else if (metric.subject == kLength && statistic == Statistic::kSd) {
    share = lost.chance * (lost.mean * lost.mean + lost.variance) /
            (kept.mean * kept.mean + kept.variance);
  } else if (metric.subject == kLength &&
             (statistic == Statistic::kMean || statistic == Statistic::kMeanIfFinished)) {
    share = lost.chance * lost.mean / kept.mean;
  }
  return std::max(share, lost.chance);
}

/// Follows the lattice once for each Detail that some metric needs.
class Passes {
 public:
  Passes(const Course& course, const ExploreOptions& limits) : course_(course), limits_(limits) {}

  /// The result that answers `metric`. Throws TooLarge.
  const LatticeResult& operator()(const Metric& metric) {
    if (metric.statistic == Statistic::kObserved) throw TooLarge("it has a condition");
    const Detail detail = detail_for(metric);
    if (!passes_.contains(detail)) {
      try {
        passes_[detail] = follow_lattice(course_, detail, limits_);
      } catch (const TooLarge& error) {
        passes_[detail] = std::string(error.what());
      }
    }
    if (const auto* reason = std::get_if<std::string>(&passes_[detail])) {
      throw TooLarge("{}", *reason);
    }
    const auto& outcomes = std::get<LatticeResult>(passes_[detail]);
    if (loss_of(metric, outcomes) > kMaxLoss) {
      throw TooLarge("races crawl below {:g} p/s or run away beyond {:g}", kSlowest, kFastest);
    }
    return outcomes;
  }

 private:
  const Course& course_;
  const ExploreOptions& limits_;
  std::map<Detail, std::variant<std::string, LatticeResult>> passes_;
};

void answer(const Metric& metric, const LatticeResult& outcomes, const ResultRow& row) {
  if (metric.statistic == Statistic::kPmf) {
    row.series(metric.column) = pmf_of(outcomes.totals[metric.subject], metric.argument);
  } else {
    row.set(metric.column, number_of(metric, outcomes));
  }
  const double rounding = 4 * outcomes.balls * kEpsilon;
  row.record(Solver::kFormula, rounding + loss_of(metric, outcomes));
}

}  // namespace

void solve_course(const Course& course, const Query& query, const ExploreOptions& limits,
                  const ResultRow& row) {
  const std::string_view advice = query.sim_games_column == kNoColumn
                                      ? "simulate it with `method = \"simulate\"`"
                                      : "the simulated metrics stand";
  Passes passes(course, limits);
  for (const Metric& metric : query.metrics) {
    if (is_formula(metric) || metric.column == kNoColumn) continue;
    if (const auto reason = why_no_lattice(course)) {
      throw TooLarge("a race with {} has no exact method; {}", *reason, advice);
    }
    try {
      answer(metric, passes(metric), row);
    } catch (const TooLarge& error) {
      row.mark(Status::kTooLarge, fmt::format("{} has no exact answer, as {}; {}",
                                              ticked(metric.name), error.what(), advice));
    }
  }
}

std::optional<std::string> why_not_exact(const Course& course, const Query& query) {
  const ExploreOptions limits;
  Passes passes(course, limits);
  for (const Metric& metric : query.metrics) {
    if (is_formula(metric)) continue;
    if (auto reason = why_no_lattice(course)) return reason;
    try {
      passes(metric);
    } catch (const TooLarge& error) {
      return fmt::format("{} of this course ({})", ticked(metric.name), error.what());
    }
  }
  return std::nullopt;
}

}  // namespace oddsmith::race

#include "exact/distribution/counter_plan.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "exact/distribution/answers.h"
#include "exact/distribution/seat_moments.h"

namespace oddsmith::distribution {
namespace {

/// What sums over all totals may leave out of a second moment.
constexpr double kSumTolerance = 1e-19;

void set_from_sums(const Metric& metric, const Rounds::Sums& sums, const Costs& costs,
                   const ResultRow& row) {
  if (metric.statistic == Statistic::kWin) {
    Series& series = row.series(metric.column);
    series.labels.resize(sums.wins.size());
    std::iota(series.labels.begin(), series.labels.end(), 1);
    series.values = sums.wins;
  } else if (metric.statistic == Statistic::kEnding) {
    row.set(metric.column, metric.subject < sums.wins.size() ? sums.wins[metric.subject] : 0);
  } else if (metric.statistic == Statistic::kSd) {
    row.set(metric.column, costs.amount(std::sqrt(sums.length.variance())));
  } else {
    row.set(metric.column, costs.amount(sums.length.mean()));
  }
}

}  // namespace

CounterPlan::CounterPlan(AbsorptionProbabilities& absorption, std::size_t counter,
                         std::span<const Metric* const> metrics)
    : absorption_(absorption), counter_(counter) {
  for (const Metric* metric : metrics) {
    const bool is_moment =
        metric->statistic == Statistic::kMean || metric->statistic == Statistic::kSd;
    if (is_extreme(*metric)) {
      extremes_.push_back(metric);
    } else if (is_read_off(*metric)) {
      read_off_.push_back(metric);
    } else {
      (is_moment && absorption.may_never_finish() ? infinite_ : summed_).push_back(metric);
    }
  }
  const auto is_quantile = [](const Metric* m) { return m->statistic == Statistic::kQuantile; };
  if (is_shared() || !summed_.empty() || !std::ranges::all_of(read_off_, is_quantile)) return;
  for (const Metric* metric : read_off_) {
    screened_.push_back(beyond_of_one_seat(beyond_quantile(metric->argument), seats()));
  }
}

void CounterPlan::solve(const Weights& weights, std::span<const ResultRow> rows) {
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    for (const Metric* metric : infinite_) rows[lane].set(metric->column, kInfinity);
    for (const Metric* metric : extremes_) {
      attempt(*metric, rows[lane],
              [&] { rows[lane].set(metric->column, extreme(*metric, weights, lane)); });
    }
  }
  if (read_off_.empty() && summed_.empty()) return;
  std::vector<DistributionQuery> open =
      queries(weights, screened_.empty() ? 0 : screen(weights, rows));
  if (is_shared()) {
    for (DistributionQuery& asked : open) answer_shared(weights, asked, rows[asked.lane]);
  } else if (!open.empty()) {
    finder(weights).find(weights, open, [&](const DistributionQuery& found) {
      answer_apart(found, rows[found.lane]);
    });
  }
}

CurveFinder& CounterPlan::finder(const Weights& weights) {
  return finder_ ? *finder_ : finder_.emplace(absorption_, weights, counter_);
}

SeatTotals& CounterPlan::seat_totals(const Weights& weights) {
  return seat_totals_ ? *seat_totals_ : seat_totals_.emplace(absorption_, weights, counter_);
}

double CounterPlan::extreme(const Metric& metric, const Weights& weights, std::size_t lane) {
  const bool greatest = is_greatest(metric);
  if (greatest && absorption_.may_never_finish()) return kInfinity;
  if (!search_) search_.emplace(absorption_.graph(), absorption_.stop());
  const double alone =
      greatest ? search_->most(weights, counter_, lane) : search_->least(weights, counter_, lane);
  if (!is_shared() || std::isinf(alone)) return alone;
  const Costs costs(weights, counter_, lane);
  return costs.amount(seat_totals(weights).extreme(costs, greatest));
}

std::uint32_t CounterPlan::screen(const Weights& weights, std::span<const ResultRow> rows) {
  std::uint32_t answered = 0;
  QuantileScreen* screen = nullptr;
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    const double cost = finder(weights).screened_cost(weights, lane);
    if (cost == 0) continue;
    if (screen == nullptr) {
      screen = &finder(weights).screen(weights, lane);
      screen->step(weights, std::ranges::min(screened_));
    }
    bool sure = true;
    for (std::size_t i = 0; i < screened_.size(); ++i) {
      const double moves = screen->first_with_later(screened_[i], lane);
      rows[lane].set(read_off_[i]->column, moves * cost);
      sure &= !std::isnan(moves);
    }
    if (sure) answered |= 1U << lane;
  }
  return answered;
}

std::vector<DistributionQuery> CounterPlan::queries(const Weights& weights,
                                                    std::uint32_t answered) {
  const bool sums = !summed_.empty();
  const std::vector<double> moves = sums ? absorption_.most_moves_left() : std::vector<double>{};
  std::vector<DistributionQuery> queries;
  for (std::size_t lane = 0; lane < weights.points(); ++lane) {
    if ((answered >> lane & 1U) != 0) continue;
    double finish = absorption_.finish(absorption_.graph().start, lane);
    double never = absorption_.never(lane);
    if (is_shared()) {
      finish = chance_of_any(finish, seats());
      never = std::pow(never, static_cast<double>(seats()));
    }
    DistributionQuery& asked = queries.emplace_back(
        DistributionQuery{lane, Costs(weights, counter_, lane), {}, Curve(finish, never)});
    for (const Metric* metric : read_off_) add_needs(*metric, is_shared() ? 1 : seats(), asked);
    if (!sums) continue;
    // The games left out last at most `span` more on average, and its square bounds their second
    // moment up to a factor of 2.
    const double span = static_cast<double>(seats()) * (1 + moves[lane]);
    asked.needs.rest = kSumTolerance / (span * span) * finish;
  }
  return queries;
}

void CounterPlan::answer_shared(const Weights& weights, DistributionQuery& asked,
                                const ResultRow& row) {
  const Weights point = weights.only(asked.lane);
  // The curve need not reach as far as the moments, which are found apart.
  const double rest = std::exchange(asked.needs.rest, kInfinity);
  if (!read_off_.empty()) seat_totals(weights).find(point, asked);
  asked.curve.seal();
  asked.needs.rest = rest;
  const auto sums = [&] { return Rounds::Sums{moments_of_all_seats(absorption_, point, asked)}; };
  answer(asked, asked.curve, sums, row);
}

void CounterPlan::answer_apart(const DistributionQuery& asked, const ResultRow& row) const {
  const Rounds rounds(asked.curve, seats());
  const Distribution& totals =
      seats() == 1 ? static_cast<const Distribution&>(asked.curve) : rounds;
  answer(
      asked, totals, [&] { return rounds.sums(asked.needs.rest); }, row);
}

void CounterPlan::answer(const DistributionQuery& asked, const Distribution& totals,
                         const std::function<Rounds::Sums()>& make_sums,
                         const ResultRow& row) const {
  for (const Metric* metric : read_off_) {
    attempt(*metric, row, [&] { read(*metric, totals, asked.costs, row); });
  }
  if (!summed_.empty()) {
    attempt(*summed_.front(), row, [&] {
      const Rounds::Sums sums = make_sums();
      for (const Metric* metric : summed_) set_from_sums(*metric, sums, asked.costs, row);
    });
  }
  row.record(Solver::kFormula, asked.curve.error() * static_cast<double>(seats()));
  record(asked.accuracy, row);
}

}  // namespace oddsmith::distribution

#include "exact/totals/totals_plan.h"

#include <algorithm>
#include <cmath>

namespace oddsmith {
namespace {

bool is_extreme(const Metric& metric) {
  return metric.statistic == Statistic::kMin || metric.statistic == Statistic::kMax;
}

std::string why_unsolved(const Metric& metric, const Accuracy& accuracy, Solver asked) {
  if (accuracy.solver == Solver::kElimination) {
    return fmt::format("`{}` needs numbers beyond the range of a double, about 1e308", metric.name);
  }
  // `auto` has tried elimination already, and elimination's own advice is `auto`.
  if (asked == Solver::kAuto) {
    return fmt::format("no solver could prove `{}` right; `method = \"simulate\"` estimates it",
                       metric.name);
  }
  return fmt::format("the solver could not prove `{}` right; try solver = \"auto\"", metric.name);
}

}  // namespace

TotalsPlan::TotalsPlan(const StateGraph& graph, std::span<const Metric> metrics,
                       ExactOptions options)
    : graph_(graph), metrics_(metrics), options_(std::move(options)), reachability_(graph) {
  try {
    if (std::ranges::any_of(metrics_,
                            [&](const Metric& metric) { return needs_moments(metric); })) {
      moments_.emplace(graph_, reachability_, options_);
    }
    if (std::ranges::any_of(metrics_, is_long_run))
      long_run_.emplace(graph_, reachability_, options_);
  } catch (const TooLarge& error) {
    too_large_ = error.what();
  }
}

std::size_t TotalsPlan::numbers_per_lane() const {
  return (moments_ ? moments_->system().numbers_per_lane() : 0) +
         (long_run_ ? long_run_->numbers_per_lane() : 0);
}

std::uint64_t TotalsPlan::iterations() const {
  if (!too_large_.empty()) return 0;
  return (moments_ ? moments_->system().accuracy(0).iterations : 0) +
         (long_run_ ? long_run_->accuracy(0).iterations : 0);
}

std::optional<double> TotalsPlan::known_chance(std::size_t ending) const {
  if (ending >= reachability_.endings.size() || reachability_.endings[ending] == 0) return 0;
  if (reachability_.surely_ends && reachability_.possible_endings == 1) return 1;
  return std::nullopt;
}

std::optional<double> TotalsPlan::known_from_graph(const Metric& metric) const {
  const Statistic statistic = metric.statistic;
  const bool never_ends = reachability_.possible_endings == 0;
  if (statistic == Statistic::kEnding) return known_chance(metric.subject);
  if (statistic == Statistic::kFinish && reachability_.surely_ends) return 1;
  if (statistic == Statistic::kFinish && never_ends) return 0;
  if (statistic == Statistic::kMeanIfFinished && never_ends) return kNaN;
  const bool counts_every_game = statistic == Statistic::kMean || statistic == Statistic::kSd;
  if (counts_every_game && !reachability_.surely_ends) return kInfinity;
  return std::nullopt;
}

bool TotalsPlan::needs_moments(const Metric& metric) const {
  if (metric.statistic == Statistic::kWin) {
    return reachability_.possible_endings > (reachability_.surely_ends ? 1 : 0);
  }
  return !is_long_run(metric) && !is_extreme(metric) && !known_from_graph(metric);
}

Extremes& TotalsPlan::extremes() {
  return extremes_ ? *extremes_ : extremes_.emplace(graph_, options_.stop);
}

void TotalsPlan::solve(const Weights& weights, std::span<const ResultRow> rows) {
  if (!reachability_.surely_ends && graph_.traits.ending_count > 0) {
    for (const ResultRow& row : rows) {
      row.mark(Status::kMayNeverFinish, "play can reach a state from which the game cannot end");
    }
  }
  try {
    if (too_large_.empty() && moments_) moments_->take(weights);
    if (too_large_.empty() && long_run_) long_run_->take(weights);
  } catch (const TooLarge& error) {
    too_large_ = error.what();
  }
  for (const Metric& metric : metrics_) {
    try {
      const bool has_equations = needs_moments(metric) || is_long_run(metric);
      if (has_equations && !too_large_.empty()) throw TooLarge("{}", too_large_);
      answer(metric, weights, rows);
    } catch (const TooLarge& error) {
      for (const ResultRow& row : rows) row.mark(Status::kTooLarge, error.what());
    }
  }
}

void TotalsPlan::answer(const Metric& metric, const Weights& weights,
                        std::span<const ResultRow> rows) {
  if (!moments_ && !long_run_) {
    for (const ResultRow& row : rows)
      row.record(std::max(options_.solver, Solver::kElimination), 0);
  }
  if (const std::optional<double> known = known_from_graph(metric)) {
    for (const ResultRow& row : rows) row.set(metric.column, *known);
    return;
  }
  switch (metric.statistic) {
    case Statistic::kFinish:
      return write(metric, moments_->chance_of(std::nullopt), rows);
    case Statistic::kEnding:
      return write(metric, chance_of(metric.subject), rows);
    case Statistic::kWin:
      return answer_win(metric, rows);
    case Statistic::kMean:
    case Statistic::kMeanIfFinished:
      return write(metric, moments_->mean_if_finished(metric.subject), rows);
    case Statistic::kSd:
      return write(metric, sd(weights, metric.subject), rows);
    default:
      break;
  }
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    if (metric.statistic == Statistic::kMin) {
      rows[lane].set(metric.column, extremes().least(weights, metric.subject, lane));
    } else if (metric.statistic == Statistic::kMax) {
      rows[lane].set(metric.column, extremes().most(weights, metric.subject, lane));
    } else {
      answer_long_run(metric, lane, rows[lane]);
    }
  }
}

Estimates TotalsPlan::chance_of(std::size_t ending) {
  const std::optional<double> known = known_chance(ending);
  if (!known) return moments_->chance_of(ending_id(ending));
  Estimates estimates;
  estimates.values.fill(*known);
  return estimates;
}

// Where every game comes to the same total, what spread is left is only rounding.
Estimates TotalsPlan::sd(const Weights& weights, std::size_t counter) {
  Estimates sds = moments_->sd(counter);
  const ByLane means = moments_->mean_if_finished(counter).values;
  for (std::size_t lane = 0; lane < weights.points(); ++lane) {
    const double size = std::max(std::abs(means[lane]), 1.0);
    if (!(sds.values[lane] > 0 && sds.values[lane] < 1e-8 * size)) continue;
    const double least = extremes().least(weights, counter, lane);
    const double most = extremes().most(weights, counter, lane);
    const double rounding = is_whole(least) && is_whole(most) ? 0 : kTie * std::abs(means[lane]);
    if (most - least <= rounding) sds.values[lane] = 0;
  }
  return sds;
}

void TotalsPlan::answer_win(const Metric& metric, std::span<const ResultRow> rows) {
  for (std::size_t seat = 0; seat < graph_.traits.ending_count; ++seat) {
    const Estimates chances = chance_of(seat);
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      Series& series = rows[lane].series(metric.column);
      if (seat == 0) series = {};
      series.labels.push_back(static_cast<std::int64_t>(seat) + 1);
      series.values.push_back(chances.values[lane]);
      if (moments_) record(metric, chances, lane, rows[lane]);
    }
  }
}

void TotalsPlan::answer_long_run(const Metric& metric, std::size_t lane, const ResultRow& row) {
  const Accuracy& accuracy = long_run_->accuracy(lane);
  row.record(accuracy.solver, accuracy.converged ? accuracy.error : kNaN);
  if (!accuracy.converged)
    return row.mark(Status::kNotConverged, why_unsolved(metric, accuracy, options_.solver));
  if (metric.statistic == Statistic::kShare) {
    row.series(metric.column) = long_run_->share(metric.subject, lane);
    if (!row.series(metric.column).labels.empty()) return;
  } else if (const double rate = long_run_->rate(metric.subject, lane); std::isfinite(rate)) {
    return row.set(metric.column, rate);
  }
  row.mark(Status::kNotConverged,
           fmt::format("`{}` is counted by turns, but in the long run none may pass", metric.name));
}

void TotalsPlan::write(const Metric& metric, const Estimates& estimates,
                       std::span<const ResultRow> rows) {
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    rows[lane].set(metric.column, estimates.values[lane]);
    record(metric, estimates, lane, rows[lane]);
  }
}

void TotalsPlan::record(const Metric& metric, const Estimates& estimates, std::size_t lane,
                        const ResultRow& row) const {
  const Accuracy accuracy = moments_->system().accuracy(lane);
  if (!std::isnan(estimates.values[lane]))
    return row.record(accuracy.solver, estimates.errors[lane]);
  row.record(accuracy.solver, kNaN);
  row.mark(Status::kNotConverged,
           accuracy.converged
               ? fmt::format("`{}` is the ratio or difference of numbers too extreme to leave six "
                             "sure digits",
                             metric.name)
               : why_unsolved(metric, accuracy, options_.solver));
}

}  // namespace oddsmith

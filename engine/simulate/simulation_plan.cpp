#include "simulate/simulation_plan.h"

#include <algorithm>

#include "base/numbers.h"

namespace oddsmith {

bool is_about_totals(const Metric& metric) {
  return metric.statistic >= Statistic::kMean && metric.statistic <= Statistic::kPmfTail;
}

bool has_readings(const Metric& metric, const Vocabulary& vocabulary) {
  if (metric.statistic != Statistic::kOwn) {
    return metric.statistic == Statistic::kAfter || is_long_run(metric);
  }
  return !vocabulary.own[metric.subject].column.dimension.empty();
}

std::optional<std::size_t> variable_asked(const Metric& metric) {
  if (metric.observation.of == Observation::Of::kVariable) return metric.observation.subject;
  if (metric.statistic == Statistic::kAfter || metric.statistic == Statistic::kShare) {
    return metric.subject;
  }
  return std::nullopt;
}

std::vector<double> checkpoints_of(const Query& query) {
  std::vector<double> turns;
  double horizon = -1;
  for (const Metric& metric : query.metrics) {
    const Observation& observed = metric.observation;
    if (observed.when == Observation::When::kAfter) turns.push_back(observed.turns);
    if (observed.when == Observation::When::kByTurn) horizon = std::max(horizon, observed.turns);
  }
  for (std::int64_t turn = 0; turn <= static_cast<std::int64_t>(horizon); ++turn) {
    turns.push_back(static_cast<double>(turn));
  }
  std::ranges::sort(turns);
  turns.erase(std::unique(turns.begin(), turns.end()), turns.end());
  return turns;
}

std::vector<std::size_t> counters_asked(const Query& query) {
  std::vector<std::size_t> counters;
  for (std::size_t counter = 0; counter < query.vocabulary.counters.size(); ++counter) {
    const auto is_about_it = [&](const Metric& metric) {
      if (metric.statistic != Statistic::kObserved) {
        return is_about_totals(metric) && metric.subject == counter;
      }
      const Observation& observed = metric.observation;
      return (observed.of == Observation::Of::kCounter && observed.subject == counter) ||
             (observed.given == Observation::Given::kTrue && observed.condition == counter);
    };
    if (std::ranges::any_of(query.metrics, is_about_it)) counters.push_back(counter);
  }
  return counters;
}

SimulationPlan::SimulationPlan(const Query& query, const SimulationOptions& options)
    : checkpoints(checkpoints_of(query)) {
  for (std::size_t m = 0; m < query.metrics.size(); ++m) {
    const Metric& metric = query.metrics[m];
    if (is_formula(metric, query.vocabulary)) continue;
    if (is_long_run(metric)) {
      long_runs.push_back(m);
      continue;
    }
    const bool is_snapshot = metric.statistic == Statistic::kAfter;
    if (is_snapshot) snapshots.push_back(m);
    const std::optional<double> needed = turns_needed(metric);
    asks_for_end |= !is_snapshot && !(needed && metric.observation.is_timed());
    reads_variables |= metric.observation.of == Observation::Of::kVariable;
    turns = std::max(turns, needed.value_or(kInfinity));
  }
  std::ranges::stable_sort(snapshots, {}, [&](std::size_t m) { return query.metrics[m].argument; });
  if (turns > static_cast<double>(options.max_turns)) {
    turns = static_cast<double>(options.max_turns);
    fate_beyond = Fate::kCutOff;
  }
}

}  // namespace oddsmith

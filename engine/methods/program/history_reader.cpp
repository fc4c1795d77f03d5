#include "methods/program/history_reader.h"

#include <algorithm>
#include <set>

#include "simulate/walk/seat.h"

namespace oddsmith {
namespace {

/// A longer history would not fit in one of a program's lists.
constexpr std::size_t kMostTurnsOfHistory = 10'000;

bool leaves_early(const SimulationPlan& plan) {
  return !plan.asks_for_end && plan.fate_beyond == Fate::kLeft &&
         !(plan.checkpoints.empty() && plan.snapshots.empty());
}

}  // namespace

bool has_whole_games(const SimulationPlan& plan, const Pilot& pilot) {
  return plan.checkpoints.size() <= kMostTurnsOfHistory && !pilot.has_fault &&
         (pilot.unfinished == 0 || leaves_early(plan));
}

program::HistoryPlan history_plan(const Query& query, const SimulationPlan& plan,
                                  std::int64_t most_moves) {
  std::set<double> turns(plan.checkpoints.begin(), plan.checkpoints.end());
  for (const std::size_t m : plan.snapshots) turns.insert(query.metrics[m].argument);
  if (turns.empty()) return {};
  std::set<std::size_t> variables;
  for (const Metric& metric : query.metrics) {
    if (const std::optional<std::size_t> variable = variable_asked(metric))
      variables.insert(*variable);
  }
  program::HistoryPlan history{.counters = counters_asked(query),
                               .variables = {variables.begin(), variables.end()},
                               .leaves_early = leaves_early(plan),
                               .most_moves = most_moves};
  if (history.counters.empty() && variables.empty()) history.counters = {kLength};
  for (const double turn : turns) history.turns.push_back(turn + walk::kTurnSlack);
  return history;
}

HistoryReader::HistoryReader(const Query& query, const SimulationPlan& plan,
                             const program::HistoryPlan& history, std::size_t endings)
    : query_(query), plan_(plan), history_(history), endings_(endings), places_(history.counters) {
  for (const double turn : plan.checkpoints) checkpoint_rows_.push_back(row_at(turn));
  for (const std::size_t variable : history.variables)
    places_.push_back(query.vocabulary.counters.size() + variable);
}

std::size_t HistoryReader::row_at(double turn) const {
  return static_cast<std::size_t>(
      std::ranges::lower_bound(history_.turns, turn + walk::kTurnSlack) - history_.turns.begin());
}

bool HistoryReader::add(const program::PlayedGame& game, Tally& tally) {
  const bool is_left = history_.leaves_early && index(game.ending) == endings_;
  if (!is_left && index(game.ending) >= endings_) return false;
  const std::span<const double> noted =
      game.series.empty() ? std::span<const double>() : game.series[0];
  const std::size_t counters = query_.vocabulary.counters.size();
  const std::size_t width = counters + query_.vocabulary.variables.size();
  rows_.resize(checkpoint_rows_.size() * width);
  std::size_t filled = 0;
  for (const std::size_t row : checkpoint_rows_) {
    std::size_t at = row * places_.size();
    if (at >= noted.size()) break;
    for (const std::size_t place : places_) rows_[filled + place] = noted[at++];
    filled += width;
  }
  for (const std::size_t m : plan_.snapshots) {
    const Metric& metric = query_.metrics[m];
    const auto column = std::ranges::find(places_, counters + metric.subject) - places_.begin();
    const std::size_t at = row_at(metric.argument) * places_.size() + column;
    tally.readings(m).add_game();
    tally.readings(m).add(
        at < noted.size() ? noted[at] : static_cast<double>(game.observed[metric.subject]), 1);
  }
  tally.add({.fate = is_left ? Fate::kLeft : Fate::kEnded,
             .ending = is_left ? EndingId{} : game.ending,
             .totals = game.totals,
             .variables = game.observed,
             .history = std::span(rows_).first(filled)});
  return true;
}

}  // namespace oddsmith

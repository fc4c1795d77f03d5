#include "tune/tuning.h"

#include <algorithm>

#include "base/text.h"
#include "run/evaluator.h"
#include "tune/deadline.h"
#include "tune/methods.h"

namespace oddsmith::tune {
namespace {

constexpr std::size_t kSolutionsShown = 20;
/// After a signal the process is given little more than this.
constexpr double kSecondsAfterSignal = 4;
/// For what is only of interest, once the user's time is up.
constexpr double kSecondsForExtras = 1;

/// The answers at point number 0, whose random numbers are those of `run`, not the search's.
ResultBlock answers_at(const Job& job, Inputs inputs, const std::stop_token& stop) {
  Points point;
  point.add(0, 0, inputs);
  return Evaluator(job, stop).evaluate(point);
}

Verdict verdict_on(const Goal& goal, std::size_t index, const Terms& terms) {
  const Demand& demand = goal.demands()[index];
  Verdict verdict{demand.text, goal.is_confirmed(index, terms)};
  if (demand.is_constraint()) return verdict;
  const bool maximized = demand.kind == Demand::Kind::kMaximize;
  verdict.is_requirement = demand.kind == Demand::Kind::kTarget;
  verdict.value = demand.value_of(terms.values[index]);
  verdict.demand = verdict.is_requirement
                       ? fmt::format("{} = {}", demand.text, readable(demand.target, 15))
                       : fmt::format("{} {}", maximized ? "maximize" : "minimize", demand.text);
  return verdict;
}

void judge(const Goal& goal, const Terms& terms, Tuning& tuning) {
  for (std::size_t d = 0; d < goal.demands().size(); ++d) {
    const Verdict verdict = verdict_on(goal, d, terms);
    // The parts of `a and b` are one condition to the user.
    if (d > 0 && tuning.verdicts.back().demand == verdict.demand) {
      tuning.verdicts.back().holds &= verdict.holds;
    } else {
      tuning.verdicts.push_back(verdict);
    }
  }
  tuning.met = std::ranges::all_of(tuning.verdicts, &Verdict::holds);
}

void confirm(const Problem& problem, const Place& place, const std::stop_token& stop,
             Tuning& tuning) {
  const std::vector<double> inputs = problem.inputs_at(place);
  const ResultBlock block = answers_at(problem.gauge.job(), inputs, stop);
  for (std::size_t r = 0; r < problem.gauge.readings().size(); ++r) {
    tuning.metrics.push_back({problem.gauge.readings()[r].name, problem.gauge.read(r, block, 0)});
  }
  judge(problem.goal, problem.terms_at(inputs, block, 0), tuning);
  if (block.status[0] != Status::kOk) tuning.notes.push_back("Note: " + reason_of(block, 0));
  if (!tuning.simulated) return;
  const double games = block.numbers[problem.gauge.job().questions().sim_games_column][0];
  if (std::isnan(games)) return;
  tuning.notes.push_back(
      fmt::format("Simulated figures come from {} fresh games, which the search never saw.",
                  with_commas(static_cast<std::uint64_t>(games))));
}

void confirm_in_time(const Problem& problem, const Trial& best, const std::stop_token& stop,
                     Tuning& tuning) {
  try {
    const Deadline grace(stop.stop_requested() ? kSecondsAfterSignal : kInfinity, {});
    confirm(problem, best.place, stop.stop_requested() ? grace.token() : stop, tuning);
  } catch (const Stopped&) {
    tuning.notes.emplace_back("There was no time to measure these values again; `run` will.");
    if (!tuning.simulated) judge(problem.goal, best.terms, tuning);
  }
}

/// Adds the config's own metrics that are single numbers.
void add_other_metrics(const Config& config, const std::stop_token& stop, Tuning& tuning) {
  const Job job(config, stop);
  std::vector<Reading> readings;
  for (const Metric& metric : job.questions().metrics) {
    const Column& column = job.questions().columns[std::min(metric.column, metric.sim_column)];
    if (!column.dimension.empty() || metric.statistic == Statistic::kPmfTail) continue;
    if (std::ranges::count(tuning.metrics, metric.name, &Figure::name) > 0) continue;
    readings.push_back({.name = metric.name, .metric = metric.name});
  }
  if (readings.empty()) return;
  const Gauge gauge(config, readings, stop);
  const ResultBlock block = answers_at(gauge.job(), {}, stop);
  for (std::size_t r = 0; r < readings.size(); ++r) {
    tuning.metrics.push_back({readings[r].name, gauge.read(r, block, 0)});
  }
}

void add_extras(const Problem& problem, const Config& config, const std::stop_token& stop,
                Tuning& tuning) {
  const Demand& first = problem.goal.demands()[0];
  tuning.sensitive_metric = first.is_constraint() ? problem.goal.readings()[0].name : first.text;
  try {
    const Deadline deadline(tuning.ending == Ending::kFinished ? kInfinity : kSecondsForExtras,
                            stop);
    add_other_metrics(config, deadline.token(), tuning);
    tuning.sensitivity =
        rank_parameters(config, tuning.sensitive_metric, deadline.token(), &tuning.notes);
  } catch (const Stopped&) {
    tuning.notes.emplace_back("The sensitivity is left out, for lack of time.");
  }
}

void note_unusable(const Standing& standing, Tuning& tuning) {
  std::vector<std::string> kinds;
  const auto add = [&](std::uint64_t count, std::string_view kind) {
    if (count > 0) kinds.push_back(fmt::format("{} {}", with_commas(count), kind));
  };
  add(standing.invalid, "invalid");
  add(standing.never_finishing, "that may never finish");
  add(standing.unanswered, "too large or not converged");
  if (kinds.empty()) return;
  tuning.notes.push_back(fmt::format("Points stepped round: {}.", join(kinds, ", ")));
}

void explain_no_result(const Problem& problem, const Standing& standing, Tuning& tuning) {
  if (tuning.ending != Ending::kFinished) {
    tuning.notes.emplace_back("No usable point was found before the search was stopped.");
    return;
  }
  if (standing.invalid == standing.tried) {
    const bool needs_step = standing.reason.find("whole number") != std::string::npos;
    throw InputError(problem.location, "every point that was tried is invalid: {}{}",
                     standing.reason, needs_step ? "; `step = 1` varies a whole number" : "");
  }
  tuning.notes.push_back(
      fmt::format("No point has a usable answer: {}.",
                  standing.reason.empty() ? "the aim is never a finite number" : standing.reason));
  if (standing.never_finishing == 0) return;
  tuning.notes.emplace_back(
      "To accept games that may never finish, name `finish` in the goal: \"finish > 0\".");
}

std::string why_missed(const Standing& standing, const Findings& findings, const Tuning& tuning) {
  if (tuning.ending != Ending::kFinished) return "More time may find better values.";
  if (standing.best.score.violation > 0) {
    return "No point that was tried keeps every constraint; this one comes nearest.";
  }
  if (!findings.if_missed.empty()) return findings.if_missed;
  if (standing.best.score.is_met()) {
    return "The fresh games do not confirm the search; raise `analysis.games` or `tolerance`.";
  }
  return tuning.proven ? "The target is out of reach: no point comes nearer than this one."
                       : "The search did not reach the target, which may be out of reach.";
}

void add_solutions(const Problem& problem, const Findings& findings, Tuning& tuning) {
  const std::size_t count = findings.solutions.size();
  for (const Place& place : std::span(findings.solutions).first(std::min(count, kSolutionsShown))) {
    tuning.solutions.push_back(problem.values_at(place));
  }
  if (count < 2) return;
  tuning.notes.push_back(
      count > kSolutionsShown
          ? fmt::format("There are several solutions; the first {} are listed.", kSolutionsShown)
          : fmt::format("There are several solutions: {} were found.", count));
}

}  // namespace

Tuning find_settings(const Problem& problem, const TuningOptions& options) {
  Tuning tuning{.simulated = problem.gauge.is_simulated(), .notes = problem.notes};
  const Deadline deadline(options.seconds, options.stop);
  Search search(problem, deadline.token(), options.watcher);
  Findings findings;
  try {
    find_best(search, findings);
  } catch (const Stopped&) {
    tuning.ending = options.stop.stop_requested() ? Ending::kSignal : Ending::kTimeLimit;
  }
  const Standing& standing = search.standing();
  tuning.method = findings.method;
  tuning.tried = standing.tried;
  note_unusable(standing, tuning);
  if (!standing.best.score.is_usable()) {
    explain_no_result(problem, standing, tuning);
    return tuning;
  }
  tuning.proven = findings.tried_all && !tuning.simulated && standing.unanswered == 0;
  tuning.values = problem.values_at(standing.best.place);
  const Config& config = tuning.config.emplace(problem.config_at(standing.best.place));
  confirm_in_time(problem, standing.best, options.stop, tuning);
  if (!tuning.met) tuning.notes.push_back(why_missed(standing, findings, tuning));
  add_solutions(problem, findings, tuning);
  tuning.notes.insert(tuning.notes.end(), findings.notes.begin(), findings.notes.end());
  add_extras(problem, config, options.stop, tuning);
  return tuning;
}

}  // namespace oddsmith::tune

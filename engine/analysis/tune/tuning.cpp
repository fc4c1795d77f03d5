#include "analysis/tune/tuning.h"

#include <algorithm>

#include "analysis/tune/deadline.h"
#include "analysis/tune/methods.h"
#include "analysis/tune/probe.h"
#include "analysis/tune/tuned_config.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "evaluate/evaluator.h"
#include "simulate/tally/power_sums.h"

namespace oddsmith::tune {
namespace {

constexpr std::size_t kSolutionsShown = 20;
/// After a signal the process is given little more than this.
constexpr double kSecondsAfterSignal = 4;
/// For the sensitivity: once the user's time is up, and at the least otherwise.
constexpr double kSecondsAfterLimit = 1;
constexpr double kSecondsForSensitivity = 10;

std::string in_words(const Demand& demand, std::optional<double> tolerance) {
  if (demand.is_constraint()) return demand.text;
  if (demand.kind == Demand::Kind::kTarget) {
    return fmt::format("{} = {}{}", demand.text, readable(demand.target, 15),
                       tolerance ? " ± " + readable(*tolerance) : "");
  }
  return (demand.kind == Demand::Kind::kMaximize ? "maximize " : "minimize ") + demand.text;
}

/// `values` has one for each demand.
void judge(const Goal& goal, const Terms& terms, std::span<const double> values, Tuning& tuning) {
  for (std::size_t d = 0; d < goal.demands().size(); ++d) {
    const Demand& demand = goal.demands()[d];
    const ConstraintCheck verdict{in_words(demand, goal.tolerance()), goal.is_confirmed(d, terms),
                                  demand.is_constraint() || demand.is_equation(), values[d]};
    if (d == 0 || tuning.verdicts.back().demand != verdict.demand) {
      tuning.verdicts.push_back(verdict);
      continue;
    }
    // The parts of `a and b` are one condition to the user.
    ConstraintCheck& whole = tuning.verdicts.back();
    whole.holds &= verdict.holds;
    if (whole.value != verdict.value) whole.value = kNaN;
  }
  tuning.met = std::ranges::all_of(tuning.verdicts, &ConstraintCheck::holds);
}

/// Names the constraints that the fresh estimates keep, but not the whole of their intervals.
void note_doubts(const Problem& problem, const Probe& probe, Tuning& tuning) {
  std::vector<double> margins;
  for (std::size_t r = 0; r < problem.reader.readings().size(); ++r) {
    const Estimate one = problem.reader.read(r, probe.block, 0);
    const double margin = std::max(one.high - one.value, one.value - one.low);
    margins.push_back(std::isfinite(margin) ? margin : 0);
  }
  const Terms terms =
      problem.goal.terms(probe.point.inputs(0), problem.reader.values(probe.block, 0), margins);
  std::vector<std::string> doubtful;
  for (std::size_t d = 0; d < terms.values.size(); ++d) {
    const Demand& demand = problem.goal.demands()[d];
    if (!demand.is_constraint() || demand.is_equation()) continue;
    if (demand.accepts(terms.values[d]) && !demand.accepts(terms.values[d] + terms.error(d))) {
      doubtful.push_back(ticked(demand.text));
    }
  }
  if (doubtful.empty()) return;
  tuning.caveats.push_back(
      fmt::format("The games are too few to be sure of {}: the 95% interval passes the limit. "
                  "Raise `analysis.games`.",
                  join(doubtful, " and ")));
}

void confirm(const Problem& problem, const Coordinates& place, const std::stop_token& stop,
             Tuning& tuning) {
  const MetricReader& reader = problem.reader;
  const Probe probe(problem, place, stop);
  const ResultBlock& block = probe.block;
  const Inputs inputs = probe.point.inputs(0);
  for (std::size_t r = 0; r < reader.readings().size(); ++r) {
    tuning.metrics.push_back({reader.readings()[r].name, reader.read(r, block, 0)});
  }
  std::vector<double> values;
  for (const Demand& demand : problem.goal.demands()) {
    values.push_back(demand.subject(inputs, reader.values(block, 0)));
  }
  judge(problem.goal, problem.terms_at(reader, inputs, block, 0), values, tuning);
  if (block.status[0] != Status::kOk) {
    tuning.caveats.push_back(fmt::format("At these values, {}.", reason_of(block, 0)));
  }
  if (!tuning.simulated) return;
  note_doubts(problem, probe, tuning);
  const double games = block.numbers[reader.study().query().sim_games_column][0];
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
    tuning.caveats.emplace_back("There was no time to measure these values again; `run` will.");
    const std::vector<double> unknown(problem.goal.demands().size(), kNaN);
    if (!tuning.simulated) judge(problem.goal, best.terms, unknown, tuning);
  }
}

/// Adds the config's own metrics that are single numbers.
void add_other_metrics(const Study& own, const std::stop_token& stop, Tuning& tuning) {
  std::vector<Reading> readings;
  for (const Metric& metric : own.query().metrics) {
    const Column& column = own.query().columns[main_column(metric)];
    if (!column.dimension.empty() || summary_of(metric) == Statistic::kPmfTail) continue;
    if (std::ranges::count(tuning.metrics, metric.name, &TunedMetric::name) > 0) continue;
    readings.push_back({.name = metric.name, .metric = metric.name});
  }
  if (readings.empty()) return;
  const MetricReader reader(own.sweep(), own.analysis(), readings, stop);
  const ResultBlock block = Evaluator(reader.study(), stop).evaluate(own.grid().points(0, 1));
  for (std::size_t r = 0; r < readings.size(); ++r) {
    tuning.metrics.push_back({readings[r].name, reader.read(r, block, 0)});
  }
}

/// Makes the tuned config, which the user gets, ask for the metrics of the goal too.
void list_goal_metrics(const Goal& goal, const Query& own, Config& config) {
  Value names = Value::of_list({}, config.root.location);
  for (const Metric& metric : own.metrics) {
    if (summary_of(metric) != Statistic::kPmfTail)
      names.items.push_back(Value::of_text(metric.name));
  }
  const std::size_t listed = names.items.size();
  for (const Reading& reading : goal.readings()) {
    if (std::ranges::count(names.items, reading.metric, &Value::text) == 0)
      names.items.push_back(Value::of_text(reading.metric));
  }
  if (names.items.size() > listed) config.edit("analysis").set("metrics", std::move(names));
}

void add_sensitivity(const Problem& problem, const GameDefinition& game, double seconds,
                     const std::stop_token& stop, Tuning& tuning) {
  const Goal& goal = problem.goal;
  tuning.sensitive_metric =
      goal.aim_readings().empty() ? goal.readings()[0].name : goal.demands()[0].text;
  // As axes, the varied numbers are ranked even if they are keys of the model.
  std::vector<Axis> axes;
  for (const Value& value : tuning.values) {
    if (value.type == Value::Type::kNumber)
      axes.push_back(list_axis(value.key, value.location, {value}));
  }
  tuning.sensitivity =
      rank_parameters(*problem.reader.study().sweep()->varied(game, std::move(axes)), 0,
                      tuning.sensitive_metric, stop, &tuning.notes, seconds);
}

void note_unusable(const Rank& rank, Tuning& tuning) {
  std::vector<std::string> kinds;
  const auto add = [&](std::uint64_t count, std::string_view one, std::string_view many) {
    if (count == 0) return;
    kinds.push_back(fmt::format("{} that {}", counted(count, "point"), count == 1 ? one : many));
  };
  add(rank.invalid, "is invalid", "are invalid");
  add(rank.never_finishing, "may never finish", "may never finish");
  add(rank.unanswered, "is too large or did not converge", "are too large or did not converge");
  if (kinds.empty()) return;
  tuning.notes.push_back(fmt::format("The search stepped round {}.", join(kinds, ", and ")));
}

std::string reason_at(const Problem& problem, const Coordinates& place,
                      const std::stop_token& stop) {
  return reason_of(Probe(problem, place, stop).block, 0);
}

/// Says what a designer would need to know to keep the search out of unusable places.
void advise_on_unusable(const Problem& problem, const Rank& rank, const std::stop_token& stop,
                        Tuning& tuning) {
  if (rank.unanswered > 0) {
    tuning.notes.push_back(
        fmt::format("It explored up to {} a point; `analysis.max_states` sets that limit.",
                    counted(problem.reader.study().analysis().max_states, "state")));
  }
  if (rank.invalid == 0 || tuning.met) return;
  const std::string reason = reason_at(problem, rank.first_invalid, stop);
  if (!reason.empty()) tuning.notes.push_back(fmt::format("The first invalid one: {}.", reason));
}

void explain_no_result(const Problem& problem, const Rank& rank, const std::stop_token& stop,
                       Tuning& tuning) {
  if (tuning.ending != StopReason::kFinished) {
    tuning.caveats.emplace_back("The search was stopped before it found a usable point.");
    return;
  }
  if (rank.invalid == rank.tried) {
    throw InputError(problem.location, "every point that was tried is invalid: {}",
                     reason_at(problem, rank.first_invalid, stop));
  }
  const std::string reason = reason_at(problem, rank.first_valid_unusable, stop);
  tuning.caveats.push_back(
      fmt::format("No point has a usable answer: {}.",
                  reason.empty() ? "the aim is never a finite number" : reason));
  if (rank.never_finishing == 0) return;
  tuning.caveats.emplace_back(
      "To accept games that may never finish, name `finish` in the goal: \"finish > 0\".");
}

std::string why_missed(const Rank& rank, const SearchResult& findings, const Tuning& tuning) {
  if (tuning.ending != StopReason::kFinished) return "More time may find better values.";
  if (rank.best.score.violation > 0) {
    return "No point that was tried keeps every constraint; this one comes nearest.";
  }
  if (!findings.if_missed.empty()) return findings.if_missed;
  if (rank.best.score.is_met()) {
    return "The fresh games do not confirm the search; raise `analysis.games` or `tolerance`.";
  }
  return tuning.proven ? "The target is out of reach: no point comes nearer than this one."
                       : "The search did not reach the target, which may be out of reach.";
}

void note_range_ends(const Space& space, const Coordinates& place, Tuning& tuning) {
  std::vector<std::string> names;
  for (std::size_t d = 0; d < space.named_count(); ++d) {
    const Dimension& one = space.dimensions[d];
    const bool is_range = one.is_number() && one.listed.empty() && one.low < one.high;
    if (is_range && (place[d] == one.low || place[d] == one.high))
      names.push_back(ticked(one.name));
  }
  if (names.empty()) return;
  tuning.caveats.push_back(
      fmt::format("This is at an end of the range of {}.", join(names, " and ")));
}

void add_solutions(const Problem& problem, const SearchResult& findings, Tuning& tuning) {
  const std::size_t count = findings.solutions.size();
  for (const Coordinates& place :
       std::span(findings.solutions).first(std::min(count, kSolutionsShown))) {
    tuning.solutions.push_back(problem.values_at(place));
  }
  tuning.caveats.insert(tuning.caveats.end(), findings.notes.begin(), findings.notes.end());
  if (count > kSolutionsShown) {
    tuning.caveats.push_back(
        fmt::format("There are several solutions; {} of them are listed.", kSolutionsShown));
  } else if (count > 1) {
    tuning.caveats.push_back(fmt::format("There are several solutions: {} were found.", count));
  }
  const std::size_t targets = problem.goal.target_count();
  if (tuning.met && findings.method == "nlopt" && targets > 0 && problem.space.size() > targets) {
    tuning.caveats.emplace_back(
        "More names vary than there are targets, so other values are likely to do as well.");
  }
}

}  // namespace

Tuning find_settings(Problem problem, const TuningOptions& options) {
  const Stopwatch watch;
  const Deadline deadline(options.seconds, options.stop);
  Tuning tuning{.simulated = problem.reader.is_simulated()};
  Search search(problem, deadline.token(), options.watcher);
  SearchResult findings;
  try {
    fit_to_model(problem, deadline.token());
    find_best(search, findings);
  } catch (const Stopped&) {
    tuning.ending = options.stop.stop_requested() ? StopReason::kSignal : StopReason::kTimeLimit;
  }
  const double searched = watch.seconds();
  const Rank& rank = search.rank();
  tuning.method = findings.method;
  tuning.tried = rank.tried;
  tuning.notes = problem.notes;
  if (!rank.best.score.is_usable()) {
    note_unusable(rank, tuning);
    explain_no_result(problem, rank, options.stop, tuning);
    return tuning;
  }
  tuning.proven = findings.tried_all && !tuning.simulated && rank.unanswered == 0;
  tuning.values = problem.values_at(rank.best.place);
  const GameDefinition game = problem.game_at(rank.best.place);
  const SharedSweep tuned = problem.reader.study().sweep()->varied(game);
  Analysis analysis = tuned->analysis();
  analysis.horizon = 1;  // Choosing one would solve the point.
  const Study own(tuned, analysis, nullptr, {});
  list_goal_metrics(problem.goal, own.query(),
                    tuning.config.emplace(tuned_config(tuned->config(), game)));
  confirm_in_time(problem, rank.best, options.stop, tuning);
  if (!tuning.met) tuning.caveats.push_back(why_missed(rank, findings, tuning));
  if (!tuning.met || problem.goal.has_objective()) {
    note_range_ends(problem.space, rank.best.place, tuning);
  }
  add_solutions(problem, findings, tuning);
  note_unusable(rank, tuning);
  try {
    const auto time_left = [&] {
      return std::max(options.seconds - watch.seconds(), kSecondsAfterLimit);
    };
    const Deadline extras(time_left(), options.stop);
    advise_on_unusable(problem, rank, extras.token(), tuning);
    add_other_metrics(own, extras.token(), tuning);
    const double seconds = std::min(std::max(searched, kSecondsForSensitivity), time_left());
    add_sensitivity(problem, game, seconds, options.stop, tuning);
  } catch (const Stopped&) {
    tuning.notes.emplace_back("The sensitivity is left out, for lack of time.");
  }
  return tuning;
}

}  // namespace oddsmith::tune

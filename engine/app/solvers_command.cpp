#include <cmath>

#include "analysis/solvers/solver_trials.h"
#include "app/command.h"
#include "base/text.h"
#include "results/json.h"

namespace oddsmith {
namespace {

using Line = std::vector<std::string>;

constexpr double kDefaultSeconds = 10;

std::string used_name(const Measurement& measured) {
  const std::string name(kSolverNames[static_cast<std::size_t>(measured.used)]);
  return measured.used == Solver::kAuto ? "" : name;
}

Json json_of(const SolverTrial& trial, const SolverComparison& comparison) {
  const Measurement& measured = trial.measured;
  Json answers = Json::object();
  for (std::size_t m = 0; m < comparison.metrics.size(); ++m) {
    answers[comparison.metrics[m]] = json_real(measured.answers[m]);
  }
  return {{"name", trial.name},
          {"status", trial.status()},
          {"reason", measured.reason.data()},
          {"setup_seconds", measured.setup_seconds},
          {"point_seconds", measured.point_seconds},
          {"peak_bytes", static_cast<std::uint64_t>(trial.outcome.peak_bytes)},
          {"distance", json_real(trial.distance)},
          {"metrics", answers}};
}

std::string as_json(const Study& study, const SolverComparison& comparison) {
  Json whole{{"point", study.grid().describe(0)},
             {"best", comparison.best ? Json(comparison.solvers[*comparison.best].name) : Json()},
             {"solvers", Json::array()},
             {"simulators", Json::array()}};
  for (const SolverTrial& trial : comparison.solvers) {
    Json& entry = whole["solvers"].emplace_back(json_of(trial, comparison));
    entry["used"] = used_name(trial.measured);
    entry["iterations"] = trial.measured.iterations;
    entry["error"] = trial.measured.error;
  }
  for (const SolverTrial& trial : comparison.simulators) {
    Json& entry = whole["simulators"].emplace_back(json_of(trial, comparison));
    entry["games"] = trial.measured.games;
    entry["games_per_second"] = trial.measured.games_per_second;
  }
  return json_text(whole, 2) + "\n";
}

std::string time_cell(double seconds) {
  if (std::isnan(seconds)) return "-";
  if (seconds >= 1) return readable_duration(seconds);
  return seconds >= 1e-3 ? readable(seconds * 1e3, 3) + " ms" : readable(seconds * 1e6, 3) + " µs";
}

std::string number_cell(double value, int digits) {
  return std::isnan(value) ? "-" : readable(value, digits);
}

/// `own` goes between the costs and the answer.
Line row_of(const SolverTrial& trial, std::string name, const Line& own, std::size_t shown_metric) {
  const Measurement& measured = trial.measured;
  Line row{std::move(name), std::string(trial.status()), time_cell(measured.setup_seconds),
           time_cell(measured.point_seconds), readable_bytes(trial.outcome.peak_bytes)};
  row.insert(row.end(), own.begin(), own.end());
  row.push_back(number_cell(measured.answers[shown_metric], 12));
  row.push_back(number_cell(trial.distance, 2));
  return row;
}

std::string tables(const SolverComparison& comparison) {
  // `finish` is mostly just 1.
  const std::size_t shown =
      comparison.metrics.size() > 1 && comparison.metrics[0] == "finish" ? 1 : 0;
  const std::string& metric = comparison.metrics[shown];
  std::vector<Line> solvers{{"solver", "status", "set-up", "a point", "memory", "iterations",
                             "error bound", metric, "distance"}};
  for (const SolverTrial& trial : comparison.solvers) {
    const Measurement& measured = trial.measured;
    const std::string used = used_name(measured);
    const bool differs = !used.empty() && used != trial.name;
    const Line own{measured.iterations > 0 ? with_commas(measured.iterations) : "-",
                   number_cell(measured.error, 2)};
    solvers.push_back(row_of(trial, differs ? trial.name + ": " + used : trial.name, own, shown));
  }
  std::vector<Line> simulators{{"simulator", "status", "set-up", "a point", "memory", "games",
                                "games a second", metric, "distance"}};
  for (const SolverTrial& trial : comparison.simulators) {
    const double rate = trial.measured.games_per_second;
    const Line own{
        with_commas(trial.measured.games),
        std::isnan(rate) ? "-" : with_commas(static_cast<std::uint64_t>(std::ceil(rate)))};
    simulators.push_back(row_of(trial, trial.name, own, shown));
  }
  return aligned_table(solvers) + "\n" + aligned_table(simulators);
}

/// Each reason once, after the names of the trials that gave it.
std::string reasons(const SolverComparison& comparison, double seconds) {
  std::vector<std::pair<std::string, Line>> groups;
  for (const auto* trials : {&comparison.solvers, &comparison.simulators}) {
    for (const SolverTrial& trial : *trials) {
      std::string reason = printable(trial.measured.reason.data());
      if (trial.status() == "timed_out") {
        reason = fmt::format("no answer in {} s; --time-limit allows more", readable(seconds));
      }
      if (reason.empty()) continue;
      if (groups.empty() || groups.back().first != reason) groups.emplace_back(reason, Line());
      groups.back().second.push_back(trial.name);
    }
  }
  std::string text;
  for (const auto& [reason, names] : groups)
    text += fmt::format("{}: {}\n", join(names, ", "), reason);
  return text;
}

std::string as_text(const Study& study, const SolverComparison& comparison, double seconds) {
  if (comparison.metrics.empty()) return "This model follows from formulas, and needs no solver.\n";
  std::string text = fmt::format("Solving for {} on one thread", join(comparison.metrics, ", "));
  if (study.grid().size() > 1)
    text += ", at the first point: " + printable(study.grid().describe(0));
  text += "\n\n" + tables(comparison) + "\n";
  if (comparison.best) {
    text += fmt::format("Distances are relative to {}, which has the least error bound.\n",
                        comparison.solvers[*comparison.best].name);
  }
  return text + reasons(comparison, seconds);
}

int solvers(const Arguments& arguments) {
  const bool json = arguments.choice("format", {"table", "json"}) == "json";
  const double seconds = arguments.amount("time-limit").value_or(kDefaultSeconds);
  const Study study(config_of(arguments), arguments.stop);
  const Points first = study.grid().points(0, 1);
  study.variant(first.variants[0])->model->describe(first.inputs(0));  // Throws if it is invalid.

  const auto announce = [&](const std::string& name) {
    if (!arguments.quiet()) fmt::print(stderr, "Timing {}\n", name);
  };
  const SolverComparison comparison = compare_solvers(study, {seconds, arguments.stop, announce});
  fmt::print("{}", json ? as_json(study, comparison) : as_text(study, comparison, seconds));
  const bool answered =
      comparison.best || std::ranges::any_of(comparison.simulators, &SolverTrial::has_answers);
  return answered || comparison.metrics.empty() ? 0 : 1;
}

}  // namespace

Command solvers_command() {
  return {
      .name = "solvers",
      .operand = "CONFIG",
      .summary = "Time every solver on a model, and compare their answers",
      .details =
          "Runs each solver, and the simulator on each instruction set, in a process of its own\n"
          "on one thread. Answers are compared at the first point; --set picks another.\n\n"
          "Example: oddsmith solvers chutes-and-ladders --set overshoot=bounce",
      .options = {kSetOption,
                  {"time-limit", "SECONDS", "for each solver; 10 by default"},
                  {"format", "FORMAT", "table (the default) or json"}},
      .is_serial = true,
      .run = solvers};
}

}  // namespace oddsmith

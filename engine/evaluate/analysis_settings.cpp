#include "evaluate/analysis_settings.h"

#include <sstream>

#include "base/text.h"

namespace oddsmith {
namespace {

constexpr std::int64_t kMaxGames = 1'000'000'000'000'000;
constexpr std::size_t kMaxMetrics = 2000;

std::optional<std::uint64_t> read_whole(const Value& section, std::string_view key,
                                        std::int64_t low, std::int64_t high, Scope& scope) {
  const Value* value = section.find(key);
  if (value == nullptr) return std::nullopt;
  // A seed may have more digits than a double keeps.
  if (value->integer && *value->integer >= low && *value->integer <= high) return *value->integer;
  return scope.whole_constant(*value, ticked(key), low, high);
}

std::optional<double> read_between(const Value& section, std::string_view key, double below,
                                   std::string_view example, Scope& scope) {
  const Value* value = section.find(key);
  if (value == nullptr) return std::nullopt;
  const double number = scope.constant(*value);
  if (number > 0 && number < below) return number;
  throw InputError(value->location, "`{}` is {}, but must be above 0 and below {}, such as {}", key,
                   readable(number), readable(below), example);
}

/// A list of names, or one text with commas as `--set metrics=mean,p90` gives it.
std::vector<Value> read_metrics(const Value& value) {
  std::vector<Value> names;
  if (value.type == Value::Type::kText) {
    std::istringstream text(value.text);
    for (std::string name; std::getline(text, name, ',');) {
      std::erase_if(name, [](char c) { return c == ' ' || c == '[' || c == ']'; });
      names.push_back(Value::of_text(name, value.location));
    }
  } else {
    names = value.as_list();
  }
  if (names.empty() || names.size() > kMaxMetrics) {
    throw InputError(value.location,
                     "`metrics` needs from 1 to the limit of {} names, such as [\"mean\"]",
                     with_commas(kMaxMetrics));
  }
  for (const Value& name : names) name.as_text();
  return names;
}

Solver read_solver(const Value& value) {
  constexpr std::array kChoices{Solver::kAuto,   Solver::kElimination, Solver::kLu,
                                Solver::kDense,  Solver::kBicgstab,    Solver::kGaussSeidel,
                                Solver::kFormula};
  return kChoices[value.as_choice(
      {"auto", "elimination", "lu", "dense", "bicgstab", "gauss-seidel", "formula"})];
}

SimulationOptions read_simulation(const Value& section, Scope& scope) {
  SimulationOptions options;
  options.games = read_whole(section, "games", 1, kMaxGames, scope).value_or(options.games);
  options.max_turns =
      read_whole(section, "max_turns", 1, kMaxGames, scope).value_or(options.max_turns);
  options.seed = read_whole(section, "seed", 0, std::numeric_limits<std::int64_t>::max(), scope)
                     .value_or(options.seed);
  options.precision = read_between(section, "precision", 1, "\"0.1%\"", scope);
  if (options.precision && section.find("games") != nullptr) {
    throw InputError(section.find("precision")->location,
                     "`games` and `precision` both say how long to simulate; keep one");
  }
  return options;
}

}  // namespace

MethodOptions Analysis::options(const std::stop_token& stop) const {
  MethodOptions all{
      {.solver = solver, .stop = stop}, {.max_states = max_states, .stop = stop}, simulation};
  all.simulation.stop = stop;
  return all;
}

Analysis Analysis::asking(std::span<const std::string> names, std::optional<Method> by) const {
  Analysis asked = *this;
  asked.method = by;
  asked.metrics.clear();
  asked.require.clear();
  for (const std::string& name : names) asked.metrics.push_back(Value::of_text(name));
  return asked;
}

Analysis read_analysis(const Value& section, Scope& scope) {
  section.allow_only(kAnalysisKeys);
  Analysis analysis{.simulation = read_simulation(section, scope)};
  if (const Value* method = section.find("method")) {
    analysis.method = static_cast<Method>(method->as_choice({"exact", "simulate", "both"}));
  }
  if (const Value* metrics = section.find("metrics")) analysis.metrics = read_metrics(*metrics);
  if (const Value* require = section.find("require"))
    analysis.require =
        require->type == Value::Type::kText ? std::vector{*require} : require->as_list();
  if (const Value* unit = section.find("unit")) analysis.unit = unit->as_text();
  if (const Value* solver = section.find("solver")) analysis.solver = read_solver(*solver);
  if (const Value* compress = section.find("compress")) analysis.compress = compress->as_boolean();
  analysis.max_states =
      read_whole(section, "max_states", 1, 2'000'000'000, scope).value_or(analysis.max_states);
  analysis.max_points =
      read_whole(section, "max_points", 1, kMaxGames, scope).value_or(analysis.max_points);
  analysis.horizon = read_whole(section, "horizon", 0, kMaxHorizon, scope);
  analysis.seconds_per_turn = read_between(section, "seconds_per_turn", 1e9, "20", scope);
  analysis.resolution = read_between(section, "resolution", 1, "\"0.1%\"", scope).value_or(0);
  return analysis;
}

}  // namespace oddsmith

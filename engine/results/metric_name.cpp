// Reads the names of metrics: `parse_metric` of results/metric.h.

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "base/numbers.h"
#include "base/text.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

/// Statistics of a counter that take no argument. A longer name stands before its own prefix.
constexpr std::array<std::pair<std::string_view, Statistic>, 9> kOfCounter{
    {{"mean_if_finished", Statistic::kMeanIfFinished},
     {"mean", Statistic::kMean},
     {"sd", Statistic::kSd},
     {"min", Statistic::kMin},
     {"max", Statistic::kMax},
     {"mode", Statistic::kMode},
     {"pmf_tail", Statistic::kPmfTail},
     {"pmf", Statistic::kPmf},
     {"rate", Statistic::kRate}}};

std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number)) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

std::optional<std::size_t> position_of(std::string_view wanted,
                                       const std::vector<std::string>& names) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    // The header of a table file names a counter, and may be in any letter case.
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    found = std::ranges::find_if(names, [&](const std::string& name) {
      return std::ranges::equal(name, wanted, {}, lower, lower);
    });
  }
  if (found == names.end() || wanted.empty()) return std::nullopt;
  return found - names.begin();
}

/// A metric whose subject is the one of `names` that `rest` spells after an underscore.
std::optional<Metric> about(Statistic statistic, std::string_view rest,
                            const std::vector<std::string>& names, double argument = 0) {
  if (!take_prefix(rest, "_")) return std::nullopt;
  const std::optional<std::size_t> found = position_of(rest, names);
  if (!found) return std::nullopt;
  return Metric{.statistic = statistic, .subject = *found, .argument = argument};
}

std::optional<Metric> about_counter(Statistic statistic, std::string_view rest,
                                    const Vocabulary& vocabulary, double argument = 0) {
  if (rest.empty() && statistic != Statistic::kRate) {
    return Metric{.statistic = statistic, .subject = vocabulary.subject, .argument = argument};
  }
  return about(statistic, rest, vocabulary.counters, argument);
}

std::optional<Metric> match_numbered(std::string_view name, const Vocabulary& vocabulary) {
  const bool within = take_prefix(name, "within_");
  const bool after = !within && take_prefix(name, "after_");
  if (!within && !after && !take_prefix(name, "p")) return std::nullopt;
  const std::optional<double> number = take_number(name);
  if (!number) return std::nullopt;
  if (within) return about_counter(Statistic::kWithin, name, vocabulary, *number);
  if (after) return about(Statistic::kAfter, name, vocabulary.variables, *number);
  return about_counter(Statistic::kQuantile, name, vocabulary, *number / 100);
}

/// A name with no suffix, of a counter or in one of the fixed forms. These readings come first.
std::optional<Metric> match_plain(std::string_view name, const Vocabulary& vocabulary) {
  for (std::size_t i = 0; i < vocabulary.own.size(); ++i) {
    if (vocabulary.own[i].column.name == name) {
      return Metric{.statistic = Statistic::kOwn, .subject = i};
    }
  }
  if (vocabulary.counters.empty()) return std::nullopt;
  if (name == "finish") return Metric{.statistic = Statistic::kFinish};
  if (name == "win" && vocabulary.has_seats) return Metric{.statistic = Statistic::kWin};
  if (take_prefix(name, "end")) return about(Statistic::kEnding, name, vocabulary.endings);
  if (take_prefix(name, "share")) return about(Statistic::kShare, name, vocabulary.variables);
  for (const auto& [prefix, statistic] : kOfCounter) {
    std::string_view rest = name;
    if (!take_prefix(rest, prefix)) continue;
    if (auto metric = about_counter(statistic, rest, vocabulary)) return metric;
  }
  return match_numbered(name, vocabulary);
}

/// Reads `[_after_N|_by_turn][_if_NAME]`, which must be all of `rest`.
bool read_suffixes(std::string_view rest, const Vocabulary& vocabulary, Observation& observed) {
  if (take_prefix(rest, "_by_turn")) {
    observed.when = Observation::When::kByTurn;
  } else if (take_prefix(rest, "_after_")) {
    const std::optional<double> turns = take_number(rest);
    if (!turns) return false;
    observed.when = Observation::When::kAfter;
    observed.turns = *turns;
  }
  if (!take_prefix(rest, "_if_")) return rest.empty();
  const std::optional<std::size_t> ending = position_of(rest, vocabulary.endings);
  const std::optional<std::size_t> counter = position_of(rest, vocabulary.counters);
  if (!ending && counter && std::ranges::count(vocabulary.bools, *counter) > 0) {
    observed.given = Observation::Given::kTrue;
    observed.condition = *counter;
    return true;
  }
  observed.given = Observation::Given::kEnding;
  observed.condition = ending.value_or(Observation::kAnyEnding);
  return ending || rest == "finished";
}

using Subjects = std::vector<std::pair<Observation::Of, const std::vector<std::string>*>>;

/// Reads `_X` and the suffixes, with the longest X that one of `subjects` has.
std::optional<Observation> read_observation(std::string_view rest, const Subjects& subjects,
                                            const Vocabulary& vocabulary) {
  if (!take_prefix(rest, "_")) return std::nullopt;
  for (std::size_t length = rest.size(); length > 0; --length) {
    if (length < rest.size() && rest[length] != '_') continue;
    for (const auto& [of, names] : subjects) {
      const std::optional<std::size_t> subject = position_of(rest.substr(0, length), *names);
      if (!subject) continue;
      Observation observed{.of = of, .subject = *subject};
      if (read_suffixes(rest.substr(length), vocabulary, observed)) return observed;
    }
  }
  return std::nullopt;
}

Metric observing(const Observation& observed, Statistic summary, double argument = 0) {
  if (observed == Observation{.subject = observed.subject}) {
    return {.statistic = summary, .subject = observed.subject, .argument = argument};
  }
  return {.statistic = Statistic::kObserved,
          .argument = argument,
          .summary = summary,
          .observation = observed};
}

/// `rest` is what follows the statistic in the name.
std::optional<Metric> match_summary(Statistic summary, double argument, std::string_view rest,
                                    const Vocabulary& vocabulary) {
  const Subjects subjects{{Observation::Of::kCounter, &vocabulary.counters},
                          {Observation::Of::kVariable, &vocabulary.variables},
                          {Observation::Of::kSeries, &vocabulary.series}};
  if (const auto observed = read_observation(rest, subjects, vocabulary)) {
    return observing(*observed, summary, argument);
  }
  Observation bare{.subject = vocabulary.subject};
  if (!read_suffixes(rest, vocabulary, bare)) return std::nullopt;
  return observing(bare, summary, argument);
}

/// `STATISTIC[_X][_after_N|_by_turn][_if_NAME]`
std::optional<Metric> match_compound(std::string_view name, const Vocabulary& vocabulary) {
  if (take_prefix(name, "finish")) {
    Observation ended{.of = Observation::Of::kEnding, .subject = Observation::kAnyEnding};
    if (!read_suffixes(name, vocabulary, ended)) return std::nullopt;
    return observing(ended, Statistic::kMean);
  }
  if (take_prefix(name, "end")) {
    const auto ended =
        read_observation(name, {{Observation::Of::kEnding, &vocabulary.endings}}, vocabulary);
    return ended ? std::optional(observing(*ended, Statistic::kMean)) : std::nullopt;
  }
  for (const auto& [prefix, statistic] : kOfCounter) {
    std::string_view rest = name;
    if (statistic == Statistic::kRate || statistic == Statistic::kMeanIfFinished) continue;
    if (!take_prefix(rest, prefix)) continue;
    if (auto metric = match_summary(statistic, 0, rest, vocabulary)) return metric;
  }
  const Statistic numbered = take_prefix(name, "within_")     ? Statistic::kWithin
                             : take_prefix(name, "at_least_") ? Statistic::kAtLeast
                                                              : Statistic::kQuantile;
  if (numbered == Statistic::kQuantile && !take_prefix(name, "p")) return std::nullopt;
  const std::optional<double> number = take_number(name);
  if (!number) return std::nullopt;
  return match_summary(numbered, numbered == Statistic::kQuantile ? *number / 100 : *number, name,
                       vocabulary);
}

std::optional<Metric> match(std::string_view name, const Vocabulary& vocabulary) {
  std::optional<Metric> metric = match_plain(name, vocabulary);
  if (!metric && !vocabulary.counters.empty()) metric = match_compound(name, vocabulary);
  if (metric) metric->name = name;
  return metric;
}

std::vector<std::string> sample_names(const Vocabulary& vocabulary) {
  std::vector<std::string> names;
  for (const OwnMetric& own : vocabulary.own) names.push_back(own.column.name);
  if (vocabulary.counters.empty()) return names;
  names.insert(names.end(), {"finish", "mean", "sd", "min", "max", "p50", "p90", "within_100"});
  if (vocabulary.real_counters.empty()) names.insert(names.end(), {"mode", "pmf"});
  if (vocabulary.has_seats) names.emplace_back("win");
  for (const std::string& ending : vocabulary.endings) names.push_back("end_" + ending);
  for (const std::string& counter : std::span(vocabulary.counters).subspan(1)) {
    for (const char* prefix : {"mean_", "p90_"}) names.push_back(prefix + counter);
    if (counts_turns(vocabulary)) names.push_back("rate_" + counter);
  }
  for (const std::string& variable : vocabulary.variables) {
    for (const char* prefix : {"mean_", "after_100_", "share_"}) names.push_back(prefix + variable);
    names.push_back("mean_" + variable + "_by_turn");
  }
  for (const std::string& series : vocabulary.series) names.push_back("mean_" + series);
  for (const std::string& ending : vocabulary.endings) names.push_back("mean_if_" + ending);
  for (const std::size_t counter : vocabulary.bools) {
    names.push_back("mean_if_" + vocabulary.counters[counter]);
  }
  names.emplace_back("at_least_100");
  names.emplace_back("mean_if_finished");
  return names;
}

/// Why a name that reads well is no metric all the same.
std::optional<std::string> objection_to_observation(const Metric& metric, const Vocabulary& words) {
  const Observation& observed = metric.observation;
  const std::string subject = subject_name(observed, words);
  if (observed.is_timed() && (!words.has_history || observed.of == Observation::Of::kSeries)) {
    return "a script is measured when it returns; return a list with a number for each turn";
  }
  if (observed.is_timed() && !counts_turns(words)) return "this game has no turns";
  if (observed.turns < 0 || !is_whole(observed.turns)) {
    return "`_after_` needs a whole number of turns, 0 or more";
  }
  if (words.endless && observed.is_conditional()) return "this game has no end";
  if (words.endless && !observed.is_timed()) {
    return fmt::format("this game has no end; ask for `{0}_after_100` or `{0}_by_turn`",
                       metric.name);
  }
  const bool is_pmf = metric.summary == Statistic::kPmf || metric.summary == Statistic::kPmfTail;
  if (is_pmf && observed.has_dimension()) {
    return fmt::format(
        "it would have two dimensions; ask for quantiles of `{}`, or for "
        "`at_least_N`",
        subject);
  }
  return std::nullopt;
}

std::optional<std::string> objection(const Metric& metric, const Vocabulary& words) {
  const Statistic summary = summary_of(metric);
  const bool is_observed = metric.statistic == Statistic::kObserved;
  const std::size_t counter = is_observed ? metric.observation.subject : metric.subject;
  const bool needs_whole =
      summary == Statistic::kMode || summary == Statistic::kPmf || summary == Statistic::kPmfTail;
  if (needs_whole && metric.observation.of == Observation::Of::kCounter &&
      std::ranges::count(words.real_counters, counter) > 0) {
    return fmt::format("`{}` is a real number; ask for quantiles", words.counters[counter]);
  }
  if (summary == Statistic::kRate && !counts_turns(words)) {
    return fmt::format("this game has no turns; ask for `mean_{}`", words.counters[counter]);
  }
  return is_observed ? objection_to_observation(metric, words) : std::nullopt;
}

[[noreturn]] void refuse_unknown(std::string_view name, const Vocabulary& vocabulary,
                                 const Location& location) {
  if (name.starts_with("sim_") && match(name.substr(4), vocabulary)) {
    throw InputError(location, "ask for {} with `method = \"simulate\"`, which gives {}",
                     ticked(name.substr(4)), ticked(name));
  }
  if (const auto meant = name.starts_with("rate_")
                             ? about(Statistic::kRate, name.substr(4), vocabulary.variables)
                             : std::nullopt) {
    throw InputError(location,
                     "{0} needs a counter, but `{1}` is a state variable; add its changes to a "
                     "counter with `cost`, or ask for `share_{1}` or `mean_{1}_by_turn`",
                     ticked(name), vocabulary.variables[meant->subject]);
  }
  const std::size_t condition = name.rfind("_if_");
  if (condition != std::string_view::npos && match(name.substr(0, condition), vocabulary)) {
    std::vector<std::string> known = vocabulary.endings;
    for (const std::size_t counter : vocabulary.bools)
      known.push_back(vocabulary.counters[counter]);
    known.emplace_back("finished");
    const std::string_view given = name.substr(condition + 4);
    if (position_of(given, known)) {
      throw InputError(location, "there is no {}, since {} takes no `_if_`", ticked(name),
                       ticked(name.substr(0, condition)));
    }
    throw InputError(location, "there is no {}, since {} is no ending or returned bool; {}",
                     ticked(name), ticked(given), suggestion(given, known));
  }
  throw InputError(location, "this model has no metric {}; {}", ticked(name),
                   suggestion(name == "median" ? "p50" : name, sample_names(vocabulary)));
}

}  // namespace

Metric parse_metric(std::string_view name, const Vocabulary& vocabulary, const Location& location) {
  const std::optional<Metric> metric = match(name, vocabulary);
  if (!metric) refuse_unknown(name, vocabulary, location);
  const Statistic summary = summary_of(*metric);
  if (summary == Statistic::kQuantile && (metric->argument < 0 || metric->argument > 1)) {
    throw InputError(location, "{} is no quantile; they run from `p0` to `p100`", ticked(name));
  }
  if (summary == Statistic::kAfter && (metric->argument < 0 || !is_whole(metric->argument))) {
    throw InputError(location, "{} needs a whole number of turns, 0 or more", ticked(name));
  }
  if (const std::optional<std::string> reason = objection(*metric, vocabulary)) {
    throw InputError(location, "there is no {}, since {}", ticked(name), *reason);
  }
  return *metric;
}

}  // namespace oddsmith

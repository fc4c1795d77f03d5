#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "results/result_block.h"

namespace oddsmith {

/// The counter that is a game's length: `turns`, or a race's `time`.
inline constexpr std::size_t kLength = 0;
inline constexpr std::size_t kNoColumn = std::numeric_limits<std::size_t>::max();

/// A metric that only one family has. If it is simulated and its column has a dimension, games
/// give their numbers through `Tally::readings`, and otherwise through `GameRecord::own`.
struct OwnMetric {
  enum class Source : std::uint8_t {
    kFormula,  ///< Follows from the constants, so it is exact under every method.
    kChance,   ///< The chance of an event in a game.
    kMean      ///< The mean of a number that each game gives.
  };
  Column column;
  Source source = Source::kFormula;
};

/// The names from which a model's metrics are made.
struct Vocabulary {
  std::vector<std::string> counters;  ///< The length first. Empty if nothing is played.
  std::vector<std::string> endings;
  std::vector<std::string> variables;  ///< The first so many numbers of a state.
  std::vector<OwnMetric> own;
  std::vector<std::size_t> real_counters;  ///< These have no `pmf` or `mode`.
  bool has_seats = false;
  bool endless = false;
  std::vector<std::string> default_metrics{"finish", "mean", "sd", "p50", "p90", "p99"};
  std::size_t subject = kLength;    ///< The counter that a bare `mean` or `p90` describes.
  std::vector<std::size_t> bools;   ///< Counters that end as 0 or 1, for `_if_NAME`.
  std::vector<std::string> series;  ///< Lists of numbers that a game returns.
  bool has_history = true;          ///< Whether `_after_N` and `_by_turn` can be asked.
};

enum class Statistic : std::uint8_t {
  kFinish,
  kEnding,  ///< `subject` is an ending.
  kWin,     ///< A series over seats, from 1.
  // `subject` is a counter:
  kMean,
  kMeanIfFinished,
  kSd,
  kMin,
  kMax,
  kMode,
  kQuantile,  ///< `argument` is the share, from 0 to 1.
  kWithin,    ///< `argument` is the amount.
  kAtLeast,   ///< `argument` is the amount.
  kPmf,       ///< A series from 0, or from the least total, to `argument`, the horizon.
  kPmfTail,   ///< `argument` is the horizon.
  kRate,
  // `subject` is a variable; a series over its values:
  kAfter,  ///< `argument` is the number of turns.
  kShare,
  kOwn,      ///< `subject` indexes Vocabulary::own.
  kObserved  ///< `summary` of `observation`. `subject` means nothing.
};

/// A number that each game gives, other than a counter's total over all games: which number, when
/// it is read, and which games count.
struct Observation {
  enum class Of : std::uint8_t {
    kCounter,
    kVariable,
    kEnding,  ///< 1 once the game has had that ending, and else 0.
    kSeries   ///< One number for each place of the list. It can only be simulated.
  };
  enum class When : std::uint8_t { kAtEnd, kAfter, kByTurn };
  enum class Given : std::uint8_t { kAlways, kEnding, kTrue };
  /// As an ending: any of them.
  static constexpr std::size_t kAnyEnding = std::numeric_limits<std::size_t>::max();

  Of of = Of::kCounter;
  std::size_t subject = 0;  ///< Indexes the vocabulary's list that `of` names.
  When when = When::kAtEnd;
  double turns = 0;  ///< The N of `_after_N`, or the horizon of `_by_turn`.
  Given given = Given::kAlways;
  std::size_t condition = 0;  ///< An ending, or a counter that must not be 0 at the end.

  bool is_timed() const { return when != When::kAtEnd; }
  bool is_conditional() const { return given != Given::kAlways; }
  /// Whether it is a number for each turn or place, and not just one.
  bool has_dimension() const { return when == When::kByTurn || of == Of::kSeries; }
  bool operator==(const Observation&) const = default;
};

/// One question about a game, and the columns that take its answers.
struct Metric {
  std::string name;
  Statistic statistic = Statistic::kMean;
  std::size_t subject = 0;
  double argument = 0;
  std::size_t column = kNoColumn;         ///< `NAME`
  std::size_t sim_column = kNoColumn;     ///< `sim_NAME`
  std::size_t sim_se_column = kNoColumn;  ///< `sim_NAME_se`: not for quantiles, min, max, mode.
  /// `sim_NAME_low` and `sim_NAME_high`: the 95% interval. It is NaN for min, max and mode.
  std::size_t sim_low_column = kNoColumn;
  std::size_t sim_high_column = kNoColumn;
  /// `NAME_low` and `NAME_high`: bounds on an exact quantile, if the query has a resolution.
  std::size_t low_column = kNoColumn;
  std::size_t high_column = kNoColumn;
  // Of a Statistic::kObserved:
  Statistic summary = Statistic::kMean;  ///< From kMean to kPmfTail, with its `argument`.
  Observation observation;
};

/// The questions of a job.
struct Query {
  Vocabulary vocabulary;
  std::vector<Metric> metrics;
  std::vector<Column> columns;
  std::size_t sim_games_column = kNoColumn;
  std::size_t sim_cut_off_column = kNoColumn;
  /// If above 0, a quantile that is out of exact reach may be given to within this share.
  double resolution = 0;
};

enum class Method : std::uint8_t { kExact, kSimulate, kBoth };

/// Reads a name such as `p90_gold`. Throws InputError with a suggestion.
Metric parse_metric(std::string_view name, const Vocabulary& vocabulary, const Location& location);

/// Gives each of `metrics` its columns under `method`.
Query make_query(Vocabulary vocabulary, std::vector<Metric> metrics, Method method,
                 double resolution = 0);

/// What the metric computes, whether of a counter's total or of an Observation.
inline Statistic summary_of(const Metric& metric) {
  return metric.statistic == Statistic::kObserved ? metric.summary : metric.statistic;
}

inline bool is_long_run(const Metric& metric) {
  return metric.statistic == Statistic::kRate || metric.statistic == Statistic::kShare;
}

/// Whether it describes a list that games return, for which there is no exact method.
bool is_of_series(const Metric& metric);

/// If the metric depends on the games' first so many turns alone, that number.
std::optional<double> turns_needed(const Metric& metric);

/// If the metric runs up to a horizon, what the horizon must cover, as the end of a metric's name:
/// `gold` or `level_after_30`. Metrics for which that is equal share their horizon.
std::optional<std::string> horizon_subject(const Metric& metric, const Vocabulary& vocabulary);
void set_horizon(Metric& metric, double horizon);

/// A race does not: its length is a time.
bool counts_turns(const Vocabulary& vocabulary);

/// The name of the counter, variable, ending or series that is observed.
std::string subject_name(const Observation& observation, const Vocabulary& vocabulary);

/// Whether the metric follows from the constants, with no game played.
bool is_formula(const Metric& metric, const Vocabulary& vocabulary);

/// Whether the metric is a chance, so that a simulated 0 means "never seen".
bool is_chance(const Metric& metric, const Vocabulary& vocabulary);

}  // namespace oddsmith

#pragma once

#include <optional>
#include <vector>

#include "results/metric.h"
#include "simulate/options.h"
#include "simulate/tally.h"

namespace oddsmith {

/// Whether the metric describes a counter's totals at the end of the games.
bool is_about_totals(const Metric& metric);
/// Whether games give the metric through `Tally::readings`.
bool has_readings(const Metric& metric, const Vocabulary& vocabulary);

/// The state variable that the metric reads, if any.
std::optional<std::size_t> variable_asked(const Metric& metric);

/// The turns after which some `_after_N` or `_by_turn` reads the games, rising.
std::vector<double> checkpoints_of(const Query& query);

/// The counters whose totals some question is about, rising.
std::vector<std::size_t> counters_asked(const Query& query);

/// What the questions demand of each game.
struct SimulationPlan {
  SimulationPlan(const Query& query, const SimulationOptions& options);

  /// Whether a game's fate, ending and totals are all that is needed.
  bool is_only_about_ends() const {
    return snapshots.empty() && long_runs.empty() && checkpoints.empty() && !reads_variables;
  }

  /// A game is played until it ends or would pass this length. It then has the fate below.
  double turns = 0;
  Fate fate_beyond = Fate::kLeft;
  /// Whether some question is about how the game ends, or about what it costs until then.
  bool asks_for_end = false;
  bool reads_variables = false;     ///< Whether GameRecord::variables is needed.
  std::vector<double> checkpoints;  ///< The turns of the rows of GameRecord::history.
  // Positions in the questions' metrics:
  std::vector<std::size_t> snapshots;  ///< Each `after_N_VAR`, by rising N.
  std::vector<std::size_t> long_runs;
};

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/ids.h"

namespace oddsmith {

enum class Fate : std::uint8_t {
  kEnded,
  kStuck,   ///< It reached a state from which it cannot end.
  kCutOff,  ///< It would have passed `max_turns`.
  kLeft     ///< It was left early, since no question depends on the rest of it.
};

/// How one game went.
struct GameRecord {
  Fate fate = Fate::kEnded;
  EndingId ending{};  ///< If it ended. With several seats, the winner.
  /// By counter. If the game was cut off or left, the least that each can come to: one more than
  /// the turns played, and -inf for a counter that can fall.
  std::span<const double> totals;
  /// By Vocabulary::own, for those that are chances (0 or 1) or means. NaN if the game was cut off
  /// before the number was settled.
  std::span<const double> own;
  /// By Vocabulary::variables, as the game ended. Needed if `SimulationPlan::reads_variables`.
  std::span<const std::int64_t> variables;
  /// By Vocabulary::series, if the game ended.
  std::span<const std::vector<double>> series;
  /// A row for each of `SimulationPlan::checkpoints` that the game got to: all counters as they
  /// stood then, followed by all variables. Rows after a game's end may be left out, and then
  /// repeat how it ended.
  std::span<const double> history;
};

}  // namespace oddsmith

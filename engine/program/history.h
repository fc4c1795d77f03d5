#pragma once

#include <compare>
#include <memory>
#include <vector>

#include "program/program.h"

namespace oddsmith::program {

/// What to note of a game as it goes.
struct HistoryPlan {
  /// Rising. Each gets a row, of how things stand before the first move that ends later.
  std::vector<double> turns;
  /// The columns of a row: these counters, and then these of the observed variables.
  std::vector<std::size_t> counters;
  std::vector<std::size_t> variables;
  /// Whether a game is left once it has all its rows.
  bool leaves_early = false;
  /// A game is given up after so many moves.
  std::int64_t most_moves = 0;

  auto operator<=>(const HistoryPlan&) const = default;
};

/// The same game on the same draws, whose one series is its history, row after row. It has two more
/// endings: for a game that is left early, and then for one that is given up.
/// The moves of `source` must be passes.
std::shared_ptr<const Program> with_history(const Program& source, const HistoryPlan& plan);

}  // namespace oddsmith::program

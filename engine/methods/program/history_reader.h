#pragma once

#include <vector>

#include "methods/program/pilot.h"
#include "program/history.h"

namespace oddsmith {

/// Whether each game of a program whose moves are passes can be played in one call, and so by
/// native code. Rates and shares are not covered: they are always measured move by move.
bool has_whole_games(const SimulationPlan& plan, const Pilot& pilot);

/// The history that the questions need of such games. It has no turns if they need none.
program::HistoryPlan history_plan(const Query& query, const SimulationPlan& plan,
                                  std::int64_t most_moves);

/// Tallies games of `program::with_history`. Serves one thread.
class HistoryReader {
 public:
  /// All but `endings`, the count of the game's own, outlive this.
  HistoryReader(const Query& query, const SimulationPlan& plan, const program::HistoryPlan& history,
                std::size_t endings);

  /// False if the game was given up.
  bool add(const program::PlayedGame& game, Tally& tally);

 private:
  std::size_t row_at(double turn) const;

  const Query& query_;
  const SimulationPlan& plan_;
  const program::HistoryPlan& history_;
  std::size_t endings_;
  std::vector<std::size_t> checkpoint_rows_;
  std::vector<std::size_t> places_;  ///< By column: its place in a row of GameRecord::history.
  std::vector<double> rows_;
};

}  // namespace oddsmith

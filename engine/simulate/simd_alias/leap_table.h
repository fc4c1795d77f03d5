#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "simulate/walk/alias_graph.h"

namespace oddsmith::simd_alias {

/// The games that are moved side by side. One bit of a word stands for each.
inline constexpr std::size_t kGamesAtOnce = 64;

/// A move in one word: its slot, and all that the next move needs to know of where it leads.
namespace leap {
/// The first of the state's columns; if the game is over, its EndingId or else kNotEnded.
inline constexpr std::uint64_t kColumnMask = (std::uint64_t{1} << 24) - 1;
inline constexpr int kBitsShift = 24;  ///< The state has 2 to the power of these five bits columns.
inline constexpr std::uint64_t kBitsMask = 31;
inline constexpr std::uint64_t kOver = std::uint64_t{1} << 31;
inline constexpr int kSlotShift = 32;
}  // namespace leap

/// A graph in which each state has its own alias columns, so that a move takes two lookups.
struct LeapTable {
  struct Counter {
    std::size_t number = 0;
    std::vector<double> costs;  ///< By slot, or only one if they are all the same.
    bool can_fall = false;
  };

  std::uint64_t start = 0;                ///< A leap.
  std::vector<std::uint64_t> thresholds;  ///< By column.
  std::vector<std::uint64_t> leaps;       ///< By column: its own, then its alias.
  std::vector<Counter> counters;          ///< The length, then the others that are asked about.
};

/// The counters of a LeapTable, with no costs yet.
std::vector<LeapTable::Counter> leap_counters(const walk::AliasGraph& track, const Query& query);

/// Empty if the graph is too large, has long stays, or is over at its start.
std::optional<LeapTable> leap_table(const walk::AliasGraph& track, const Query& query);

/// One number of each game.
template <typename T>
struct alignas(64) GameRow : std::array<T, kGamesAtOnce> {};

/// Makes one move in each of the first `games` games, and perhaps in a few more. `totals` is by
/// the table's counters. Returns a bit for each game that is over or is longer than `limit`.
std::uint64_t leap_all(const LeapTable& table, std::size_t games,
                       const GameRow<std::uint64_t>& words, GameRow<std::uint64_t>& leaps,
                       GameRow<double>* totals, double limit);

}  // namespace oddsmith::simd_alias

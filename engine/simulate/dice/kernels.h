#pragma once

#include <cstdint>
#include <span>

#include "simulate/dice/die_stream.h"
#include "simulate/dice/move_table.h"

namespace oddsmith::dice {

/// Rolls the residual die once for each of `words`, a multiple of 32.
void roll_words(const ByteDie& die, std::span<const std::uint64_t> words, std::uint8_t* faces);

/// Writes a face for each of kRollBatch `bytes`, with `residual` rolls in order for the values that
/// are left over.
void roll_bytes(const ByteDie& die, const std::uint8_t* bytes, ResidualRolls& residual,
                std::uint8_t* faces);

/// One round of the games that are still on.
struct Round {
  std::size_t games = 0;
  std::size_t seats = 1;
  /// By seat, `lines_per_seat` apart: a word for each game and a vector more. All are 0 at the
  /// start, and only the kernel knows how it lays them out.
  VectorLine* tokens = nullptr;
  std::size_t lines_per_seat = 0;
  const std::uint8_t* rolls = nullptr;  ///< By seat, then game.
  /// The kernel adds the games that it finishes: by outcome for one seat, or else by winner.
  std::uint64_t* finished = nullptr;
};

/// Returns how many games are still on. Their tokens have moved up, in their old order, so the
/// width of a vector has no bearing on which game gets which roll.
std::size_t play_round(const MoveTable& table, const Round& round);

}  // namespace oddsmith::dice

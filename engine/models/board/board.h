#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace oddsmith {

using Cell = std::int32_t;

enum class Overshoot : std::uint8_t { kStay, kWin, kBounce, kWrap };

struct Bust {
  std::int64_t after;
  Cell to;
};

/// A board and its house rules at one point, validated. The dice are kept apart, on a tape.
struct Board {
  Cell goal = 0;
  Cell start = 0;
  std::vector<Cell> jump;           ///< By cell: where its jump ends, or the cell itself.
  std::vector<std::int32_t> waits;  ///< By cell: turns lost on arriving. Empty if there are none.
  Overshoot overshoot = Overshoot::kStay;
  std::int64_t players = 1;
  bool chain_jumps = false;
  bool late_jumps = false;  ///< Jumps are taken as the next turn begins.
  bool capture = false;
  bool optional_ladders = false;
  bool keeps_seats_together = false;  ///< In one state, even if they do not affect each other.
  std::vector<std::int64_t> roll_again_on;
  std::optional<Bust> bust;
  std::optional<std::vector<std::int64_t>> enter_on;

  /// Where a roll of `pips` lands before any jump, or nothing if the token does not move.
  std::optional<Cell> landing(Cell from, std::int64_t pips) const;
  /// Where a token that lands on `cell` rests, if it takes every jump.
  Cell destination(Cell cell) const;
  bool earns_another(std::int64_t pips) const;
  bool has_jump(Cell cell) const { return jump[cell] != cell; }

  /// Whether every turn is one roll, and the cell is all there is to remember.
  bool is_plain() const {
    return waits.empty() && !late_jumps && !capture && !optional_ladders && roll_again_on.empty();
  }
};

/// Adds snakes and ladders whose ends all lie on different cells that no jump or start uses.
/// The draw depends on `layout` and the board alone. Returns false if too few cells are free.
bool add_random_jumps(Board& board, std::int64_t snakes, std::int64_t ladders, std::int64_t layout);

/// A cell on a loop of jumps, if there is one.
std::optional<Cell> find_jump_loop(const Board& board);

}  // namespace oddsmith

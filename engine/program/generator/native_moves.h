#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "graph/packed_moves.h"
#include "graph/state_table.h"
#include "program/generator/paused_game.h"
#include "program/native/pass_code.h"

namespace oddsmith::program {

/// Lists the moves of a state by native code, in the order and with the bits of the MoveFinder.
/// It leaves a state to that whenever anything is unusual, and so reports no fault itself.
class NativeMoves {
 public:
  /// The game has played its prologue.
  NativeMoves(const native::PassCode& code, PausedGame& game, Slots& slots);
  NativeMoves(const NativeMoves&) = delete;
  NativeMoves& operator=(const NativeMoves&) = delete;

  /// As Rules::expand_packed.
  bool expand(const StateTable& states, StateId from, PackedMoves& moves);

 private:
  /// What a move had that took a slot.
  struct LastMove {
    Term chance{kNaN};
    std::vector<Word> gains;
    SlotId slot{};
  };

  struct OpenFork {
    Fork fork;
    /// The instruction and its bounds, if it draws an int. The same draw has the same outcomes.
    std::optional<std::array<Word, 3>> int_draw;
  };

  static bool slow_step(void* host, std::uint32_t pc, Word b, Word c, Word* result) noexcept;

  /// These give false, or null, to give up. `stop` is the instruction at which the code has
  /// stopped.
  bool follow(std::uint32_t stop, Term chance, std::size_t depth);
  bool follow_options(std::uint32_t stop);
  bool follow_outcomes(std::uint32_t stop, Term chance, std::size_t depth);
  bool add_move(Term chance, LastMove& last);
  bool take_slot(Term chance, LastMove& last);
  const Fork* open_fork(std::uint32_t stop, std::size_t depth);
  void end_option();

  const native::PassCode& code_;
  PausedGame& game_;
  Slots& slots_;
  Forks forks_;
  std::uint32_t head_;
  std::vector<std::unique_ptr<OpenFork>> open_forks_;  ///< By depth.
  std::vector<Word> state_;
  std::vector<Word> frames_;
  std::vector<native::StateChange> changes_;
  native::PassCode::Memory memory_;

  // Of the state in hand:
  const StateLayout* layout_ = nullptr;
  const std::uint64_t* source_ = nullptr;
  PackedMoves* moves_ = nullptr;
  std::size_t first_move_ = 0;
  PackedMoves::Expanded expanded_{};

  std::array<LastMove, 2> last_moves_;  ///< Without a draw, and with one.
  std::vector<Term> costs_;
};

}  // namespace oddsmith::program

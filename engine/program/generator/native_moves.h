#pragma once

#include <deque>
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
  static bool slow_step(void* host, std::uint32_t pc, Word b, Word c, Word* result) noexcept;

  /// These give false to give up. `stop` is the instruction at which the code has stopped.
  bool follow(std::uint32_t stop, Term chance, std::size_t depth);
  bool follow_options(std::uint32_t stop);
  bool follow_outcomes(std::uint32_t stop, Term chance, std::size_t depth);
  bool add_move(Term chance);
  bool take_slot(Term chance);
  void end_option();

  const native::PassCode& code_;
  PausedGame& game_;
  Slots& slots_;
  Forks forks_;
  std::uint32_t head_;
  std::deque<Fork> open_forks_;  ///< By depth.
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

  // Of the last move:
  Term chance_{kNaN};
  std::vector<Word> gains_;
  std::vector<Term> costs_;
  SlotId slot_{};
};

}  // namespace oddsmith::program

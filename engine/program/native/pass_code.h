#pragma once

#include <atomic>
#include <memory>

#include "program/bytecode.h"
#include "program/native/machine_code.h"

namespace oddsmith::native {

/// A variable of the state that a move sets.
struct StateChange {
  std::int64_t column = 0;
  program::Word value = 0;
};

/// Does the instruction at `pc` on these operands. False on a fault.
using SlowStep = bool(void* host, std::uint32_t pc, program::Word b, program::Word c,
                      program::Word* result);

/// The loop of a program whose moves are passes, as native code for the Generator.
///
/// A call runs from the head, or on from a draw with one of its outcomes, up to the next draw, head
/// or ending. The variables that are live at a draw are kept in a frame of that draw's own, so each
/// outcome can go on from there with nothing to restore.
class PassCode {
 public:
  /// What the code works on. One for each thread.
  struct Memory {
    const program::Word* state = nullptr;
    /// It reads the invariants here, and leaves the operands of the instruction at which it
    /// stops, or at the head the counters.
    program::Word* registers = nullptr;
    program::Word* frames = nullptr;
    StateChange* changes = nullptr;  ///< At the head: what the move has set, up to a column of -1.
    SlowStep* slow_step = nullptr;
    void* host = nullptr;
  };

  /// Throws Unsuited and NoNativeCode.
  explicit PassCode(const program::Bytecode& bytecode);

  std::size_t frame_words() const { return frame_words_; }
  std::size_t most_changes() const { return most_changes_; }

  /// Runs on after the instruction at `pc`. Gives the one at which it stopped, or kNone if it gives
  /// up, as on a fault.
  std::uint32_t run(const Memory& memory, std::uint32_t pc, program::Word outcome) const {
    return function_(memory.state, memory.registers, memory.frames, memory.changes, pc, outcome,
                     &memory);
  }

 private:
  using Function = std::uint32_t(const program::Word*, program::Word*, program::Word*, StateChange*,
                                 std::uint32_t, program::Word, const Memory*);

  std::size_t frame_words_ = 0;
  std::size_t most_changes_ = 0;
  std::unique_ptr<MachineCode> code_;
  Function* function_ = nullptr;
};

/// Compiles a program's PassCode once the interpreter has taken half as long as that will. Threads
/// and points share it.
class LazyPassCode {
 public:
  /// Null so far, or for good. `seconds` have been spent without it since the last call.
  const PassCode* after(double seconds, const program::Bytecode& bytecode);

 private:
  std::atomic<double> seconds_ = 0;
  std::atomic<bool> was_tried_ = false;
  std::atomic<const PassCode*> ready_ = nullptr;
  std::unique_ptr<PassCode> code_;
};

}  // namespace oddsmith::native

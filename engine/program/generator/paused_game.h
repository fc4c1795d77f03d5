#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "graph/rules.h"
#include "program/generator/execution_trace.h"
#include "program/generator/state_codec.h"

namespace oddsmith::program {

/// A machine that can be put aside at a checkpoint and taken up again: as a snapshot, to try each
/// outcome of a draw, or as a row of numbers, which is a state followed by what each counter has
/// gained.
class PausedGame {
 public:
  struct Snapshot {
    std::uint32_t pc = 0;
    std::vector<Word> words;
    std::optional<Heap> heap;
    std::vector<UniformDraw> draws;
  };

  /// Throws InputError if an int input is not whole.
  PausedGame(const Bytecode& compiled, const StateFormat& state_format, Tape& tape,
             SharedLists lists);
  PausedGame(const PausedGame&) = delete;
  PausedGame& operator=(const PausedGame&) = delete;

  /// Plays the prologue, with these values of the int inputs.
  void play_prologue(Inputs inputs);
  /// Runs to an instruction that involves chance, a choice, a loop's head or an ending; to a kNote
  /// if `is_detailed`; and to a kTurn if asked.
  Opcode run(bool stops_at_turns);
  void refuel() { machine.fuel = kMaxPasses; }

  std::uint32_t checkpoint() const { return bytecode.checkpoint_at[machine.pc]; }
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

  std::size_t row_width() const { return format.width() + bytecode.program->counter_count; }
  void write_row(const CodePosition& place, Lifetime lifetime, Word* row);
  CodePosition read_row(std::span<const Word> row, Lifetime lifetime);
  CodePosition read_state(State state, Lifetime lifetime);
  /// Drops the lists that the rest of the game cannot reach.
  void compact();

  std::span<Word> counters() {
    return {machine.registers.data() + bytecode.first_counter, bytecode.program->counter_count};
  }
  /// Moves the values of additive registers into the counters.
  void pay_out(std::uint32_t at_checkpoint);

  /// The variables that `is_shown` accepts, by name. Needs `is_detailed`, and ends the game.
  std::vector<NamedValue> named_values(const std::function<bool(Register)>& is_shown);

  const Bytecode& bytecode;
  const StateFormat& format;
  Machine machine;
  Symbols symbols;
  Bags bags;
  StateCodec codec;
  /// Whether variables that have no value hold kUnset, so that the game can be described.
  bool is_detailed = false;
  ExecutionTrace* trace = nullptr;  ///< If set, it records what is run.

 private:
  /// Of all loops, in one move.
  static constexpr std::int64_t kMaxPasses = 100'000'000;

  void read_inputs(Inputs inputs);
  void make_pass();
  void count_input();
  Term number(Register source) const;
  void pay(Term amount, std::span<const Coefficient> coefficients);

  std::vector<Instruction> code_;
  std::vector<std::pair<Register, Term>> counted_inputs_;  ///< Int inputs that only feed counters.
  bool is_in_prologue_ = false;
  std::vector<Word> row_;
};

}  // namespace oddsmith::program

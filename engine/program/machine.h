#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "program/arithmetic.h"
#include "program/bytecode.h"
#include "program/heap.h"

namespace oddsmith::program {

/// The game went wrong at the machine's present instruction. Whoever drives the machine catches
/// this, and adds how the game got there.
class Fault : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Fault(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// While a game is being described, this stands in a variable that has no value.
inline constexpr Word kUnset = std::numeric_limits<Word>::min() + 0x5eed;

/// One game in progress. It runs whatever involves no chance; the Sampler and the Generator drive
/// it, and differ in what they do where it stops.
struct Machine {
  /// Throws InputError if an int input is not whole.
  Machine(const Bytecode& compiled, Inputs inputs);

  /// Runs until an instruction that it leaves to the driver: a draw, an ending, a rare operation, a
  /// fault, arithmetic on NaN, or a pass for which there is no fuel.
  void run(std::span<const Instruction> code);
  /// Does an instruction at which `run` stopped and that needs no driver. Throws Fault.
  void step();
  /// Frees the lists that nothing refers to, and sets `heap_limit` well above what is left.
  void tidy_heap();

  const Instruction& instruction() const { return bytecode->code[pc]; }
  double real(Register r) const { return real_of(registers[r]); }
  /// Where the present instruction's `c` points in its list `b`. Throws Fault.
  std::size_t position() const;
  /// How many ints the present kDrawInt may give, 0 standing for 2^64. Throws Fault.
  std::uint64_t int_count() const;
  /// How many records the present kSample keeps. Throws Fault.
  std::size_t sample_size() const;
  /// How many options the present kChoose has. Throws Fault.
  std::uint64_t option_count() const;

  const Bytecode* bytecode;
  std::uint32_t pc = 0;
  std::vector<Word> registers;
  Heap heap;

  /// The passes that `run` may still make.
  std::int64_t fuel = 0;
  /// `run` stops at a kTurn that would take the clock past this.
  double max_turns = kInfinity;
  /// `run` stops at a pass if the heap is larger.
  std::size_t heap_limit = std::size_t{1} << 16;
  bool stops_at_heads = true;
  bool stops_at_notes = false;
};

/// Throws Fault unless the weights of a kDrawWeighted, of which these are the least and the sum,
/// will do.
void check_weights(double least, double sum);

}  // namespace oddsmith::program

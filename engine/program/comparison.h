#pragma once

#include <span>
#include <vector>

#include "program/machine.h"

/// For those who follow a game from one comparison to the next.
namespace oddsmith::program {

bool compares_order(const Instruction& i);
/// Code on which a Machine stops at each instruction that `compares_order`.
std::vector<Instruction> stopping_at_comparisons(const Bytecode& bytecode);

// The machine is at such an instruction.

/// -1, 0 or 1, as its first operand is below, at or above its second.
int sign_of_comparison(const Machine& machine);
bool comparison_holds(const Machine& machine);
/// Goes on as if it had that result.
void finish_comparison(Machine& machine, bool holds);

/// Decides the comparisons of a game after its prologue. It may throw.
class ComparisonWatcher {
 public:
  virtual ~ComparisonWatcher() = default;

  /// From `stopping_at_comparisons`.
  virtual std::span<const Instruction> code() const = 0;
  virtual bool decide(const Machine& machine, bool holds) = 0;
  /// Is told of draws and passes.
  virtual void spend(std::int64_t steps) = 0;
};

}  // namespace oddsmith::program

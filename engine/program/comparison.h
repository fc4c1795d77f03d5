#pragma once

#include <span>
#include <vector>

#include "program/chance_source.h"

/// For those who follow a game from one comparison to the next.
namespace oddsmith::program {

bool compares_order(const Instruction& i);
/// Whether such an instruction holds if its first operand less its second has this sign.
bool holds_at_sign(Opcode op, int sign);
/// Code on which a Machine stops at each instruction that `compares_order`.
std::vector<Instruction> stopping_at_comparisons(const Bytecode& bytecode);

// The machine is at such an instruction.

/// -1, 0 or 1, as its first operand is below, at or above its second.
int sign_of_comparison(const Machine& machine);
/// The first operand less the second.
double gap_of_comparison(const Machine& machine);
bool comparison_holds(const Machine& machine);
/// Goes on as if it had that result.
void finish_comparison(Machine& machine, bool holds);

/// Decides the comparisons of games after their prologue, within a budget of work.
class ComparisonWatcher {
 public:
  ComparisonWatcher(const Bytecode& bytecode, std::int64_t work)
      : code(stopping_at_comparisons(bytecode)),
        work_left(work),
        endings_(bytecode.program->ending_count) {}
  virtual ~ComparisonWatcher() = default;

  /// Null if the game did not end, broke, as a forced one may, or used up the work.
  const PlayedGame* play(Sampler& sampler, const GameSeed& seed);

  virtual bool decide(const Machine& machine, bool holds) = 0;
  /// Like ChanceSource::draw.
  virtual void draw(Machine& machine, ChanceSource& chance);
  /// Is told of comparisons, draws and passes. Ends the game once no work is left.
  void spend(std::int64_t steps);

  std::vector<Instruction> code;
  std::int64_t work_left;

 private:
  std::size_t endings_;
};

}  // namespace oddsmith::program

#include "program/comparison.h"

#include "base/error.h"

namespace oddsmith::program {
namespace {

struct OutOfWork : std::exception {};

}  // namespace

bool compares_order(const Instruction& i) {
  return compares_ints(i.op) || i.op == Opcode::kLessReal || i.op == Opcode::kLessEqualReal;
}

std::vector<Instruction> stopping_at_comparisons(const Bytecode& bytecode) {
  std::vector<Instruction> code = bytecode.code;
  for (Instruction& instruction : code) {
    if (compares_order(instruction)) instruction.op = Opcode::kOnTape;
  }
  return code;
}

int sign_of_comparison(const Machine& machine) {
  const Instruction& i = machine.instruction();
  const auto sign_of = [](auto a, auto b) { return a < b ? -1 : static_cast<int>(b < a); };
  return is_on_reals(i.op) ? sign_of(machine.real(i.b), machine.real(i.c))
                           : sign_of(machine.registers[i.b], machine.registers[i.c]);
}

double gap_of_comparison(const Machine& machine) {
  const Instruction& i = machine.instruction();
  const auto number = [&](Register r) {
    return is_on_reals(i.op) ? machine.real(r) : static_cast<double>(machine.registers[r]);
  };
  return number(i.b) - number(i.c);
}

bool holds_at_sign(Opcode op, int sign) {
  using enum Opcode;
  if (op == kLessInt || op == kLessReal || op == kJumpIfLess) return sign < 0;
  if (op == kLessEqualInt || op == kLessEqualReal || op == kJumpIfLessEqual) return sign <= 0;
  return (sign == 0) == (op == kEqualInt || op == kJumpIfEqual);
}

bool comparison_holds(const Machine& machine) {
  return holds_at_sign(machine.instruction().op, sign_of_comparison(machine));
}

void finish_comparison(Machine& machine, bool holds) {
  const Instruction& i = machine.instruction();
  if (!is_jump(i.op)) machine.registers[i.a] = holds ? 1 : 0;
  machine.pc = is_jump(i.op) && holds ? i.a : machine.pc + 1;
}

const PlayedGame* ComparisonWatcher::play(Sampler& sampler, const GameSeed& seed) {
  try {
    spend(1);
    const PlayedGame& game = sampler.play_watched(seed, *this);
    return index(game.ending) < endings_ ? &game : nullptr;
  } catch (const Fault&) {
    return nullptr;
  } catch (const InputError&) {
    return nullptr;
  } catch (const TooLarge&) {
    return nullptr;
  } catch (const OutOfWork&) {
    return nullptr;
  }
}

void ComparisonWatcher::draw(Machine& machine, ChanceSource& chance) { chance.draw(machine); }

void ComparisonWatcher::spend(std::int64_t steps) {
  if ((work_left -= steps) < 0) throw OutOfWork();
}

}  // namespace oddsmith::program

#include "program/comparison.h"

namespace oddsmith::program {

bool compares_order(const Instruction& i) {
  return compares_ints(i.op) || i.op == Opcode::kLessReal || i.op == Opcode::kLessEqualReal;
}

std::vector<Instruction> stopping_at(const Bytecode& bytecode,
                                     const std::function<bool(const Instruction&)>& stops) {
  std::vector<Instruction> code = bytecode.code;
  for (Instruction& instruction : code) {
    if (stops(instruction)) instruction.op = Opcode::kOnTape;
  }
  return code;
}

int sign_of_comparison(const Machine& machine) {
  const Instruction& i = machine.instruction();
  const auto sign_of = [](auto a, auto b) { return a < b ? -1 : static_cast<int>(b < a); };
  return is_on_reals(i.op) ? sign_of(machine.real(i.b), machine.real(i.c))
                           : sign_of(machine.registers[i.b], machine.registers[i.c]);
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

}  // namespace oddsmith::program

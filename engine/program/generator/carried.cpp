#include "program/generator/carried.h"

namespace oddsmith::program {
namespace {

bool adds_to_itself(const Instruction& i) {
  if (i.op == Opcode::kSubtractInt) return i.a == i.b && i.b != i.c;
  return i.op == Opcode::kAddInt && (i.a == i.b) != (i.a == i.c);
}

}  // namespace

std::vector<Register> carried_registers(const Bytecode& bytecode, const Checkpoint& draw) {
  std::vector<bool> is_used(bytecode.kinds.size()), is_reached(bytecode.code.size());
  bool draws_again = false;
  for (std::vector<std::uint32_t> open{draw.pc}; !open.empty();) {
    const std::uint32_t pc = open.back();
    open.pop_back();
    const Instruction& i = bytecode.generator_code[pc];
    if (const std::uint32_t checkpoint = bytecode.checkpoint_at[pc]; checkpoint != kNone) {
      // What is paid out on the way must have its true value.
      for (const RegisterUse& use : bytecode.checkpoints[checkpoint].live) {
        if (use.is_additive()) is_used[use.source] = true;
      }
    }
    if (i.op == Opcode::kHead || i.op == Opcode::kChoose) continue;
    if (i.op != Opcode::kNop) {
      for (const Register r : registers_read(bytecode, pc)) {
        if (r != i.a || !adds_to_itself(i)) is_used[r] = true;
      }
      if (has_destination(bytecode.code[pc].op) && !adds_to_itself(i)) is_used[i.a] = true;
    }
    for (const std::uint32_t next : successors(bytecode, pc)) {
      const Instruction& later = bytecode.code[next];
      draws_again |=
          (is_draw(later.op) && later.op != Opcode::kChoose) || may_reveal(bytecode, later);
      if (!is_reached[next]) open.push_back(next);
      is_reached[next] = true;
    }
  }
  std::vector<Register> carried;
  for (const RegisterUse& use : draw.live) {
    const bool is_int = bytecode.kinds[use.source] == WordType::Kind::kInt &&
                        !bytecode.is_only_compared[use.source];
    if (draws_again && is_int && !is_used[use.source]) carried.push_back(use.source);
  }
  return carried;
}

}  // namespace oddsmith::program

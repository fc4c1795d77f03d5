#include <algorithm>
#include <utility>

#include "program/bytecode.h"

namespace oddsmith::program {
namespace {

void thaw_holders(std::vector<ListClass>& classes) {
  const auto is_thawed = [&](std::uint32_t field) {
    return field != kNone && !classes[field].is_frozen;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (ListClass& holder : classes) {
      if (!std::ranges::any_of(holder.field_classes, is_thawed)) continue;
      changed |= std::exchange(holder.is_frozen, false);
    }
  }
}

}  // namespace

std::vector<bool> after_prologue(const Bytecode& bytecode) {
  std::vector<bool> reached(bytecode.code.size());
  std::vector<std::uint32_t> open;
  for (std::uint32_t pc = 0; pc < reached.size(); ++pc) {
    if (is_draw(bytecode.code[pc].op) || bytecode.code[pc].op == Opcode::kHead) open.push_back(pc);
  }
  while (!open.empty()) {
    const std::uint32_t pc = open.back();
    open.pop_back();
    if (reached[pc]) continue;
    reached[pc] = true;
    for (const std::uint32_t next : successors(bytecode, pc)) open.push_back(next);
  }
  return reached;
}

std::vector<std::uint32_t> successors(const Bytecode& bytecode, std::uint32_t pc) {
  const Instruction& i = bytecode.code[pc];
  if (i.op == Opcode::kFinish || i.op == Opcode::kFail) return {};
  if (i.op == Opcode::kJump) return {i.a};
  if (is_jump(i.op)) return {pc + 1, i.a};
  return {pc + 1};
}

std::vector<Register> operands_of(const Instruction& i) {
  std::vector<Register> read;
  if (i.op == Opcode::kDrawCase || i.op == Opcode::kDrawFace) {
    for (Register r = i.b; r < i.b + i.field; ++r) read.push_back(r);
  } else {
    read = {i.op == Opcode::kExtend ? i.a : kNone, i.b, i.c, i.d};
    std::erase(read, kNone);
  }
  return read;
}

std::vector<Register> registers_read(const Bytecode& bytecode, std::uint32_t pc) {
  const Instruction& i = bytecode.code[pc];
  std::vector<Register> read = operands_of(i);
  const std::optional<Caption>& caption = bytecode.statement(pc).caption;
  if (caption && (is_draw(i.op) || i.op == Opcode::kNote || i.op == Opcode::kFail)) {
    for (const VariableId shown : caption->variables) {
      if (index(shown) != i.a) read.push_back(static_cast<Register>(shown));
    }
  }
  return read;
}

bool may_reveal(const Bytecode& bytecode, const Instruction& i) {
  const bool looks = i.op == Opcode::kGet || i.op == Opcode::kSet || i.op == Opcode::kAnyOrder;
  return looks && bytecode.classes[bytecode.class_of[i.b]].has_cards;
}

void find_heads(Bytecode& bytecode, std::span<const LoopRange> loops) {
  std::vector<Instruction>& code = bytecode.code;
  std::vector<std::uint32_t> draws_before{0};
  for (const Instruction& i : code) {
    draws_before.push_back(draws_before.back() +
                           (is_draw(i.op) || may_reveal(bytecode, i) ? 1 : 0));
  }
  for (const LoopRange& loop : loops) {
    const bool draws = draws_before[loop.end] > draws_before[loop.head];
    const bool is_head = bytecode.program->moves_are_passes
                             ? loop.is_outermost
                             : draws && (loop.is_outermost || loop.takes_turns);
    if (!is_head) code[loop.head].op = Opcode::kNop;
  }
  // From the end, so that a jump to a later jump finds that one shortened already.
  for (std::size_t pc = code.size(); pc-- > 0;) {
    if (!is_jump(code[pc].op)) continue;
    std::uint32_t& target = code[pc].a;
    if (code[target].op == Opcode::kJump) target = code[target].a;
    while (code[target].op == Opcode::kNop) ++target;
  }
}

void find_invariants(Bytecode& bytecode) {
  std::vector<bool>& is_invariant = bytecode.is_invariant;
  is_invariant.assign(bytecode.kinds.size(), true);
  const std::vector<bool> is_later = after_prologue(bytecode);
  for (std::uint32_t pc = 0; pc < bytecode.code.size(); ++pc) {
    const Instruction& i = bytecode.code[pc];
    if (!is_later[pc]) continue;
    if (has_destination(i.op)) is_invariant[i.a] = false;
    if (!changes_list(i.op)) continue;
    bytecode.classes[bytecode.class_of[i.op == Opcode::kExtend ? i.a : i.b]].is_frozen = false;
  }
  thaw_holders(bytecode.classes);
  for (Register r = 0; r < is_invariant.size(); ++r) {
    const std::uint32_t list = bytecode.class_of[r];
    const bool is_constant =
        r >= bytecode.first_counter && is_invariant[r] && bytecode.initial[r] != 0;
    if (list != kNone && !bytecode.classes[list].is_frozen && !is_constant) is_invariant[r] = false;
    if (bytecode.is_counter(r)) is_invariant[r] = false;
  }
  for (const VariableId observed : bytecode.program->observed)
    is_invariant[index(observed)] = false;
}

}  // namespace oddsmith::program

#include "program/generator/execution_trace.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace oddsmith::program {
namespace {

constexpr std::size_t kLongestTrace = 20'000;

int sign_of(double number) { return number < 0 ? -1 : number > 0 ? 1 : 0; }

bool keeps_to_line(const Instruction& i, std::span<const double> a, std::span<const double> b) {
  using enum Operation;
  const auto is_same = [](double x, double y) { return word_of(x) == word_of(y); };
  if (std::ranges::equal(a, b, is_same) || i.op == Opcode::kMove || i.op == Opcode::kNote ||
      i.op == Opcode::kTurn) {
    return true;
  }
  if ((!is_arithmetic(i.op) && !is_jump(i.op)) || std::isnan(a[0] + a[1])) return false;
  if (is_jump(i.op) || (i.operation >= kMin && i.operation <= kNotEqual))
    return sign_of(a[0] - a[1]) == sign_of(b[0] - b[1]);
  if (i.operation == kAbs) return sign_of(a[0]) == sign_of(b[0]);
  if (i.operation == kMultiply) return a[0] == b[0] || a[1] == b[1];
  return i.operation == kAdd || i.operation == kSubtract || i.operation == kNegate ||
         i.operation == kToReal;
}

}  // namespace

void ExecutionTrace::run(Machine& machine, std::span<const Instruction> code,
                         const Symbols& symbols) {
  const Bytecode& bytecode = *machine.bytecode;
  stops_.resize(code.size(), {.op = Opcode::kOnTape});
  for (std::uint32_t pc = kNone; std::exchange(pc, machine.pc) != machine.pc;) {
    if (executed_.size() == kLongestTrace) throw TooLarge("the move is too long to be followed");
    std::vector<double>& operands = executed_.emplace_back(Executed{pc, {}}).operands;
    const bool is_skipped = bytecode.generator_code[pc].op == Opcode::kNop;
    for (const Register r : is_skipped ? std::vector<Register>() : operands_of(bytecode.code[pc])) {
      const Word word = machine.registers[r];
      const bool is_real = bytecode.kinds[r] == WordType::Kind::kReal;
      operands.push_back(is_real || (bytecode.is_only_compared[r] && Symbols::is_draw(word))
                             ? symbols.shown(word).value_or(kNaN)
                             : static_cast<double>(word));
    }
    stops_[pc] = code[pc];
    machine.run(stops_);
    stops_[pc].op = Opcode::kOnTape;
  }
}

bool ExecutionTrace::is_affine_with(const ExecutionTrace& other, const Bytecode& bytecode) const {
  return std::ranges::equal(executed_, other.executed_, [&](const Executed& a, const Executed& b) {
    return a.pc == b.pc && keeps_to_line(bytecode.code[a.pc], a.operands, b.operands);
  });
}

}  // namespace oddsmith::program

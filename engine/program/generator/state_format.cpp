#include "program/generator/state_format.h"

#include <algorithm>

#include "base/text.h"

namespace oddsmith::program {
namespace {

constexpr std::size_t kNamesOfColumn = 3;

/// The source's name for each register that a state may hold, or else where it gets its value.
class RegisterNames {
 public:
  explicit RegisterNames(const Bytecode& bytecode)
      : names_(bytecode.kinds.size()), lines_(bytecode.kinds.size()) {
    for (const SourceName& name : bytecode.program->names) {
      for (const VariableId variable : name.value.variables) names_[index(variable)] = &name.name;
    }
    for (std::size_t pc = bytecode.code.size(); pc-- > 0;) {
      const Instruction& i = bytecode.code[pc];
      if (has_destination(i.op)) lines_[i.a] = bytecode.location(pc).line;
    }
  }

  bool has_name(Register r) const { return names_[r] != nullptr; }
  std::uint32_t line_of(Register r) const { return lines_[r]; }

  /// Of a column that holds any of `sources`.
  std::string of(std::span<const Register> sources) const {
    std::vector<std::string> names;
    for (const Register r : sources) {
      if (!has_name(r) && r != sources.front()) continue;
      std::string name = has_name(r) ? *names_[r] : fmt::format("(line {})", lines_[r]);
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
    return join(names, " or ");
  }

 private:
  std::vector<const std::string*> names_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace

StateFormat::StateFormat(const Bytecode& bytecode) : checkpoints(bytecode.checkpoints.size()) {
  const Program& program = *bytecode.program;
  std::vector<std::vector<Register>> held;  // By column: the first few registers.
  std::vector<Register> always_saved;
  for (const VariableId observed : program.observed) {
    held.push_back({always_saved.emplace_back(static_cast<Register>(observed))});
  }
  for (Register c = 0; c < program.counter_count; ++c) {
    always_saved.push_back(bytecode.first_counter + c);
  }
  const auto add_column = [&] {
    held.emplace_back();
    return static_cast<std::uint32_t>(held.size() - 1);
  };
  if (!program.moves_are_passes) place_column = add_column();

  const RegisterNames register_names(bytecode);
  std::vector<std::uint32_t> column_of(bytecode.kinds.size(), kNone);
  for (std::uint32_t c = 0; c < checkpoints.size(); ++c) {
    const Opcode op = bytecode.code[bytecode.checkpoints[c].pc].op;
    if (op == Opcode::kHead) only_head = c;
    if (op != Opcode::kHead && (op != Opcode::kChoose || program.moves_are_passes)) continue;
    for (const RegisterUse& use : bytecode.checkpoints[c].live) {
      const Register r = use.source;
      if (use.is_additive()) continue;
      if (column_of[r] == kNone) column_of[r] = add_column();
      if (op == Opcode::kHead && bytecode.kinds[r] == WordType::Kind::kInt &&
          !register_names.has_name(r) && !bytecode.is_only_compared[r]) {
        loop_counters[r] = register_names.line_of(r);
      }
    }
  }

  const auto first_shared = static_cast<std::uint32_t>(held.size());
  for (std::uint32_t c = 0; c < checkpoints.size(); ++c) {
    CheckpointFormat& format = checkpoints[c];
    format.saved = always_saved;
    std::uint32_t shared = first_shared;
    for (const RegisterUse& use : bytecode.checkpoints[c].live) {
      const Register r = format.saved.emplace_back(use.source);
      if (use.is_additive()) format.additive.push_back(&use);
      if (use.is_additive() || (program.moves_are_passes && c != only_head)) continue;
      const std::uint32_t column = column_of[r] != kNone ? column_of[r] : shared++;
      if (column == held.size()) add_column();
      format.columns.push_back(
          {r, column, bytecode.is_only_compared[r] ? WordType::Kind::kReal : bytecode.kinds[r]});
      std::vector<Register>& sources = held[column];
      if (sources.size() < kNamesOfColumn && std::ranges::count(sources, r) == 0)
        sources.push_back(r);
    }
  }

  for (const std::vector<Register>& sources : held) {
    names.push_back(register_names.of(sources));
    is_coded.push_back(std::ranges::any_of(
        sources, [&](Register r) { return bytecode.kinds[r] != WordType::Kind::kInt; }));
  }
}

}  // namespace oddsmith::program

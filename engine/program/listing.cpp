#include <array>

#include "base/text.h"
#include "program/arithmetic.h"
#include "program/builder.h"

namespace oddsmith::program {
namespace {

constexpr std::size_t kRecordsShown = 24;

class Lister {
 public:
  explicit Lister(const Program& program) {
    for (std::size_t v = 0; v < program.variables.size(); ++v) {
      names_.push_back(fmt::format("v{}", v));
    }
    for (const SourceName& name : program.names) {
      for (const VariableId v : name.value.variables) {
        names_[index(v)] = fmt::format("{}.{}", name.name, index(v));
      }
    }
  }

  std::string lines(const Statements& statements, const std::string& indent) const {
    std::string text;
    for (const Statement& statement : statements) {
      text += indent + line(statement) + "\n" + lines(statement.body, indent + "  ");
      if (statement.otherwise.empty()) continue;
      text += indent + "else\n" + lines(statement.otherwise, indent + "  ");
    }
    return text;
  }

 private:
  std::string line(const Statement& statement) const {
    using enum Action;
    const Action action = statement.action;
    const std::string operands = listed(statement.operands);
    if (action == kAssign) return names_[index(statement.target)] + " = " + operands;
    std::string text(name_of(action));
    if (statement.index > 0 || (action >= kLoop && action <= kContinue)) {
      text += fmt::format("#{}", statement.index);
    }
    if (!operands.empty()) text += " " + operands;
    return sets_target(action) ? names_[index(statement.target)] + " = " + text : text;
  }

  std::string listed(std::span<const Expression> operands) const {
    std::vector<std::string> parts;
    for (const Expression& operand : operands) parts.push_back(written(*operand));
    return join(parts, ", ");
  }

  std::string written(const Node& node) const {
    using enum Operation;
    const std::string_view symbol = symbol_of(node.operation);
    if (node.operation == kVariable) return names_[static_cast<std::size_t>(node.word)];
    if (node.operation == kLiteral) {
      return node.type.is_real() ? fmt::format("{:#}", real_of(node.word))
                                 : std::to_string(node.word);
    }
    if (node.operands.empty()) return fmt::format("{}#{}", symbol, node.word);
    if (node.operands.size() != 2) return fmt::format("{}({})", symbol, listed(node.operands));
    const std::string a = written(*node.operands[0]), b = written(*node.operands[1]);
    if (node.operation == kGet) return fmt::format("{}[{}].{}", a, b, node.word);
    return fmt::format("({} {} {})", a, symbol, b);
  }

  std::vector<std::string> names_;
};

}  // namespace

std::string plain_text(std::span<const Datum> data) {
  std::vector<std::string> parts;
  parts.reserve(data.size());
  for (const Datum& datum : data) parts.push_back(plain_text(datum));
  return parts.size() == 1 ? parts[0] : "(" + join(parts, ", ") + ")";
}

std::string plain_text(const Datum& datum) {
  if (datum.hidden) return "?";
  if (datum.kind == WordType::Kind::kInt) return std::to_string(datum.integer);
  if (datum.kind == WordType::Kind::kReal) return readable(datum.real);
  std::vector<std::string> records;
  records.reserve(datum.records.size());
  for (const std::vector<Datum>& record : datum.records) records.push_back(plain_text(record));
  return "[" + abridged(records, kRecordsShown) + "]";
}

std::string_view name_of(Action action) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Action::kFail) + 1> kNames{
      "assign", "if",     "loop",   "block",       "break",     "continue", "new_list", "append",
      "set",    "insert", "erase",  "extend",      "any_order", "uniform",  "draw_int", "weighted",
      "case",   "roll",   "normal", "exponential", "shuffle",   "sample",   "choose",   "turn",
      "pass",   "count",  "series", "note",        "finish",    "fail"};
  return kNames[static_cast<std::size_t>(action)];
}

std::string listing(const Program& program) { return Lister(program).lines(program.body, ""); }

}  // namespace oddsmith::program

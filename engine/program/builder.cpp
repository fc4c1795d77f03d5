#include "program/builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/override.h"
#include "program/arithmetic.h"

namespace oddsmith::program {
namespace {

Expression leaf(Operation operation, WordType type, Word word, Location location = {}) {
  return std::make_shared<const Node>(
      Node{operation, std::move(type), word, {}, std::move(location)});
}

/// One letter for each operand: `i`, `r` or `l`.
std::string signature(std::span<const Expression> operands) {
  std::string letters;
  for (const Expression& operand : operands) {
    letters += "irl"[static_cast<std::size_t>(operand->type.kind)];
  }
  return letters;
}

/// The type of the result, if the operands suit the operation.
std::optional<WordType> result_type(Operation operation, std::span<const Expression> operands) {
  using enum Operation;
  const std::string given = signature(operands);
  const auto gives = [](bool suits, const WordType& type) {
    return suits ? std::optional(type) : std::nullopt;
  };
  const bool two_numbers = given == "ii" || given == "rr";
  if (operands.empty() || operation < kNegate) return std::nullopt;
  if (operation <= kAbs) return gives(given == "i" || given == "r", operands[0]->type);
  if (operation <= kMax) return gives(two_numbers, operands[0]->type);
  if (operation <= kLessEqual) return gives(two_numbers, int_type());
  if (operation <= kNotEqual) return gives(two_numbers || given == "ll", int_type());
  if (operation == kNot) return gives(given == "i", int_type());
  if (operation <= kOr) return gives(given == "ii", int_type());
  if (operation == kSelect) {
    return gives(given.size() == 3 && given[0] == 'i' && operands[1]->type == operands[2]->type,
                 operands.back()->type);
  }
  if (operation == kToReal) return gives(given == "i", real_type());
  if (operation == kDivide) return gives(given == "rr", real_type());
  if (operation == kRoundDigits) return gives(given == "ri", real_type());
  if (operation <= kRealFloor) return gives(given == "r", real_type());
  if (operation <= kTruncate) return gives(given == "r", int_type());
  return gives(operation == kLength && given == "l", int_type());
}

Expression truth_of(Expression value) {
  if (gives_truth(value->operation)) return value;
  return operate(Operation::kNotEqual, {std::move(value), int_literal(0)});
}

/// Null if the operation must wait for the game.
Expression folded(Operation operation, std::span<const Expression> operands) {
  using enum Operation;
  const std::optional<std::int64_t> a = int_value(operands[0]);
  if (!a) return nullptr;
  if (operation == kSelect) return operands[*a != 0 ? 1 : 2];
  if (operation == kAnd) return *a != 0 ? truth_of(operands[1]) : int_literal(0);
  if (operation == kOr) return *a != 0 ? int_literal(1) : truth_of(operands[1]);
  if (operation == kToReal) return real_literal(static_cast<double>(*a));
  const std::optional<std::int64_t> b = int_value(operands.back());
  const std::optional<Word> result = b ? calculate(operation, false, *a, *b) : std::nullopt;
  return result ? int_literal(*result) : nullptr;
}

bool is_record_of(const WordType& list, std::span<const Expression> fields) {
  return std::ranges::equal(list.fields, fields, {}, {},
                            [](const Expression& field) { return field->type; });
}

bool is_well_typed(const Statement& statement, const Program& program) {
  using enum Action;
  const std::span<const Expression> operands = statement.operands;
  const std::string given = signature(operands);
  const auto sets = [&](const WordType& type) {
    return program.variables.at(index(statement.target)) == type;
  };
  const auto is_of_reals = [&] {
    return given == "l" && operands[0]->type == list_type({real_type()});
  };
  switch (statement.action) {
      // clang-format off
    case kAssign: return given.size() == 1 && sets(operands[0]->type);
    case kIf: case kFinish: return given == "i";
    case kNewList: return given.empty() && program.variables.at(index(statement.target)).is_list();
    case kAppend: return given.starts_with("l") && is_record_of(operands[0]->type, operands.subspan(1));
    case kInsert: return given.starts_with("li") && is_record_of(operands[0]->type, operands.subspan(2));
    case kErase: return given == "lii";
    case kExtend: return given == "llii" && operands[0]->type == operands[1]->type;
    case kAnyOrder: return given == "l" && sets(operands[0]->type);
    case kDrawUniform: case kDrawNormal: case kDrawExponential: return given.empty() && sets(real_type());
    case kDrawInt: case kChoose: return given == "ii" && sets(int_type());
    case kDrawWeighted: return is_of_reals() && sets(int_type());
    case kDrawCase: return !given.empty() && given == std::string(given.size(), 'r') && sets(int_type());
    case kDrawFace: return given.find('l') == std::string::npos && sets(int_type());
    case kShuffle: return given == "l";
    case kSample: return given == "li";
    case kTurn: return given == "r";
    case kCount: return given == "r" && statement.index > 0;
    case kSeries: return is_of_reals();
    case kNote: case kFail: return statement.caption.has_value();
      // clang-format on
    case kSet:
      return given.size() == 3 && given.starts_with("li") &&
             operands[0]->type.fields.at(statement.index) == operands[2]->type;
    default:
      return given.empty();
  }
}

std::string_view name_of(Action action) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Action::kFail) + 1> kNames{
      "assign", "if",     "loop",   "block",       "break",     "continue", "new_list", "append",
      "set",    "insert", "erase",  "extend",      "any_order", "uniform",  "draw_int", "weighted",
      "case",   "roll",   "normal", "exponential", "shuffle",   "sample",   "choose",   "turn",
      "pass",   "count",  "series", "note",        "finish",    "fail"};
  return kNames[static_cast<std::size_t>(action)];
}

}  // namespace

bool WordType::operator==(const WordType& other) const {
  return kind == other.kind && fields == other.fields;
}

Expression int_literal(std::int64_t value) { return leaf(Operation::kLiteral, int_type(), value); }
Expression real_literal(double value) {
  return leaf(Operation::kLiteral, real_type(), word_of(std::isnan(value) ? kNaN : value));
}
Expression zero_of(const WordType& type) { return leaf(Operation::kLiteral, type, 0); }

Expression input(std::size_t index, const WordType& type, Location location) {
  CHECK(!type.is_list());
  return leaf(Operation::kInput, type, static_cast<Word>(index), std::move(location));
}

Expression operate(Operation operation, std::vector<Expression> operands, Location location) {
  std::optional<WordType> type = result_type(operation, operands);
  if (!type) {
    const std::string what =
        fmt::format("`{}` takes ({})", symbol_of(operation), signature(operands));
    check_failed(what.c_str(), __FILE__, __LINE__);
  }
  if (Expression result = folded(operation, operands)) return result;
  return std::make_shared<const Node>(
      Node{operation, std::move(*type), 0, std::move(operands), std::move(location)});
}

Expression get(Expression list, Expression position, std::size_t field, Location location) {
  CHECK(field < list->type.fields.size() && position->type.is_int());
  WordType type = list->type.fields[field];
  return std::make_shared<const Node>(Node{Operation::kGet,
                                           std::move(type),
                                           static_cast<Word>(field),
                                           {std::move(list), std::move(position)},
                                           std::move(location)});
}

Expression as_real(Expression number) {
  return number->type.is_real() ? number : operate(Operation::kToReal, {std::move(number)});
}

std::optional<std::int64_t> int_value(const Expression& expression) {
  if (expression->operation != Operation::kLiteral || !expression->type.is_int()) return {};
  return expression->word;
}

Caption fixed_caption(std::string text) {
  return {{}, [text = std::move(text)](std::span<const Datum>) { return text; }};
}

VariableId ProgramBuilder::variable(WordType type, std::string name) {
  const auto id = static_cast<VariableId>(program_.variables.size());
  program_.variables.push_back(std::move(type));
  if (!name.empty()) program_.names.push_back({std::move(name), {{id}, {}}});
  return id;
}

Expression ProgramBuilder::read(VariableId variable) const {
  return leaf(Operation::kVariable, program_.variables.at(index(variable)),
              static_cast<Word>(variable));
}

Expression ProgramBuilder::table(WordType type, std::vector<Word> words) {
  CHECK(type.is_list() && words.size() % type.fields.size() == 0);
  program_.tables.push_back({type, std::move(words)});
  return leaf(Operation::kTable, std::move(type), static_cast<Word>(program_.tables.size() - 1));
}

void ProgramBuilder::add(Statement statement) {
  if (!is_well_typed(statement, program_)) {
    const std::string what = fmt::format("`{}` takes ({}) and its target",
                                         name_of(statement.action), signature(statement.operands));
    check_failed(what.c_str(), __FILE__, __LINE__);
  }
  if (!statement.location.file) statement.location = location_;
  statements_.push_back(std::move(statement));
}

Statements ProgramBuilder::collect(const std::function<void()>& write) {
  const Override<Statements> apart(statements_, {});
  if (write) write();
  return std::move(statements_);
}

void ProgramBuilder::assign(VariableId target, Expression value) {
  add({.action = Action::kAssign, .target = target, .operands = {std::move(value)}});
}

Expression ProgramBuilder::hold(Expression value) {
  if (value->operands.empty() && value->operation != Operation::kVariable) return value;
  const VariableId held = variable(value->type);
  assign(held, std::move(value));
  return read(held);
}

void ProgramBuilder::act(Action action, std::vector<Expression> operands, std::size_t index) {
  add({.action = action,
       .index = static_cast<std::uint32_t>(index),
       .operands = std::move(operands)});
}

Expression ProgramBuilder::produce(Action action, WordType type, std::vector<Expression> operands,
                                   std::size_t index, std::optional<Caption> caption) {
  const VariableId target = variable(std::move(type));
  add({.action = action,
       .target = target,
       .index = static_cast<std::uint32_t>(index),
       .operands = std::move(operands),
       .caption = std::move(caption)});
  return read(target);
}

void ProgramBuilder::fail(Caption message) {
  add({.action = Action::kFail, .caption = std::move(message)});
}

void ProgramBuilder::branch(Expression condition, const std::function<void()>& then,
                            const std::function<void()>& otherwise) {
  if (const std::optional<std::int64_t> known = int_value(condition)) {
    if (const auto& taken = *known != 0 ? then : otherwise) taken();
    return;
  }
  Statement statement{
      .action = Action::kIf, .operands = {std::move(condition)}, .location = location_};
  statement.body = collect(then);
  statement.otherwise = collect(otherwise);
  add(std::move(statement));
}

void ProgramBuilder::dispatch(const Expression& position, std::size_t count,
                              const std::function<void(std::size_t)>& write) {
  const std::function<void(std::size_t, std::size_t)> among = [&](std::size_t first,
                                                                  std::size_t end) {
    if (end - first == 1) return write(first);
    const std::size_t middle = first + (end - first) / 2;
    branch(
        operate(Operation::kLess, {position, int_literal(static_cast<std::int64_t>(middle))}),
        [&] { among(first, middle); }, [&] { among(middle, end); });
  };
  among(0, count);
}

void ProgramBuilder::loop(const std::function<void(Label)>& body) {
  Statement statement{.action = Action::kLoop, .index = new_label(), .location = location_};
  statement.body = collect([&] { body(statement.index); });
  add(std::move(statement));
}

void ProgramBuilder::block(const std::function<void(Label)>& body) {
  Statement statement{.action = Action::kBlock, .index = new_label(), .location = location_};
  statement.body = collect([&] { body(statement.index); });
  add(std::move(statement));
}

std::shared_ptr<const Program> ProgramBuilder::finish() && {
  program_.body = std::move(statements_);
  return std::make_shared<const Program>(std::move(program_));
}

}  // namespace oddsmith::program

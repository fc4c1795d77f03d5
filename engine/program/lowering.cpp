#include "program/lowering.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "expr/sharing.h"

namespace oddsmith::program {
namespace {

/// As in `nearly_whole`.
constexpr double kWholeSlack = 4e-16;

bool may_fault(const ExprNode& node) {
  if (node.op == Op::kDivide || node.op == Op::kMod) {
    return !node.operands[1]->constant || node.operands[1]->value == 0;
  }
  return node.op == Op::kIndex || node.op == Op::kPower ||
         (node.op >= Op::kSqrt && node.op <= Op::kExp);
}

bool is_test(Op op) { return op >= Op::kLess || (op >= Op::kAnd && op <= Op::kNot); }

/// A test that is not held becomes a jump.
bool is_worth_holding(const ExprNode& node) {
  constexpr std::uint64_t kLeastCost = 5;
  return is_costly(node) || (node.cost >= kLeastCost && !is_test(node.op));
}

/// The element that constant indexes pick.
const ExprNode& picked(const ExprNode& node) {
  if (node.op != Op::kIndex) return node;
  return element_of(picked(*node.operands[0]), node.operands[1]->value, {});
}

BoundedNumber like(const BoundedNumber& number, const WordType& type) {
  return {type.is_real() ? as_real(number.value) : number.value, number.bound};
}

}  // namespace

void Lowering::bind(std::size_t index, BoundedNumber number) {
  variables_.resize(std::max(variables_.size(), index + 1));
  variables_[index] = std::move(number);
}

BoundedNumber Lowering::number(const Expr& expr) {
  kept_.push_back(expr);
  nodes_written_ = 0;
  if (expr.location().file) builder_.locate(expr.location());
  Nodes seen;
  hold_repeated_parts(expr.root(), seen);
  return lower(expr.root());
}

Expression Lowering::truth(const Expr& expr) {
  const BoundedNumber value = number(expr);
  if (value.value->type.is_int()) return value.value;
  return bounded_result(builder_, Op::kNotEqual, value, bounded_literal(0)).value;
}

Expression Lowering::whole(const Expr& expr) {
  using enum Operation;
  const BoundedNumber value = number(expr);
  Expression x = builder_.hold(value.value);
  if (value.bound >= kMaxWhole) {
    const Expression limit = like(bounded_literal(kMaxWhole), x->type).value;
    fail_if(operate(kLessEqual, {limit, operate(kAbs, {x})}));
  }
  if (x->type.is_int()) return x;
  Expression nearest = builder_.hold(operate(kRound, {x}));
  const Expression error = operate(kAbs, {operate(kSubtract, {x, as_real(nearest)})});
  fail_if(
      operate(kLess, {operate(kMultiply, {real_literal(kWholeSlack), operate(kAbs, {x})}), error}));
  return nearest;
}

Expression Lowering::finite_real(const Expr& expr) {
  using enum Operation;
  const BoundedNumber value = number(expr);
  if (std::isfinite(value.bound) || value.value->operation == kInput) return as_real(value.value);
  Expression x = builder_.hold(value.value);
  const Expression most = real_literal(std::numeric_limits<double>::max());
  fail_if(operate(kNot, {operate(kLessEqual, {operate(kAbs, {x}), most})}));
  return x;
}

std::size_t Lowering::identity(const Expr& expr) {
  kept_.push_back(expr);
  return facts_of(expr.root()).id;
}

void Lowering::within(const std::function<void()>& write) {
  const std::size_t before = held_order_.size();
  write();
  for (; held_order_.size() > before; held_order_.pop_back()) held_.erase(held_order_.back());
}

void Lowering::fail_if(Expression condition) {
  builder_.branch(std::move(condition),
                  [&] { builder_.fail(fixed_caption("this number is out of range")); });
}

const Lowering::Facts& Lowering::facts_of(const ExprNode& node) {
  if (const auto known = facts_.find(&node); known != facts_.end()) return known->second;
  Facts facts{.is_total = !may_fault(node)};
  std::vector<std::size_t> operands;
  for (const auto& operand : node.operands) {
    const Facts& part = facts_of(*operand);
    operands.push_back(part.id);
    facts.is_total &= part.is_total;
  }
  facts.is_total |= node.constant;
  facts.id = ids_.try_emplace({node.op, node.index, node.value, std::move(operands)}, ids_.size())
                 .first->second;
  return facts_[&node] = facts;
}

/// A part that cannot fault may be computed before the `if`s that use it.
void Lowering::hold_repeated_parts(const ExprNode& node, Nodes& seen) {
  if (!node.reads_variables) return;
  const Facts& facts = facts_of(node);
  if (held_.contains(facts.id)) return;
  if (seen.emplace(facts.id, &node).second) {
    for (const auto& operand : node.operands) hold_repeated_parts(*operand, seen);
  } else if (is_costly(node) && facts.is_total && node.op != Op::kArray) {
    lower(node);
  }
}

/// The costly parts that may fault, and that every evaluation of the node needs.
const Lowering::Nodes& Lowering::needed_parts(const ExprNode& node) {
  static const Nodes kNothing;
  const Facts& facts = facts_of(node);
  if (facts.is_total || !is_costly(node)) return kNothing;
  if (const auto known = needed_.find(facts.id); known != needed_.end()) return known->second;
  Nodes parts = node.op == Op::kIf ? common_parts(node) : Nodes();
  parts.emplace(facts.id, &node);
  const bool is_lazy = node.op == Op::kIf || node.op == Op::kAnd || node.op == Op::kOr;
  for (std::size_t i = node.op == Op::kIndex ? 1 : 0; i < (is_lazy ? 1 : node.operands.size());
       ++i) {
    const Nodes& more = needed_parts(*node.operands[i]);
    parts.insert(more.begin(), more.end());
  }
  return needed_[facts.id] = std::move(parts);
}

/// Those that both sides of an `if` need.
Lowering::Nodes Lowering::common_parts(const ExprNode& node) {
  Nodes parts = needed_parts(*node.operands[1]);
  const Nodes& others = needed_parts(*node.operands[2]);
  std::erase_if(parts, [&](const auto& part) { return !others.contains(part.first); });
  return parts;
}

BoundedNumber Lowering::lower(const ExprNode& node) {
  if (++nodes_written_ > kMaxCost) {
    throw InputError(builder_.location(),
                     "with its names written out, this expression passes the limit of {} steps; "
                     "make it simpler",
                     with_commas(kMaxCost));
  }
  if (node.operands.empty()) return lower_anew(node);
  const Facts& facts = facts_of(node);
  const bool is_invariant = facts.is_total && !node.reads_variables;
  auto& values = is_invariant ? invariants_ : held_;
  if (const auto known = values.find(facts.id); known != values.end()) return known->second;
  if (!is_invariant && !is_worth_holding(node)) return lower_anew(node);
  BoundedNumber number;
  const auto hold = [&] {
    number = lower_anew(node);
    number.value = builder_.hold(number.value);
  };
  if (is_invariant) {
    in_prologue(hold);
  } else {
    hold();
    held_order_.push_back(facts.id);
  }
  return values[facts.id] = number;
}

void Lowering::in_prologue(const std::function<void()>& write) {
  for (Statement& statement : builder_.collect(write)) prologue_.push_back(std::move(statement));
}

BoundedNumber Lowering::lower_anew(const ExprNode& node) {
  const auto operand = [&](std::size_t i) { return lower(*node.operands[i]); };
  const auto holds = [&](std::size_t i) { return BoundedNumber{condition(*node.operands[i]), 1}; };
  // Other arithmetic on constants is kept, so that `1 / 3` is exact in fractions.
  const bool is_rounded = node.op >= Op::kFloor && node.op <= Op::kRound;
  if (node.constant && (node.op == Op::kLiteral || is_test(node.op) || is_rounded)) {
    return bounded_literal(node.value);
  }
  if (node.constant && node.op == Op::kIndex) return lower(picked(node));
  switch (node.op) {
    case Op::kInput:
      return {input(node.index, real_type())};
    case Op::kVariable:
      return variables_.at(node.index);
    case Op::kIf:
      return lower_if(node);
    case Op::kAnd:
      return either(
          holds(0).value, [&] { return holds(1); }, [] { return bounded_literal(0); });
    case Op::kOr:
      return either(
          holds(0).value, [] { return bounded_literal(1); }, [&] { return holds(1); });
    case Op::kArray:
    case Op::kIndex:
      return element(node, {});
    default:
      break;
  }
  const ExprNode& first = *node.operands[0];
  if (node.op == Op::kFloor && first.op == Op::kDivide) {
    const BoundedNumber dividend = lower(*first.operands[0]);
    return bounded_floor_quotient(builder_, dividend, lower(*first.operands[1]));
  }
  const BoundedNumber a = operand(0);
  BoundedNumber result = bounded_result(builder_, node.op, a, node.op >= Op::kAdd ? operand(1) : a);
  if (node.constant) result.bound = std::abs(node.value);
  return result;
}

Expression Lowering::condition(const ExprNode& node) {
  if (node.constant) return int_literal(node.value != 0 ? 1 : 0);
  const BoundedNumber number = lower(node);
  return is_test(node.op)
             ? number.value
             : bounded_result(builder_, Op::kNotEqual, number, bounded_literal(0)).value;
}

BoundedNumber Lowering::either(const Expression& test, const std::function<BoundedNumber()>& first,
                               const std::function<BoundedNumber()>& second) {
  using enum Operation;
  if (const std::optional<std::int64_t> known = int_value(test))
    return (*known != 0 ? first : second)();
  Statement branch{.action = Action::kIf, .operands = {test}};
  BoundedNumber a, b;
  branch.body = builder_.collect([&] { within([&] { a = first(); }); });
  branch.otherwise = builder_.collect([&] { within([&] { b = second(); }); });
  const WordType type = a.value->type.is_real() ? a.value->type : b.value->type;
  const double bound = std::max(a.bound, b.bound);
  if (branch.body.empty() && branch.otherwise.empty()) {
    if (int_value(b.value) == 0 && gives_truth(a.value->operation))
      return {operate(kAnd, {test, a.value}), 1};
    if (int_value(a.value) == 1 && gives_truth(b.value->operation))
      return {operate(kOr, {test, b.value}), 1};
    return {operate(kSelect, {test, like(a, type).value, like(b, type).value}), bound};
  }
  const VariableId result = builder_.variable(type);
  branch.body.push_back(builder_.collect([&] { builder_.assign(result, like(a, type).value); })[0]);
  branch.otherwise.push_back(
      builder_.collect([&] { builder_.assign(result, like(b, type).value); })[0]);
  builder_.add(std::move(branch));
  return {builder_.read(result), bound};
}

BoundedNumber Lowering::lower_if(const ExprNode& node) {
  const Expression test = condition(*node.operands[0]);
  for (const auto& part : common_parts(node)) lower(*part.second);
  return either(
      test, [&] { return lower(*node.operands[1]); }, [&] { return lower(*node.operands[2]); });
}

Expression Lowering::position_of(const ExprNode& node) {
  using enum Operation;
  Expression position = builder_.hold(lower(node).value);
  if (position->type.is_real()) {
    const Expression real = std::exchange(position, builder_.hold(operate(kFloor, {position})));
    fail_if(operate(kLess, {as_real(position), real}));
  }
  fail_if(operate(kLess, {position, int_literal(0)}));
  return position;
}

/// `array[positions[0]][positions[1]]...`, which must be a number.
BoundedNumber Lowering::element(const ExprNode& array, std::span<const Expression> positions) {
  if (array.op == Op::kIndex) {
    std::vector<Expression> all{position_of(*array.operands[1])};
    all.insert(all.end(), positions.begin(), positions.end());
    return element(*array.operands[0], all);
  }
  if (array.op != Op::kArray && positions.empty()) return lower(array);
  if (array.op != Op::kArray || positions.empty() || array.operands.empty()) {
    fail_if(int_literal(1));
    return bounded_literal(0);
  }
  if (std::optional<BoundedNumber> item = int_value(positions[0]) ? std::nullopt : list_of(array)) {
    std::size_t used = 0;
    for (; used < positions.size() && item->value->type.is_list(); ++used) {
      item->value = get(item->value, positions[used]);
    }
    if (used == positions.size() && !item->value->type.is_list()) return *item;
  }
  const auto size = static_cast<std::int64_t>(array.operands.size());
  fail_if(operate(Operation::kLessEqual, {int_literal(size), positions[0]}));
  return element_among(array.operands, 0, positions);
}

BoundedNumber Lowering::element_among(std::span<const std::shared_ptr<const ExprNode>> elements,
                                      std::int64_t first, std::span<const Expression> positions) {
  if (elements.size() == 1) return element(*elements[0], positions.subspan(1));
  const std::size_t half = elements.size() / 2;
  const std::int64_t middle = first + static_cast<std::int64_t>(half);
  return either(
      operate(Operation::kLess, {positions[0], int_literal(middle)}),
      [&] { return element_among(elements.first(half), first, positions); },
      [&] { return element_among(elements.subspan(half), middle, positions); });
}

/// A list that is made once, if the elements are known before the game and are of one type.
std::optional<BoundedNumber> Lowering::list_of(const ExprNode& array) {
  const Facts& facts = facts_of(array);
  if (!facts.is_total || array.reads_variables || array.operands.empty()) return std::nullopt;
  if (const auto known = lists_.find(facts.id); known != lists_.end()) return known->second;
  std::optional<BoundedNumber>& list = lists_[facts.id];
  std::vector<BoundedNumber> items;
  WordType type = int_type();
  double bound = 0;
  for (const auto& operand : array.operands) {
    const std::optional<BoundedNumber> item =
        operand->op == Op::kArray ? list_of(*operand) : lower(*operand);
    if (!item) return std::nullopt;
    if (type.is_int()) type = item->value->type;
    bound = std::max(bound, item->bound);
    items.push_back(*item);
  }
  std::vector<Word> literals;
  for (BoundedNumber& item : items) {
    if (!item.value->type.is_list()) item = like(item, type);
    if (item.value->type != type) return std::nullopt;
    if (item.value->operation == Operation::kLiteral) literals.push_back(item.value->word);
  }
  if (literals.size() == items.size()) {
    return list = {builder_.table(list_type({type}), std::move(literals)), bound};
  }
  Expression made;
  in_prologue([&] {
    made = builder_.produce(Action::kNewList, list_type({type}));
    for (const BoundedNumber& item : items) builder_.act(Action::kAppend, {made, item.value});
  });
  return list = {made, bound};
}

Expression lowered(ProgramBuilder& builder, const Expr& expr) {
  const Location location = builder.location();
  Lowering lowering(builder);
  Expression real;
  Statements statements = builder.collect([&] { real = as_real(lowering.number(expr).value); });
  for (Statement& statement : lowering.take_prologue()) builder.add(std::move(statement));
  for (Statement& statement : statements) builder.add(std::move(statement));
  builder.locate(location);
  return real;
}

}  // namespace oddsmith::program

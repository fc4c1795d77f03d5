#include "models/prism/state_expr.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"

namespace oddsmith::prism {
namespace {

ValueType result_type(Operator op, const std::vector<StateExpr>& operands) {
  using enum Operator;
  using enum ValueType;
  const auto values = std::span(operands).subspan(op == kIf ? 1 : 0);
  if (op == kIf) require_type(operands[0], kBool);
  const bool of_truths =
      (op >= kAnd && op <= kIff) || ((op == kIf || op == kEqual) && values[0]->type == kBool);
  ValueType widest = kBool;
  for (const StateExpr& operand : values) {
    require_type(operand, of_truths ? kBool : op == kMod ? kInt : kDouble);
    widest = std::max(widest, operand->type);
  }
  if (op >= kEqual && op <= kLessEqual) return kBool;
  return op == kDivide || op == kLog ? kDouble : op >= kFloor ? kInt : widest;
}

double arithmetic(const StateExprNode& node, double a, double b) {
  using enum Operator;
  switch (node.op) {
    case kNot:
      return a == 0 ? 1 : 0;
    case kIff:
    case kEqual:
      return a == b ? 1 : 0;
    case kLess:
      return a < b ? 1 : 0;
    case kLessEqual:
      return a <= b ? 1 : 0;
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kDivide:
      return a / b;
    case kNegate:
      return -a;
    case kMin:
      return std::min(a, b);
    case kMax:
      return std::max(a, b);
    case kLog:
      return std::log(a) / std::log(b);
    case kFloor:
      return std::floor(a);
    case kCeil:
      return std::ceil(a);
    case kRound:
      return std::floor(a + 0.5);
    case kMod:
      if (b <= 0) throw InputError(node.location, "the modulus is {}, but must be above 0", b);
      return std::fmod(std::fmod(a, b) + b, b);
    default:
      if (node.type == ValueType::kInt && b < 0) {
        throw InputError(node.location, "an int has the negative power {}; write it as 2.0, not 2",
                         b);
      }
      return std::pow(a, b);
  }
}

}  // namespace

StateExpr literal_of(ValueType type, double value, const Location& location) {
  return std::make_shared<StateExprNode>(
      StateExprNode{.type = type, .value = value, .location = location});
}

StateExpr node_of(Operator op, std::vector<StateExpr> operands, const Location& location,
                  ValueType type) {
  StateExprNode node{.op = op, .type = type, .operands = std::move(operands), .location = location};
  for (const StateExpr& operand : node.operands)
    node.depth = std::max(node.depth, operand->depth + 1);
  if (node.depth > kMaxExprDepth) {
    throw InputError(location,
                     "this expression passes the limit of {} levels; group its parts in brackets",
                     with_commas(kMaxExprDepth));
  }
  return std::make_shared<StateExprNode>(std::move(node));
}

StateExpr typed_node(Operator op, std::vector<StateExpr> operands, const Location& location) {
  const auto is_literal = [](const StateExpr& operand) {
    return operand->op == Operator::kLiteral;
  };
  const ValueType type = result_type(op, operands);
  if ((op == Operator::kAnd || op == Operator::kOr) && is_literal(operands[0])) {
    return operands[(operands[0]->value != 0) == (op == Operator::kAnd) ? 1 : 0];
  }
  StateExpr node = node_of(op, std::move(operands), location, type);
  if (!std::ranges::all_of(node->operands, is_literal) &&
      !(op == Operator::kIf && is_literal(node->operands[0]) &&
        is_literal(node->operands[node->operands[0]->value != 0 ? 1 : 2]))) {
    return node;
  }
  try {
    return literal_of(type, value_of(*node), location);
  } catch (const InputError&) {
    return node;  // It is an error only if it is ever computed.
  }
}

StateExpr join_all(Operator op, std::span<const StateExpr> conditions) {
  if (conditions.empty()) return literal_of(ValueType::kBool, op == Operator::kAnd ? 1 : 0);
  if (conditions.size() == 1) return conditions[0];
  const std::size_t half = conditions.size() / 2;
  return typed_node(op,
                    {join_all(op, conditions.first(half)), join_all(op, conditions.subspan(half))},
                    conditions[0]->location);
}

std::vector<StateExpr> conjuncts_of(const StateExpr& condition) {
  if (condition->op != Operator::kAnd) return {condition};
  std::vector<StateExpr> parts = conjuncts_of(condition->operands[0]);
  std::ranges::move(conjuncts_of(condition->operands[1]), std::back_inserter(parts));
  return parts;
}

void require_type(const StateExpr& bound, ValueType type) {
  if (bound->type == type || (type == ValueType::kDouble && bound->type == ValueType::kInt)) return;
  constexpr std::array kFound{"a bool", "an int", "a double"};
  constexpr std::array kWanted{"a bool", "an int", "a number"};
  throw InputError(bound->location, "this is {}, where {} belongs",
                   kFound[static_cast<std::size_t>(bound->type)],
                   kWanted[static_cast<std::size_t>(type)]);
}

double value_of(const StateExprNode& bound, State state) {
  const auto operand = [&](std::size_t i) { return value_of(*bound.operands[i], state); };
  switch (bound.op) {
    case Operator::kLiteral:
      return bound.value;
    case Operator::kVariable:
      return static_cast<double>(state[static_cast<std::size_t>(bound.value)]);
    case Operator::kIf:
      return operand(operand(0) != 0 ? 1 : 2);
    case Operator::kAnd:
      return operand(0) != 0 ? operand(1) : 0;
    case Operator::kOr:
      return operand(0) != 0 ? 1 : operand(1);
    default:
      break;
  }
  const double value = arithmetic(bound, operand(0), bound.operands.size() > 1 ? operand(1) : 0);
  if (bound.type != ValueType::kInt) return value;
  if (std::abs(value) <= kMaxWhole) return value + 0.0;  // An int has no -0.
  throw InputError(bound.location, "this comes to {}, which is no int", readable(value));
}

}  // namespace oddsmith::prism

// The part of GameWriter that writes expressions.

#include <bit>

#include "program/native/statements.h"

namespace oddsmith::native {
namespace {

/// It may be NaN.
bool is_never_negative(const program::Node& real) {
  using enum program::Operation;
  if (real.operation == kLiteral) return real.word >= 0;
  if (real.operation != kMultiply) return real.operation == kAbs;
  return is_never_negative(*real.operands[0]) && is_never_negative(*real.operands[1]);
}

}  // namespace

IrValue GameWriter::value_of(const program::Node& node) {
  if (node.operation == program::Operation::kLiteral && node.type.is_real()) {
    return int_constant(node.word, IrType::kReal);
  }
  const IrValue value = held_value(node);
  return is_held_as_int(node) ? operations_.apply(program::Operation::kToReal, value) : value;
}

IrValue GameWriter::held_value(const program::Node& node) {
  using enum program::Operation;
  const bool is_int = is_held_as_int(node);
  const auto operand = [&](std::size_t i) {
    return is_int ? held_value(*node.operands[i]) : value_of(*node.operands[i]);
  };
  const auto second_truth = [&] { return truth_of(*node.operands[1]); };
  if (is_comparison(node.operation)) return comparison(node);
  switch (node.operation) {
    case kLiteral:
      if (node.type.is_list()) return zero_of(node.type);
      if (is_int)
        return operations_.int_literal(static_cast<std::int64_t>(std::bit_cast<double>(node.word)));
      return node.type.is_real() ? int_constant(node.word, IrType::kReal)
                                 : operations_.int_literal(node.word);
    case kInput:
      return inputs_.at({node.word, node.type.is_real()});
    case kVariable:
      return path_.state.at(variable_key(static_cast<program::VariableId>(node.word)));
    case kTable:
      return lists_->table(node.word);
    case kAnd:
      return flow_.choose(truth_of(*node.operands[0]), second_truth,
                          [] { return bit_constant(false); });
    case kOr:
      return flow_.choose(
          truth_of(*node.operands[0]), [] { return bit_constant(true); }, second_truth);
    case kSelect:
      return flow_.choose(
          truth_of(*node.operands[0]), [&] { return operand(1); }, [&] { return operand(2); });
    case kLength:
      return lists_->length(node.operands[0]->type, operand(0));
    case kToReal:
      return is_int ? operand(0) : operations_.apply(kToReal, operand(0));
    case kRealFloor:
      if (is_int) return whole_floor(*node.operands[0]);
      break;
    default:
      break;
  }
  if (node.operation >= kFloor && node.operation <= kTruncate &&
      is_held_as_int(*node.operands[0])) {
    return held_value(*node.operands[0]);
  }
  const IrValue a = operand(0);
  const IrValue b = node.operands.size() > 1 ? operand(1) : IrValue();
  if (node.operation == kGet) return list_actions_.get(node.operands[0]->type, a, b, node.word);
  return operations_.apply(node.operation, a, b);
}

IrValue GameWriter::whole_floor(const program::Node& real) {
  using enum program::Operation;
  if (is_held_as_int(real)) return held_value(real);
  if (real.operation != kDivide || !is_held_as_int(*real.operands[0]) ||
      !is_held_as_int(*real.operands[1])) {
    return operations_.apply(kFloor, value_of(real));
  }
  const IrValue dividend = held_value(*real.operands[0]);
  return operations_.apply(kFloorDivide, dividend, held_value(*real.operands[1]));
}

IrValue GameWriter::comparison(const program::Node& node) {
  const bool on_wholes = is_held_as_int(*node.operands[0]) && is_held_as_int(*node.operands[1]);
  // A literal need not fit a lane here: the other side's range then settles the test.
  const auto side = [&](const program::Node& operand) {
    if (operand.operation != program::Operation::kLiteral || operand.type.is_list()) {
      return on_wholes ? held_value(operand) : value_of(operand);
    }
    if (!on_wholes) return int_constant(operand.word, ir_type_of(operand.type));
    return int_constant(static_cast<std::int64_t>(std::bit_cast<double>(operand.word)));
  };
  const IrValue a = side(*node.operands[0]);
  const IrValue b = side(*node.operands[1]);
  if (node.operation == program::Operation::kLess && b.type == IrType::kReal && b.is(0) &&
      is_never_negative(*node.operands[0])) {
    return bit_constant(false);
  }
  return operations_.apply(node.operation, a, b);
}

}  // namespace oddsmith::native

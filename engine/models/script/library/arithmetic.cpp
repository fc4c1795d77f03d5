#include <bit>
#include <map>

#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"
#include "models/script/library/sequences.h"

namespace oddsmith::script {
namespace {

Expression located(Emitter& out, Operation operation, WordList operands) {
  return program::operate(operation, std::move(operands), out.types.location());
}

Operand bitwise(Emitter& out, std::string_view symbol, Operation operation, const Operand& a,
                const Operand& b) {
  const std::string needs = fmt::format("`{}` needs whole numbers", symbol);
  Operand result = integer(located(out, operation, {out.whole(a, needs), out.whole(b, needs)}));
  if (symbol.size() == 1 && a.type.may_be(kBoolKind) && b.type.may_be(kBoolKind)) {
    result.type.kinds = (a.type.kinds | b.type.kinds) & kWholeKinds;
  }
  return result;
}

Operand whole_power(Emitter& out, const Expression& base, const Expression& written) {
  const std::optional<std::int64_t> known = int_value(written);
  const Expression exponent = out.share(written);
  const auto as_float = [&] {
    return floating(located(out, Operation::kPower, {as_real(base), as_real(exponent)}));
  };
  const auto as_int = [&] { return integer(located(out, Operation::kPower, {base, exponent})); };
  bool& may_be_negative = out.types.flag_at("negative exponent");
  if (out.has_minus_sign(*written)) out.types.raise(may_be_negative);
  if (known || may_be_negative) {
    return out.select(is_negative(exponent), as_float, as_int);
  }
  // Allowing for a float here would slow down every `2 ** level`.
  out.require(
      is_zero(is_negative(exponent)),
      "an int to a negative power is not supported; make the base a float, as in `2.0 ** n`");
  return as_int();
}

Operand arithmetic(Emitter& out, std::string_view symbol, Operand a, Operand b) {
  static const std::map<std::string_view, Operation> operations{
      {"+", Operation::kAdd},    {"-", Operation::kSubtract},     {"*", Operation::kMultiply},
      {"/", Operation::kDivide}, {"//", Operation::kFloorDivide}, {"%", Operation::kModulo},
      {"**", Operation::kPower}, {"&", Operation::kBitAnd},       {"|", Operation::kBitOr},
      {"^", Operation::kBitXor}, {"<<", Operation::kShiftLeft},   {">>", Operation::kShiftRight}};
  if (symbol == "@") out.fail("TypeError: `@` needs matrices");
  const Operation operation = operations.at(symbol);
  if (operation >= Operation::kBitAnd && operation <= Operation::kShiftRight) {
    return bitwise(out, symbol, operation, a, b);
  }
  const auto on_reals = [&] {
    return located(out, operation, {as_real(a.number()), as_real(b.number())});
  };
  if (symbol == "/" || a.type.is(kFloatKind) || b.type.is(kFloatKind)) return floating(on_reals());
  if (a.type.is(kWholeKinds) && b.type.is(kWholeKinds)) {
    if (symbol == "**") return whole_power(out, a.number(), b.number());
    return integer(located(out, operation, {a.number(), b.number()}));
  }
  const auto either_is_float = [&] {
    return op(Operation::kOr, has_kind(a, kFloatKind), has_kind(b, kFloatKind));
  };
  // A sum reads no tag, so that a total that starts as the int 0 can still be a counter.
  if (symbol == "+" || symbol == "-") return mixed_number(either_is_float(), on_reals());
  a = out.share(a);
  b = out.share(b);
  Expression is_float = either_is_float();
  if (symbol == "**") {
    is_float =
        op(Operation::kOr, is_float, op(Operation::kLess, as_real(b.number()), real_literal(0)));
  }
  const Expression result = out.share(on_reals());
  const Expression largest = symbol == "*" || symbol == "**" ? result : as_real(a.number());
  out.require(
      op(Operation::kOr, op(Operation::kLess, op(Operation::kAbs, largest), real_literal(0x1p53)),
         is_float),
      "an int in a variable that also holds floats must stay below 2**53");
  return mixed_number(is_float, result);
}

bool is_shell(Emitter& out, const Operand& value, Shell shell) {
  if (value.type.is(kTupleKind)) return shell == Shell::kTuple;
  return value.type.is(kContainerKind) && out.types[value.type].shell == shell;
}

/// Each operand is of one kind.
Operand operate_on(Emitter& out, std::string_view symbol, const Operand& a, const Operand& b) {
  if (a.type.is(kNumberKinds) && b.type.is(kNumberKinds)) return arithmetic(out, symbol, a, b);
  const bool a_text = a.type.is(kTextKind);
  const bool b_text = b.type.is(kTextKind);
  if ((symbol == "+" && a_text && b_text) || (symbol == "%" && a_text) ||
      (symbol == "*" && (a_text || b_text))) {
    out.types.refuse(
        "building text is not supported; keep the parts in a tuple, as in `(rank, suit)`");
  }
  for (const Shell shell : {Shell::kList, Shell::kTuple}) {
    const bool first = is_shell(out, a, shell);
    const bool second = is_shell(out, b, shell);
    if (symbol == "+" && first && second) return concatenated(out, a, b, shell);
    if (symbol == "*" && first != second) {
      const Expression times =
          out.whole(first ? b : a, "a list is repeated a whole number of times");
      return repeated(out, first ? a : b, times, shell);
    }
  }
  if (out.types.is_keyed(a.type) && out.types.is_keyed(b.type)) return combined(out, symbol, a, b);
  const auto is_view = [](const Operand& value) {
    return value.transient && value.transient->sized && value.transient->range.empty();
  };
  if (is_view(a)) return operate_on(out, symbol, set_of(out, a, "left keys"), b);
  if (is_view(b)) return operate_on(out, symbol, a, set_of(out, b, "right keys"));
  if (a.transient || b.transient) {
    out.types.refuse(fmt::format("`{}` cannot take {}; wrap it in `list(...)` or `set(...)`",
                                 symbol, (a.transient ? a : b).transient->what));
  }
  out.fail(fmt::format("TypeError: `{}` cannot take {} and {}", symbol, out.types.describe(a.type),
                       out.types.describe(b.type)));
}

}  // namespace

Operand mixed_number(const Expression& is_float, Expression real) {
  return {{kIntKind | kFloatKind},
          {op(Operation::kSelect, is_float, int_literal(kFloatKind), int_literal(kIntKind)),
           std::move(real)}};
}

Expression truth(Emitter& out, const Operand& value) {
  if (value.transient) {
    if (value.transient->sized)
      return op(Operation::kLess, int_literal(0), value.transient->length);
    out.types.refuse(fmt::format("{} is true even if it is empty; wrap it in `list(...)`",
                                 value.transient->what));
  }
  const auto of_one = [&](const Operand& one) {
    if (one.type.is(kBoolKind)) return one;
    if (one.type.is(kNoneKind)) return known_boolean(false);
    if (one.type.is(kFunctionKind)) return known_boolean(true);
    const Expression word =
        one.type.is(kNumberKinds | kTextKind) ? one.words.back() : length_of(out, one);
    return boolean(op(Operation::kNotEqual, word, program::zero_of(word->type)));
  };
  return out.dispatch(value, of_one).number();
}

Operand unary_operation(Emitter& out, std::string_view symbol, const Operand& value) {
  if (symbol == "not") return boolean(is_zero(truth(out, value)));
  if (symbol == "~") {
    return integer(
        op(Operation::kBitXor, out.whole(value, "`~` needs a whole number"), int_literal(-1)));
  }
  if (is_shell(out, value, Shell::kCounter))
    out.types.refuse("a Counter takes no sign; use a comprehension");
  Operand number = out.expect(value, kNumberKinds, fmt::format("`{}` needs a number", symbol));
  number.type.kinds = number.type.tags();
  if (symbol == "+") return number;
  Expression& word = number.words.back();
  const bool is_literal = word->operation == Operation::kLiteral && word->type.is_real();
  word = is_literal ? real_literal(-std::bit_cast<double>(word->word))
                    : located(out, Operation::kNegate, {word});
  return number;
}

Operand binary_operation(Emitter& out, std::string_view symbol, const Operand& a,
                         const Operand& b) {
  return out.dispatch(a, [&](const Operand& left) {
    return out.dispatch(b,
                        [&](const Operand& right) { return operate_on(out, symbol, left, right); });
  });
}

Operand augmented_operation(Emitter& out, std::string_view symbol, const Operand& a,
                            const Operand& b) {
  return out.dispatch(a, [&](const Operand& left) {
    const bool is_list = is_shell(out, left, Shell::kList);
    if (!is_list && !out.types.is_keyed(left.type)) return binary_operation(out, symbol, left, b);
    Operand target = out.hold(left);
    note_change(out, target);
    if (is_list && symbol == "+") {
      extend(out, target, b);
    } else {
      replace_contents(out, target, binary_operation(out, symbol, target, b));
    }
    return target;
  });
}

Operand extreme_number(Emitter& out, bool greatest, const Operand& a, const Operand& b) {
  const Operation operation = greatest ? Operation::kMax : Operation::kMin;
  const PythonType type{a.type.kinds | b.type.kinds};
  if (!type.is_tagged()) return {type, {op(operation, a.number(), b.number())}};
  const Expression x = as_real(out.share(a.number()));
  const Expression y = as_real(out.share(b.number()));
  const Expression takes_b = greatest ? op(Operation::kLess, x, y) : op(Operation::kLess, y, x);
  return mixed_number(
      op(Operation::kSelect, takes_b, has_kind(b, kFloatKind), has_kind(a, kFloatKind)),
      op(operation, x, y));
}

}  // namespace oddsmith::script

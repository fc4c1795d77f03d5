#include <charconv>

#include "base/numbers.h"
#include "base/text.h"
#include "models/script/library/library.h"
#include "models/script/library/operators.h"

namespace oddsmith::script {
namespace {

Operand number_argument(const LibraryCall& call, const Operand& argument) {
  return call.out.expect(argument, kNumberKinds, fmt::format("`{}` needs a number", call.name));
}

Operand rounded(Operation rounding, const Operand& number) {
  return integer(number.type.is(kWholeKinds) ? number.number() : op(rounding, number.number()));
}

template <Operation kRounding>
Operand to_whole(LibraryCall& call) {
  return rounded(kRounding, number_argument(call, call.only_argument()));
}

template <Operation kFunction>
Operand of_real(LibraryCall& call) {
  return floating(op(kFunction, call.real(call.only_argument())));
}

/// `int` and `float`, which also read text such as "7" and "inf".
template <typename Number>
Operand converted(LibraryCall& call) {
  constexpr bool kIsInt = std::is_integral_v<Number>;
  const auto literal = [](Number value) {
    if constexpr (kIsInt)
      return integer(value);
    else
      return floating(real_literal(value));
  };
  const Operand given = call.bind({"x"}, 0)[0];
  if (call.arguments.positional.empty()) return literal(0);
  return call.out.dispatch(given, [&](const Operand& one) {
    if (!one.type.is(kTextKind)) {
      return kIsInt ? rounded(Operation::kTruncate, number_argument(call, one))
                    : floating(call.real(one));
    }
    return for_each_text(call.out, one, [&](const std::string& text) {
      Number value = 0;
      const char* last = text.data() + text.size();
      const auto [end, error] =
          std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, value);
      if (error != std::errc() || end != last)
        call.out.fail(fmt::format("ValueError: `{}` cannot read {}", call.name, ticked(text)));
      return literal(value);
    });
  });
}

Operand absolute(LibraryCall& call) {
  Operand number = unary_operation(call.out, "+", number_argument(call, call.only_argument()));
  number.words.back() = op(Operation::kAbs, number.number());
  return number;
}

/// `round(number, digits)` of an int, where halves go to the even neighbour too.
Operand round_whole(Emitter& out, const Expression& number, const Expression& digits) {
  return out.select(
      is_negative(digits),
      [&] {
        const Expression unit =
            out.hold(op(Operation::kPower, int_literal(10), op(Operation::kNegate, digits)));
        const Expression below = out.hold(op(Operation::kFloorDivide, number, unit));
        const Expression twice_rest =
            op(Operation::kMultiply, op(Operation::kModulo, number, unit), int_literal(2));
        const Expression up =
            op(Operation::kLess, unit,
               op(Operation::kAdd, twice_rest, op(Operation::kBitAnd, below, int_literal(1))));
        return integer(op(Operation::kMultiply, op(Operation::kAdd, below, up), unit));
      },
      [&] { return integer(number); });
}

Operand round_number(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"number", "ndigits"}, 1);
  const Operand number = out.share(number_argument(call, given[0]));
  if (given[1].type.is(kNoneKind)) return rounded(Operation::kRound, number);
  const Expression digits = out.share(call.whole(given[1]));
  return out.select(
      has_kind(number, kFloatKind),
      [&] { return floating(op(Operation::kRoundDigits, number.number(), digits)); },
      [&] { return round_whole(out, narrowed(number, kWholeKinds).number(), digits); });
}

Operand quotient_and_remainder(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"a", "b"}, 2);
  const Operand a = call.out.share(given[0]);
  const Operand b = call.out.share(given[1]);
  return tuple_of({binary_operation(call.out, "//", a, b), binary_operation(call.out, "%", a, b)});
}

/// `pow(base, exp, mod)`, by repeated squaring.
Operand modular_power(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"base", "exp", "mod"}, 3);
  const Expression modulus = out.hold(call.whole(given[2]));
  const auto times = [&](const Expression& a, const Expression& b) {
    return op(Operation::kModulo, op(Operation::kMultiply, a, b), modulus);
  };
  const Expression square = out.variable(op(Operation::kModulo, call.whole(given[0]), modulus));
  const Expression rest = out.variable(call.whole(given[1]));
  out.require(is_zero(is_negative(rest)), "`pow` with a modulus needs an exponent of 0 or more");
  const Expression result = out.variable(op(Operation::kModulo, int_literal(1), modulus));
  out.loop([&](Emitter::Label done) {
    out.leave_if(is_zero(rest), done);
    out.branch(op(Operation::kBitAnd, rest, int_literal(1)),
               [&] { out.assign(result, times(result, square)); });
    out.assign(square, times(square, square));
    out.assign(rest, op(Operation::kShiftRight, rest, int_literal(1)));
  });
  return integer(result);
}

Operand power(LibraryCall& call) {
  if (call.name == "pow" && call.arguments.positional.size() == 3) return modular_power(call);
  const std::vector<Operand> given = call.bind({"base", "exp"}, 2);
  if (call.name == "pow") return binary_operation(call.out, "**", given[0], given[1]);
  return floating(op(Operation::kPower, call.real(given[0]), call.real(given[1])));
}

Operand logarithm(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"x", "base"}, 1);
  const Expression natural = op(Operation::kLog, call.real(given[0]));
  if (given[1].type.is(kNoneKind)) return floating(natural);
  return floating(op(Operation::kDivide, natural, op(Operation::kLog, call.real(given[1]))));
}

Expression greatest_common_divisor(Emitter& out, const Expression& first,
                                   const Expression& second) {
  Expression a = out.variable(op(Operation::kAbs, first));
  const Expression b = out.variable(op(Operation::kAbs, second));
  out.loop([&](Emitter::Label done) {
    out.leave_if(is_zero(b), done);
    const Expression rest = out.hold(op(Operation::kModulo, a, b));
    out.assign(a, b);
    out.assign(b, rest);
  });
  return a;
}

Operand gcd(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"a", "b"}, 2);
  return integer(greatest_common_divisor(call.out, call.whole(given[0]), call.whole(given[1])));
}

Operand binomial_coefficient(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"n", "k"}, 2);
  const Expression n = out.hold(call.whole(given[0]));
  const Expression k = out.hold(call.whole(given[1]));
  out.require(is_zero(is_negative(op(Operation::kMin, n, k))),
              "ValueError: `math.comb` needs numbers of 0 or more");
  const Expression result = out.variable(op(Operation::kLessEqual, k, n));
  out.count_up(
      int_literal(0), op(Operation::kMin, k, op(Operation::kSubtract, n, k)),
      [&](const Expression& i) {
        // Dividing first, nothing overflows unless the result does.
        const Expression common = greatest_common_divisor(out, result, plus(i, 1));
        const Expression factor = op(Operation::kFloorDivide, op(Operation::kSubtract, n, i),
                                     op(Operation::kFloorDivide, plus(i, 1), common));
        out.assign(result,
                   op(Operation::kMultiply, op(Operation::kFloorDivide, result, common), factor));
      });
  return integer(result);
}

Operand permutations(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"n", "k"}, 1);
  const Expression n = out.hold(call.whole(given[0]));
  const Expression k = given[1].type.is(kNoneKind) ? n : out.hold(call.whole(given[1]));
  out.require(is_zero(is_negative(op(Operation::kMin, n, k))),
              fmt::format("ValueError: `{}` needs numbers of 0 or more", call.name));
  const Expression result = out.variable(op(Operation::kLessEqual, k, n));
  out.count_up(
      int_literal(0), op(Operation::kSelect, result, k, int_literal(0)), [&](const Expression& i) {
        out.assign(result, op(Operation::kMultiply, result, op(Operation::kSubtract, n, i)));
      });
  return integer(result);
}

Operand whole_root(LibraryCall& call) {
  Emitter& out = call.out;
  const Expression n = out.hold(call.whole(call.only_argument()));
  // The real root of a large number may round up to the next whole one, but never down.
  const Expression root = out.hold(op(Operation::kFloor, op(Operation::kSqrt, as_real(n))));
  return integer(op(Operation::kSubtract, root,
                    op(Operation::kLess, n, op(Operation::kMultiply, root, root))));
}

Expression is_finite(const Expression& real) {
  return op(Operation::kLess, op(Operation::kAbs, real), real_literal(kInfinity));
}

Operand is_infinite(LibraryCall& call) {
  return boolean(op(Operation::kEqual, op(Operation::kAbs, call.real(call.only_argument())),
                    real_literal(kInfinity)));
}

Operand is_close(LibraryCall& call) {
  const Expression relative =
      call.real(call.take("rel_tol").value_or(floating(real_literal(1e-9))));
  const Expression absolute = call.real(call.take("abs_tol").value_or(floating(real_literal(0))));
  const std::vector<Operand> given = call.bind({"a", "b"}, 2);
  const Expression a = call.out.share(call.real(given[0]));
  const Expression b = call.out.share(call.real(given[1]));
  const Expression gap = call.out.share(op(Operation::kAbs, op(Operation::kSubtract, a, b)));
  const Expression larger = op(Operation::kMax, op(Operation::kAbs, a), op(Operation::kAbs, b));
  const Expression within =
      op(Operation::kLessEqual, gap,
         op(Operation::kMax, op(Operation::kMultiply, relative, larger), absolute));
  return boolean(
      op(Operation::kOr, op(Operation::kEqual, a, b), op(Operation::kAnd, is_finite(gap), within)));
}

/// `int.bit_length` and `int.bit_count`.
Operand count_bits(LibraryCall& call) {
  Emitter& out = call.out;
  const Expression rest = out.variable(op(Operation::kAbs, call.whole(call.only_argument())));
  const Expression count = out.variable(int_literal(0));
  out.loop([&](Emitter::Label done) {
    out.leave_if(is_zero(rest), done);
    out.assign(rest, call.name.ends_with("bit_length")
                         ? op(Operation::kShiftRight, rest, int_literal(1))
                         : op(Operation::kBitAnd, rest, plus(rest, -1)));
    out.assign(count, plus(count, 1));
  });
  return integer(count);
}

}  // namespace

const FunctionTable& math_functions() {
  static const FunctionTable table{
      {"abs", absolute},
      {"divmod", quotient_and_remainder},
      {"float", converted<double>},
      {"int", converted<std::int64_t>},
      {"int.bit_count", count_bits},
      {"int.bit_length", count_bits},
      {"math.atan", of_real<Operation::kAtan>},
      {"math.ceil", to_whole<Operation::kCeil>},
      {"math.comb", binomial_coefficient},
      {"math.cos", of_real<Operation::kCos>},
      {"math.exp", of_real<Operation::kExp>},
      {"math.fabs", of_real<Operation::kAbs>},
      {"math.factorial", permutations},
      {"math.floor", to_whole<Operation::kFloor>},
      {"math.gcd", gcd},
      {"math.isclose", is_close},
      {"math.isfinite",
       [](LibraryCall& call) { return boolean(is_finite(call.real(call.only_argument()))); }},
      {"math.isinf", is_infinite},
      {"math.isqrt", whole_root},
      {"math.log", logarithm},
      {"math.log10", of_real<Operation::kLog10>},
      {"math.log2", of_real<Operation::kLog2>},
      {"math.perm", permutations},
      {"math.pow", power},
      {"math.sin", of_real<Operation::kSin>},
      {"math.sqrt", of_real<Operation::kSqrt>},
      {"math.tanh", of_real<Operation::kTanh>},
      {"math.trunc", to_whole<Operation::kTruncate>},
      {"pow", power},
      {"round", round_number},
  };
  return table;
}

}  // namespace oddsmith::script

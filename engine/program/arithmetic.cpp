#include "program/arithmetic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "program/overflow.h"

namespace oddsmith::program {
namespace {

using enum Operation;

std::optional<Word> int_product(Word a, Word b) {
  Word product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return std::nullopt;
  return product;
}

std::optional<Word> int_difference(Word a, Word b) {
  Word difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) return std::nullopt;
  return difference;
}

std::optional<Word> int_power(Word base, Word exponent) {
  if (exponent < 0) return std::nullopt;
  if (base >= -1 && base <= 1) exponent = std::min(exponent, 2 + exponent % 2);
  std::optional<Word> power = 1;
  for (; exponent > 0 && power; --exponent) power = int_product(*power, base);
  return power;
}

std::optional<Word> shifted_left(Word a, Word count) {
  if (count < 0) return std::nullopt;
  if (a == 0) return 0;
  if (count > 63 || (a << count) >> count != a) return std::nullopt;
  return a << count;
}

std::optional<Word> on_ints(Operation operation, Word a, Word b) {
  switch (operation) {
      // clang-format off
    case kNegate: return int_difference(0, a);
    case kAbs: return a < 0 ? int_difference(0, a) : a;
    case kAdd: return __builtin_add_overflow(a, b, &a) ? std::nullopt : std::optional(a);
    case kSubtract: return int_difference(a, b);
    case kMultiply: return int_product(a, b);
    case kPower: return int_power(a, b);
    case kMin: return std::min(a, b);
    case kMax: return std::max(a, b);
    case kLess: return a < b;
    case kLessEqual: return a <= b;
    case kEqual: return a == b;
    case kNotEqual: return a != b;
    case kBitAnd: return a & b;
    case kBitOr: return a | b;
    case kBitXor: return a ^ b;
    case kShiftLeft: return shifted_left(a, b);
    case kShiftRight: return b < 0 ? std::nullopt : std::optional(a >> std::min<Word>(b, 63));
    case kNot: return a == 0;
    case kToReal: return word_of(static_cast<double>(a));
      // clang-format on
    case kFloorDivide:
      if (b == 0) return std::nullopt;
      return b == -1 ? int_difference(0, a) : floor_quotient(a, b);
    case kModulo:
      if (b == 0) return std::nullopt;
      return b == -1 ? 0 : floor_remainder(a, b);
    default:
      check_failed("an operation on ints", __FILE__, __LINE__);
  }
}

double real_remainder(double a, double b) {
  const double remainder = std::fmod(a, b);
  if (remainder == 0) return std::copysign(0.0, b);
  return (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

/// It goes by the remainder, which is exact, so that 1 // 0.1 is 9.
double real_quotient(double a, double b) {
  const double remainder = std::fmod(a, b);
  double quotient = (a - remainder) / b;
  if (remainder != 0 && (remainder < 0) != (b < 0)) quotient -= 1;
  if (quotient == 0) return std::copysign(0.0, a / b);
  const double below = std::floor(quotient);
  return quotient - below > 0.5 ? below + 1 : below;
}

std::optional<Word> whole_word(double whole) {
  if (whole >= -0x1p63 && whole < 0x1p63) return static_cast<Word>(whole);
  return std::nullopt;
}

/// Every NaN gets the same bits, which leaves the others to the Generator.
std::optional<Word> real_word(double real, bool is_fault = false) {
  if (is_fault) return std::nullopt;
  return word_of(std::isnan(real) ? kNaN : real);
}

std::optional<Word> finite_word(double result, double a, double b = 0) {
  return real_word(result, !std::isfinite(result) && std::isfinite(a) && std::isfinite(b));
}

std::optional<Word> on_two_reals(Operation operation, double a, double b) {
  switch (operation) {
      // clang-format off
    case kNegate: return real_word(-a);
    case kAbs: return real_word(std::abs(a));
    case kAdd: return real_word(a + b);
    case kSubtract: return real_word(a - b);
    case kMultiply: return real_word(a * b);
    case kDivide: return real_word(a / b, b == 0);
    case kFloorDivide: return real_word(real_quotient(a, b), b == 0);
    case kModulo: return real_word(real_remainder(a, b), b == 0);
    case kPower: return finite_word(std::pow(a, b), a, b);
    case kMin: return real_word(b < a ? b : a);
    case kMax: return real_word(a < b ? b : a);
    case kLess: return a < b;
    case kLessEqual: return a <= b;
    case kEqual: return a == b;
    case kNotEqual: return a != b;
    case kSqrt: return real_word(std::sqrt(a), a < 0);
    case kLog: return real_word(std::log(a), a <= 0);
    case kExp: return finite_word(std::exp(a), a);
    case kLog2: return real_word(std::log2(a), a <= 0);
    case kLog10: return real_word(std::log10(a), a <= 0);
    case kSin: return real_word(std::sin(a), std::isinf(a));
    case kCos: return real_word(std::cos(a), std::isinf(a));
    case kTanh: return real_word(std::tanh(a));
    case kAtan: return real_word(std::atan(a));
    case kRealFloor: return real_word(std::floor(a));
    case kFloor: return whole_word(std::floor(a));
    case kCeil: return whole_word(std::ceil(a));
    case kRound: return whole_word(std::nearbyint(a));
    case kTruncate: return whole_word(std::trunc(a));
      // clang-format on
    default:
      check_failed("an operation on reals", __FILE__, __LINE__);
  }
}

}  // namespace

double round_to_digits(double value, std::int64_t digits) {
  if (!std::isfinite(value) || digits > 323) return value;
  if (digits < -308) return std::copysign(0.0, value);
  if (digits >= 0 && digits <= 15) {
    double scale = 1;
    for (std::int64_t digit = 0; digit < digits; ++digit) scale *= 10;
    // Away from a tie, the product's rounding error cannot change the nearest whole number.
    const double nearest = std::nearbyint(value * scale);
    if (std::abs(nearest) < 0x1p40 && std::abs(value * scale - nearest) < 0.499)
      return nearest / scale;
  }
  if (digits >= 0) return std::strtod(fmt::format("{:.{}f}", value, digits).c_str(), nullptr);
  const double unit = std::pow(10.0, static_cast<double>(-digits));
  return std::copysign(value - std::remainder(value, unit), value);
}

std::optional<Word> calculate(Operation operation, bool on_reals, Word a, Word b) {
  if (operation == kRoundDigits) return finite_word(round_to_digits(real_of(a), b), real_of(a));
  return on_reals ? on_two_reals(operation, real_of(a), real_of(b)) : on_ints(operation, a, b);
}

std::string arithmetic_fault(Operation operation, bool on_reals, Word a, Word b) {
  const auto text = [&](Word word) {
    return on_reals ? readable(real_of(word), 15) : std::to_string(word);
  };
  const bool is_infix = operation == kDivide || (operation >= kAdd && operation <= kShiftRight);
  const std::string sum = is_infix ? fmt::format("{} {} {}", text(a), symbol_of(operation), text(b))
                                   : fmt::format("{}({})", symbol_of(operation), text(a));
  const bool divides = operation == kDivide || operation == kFloorDivide || operation == kModulo;
  if (divides && (on_reals || b == 0)) return "division by zero, in " + sum;
  if ((operation == kShiftLeft || operation == kShiftRight) && b < 0) {
    return "a shift by a negative count, in " + sum;
  }
  if (operation == kPower && !on_reals && b < 0) {
    return sum + " is not a whole number; write the base with a decimal point";
  }
  if (!on_reals || operation >= kFloor)
    return fmt::format("{}{} does not fit in 64 bits", kOverflowFault, sum);
  return sum + " has no finite real value";
}

std::string_view symbol_of(Operation operation) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(kGet) + 1> kSymbols{
      "literal", "input", "variable", "table", "-",   "abs", "+",    "-",     "*",     "//",
      "%",       "**",    "min",      "max",   "<",   "<=",  "==",   "!=",    "&",     "|",
      "^",       "<<",    ">>",       "not",   "and", "or",  "if",   "float", "/",     "sqrt",
      "log",     "exp",   "log2",     "log10", "sin", "cos", "tanh", "atan",  "round", "floor",
      "floor",   "ceil",  "round",    "int",   "len", "get"};
  return kSymbols[static_cast<std::size_t>(operation)];
}

}  // namespace oddsmith::program

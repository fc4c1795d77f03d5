#pragma once

#include <cmath>
#include <cstdint>

#include "base/numbers.h"

namespace oddsmith {

enum class Op : std::uint8_t {
  kLiteral,
  kInput,
  kVariable,
  kArray,
  kIndex,
  kIf,
  kAnd,
  kOr,
  // Arithmetic on one number:
  kNot,
  kNegate,
  kAbs,
  kFloor,
  kCeil,
  kRound,
  kSqrt,
  kLog,
  kExp,
  // Arithmetic on two:
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,
  kMod,
  kMin,
  kMax,
  kLess,
  kLessEqual,
  kEqual,
  kNotEqual
};

/// One arithmetic step. A result that is not finite marks an error, such as a division by zero.
[[gnu::always_inline]] inline double compute(Op op, double a, double b) {
  switch (op) {
      // clang-format off
    case Op::kNot: return a == 0 ? 1 : 0;
    case Op::kNegate: return -a;
    case Op::kAbs: return std::abs(a);
    case Op::kFloor: return std::floor(a);
    case Op::kCeil: return std::ceil(a);
    case Op::kRound: return std::round(a);
    case Op::kSqrt: return std::sqrt(a);
    case Op::kLog: return std::log(a);
    case Op::kExp: return std::exp(a);
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kPower: return std::pow(a, b);
    case Op::kMin: return b < a ? b : a;
    case Op::kMax: return a < b ? b : a;
    case Op::kLess: return a < b ? 1 : 0;
    case Op::kLessEqual: return a <= b ? 1 : 0;
    case Op::kEqual: return a == b ? 1 : 0;
    case Op::kNotEqual: return a != b ? 1 : 0;
      // clang-format on
    case Op::kMod: {
      const double remainder = std::fmod(a, b);
      return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder + 0.0;
    }
    default:
      return kNaN;
  }
}

}  // namespace oddsmith

#include "expr/fraction.h"

#include <array>
#include <charconv>

#include "base/text.h"

namespace oddsmith {
namespace {

constexpr double kMaxBits = 1e7;
constexpr double kMaxBitsInAll = 4e9;

double bits_of(const mpq_class& x) {
  return static_cast<double>(mpz_sizeinbase(x.get_num_mpz_t(), 2) +
                             mpz_sizeinbase(x.get_den_mpz_t(), 2));
}

[[noreturn]] void throw_too_long() {
  throw NoFraction("a chance has too many digits as a fraction");
}

[[noreturn]] void throw_irrational(const std::string& number) {
  throw NoFraction(fmt::format("the model computes {}, which is irrational", number));
}

mpq_class floor_of(const mpq_class& x) {
  mpz_class whole;
  mpz_fdiv_q(whole.get_mpz_t(), x.get_num_mpz_t(), x.get_den_mpz_t());
  return whole;
}

mpq_class quotient(const mpq_class& a, const mpq_class& b) {
  if (sgn(b) == 0) throw NoFraction("without rounding, the model divides by zero");
  return a / b;
}

mpq_class power(const mpq_class& base, const mpq_class& exponent) {
  if (base == 1 || (sgn(base) == 0 && sgn(exponent) > 0)) return base;
  const mpz_class times = abs(exponent.get_num());
  if (bits_of(base) * std::abs(exponent.get_d()) > kMaxBits) throw_too_long();
  mpq_class result;
  const bool has_root =
      exponent.get_den().fits_uint_p() && (sgn(base) >= 0 || exponent.get_den() == 1) &&
      mpz_root(result.get_num_mpz_t(), base.get_num_mpz_t(), exponent.get_den().get_ui()) != 0 &&
      mpz_root(result.get_den_mpz_t(), base.get_den_mpz_t(), exponent.get_den().get_ui()) != 0;
  if (!has_root) {
    throw_irrational(
        fmt::format("{} to the power of {}", readable(base.get_d()), readable(exponent.get_d())));
  }
  mpz_pow_ui(result.get_num_mpz_t(), result.get_num_mpz_t(), times.get_ui());
  mpz_pow_ui(result.get_den_mpz_t(), result.get_den_mpz_t(), times.get_ui());
  return sgn(exponent) < 0 ? quotient(1, result) : result;
}

mpq_class compute_exactly(Op op, const mpq_class& a, const mpq_class& b) {
  const mpq_class half(1, 2);
  switch (op) {
      // clang-format off
    case Op::kNot: return sgn(a) == 0 ? 1 : 0;
    case Op::kNegate: return -a;
    case Op::kAbs: return abs(a);
    case Op::kFloor: return floor_of(a);
    case Op::kCeil: return -floor_of(-a);
    case Op::kRound: return sgn(a) * floor_of(abs(a) + half);
    case Op::kSqrt: return power(a, half);
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return quotient(a, b);
    case Op::kPower: return power(a, b);
    case Op::kMod: return a - b * floor_of(quotient(a, b));
    case Op::kMin: return b < a ? b : a;
    case Op::kMax: return a < b ? b : a;
    case Op::kLess: return a < b ? 1 : 0;
    case Op::kLessEqual: return a <= b ? 1 : 0;
    case Op::kEqual: return a == b ? 1 : 0;
    case Op::kNotEqual: return a != b ? 1 : 0;
      // clang-format on
    default:
      if (op == Op::kLog && a == 1) return 0;
      if (op == Op::kExp && sgn(a) == 0) return 1;
      throw_irrational(fmt::format("{}({})", op == Op::kLog ? "log" : "exp", readable(a.get_d())));
  }
}

/// The shortest decimal that reads as `value`: 0.1 is 1/10.
mpq_class fraction_of(double value) {
  if (is_whole(value)) return value;
  if (!std::isfinite(value)) throw_too_long();
  std::array<char, 32> text{};
  std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
  std::string digits(text.data());
  const int exponent = std::stoi(digits.substr(digits.find('e') + 1));
  digits.erase(digits.find('e'));
  std::erase(digits, '.');
  const int decimals = static_cast<int>(digits.size()) - (value < 0 ? 2 : 1);
  return mpz_class(digits, 10) * power(10, exponent - decimals);
}

}  // namespace

Fractions::Fractions(const Tape& tape) {
  CHECK(tape.for_fractions());
  double bits = 0;
  for (const Tape::Step& step : tape.steps()) {
    mpq_class value;
    std::exception_ptr& failure = failures_.emplace_back();
    try {
      value = step.op == Op::kInput
                  ? fraction_of(tape.inputs()[static_cast<std::size_t>(step.a.value)])
                  : compute_exactly(step.op, (*this)(step.a), (*this)(step.b));
      if (bits_of(value) > kMaxBits) throw_too_long();
    } catch (const NoFraction&) {
      failure = std::current_exception();
      value = 0;
    }
    bits += bits_of(value);
    if (bits > kMaxBitsInAll) throw_too_long();
    steps_.push_back(std::move(value));
  }
}

mpq_class Fractions::operator()(Term term) const {
  if (term.is_literal()) return fraction_of(term.value);
  if (failures_[term.step]) std::rethrow_exception(failures_[term.step]);
  return steps_[term.step];
}

}  // namespace oddsmith

#include "program/native/operations.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/numbers.h"
#include "program/arithmetic.h"
#include "program/native/host.h"

namespace oddsmith::native {
namespace {

using program::Operation;

constexpr std::int64_t kMaxMultipliedPower = 8;

IrType result_type(Operation operation, IrType of_operand) {
  using enum Operation;
  if (is_comparison(operation) || operation == kNot) return IrType::kBit;
  if (operation >= kFloor) return IrType::kInt;
  return operation == kToReal || of_operand == IrType::kReal ? IrType::kReal : IrType::kInt;
}

}  // namespace

IrValue OperationWriter::int_literal(std::int64_t number) const {
  if (!fits(number, number)) throw Unsuited(fmt::format("{} does not fit in 32 bits", number));
  return int_constant(number);
}

IrValue OperationWriter::apply(Operation operation, const IrValue& a, const IrValue& b) {
  const bool is_real = a.type == IrType::kReal;
  if (a.is_constant() && b.is_constant()) {
    const IrType type = result_type(operation, a.type);
    const std::optional<program::Word> result = calculate(operation, is_real, a.low, b.low);
    const bool is_fine = result && (type != IrType::kInt || fits(*result, *result));
    path_.require(bit_constant(is_fine));
    return int_constant(is_fine ? *result : 0, type);
  }
  if (operation == Operation::kLess || operation == Operation::kLessEqual) {
    const std::optional<RealRange> first = range_of(a);
    const std::optional<RealRange> second = range_of(b);
    if (first && second && first->high < second->low) return bit_constant(true);
    if (const std::optional<IrValue> is_less = compare_uniform(a, b)) return *is_less;
    return operation == Operation::kLess ? path_.less(a, b) : path_.at_most(a, b);
  }
  if (operation == Operation::kEqual) return path_.equal(a, b);
  if (operation == Operation::kNotEqual) return path_.negation(path_.equal(a, b));
  if (operation == Operation::kNot) return path_.negation(path_.truth(a));
  return is_real ? on_reals(operation, a, b) : on_ints(operation, path_.as_int(a), path_.as_int(b));
}

IrValue OperationWriter::on_ints(Operation operation, const IrValue& a, const IrValue& b) {
  using enum Operation;
  switch (operation) {
    case kNegate:
      return difference(int_constant(0), a);
    case kAbs: {
      if (a.low >= 0) return a;
      const IrValue size = on_ints(kMax, a, difference(int_constant(0), a));
      return ranged(size, std::max<std::int64_t>(size.low, 0), size.high);
    }
    case kAdd:
      return a.is_constant() ? sum(b, a) : sum(a, b);
    case kSubtract:
      return difference(a, b);
    case kMultiply:
      return a.is_constant() ? product(b, a) : product(a, b);
    case kFloorDivide:
      return quotient(a, b);
    case kModulo:
      return remainder(a, b);
    case kPower:
      return power(a, b);
    case kMin:
      if (a.high <= b.low || b.high <= a.low) return a.high <= b.low ? a : b;
      return ranged(ir_.intrinsic("smin", {a, b}), std::min(a.low, b.low),
                    std::min(a.high, b.high));
    case kMax:
      if (a.high <= b.low || b.high <= a.low) return a.high <= b.low ? b : a;
      return ranged(ir_.intrinsic("smax", {a, b}), std::max(a.low, b.low),
                    std::max(a.high, b.high));
    case kShiftLeft:
    case kShiftRight:
      return shifted(operation, a, b);
    case kToReal:
      return ir_.cast("sitofp", a, IrType::kReal);
    default:
      return bitwise(operation, a, b);
  }
}

IrValue OperationWriter::on_reals(Operation operation, const IrValue& a, const IrValue& b) {
  using enum Operation;
  switch (operation) {
    case kNegate:
      return ir_.pure(IrType::kReal, "fneg " + ir_.typed(a));
    case kAbs:
      return ir_.intrinsic("fabs", {a});
    case kAdd:
      return ir_.binary("fadd", a, b);
    case kSubtract:
      return ir_.binary("fsub", a, b);
    case kMultiply:
      return ir_.binary("fmul", a, b);
    case kDivide:
      path_.require(apply(kNotEqual, b, real_constant(0)));
      return ir_.binary("fdiv", a, b);
    case kMin:
    case kMax:
      return extreme(operation == kMax, a, b);
    case kSqrt:
      path_.require(path_.at_most(real_constant(0), a));
      return ir_.intrinsic("sqrt", {a});
    case kRealFloor:
      return ir_.intrinsic("floor", {a});
    case kFloor:
      return to_int(ir_.intrinsic("floor", {a}));
    case kCeil:
      return to_int(ir_.intrinsic("ceil", {a}));
    case kRound:
      return to_int(ir_.intrinsic("nearbyint", {a}));
    case kTruncate:
      return to_int(a);
    default:
      return in_host(operation, a, b);
  }
}

std::optional<OperationWriter::RealRange> OperationWriter::range_of(const IrValue& real) const {
  if (real.type != IrType::kReal) return std::nullopt;
  if (real.is_constant()) {
    return std::isnan(real.real()) ? std::nullopt
                                   : std::optional(RealRange{real.real(), real.real()});
  }
  const auto found = real_ranges_.find(real.name);
  return found == real_ranges_.end() ? std::nullopt : std::optional(found->second);
}

/// A chance is often clamped, which spares the tests that follow. If `b` is NaN, the result is `a`.
IrValue OperationWriter::extreme(bool is_max, const IrValue& a, const IrValue& b) {
  const std::optional<RealRange> first = range_of(a);
  const std::optional<RealRange> second = range_of(b);
  if (first && second && (is_max ? first->high < second->low : second->high < first->low)) return b;
  const IrValue result = is_max ? ir_.if_less(a, b, b, a) : ir_.if_less(b, a, b, a);
  if (!first) return result;
  const RealRange other = second.value_or(RealRange{-kInfinity, kInfinity});
  real_ranges_[result.name] =
      is_max ? RealRange{std::max(first->low, other.low), std::max(first->high, other.high)}
             : RealRange{std::min(first->low, other.low), std::min(first->high, other.high)};
  return result;
}

IrValue OperationWriter::in_host(Operation operation, const IrValue& a, const IrValue& b) {
  using enum HostTask;
  const HostTask task = a.type != IrType::kReal        ? kOnInts
                        : operation == Operation::kExp ? kExp
                        : operation == Operation::kLog ? kLog
                                                       : kOnReals;
  return call_host(path_, task, static_cast<std::uint32_t>(operation), {a, b}, {a.type})[0];
}

/// The range is cut to what an int holds: a game that leaves that has been given up.
IrValue OperationWriter::ranged(IrValue value, Wide low, Wide high) const {
  value.low = static_cast<std::int64_t>(std::clamp<Wide>(low, ir_.least_int(), ir_.most_int()));
  value.high = static_cast<std::int64_t>(std::clamp<Wide>(high, ir_.least_int(), ir_.most_int()));
  return value;
}

/// In scalar code, where the processor's flags tell of overflow.
IrValue OperationWriter::checked(std::string_view instruction, const IrValue& a, const IrValue& b) {
  const std::string function = fmt::format("{{i64, i1}} @llvm.s{}.with.overflow.i64", instruction);
  ir_.declare(fmt::format("declare {}(i64, i64)", function));
  const std::string pair = ir_.raw("call {}({}, {})", function, ir_.typed(a), ir_.typed(b));
  path_.require(path_.negation(ir_.pure(IrType::kBit, "extractvalue {i64, i1} " + pair + ", 1")));
  return ir_.pure(IrType::kInt, "extractvalue {i64, i1} " + pair + ", 0");
}

IrValue OperationWriter::sum(const IrValue& a, const IrValue& b) {
  if (b.is(0)) return a;
  const Wide low = Wide{a.low} + b.low;
  const Wide high = Wide{a.high} + b.high;
  const bool is_safe = fits(low, high);
  const IrValue result =
      is_safe || ir_.has_lanes() ? ir_.binary("add", a, b) : checked("add", a, b);
  if (!is_safe && ir_.has_lanes()) {
    if (b.low < 0 && a.low >= 0) return sum(b, a);
    // A sum that wraps around moves the wrong way.
    const IrValue has_fallen = ir_.binary("icmp slt", result, a);
    path_.require(path_.negation(ir_.binary("xor", has_fallen, path_.less(b, int_constant(0)))));
  }
  if (b.is_constant()) offsets_[result.name] = {a.name, b.low};
  return ranged(result, low, high);
}

IrValue OperationWriter::difference(const IrValue& a, const IrValue& b) {
  if (a.is_same(b)) return int_constant(0);
  if (b.is_constant() && b.low != ir_.least_int()) return sum(a, int_constant(-b.low));
  // The length of the slice from i to i + 1 decides how records are moved.
  for (const auto& [larger, smaller, sign] : {std::tuple(a, b, 1), std::tuple(b, a, -1)}) {
    const auto found = offsets_.find(larger.name);
    if (found == offsets_.end() || found->second.base != smaller.name) continue;
    if (found->second.amount != ir_.least_int()) return int_constant(sign * found->second.amount);
  }
  const Wide high = Wide{a.high} - b.low;
  Wide low = Wide{a.low} - b.high;
  if (low < 0 && high >= 0 && path_.rules_out_less(a, b)) low = 0;
  if (fits(low, high)) return ranged(ir_.binary("sub", a, b), low, high);
  if (!ir_.has_lanes()) return ranged(checked("sub", a, b), low, high);
  const IrValue result = ir_.binary("sub", a, b);
  const IrValue has_risen = ir_.binary("icmp sgt", result, a);
  path_.require(path_.negation(ir_.binary("xor", has_risen, path_.less(b, int_constant(0)))));
  return ranged(result, low, high);
}

IrValue OperationWriter::product(const IrValue& a, const IrValue& b) {
  if (b.is(0) || b.is(1)) return b.is(0) ? b : a;
  const auto [low, high] = std::minmax(
      {Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
  if (fits(low, high)) return ranged(ir_.binary("mul", a, b), low, high);
  if (!ir_.has_lanes()) return ranged(checked("mul", a, b), low, high);

  // If one factor is small, a bound on the other will do.
  const auto size_of = [](const IrValue& x) { return std::max(-x.low, x.high); };
  if (size_of(a) < size_of(b) && !b.is_constant()) return product(b, a);
  if (b.is_constant() || size_of(b) < 256) {
    const std::int64_t most = kRoomyInt / size_of(b);
    return product(path_.require_within(a, -most, most), b);
  }
  // Otherwise single precision shows that the product is well within kRoomyInt.
  const std::string floats = ir_.across("float");
  const std::string estimate =
      ir_.raw("fmul {} {}, {}", floats, ir_.raw("sitofp {} to {}", ir_.typed(a), floats),
              ir_.raw("sitofp {} to {}", ir_.typed(b), floats));
  IrValue bits = ir_.pure(
      IrType::kInt, fmt::format("bitcast {} {} to {}", floats, estimate, ir_.type(IrType::kInt)));
  if (low < 0) bits = ir_.binary("and", bits, int_constant(INT32_MAX));
  path_.require(ir_.binary("icmp slt", bits, int_constant(std::bit_cast<std::int32_t>(5.3e8F))));
  return ranged(ir_.binary("mul", a, b), std::clamp<Wide>(low, -kRoomyInt, kRoomyInt),
                std::clamp<Wide>(high, -kRoomyInt, kRoomyInt));
}

IrValue OperationWriter::unsigned_quotient(const IrValue& a, std::int64_t divisor) {
  // For a small number on lanes, the product with the reciprocal needs no high word.
  for (int shift = 0; ir_.has_lanes() && shift < 32; ++shift) {
    const std::int64_t unit = std::int64_t{1} << shift;
    const std::int64_t reciprocal = (unit + divisor - 1) / divisor;
    if (a.high * reciprocal > UINT32_MAX) break;
    if (a.high * (reciprocal * divisor - unit) >= unit) continue;
    return ir_.binary("lshr", ir_.binary("mul", a, int_constant(reciprocal)), int_constant(shift));
  }
  return ir_.binary("udiv", a, int_constant(divisor));
}

IrValue OperationWriter::quotient(const IrValue& a, const IrValue& b) {
  if (b.is_constant() && b.low > 0) {
    const std::int64_t low = program::floor_quotient(a.low, b.low);
    const std::int64_t high = program::floor_quotient(a.high, b.low);
    if (a.low >= 0) return ranged(unsigned_quotient(a, b.low), low, high);
    // Below 0, a // b is ~(~a // b).
    const IrValue sign = ir_.binary("ashr", a, int_constant(ir_.has_lanes() ? 31 : 63));
    const IrValue size = ranged(ir_.binary("xor", a, sign), 0, std::max(~a.low, a.high));
    return ranged(ir_.binary("xor", unsigned_quotient(size, b.low), sign), low, high);
  }
  path_.require(path_.truth(b));
  // The least int over -1 overflows.
  const IrValue top = path_.require_within(a, ir_.least_int() + 1, ir_.most_int());
  const std::int64_t size = std::max(-top.low, top.high);
  const std::int64_t low = top.low >= 0 && b.low >= 0 ? 0 : -size;
  if (ir_.has_lanes()) {
    // Double precision gives the floor of a quotient of 32-bit ints exactly.
    const IrValue ratio = ir_.binary("fdiv", ir_.cast("sitofp", top, IrType::kReal),
                                     ir_.cast("sitofp", b, IrType::kReal));
    const IrValue whole = ir_.cast("fptosi", ir_.intrinsic("floor", {ratio}), IrType::kInt);
    return ranged(ir_.pure(IrType::kInt, "freeze " + ir_.typed(whole)), low, size);
  }
  const IrValue truncated = ir_.binary("sdiv", top, b);
  if (low == 0) return ranged(truncated, low, size);
  const IrValue rounds_up = path_.both(path_.truth(ir_.binary("srem", top, b)),
                                       path_.less(ir_.binary("xor", top, b), int_constant(0)));
  return ranged(ir_.binary("sub", truncated, path_.as_int(rounds_up)), low, size);
}

IrValue OperationWriter::remainder(const IrValue& a, const IrValue& b) {
  if (a.low >= 0 && a.high < b.low) return a;
  const Wide low = std::min<Wide>(0, Wide{b.low} + 1);
  const Wide high = std::max<Wide>(0, Wide{b.high} - 1);
  if (b.is_constant() && b.low > 0 && std::has_single_bit(static_cast<std::uint64_t>(b.low))) {
    return ranged(ir_.binary("and", a, int_constant(b.low - 1)), low, high);
  }
  if (a.low >= 0 && a.high / 2 < b.low) {
    return ranged(ir_.intrinsic("umin", {a, ir_.binary("sub", a, b)}), low, high);
  }
  return ranged(ir_.binary("sub", a, ir_.binary("mul", quotient(a, b), b)), low, high);
}

IrValue OperationWriter::power(const IrValue& a, const IrValue& b) {
  if (a.is(2)) return shifted(Operation::kShiftLeft, int_constant(1), b);
  if (!b.is_constant() || !b.is_within(1, kMaxMultipliedPower))
    return in_host(Operation::kPower, a, b);
  IrValue result = a;
  for (std::int64_t factors = 1; factors < b.low; ++factors) result = product(result, a);
  return result;
}

IrValue OperationWriter::bitwise(Operation operation, const IrValue& a, const IrValue& b) {
  const bool is_and = operation == Operation::kBitAnd;
  const IrValue result = ir_.binary(is_and                           ? "and"
                                    : operation == Operation::kBitOr ? "or"
                                                                     : "xor",
                                    a, b);
  if (is_and && (a.low >= 0 || b.low >= 0)) {
    return ranged(result, 0,
                  std::min(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX));
  }
  if (a.low < 0 || b.low < 0) return result;
  const auto bits = std::bit_width(static_cast<std::uint64_t>(a.high | b.high));
  return ranged(result, 0, (Wide{1} << bits) - 1);
}

IrValue OperationWriter::shifted(Operation operation, const IrValue& a, const IrValue& b) {
  const std::int64_t last_bit = ir_.has_lanes() ? 31 : 63;
  const bool is_left = operation == Operation::kShiftLeft;
  const IrValue asked = path_.require_within(b, 0, is_left ? last_bit : ir_.most_int());
  // Also in the lanes that are off the path, since LLVM takes a longer shift for undefined.
  const IrValue count = ir_.intrinsic("umin", {asked, int_constant(last_bit)});
  const std::int64_t fewest = std::min(asked.low, last_bit);
  const std::int64_t most = std::min(asked.high, last_bit);
  if (!is_left) {
    return ranged(ir_.binary("ashr", a, count), std::min(a.low >> fewest, a.low >> most),
                  std::max(a.high >> fewest, a.high >> most));
  }
  const Wide low = Wide{a.low} * (Wide{1} << (a.low < 0 ? most : fewest));
  const Wide high = Wide{a.high} * (Wide{1} << (a.high < 0 ? fewest : most));
  const IrValue result = ir_.binary("shl", a, count);
  if (!fits(low, high)) path_.require(ir_.binary("icmp eq", ir_.binary("ashr", result, count), a));
  return ranged(result, low, high);
}

IrValue OperationWriter::to_int(const IrValue& real) {
  const IrValue limit = real_constant(-static_cast<double>(ir_.least_int()));
  path_.require(path_.less(ir_.intrinsic("fabs", {real}), limit));
  return ir_.pure(IrType::kInt, "freeze " + ir_.typed(ir_.cast("fptosi", real, IrType::kInt)));
}

/// Whether `a` is below `b`, if one is a uniform draw. Where they are equal the game is given up.
std::optional<IrValue> OperationWriter::compare_uniform(const IrValue& a, const IrValue& b) {
  const bool draw_is_first = leading_bits_.contains(a.name);
  if (!ir_.has_lanes() || draw_is_first == leading_bits_.contains(b.name)) return std::nullopt;
  const IrValue& leading = leading_bits_.at(draw_is_first ? a.name : b.name);
  const IrValue& bound = draw_is_first ? b : a;
  // NaN becomes 0, which no draw is below but most are above.
  if (!draw_is_first) path_.require(path_.equal(bound, bound));
  const IrValue chance = apply(Operation::kMin, real_constant(1 - 0x1p-31),
                               apply(Operation::kMax, real_constant(0), bound));
  const IrValue scaled = apply(Operation::kMultiply, chance, real_constant(0x1p31));
  const IrValue threshold = scaled.is_constant() ? apply(Operation::kTruncate, scaled)
                                                 : ir_.cast("fptosi", scaled, IrType::kInt);
  path_.require(ir_.binary("icmp ne", leading, threshold));
  return ir_.binary(draw_is_first ? "icmp slt" : "icmp sgt", leading, threshold);
}

}  // namespace oddsmith::native

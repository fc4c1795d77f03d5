#include "program/native/path.h"

#include <algorithm>
#include <numeric>

namespace oddsmith::native {
namespace {

/// How far `assume` looks into the parts of a condition.
constexpr int kMaxTestDepth = 6;
/// A table of more vectors than this is read by a gather.
constexpr std::size_t kMaxPermutedVectors = 8;

bool is_whole(const IrValue& value) {
  return value.type == IrType::kInt || value.type == IrType::kBit;
}

IrValue with_fact(const IrValue& value, IrValue fact) {
  fact.type = value.type;
  fact.name = value.name;
  return fact;
}

std::span<const IrValue> reached_by(std::span<const IrValue> values, const IrValue& index) {
  const std::int64_t first = std::clamp<std::int64_t>(index.low, 0, std::ssize(values) - 1);
  const std::int64_t last = std::clamp<std::int64_t>(index.high, first, std::ssize(values) - 1);
  return values.subspan(first, last - first + 1);
}

}  // namespace

IrValue either_fact(const IrValue& a, const IrValue& b) {
  IrValue fact = a;
  fact.low = std::min(a.low, b.low);
  fact.high = std::max(a.high, b.high);
  fact.lists |= b.lists;
  if (a.type != b.type) fact.type = IrType::kInt;
  return fact;
}

CodePath::CodePath(IrWriter& writer) : ir(writer), given_up_(ir.slot(ir.type(IrType::kBit))) {}

IrValue CodePath::as_int(const IrValue& value) {
  if (value.type != IrType::kBit) return value;
  return with_fact(ir.number_of(value), value);
}

IrValue CodePath::truth(const IrValue& value) {
  return value.type == IrType::kBit ? value : negation(equal(value, int_constant(0)));
}

IrValue CodePath::as(IrType type, const IrValue& value) {
  return type == IrType::kBit ? truth(value) : as_int(value);
}

IrValue CodePath::remember(const IrValue& bit, const Test& test) {
  // Several paths may share the instruction, and each knows other things of its operands.
  Test& kept = tests_.try_emplace(bit.name, test).first->second;
  kept.a = either_fact(kept.a, test.a);
  kept.b = either_fact(kept.b, test.b);
  return bit;
}

IrValue CodePath::less(const IrValue& a, const IrValue& b) {
  if (a.type == IrType::kReal) {
    if (a.is_constant() && b.is_constant()) return bit_constant(a.real() < b.real());
    return ir.binary("fcmp olt", a, b);
  }
  if (a.high < b.low) return bit_constant(true);
  if (a.low >= b.high || a.is_same(b)) return bit_constant(false);
  return remember(ir.binary("icmp slt", as_int(a), as_int(b)), {Test::Kind::kLess, a, b});
}

IrValue CodePath::at_most(const IrValue& a, const IrValue& b) {
  if (a.type != IrType::kReal) return negation(less(b, a));
  if (a.is_constant() && b.is_constant()) return bit_constant(a.real() <= b.real());
  return ir.binary("fcmp ole", a, b);
}

IrValue CodePath::equal(const IrValue& a, const IrValue& b) {
  if (a.type == IrType::kReal) {
    if (a.is_constant() && b.is_constant()) return bit_constant(a.real() == b.real());
    return ir.binary("fcmp oeq", a, b);
  }
  if (a.is_same(b)) return bit_constant(true);
  if (a.high < b.low || b.high < a.low) return bit_constant(false);
  if (a.type == IrType::kBit && b.is_constant()) return b.is(1) ? a : negation(a);
  return remember(ir.binary("icmp eq", as_int(a), as_int(b)), {Test::Kind::kEqual, a, b});
}

IrValue CodePath::negation(const IrValue& a) {
  if (a.is_constant()) return bit_constant(a.is(0));
  const auto found = tests_.find(a.name);
  if (found != tests_.end() && found->second.kind == Test::Kind::kNot) return found->second.a;
  return remember(ir.binary("xor", a, bit_constant(true)), {Test::Kind::kNot, a});
}

IrValue CodePath::both(const IrValue& a, const IrValue& b) {
  if (a.is(0) || b.is(1) || a.is_same(b)) return a;
  if (a.is(1) || b.is(0)) return b;
  return remember(ir.binary("and", a, b), {Test::Kind::kBoth, a, b});
}

IrValue CodePath::either(const IrValue& a, const IrValue& b) {
  if (a.is(1) || b.is(0) || a.is_same(b)) return a;
  if (a.is(0) || b.is(1)) return b;
  return remember(ir.binary("or", a, b), {Test::Kind::kEither, a, b});
}

IrValue CodePath::select(const IrValue& condition, const IrValue& a, const IrValue& b) {
  if (condition.is_constant()) return condition.is(1) ? a : b;
  const IrValue fact = either_fact(a, b);
  if (a.is_same(b)) return fact.is_constant() ? a : fact;
  const auto is_truth = [](const IrValue& value) {
    return is_whole(value) && !value.is_list && value.is_within(0, 1) &&
           (value.type == IrType::kBit || value.is_constant());
  };
  if (is_truth(a) && is_truth(b)) {
    if (a.is(1)) return either(condition, truth(b));
    if (b.is(1)) return either(negation(condition), truth(a));
    return either(both(condition, truth(a)), b.is(0) ? truth(b) : both(negation(condition), b));
  }
  const IrValue first = as_int(a);
  return with_fact(blend(condition, first, as_int(b)), fact);
}

IrValue CodePath::blend(const IrValue& condition, const IrValue& a, const IrValue& b) {
  const auto test = tests_.find(condition.name);
  if (test != tests_.end() && test->second.kind == Test::Kind::kNot)
    return blend(test->second.a, b, a);
  return ir.pure(
      a.type, fmt::format("select {}, {}, {}", ir.condition(condition), ir.typed(a), ir.typed(b)));
}

IrValue CodePath::fact_of(std::span<const IrValue> values, const IrValue& index) {
  const std::span<const IrValue> reached = reached_by(values, index);
  return std::accumulate(reached.begin(), reached.end(), reached[0], either_fact);
}

IrValue CodePath::lookup(std::span<const IrValue> values, const IrValue& index) {
  const std::span<const IrValue> reached = reached_by(values, index);
  const std::int64_t first = reached.data() - values.data();
  const IrValue fact = fact_of(values, index);
  if (fact.is_constant()) return reached[0];
  if (reached.size() > 2 && std::ranges::all_of(reached, &IrValue::is_constant)) {
    const IrValue offset = first == 0 ? index : ir.binary("sub", index, int_constant(first));
    return with_fact(lookup_constant(reached, offset), fact);
  }
  IrValue found = reached[0];
  for (std::int64_t i = first + 1; i < first + std::ssize(reached); ++i) {
    found = select(equal(index, int_constant(i)), values[i], found);
  }
  return found;
}

IrValue CodePath::lookup_constant(std::span<const IrValue> values, const IrValue& offset) {
  std::vector<IrValue> constants;
  for (const IrValue& value : values) constants.push_back(as_int(value));
  const IrType type = constants[0].type;
  if (ir.has_lanes() && constants.size() <= kMaxPermutedVectors * ir.width()) {
    if (type == IrType::kInt) return permute(constants, offset);
    // A real is put together from its two halves.
    std::vector<IrValue> halves;
    for (const int shift : {0, 32}) {
      std::vector<IrValue> words;
      words.reserve(constants.size());
      for (const IrValue& real : constants) words.push_back(int_constant(real.low >> shift));
      halves.push_back(ir.binary("shl", ir.cast("zext", permute(words, offset), IrType::kWide),
                                 int_constant(shift, IrType::kWide)));
    }
    return ir.cast("bitcast", ir.binary("or", halves[0], halves[1]), type);
  }
  const IrValue safe = ir.intrinsic("umin", {offset, int_constant(std::ssize(constants) - 1)});
  return ir.gather(type, ir.constant_array(constants), type, safe, bit_constant(true));
}

/// A permutation reads a vector's worth of a table at once, by the low bits of the offset.
IrValue CodePath::permute(std::span<const IrValue> values, const IrValue& offset) {
  const std::string type = ir.type(IrType::kInt);
  const std::string function = fmt::format(
      "{} @llvm.x86.{}", type, ir.width() == 16 ? "avx512.permvar.si.512" : "avx2.permd");
  ir.declare(fmt::format("declare {0}({1}, {1})", function, type));
  IrValue found;
  for (std::int64_t first = 0; first < std::ssize(values); first += ir.width()) {
    std::vector<IrValue> part(values.begin() + first, values.end());
    part.resize(ir.width(), part.back());
    const IrValue read =
        ir.pure(IrType::kInt, fmt::format("call {}({} {}, {})", function, type,
                                          ir.vector_literal(part), ir.typed(offset)));
    found =
        first == 0 ? read : select(ir.binary("icmp slt", offset, int_constant(first)), found, read);
  }
  return found;
}

bool CodePath::rules_out_less(const IrValue& truth, const IrValue& a, const IrValue& b,
                              int depth) const {
  const auto found = tests_.find(truth.name);
  if (truth.is_constant() || found == tests_.end() || depth == kMaxTestDepth) return false;
  const Test& test = found->second;
  if (test.kind == Test::Kind::kBoth) {
    return rules_out_less(test.a, a, b, depth + 1) || rules_out_less(test.b, a, b, depth + 1);
  }
  if (test.kind == Test::Kind::kLess) return test.a.is_same(b) && test.b.is_same(a);
  const auto denied = test.kind == Test::Kind::kNot ? tests_.find(test.a.name) : tests_.end();
  return denied != tests_.end() && denied->second.kind == Test::Kind::kLess &&
         denied->second.a.is_same(a) && denied->second.b.is_same(b);
}

void CodePath::assume(const IrValue& condition, bool is_true) { assume(condition, is_true, 0); }

void CodePath::assume(const IrValue& condition, bool is_true, int depth) {
  if (condition.is_constant()) return;
  narrow(condition, is_true, is_true);
  const auto found = tests_.find(condition.name);
  if (found == tests_.end() || depth == kMaxTestDepth) return;
  const Test& test = found->second;
  if (test.kind == Test::Kind::kNot) {
    assume(test.a, !is_true, depth + 1);
  } else if (test.kind == Test::Kind::kLess || test.kind == Test::Kind::kEqual) {
    assume_comparison(test, is_true);
  } else if (is_true == (test.kind == Test::Kind::kBoth)) {
    assume(test.a, is_true, depth + 1);
    assume(test.b, is_true, depth + 1);
  }
}

void CodePath::assume_comparison(const Test& test, bool is_true) {
  const auto& [kind, a, b] = test;
  if (kind == Test::Kind::kLess && is_true) {
    narrow(a, INT64_MIN, b.high - 1);
    narrow(b, a.low + 1, INT64_MAX);
  } else if (kind == Test::Kind::kLess) {
    narrow(a, b.low, INT64_MAX);
    narrow(b, INT64_MIN, a.high);
  } else if (is_true) {
    narrow(a, b.low, b.high);
    narrow(b, a.low, a.high);
  } else if (b.is_constant()) {
    narrow(a, a.low + (a.low == b.low), a.high - (a.high == b.low));
  }
}

void CodePath::narrow(const IrValue& value, std::int64_t least, std::int64_t most) {
  if (value.is_constant() || value.is_list) return;
  for (auto& [key, held] : state) {
    // A range that would be empty belongs to a path that no lane takes.
    if (held.name != value.name || held.high < least || held.low > most) continue;
    held.low = std::max(held.low, least);
    held.high = std::min(held.high, most);
  }
}

void CodePath::require(const IrValue& condition) {
  if (condition.is(1)) return;
  const IrValue fails = both(mask, negation(condition));
  if (ir.has_lanes()) {
    ir.store(ir.binary("or", ir.load(IrType::kBit, given_up_), fails), given_up_);
  } else {
    ir.leave_if(ir.text(fails), give_up_label);
  }
  assume(condition);
}

IrValue CodePath::still_playing() {
  return ir.has_lanes() ? both(mask, negation(ir.load(IrType::kBit, given_up_))) : mask;
}

IrValue CodePath::require_within(IrValue value, std::int64_t least, std::int64_t most) {
  if (value.is_within(least, most)) return value;
  if (value.high < least || value.low > most) {
    require(bit_constant(false));
    return int_constant(least);
  }
  if (value.low < least && value.high > most) {
    const IrValue offset = ir.binary("sub", value, int_constant(least));
    require(ir.binary("icmp ule", offset, int_constant(most - least)));
    narrow(value, least, most);
  } else if (value.low < least) {
    require(at_most(int_constant(least), value));
  } else {
    require(at_most(value, int_constant(most)));
  }
  value.low = std::max(value.low, least);
  value.high = std::min(value.high, most);
  return value;
}

}  // namespace oddsmith::native

#include "methods/race/lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/race/compute_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::race::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kReals;
using Real = hn::Vec<decltype(kReals)>;

template <Op kOp>
HWY_INLINE Real operate(Real a, Real b, Real c) {
  const Real zero = hn::Zero(kReals);
  const Real one = hn::Set(kReals, 1);
  switch (kOp) {
      // clang-format off
    case Op::kIf: return hn::IfThenElse(a != zero, b, c);
    case Op::kAnd: return hn::IfThenElseZero(hn::And(a != zero, b != zero), one);
    case Op::kOr: return hn::IfThenElseZero(hn::Or(a != zero, b != zero), one);
    case Op::kNot: return hn::IfThenElseZero(a == zero, one);
    case Op::kNegate: return hn::Neg(a);
    case Op::kAbs: return hn::Abs(a);
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kMin: return hn::IfThenElse(b < a, b, a);
    case Op::kMax: return hn::IfThenElse(a < b, b, a);
    case Op::kLess: return hn::IfThenElseZero(a < b, one);
    case Op::kLessEqual: return hn::IfThenElseZero(a <= b, one);
    case Op::kEqual: return hn::IfThenElseZero(a == b, one);
    default: return hn::IfThenElseZero(a != b, one);
      // clang-format on
  }
}

template <Op kOp>
HWY_INLINE bool on_lanes(const LaneStep& step, std::size_t count) {
  constexpr bool kMayFail =
      kOp == Op::kAdd || kOp == Op::kSubtract || kOp == Op::kMultiply || kOp == Op::kDivide;
  const double* a = step.operands[0]->at.data();
  const double* b = step.operands[1]->at.data();
  const double* c = step.operands[2]->at.data();
  double* results = step.result->at.data();
  auto failed = hn::FirstN(kReals, 0);
  for (std::size_t slot = 0; slot < count; slot += hn::Lanes(kReals)) {
    const Real result = operate<kOp>(hn::Load(kReals, a + slot), hn::Load(kReals, b + slot),
                                     hn::Load(kReals, c + slot));
    hn::Store(result, kReals, results + slot);
    if (!kMayFail) continue;
    auto finite = hn::Abs(result) < hn::Set(kReals, kInfinity);
    if (count - slot < hn::Lanes(kReals)) {
      finite = hn::Or(finite, hn::Not(hn::FirstN(kReals, count - slot)));
    }
    failed = hn::Or(failed, hn::Not(finite));
  }
  return hn::AllFalse(kReals, failed);
}

/// Vector versions of the library's functions would round differently from the scalar ones.
bool one_by_one(const LaneStep& step, std::size_t count) {
  for (std::size_t slot = 0; slot < count; ++slot) {
    step.result->at[slot] =
        compute(step.op, step.operands[0]->at[slot], step.operands[1]->at[slot]);
    if (!std::isfinite(step.result->at[slot])) return false;
  }
  return true;
}

template <Op... kOps>
HWY_INLINE bool take_step(const LaneStep& step, std::size_t count) {
  bool finite = true;
  const bool done = ((step.op == kOps && (finite = on_lanes<kOps>(step, count), true)) || ...);
  return done ? finite : one_by_one(step, count);
}

bool take_steps(std::span<const LaneStep> steps, std::size_t count) {
  using enum Op;
  for (const LaneStep& step : steps) {
    if (!take_step<kIf, kAnd, kOr, kNot, kNegate, kAbs, kAdd, kSubtract, kMultiply, kDivide, kMin,
                   kMax, kLess, kLessEqual, kEqual, kNotEqual>(step, count)) {
      return false;
    }
  }
  return true;
}

void find(const SlotRow& row, std::size_t count, std::vector<std::size_t>& slots) {
  slots.clear();
  for (std::size_t first = 0; first < count; first += hn::Lanes(kReals)) {
    if (hn::AllTrue(kReals, hn::Load(kReals, &row.at[first]) == hn::Zero(kReals))) continue;
    for (std::size_t slot = first; slot < std::min(count, first + hn::Lanes(kReals)); ++slot) {
      if (row.at[slot] != 0) slots.push_back(slot);
    }
  }
}

}  // namespace
}  // namespace oddsmith::race::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::race {

HWY_EXPORT(take_steps);
HWY_EXPORT(find);

bool compute_lanes(std::span<const LaneStep> steps, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(take_steps)(steps, count);
}

void find_set(const SlotRow& row, std::size_t count, std::vector<std::size_t>& slots) {
  HWY_DYNAMIC_DISPATCH(find)(row, count, slots);
}

}  // namespace oddsmith::race
#endif

#include "methods/race/safe_bounds.h"

#include <algorithm>

namespace oddsmith::race {
namespace {

bool is_variable(const ExprNode& node, Variable variable) {
  return node.op == Op::kVariable && node.index == variable;
}

/// `safe` where `rising` is under `end`, if that is a variable or a multiple of one, as `km` is.
std::optional<SafeBounds> keep_under(SafeBounds safe, const ExprNode& rising, double end) {
  if (rising.op == Op::kVariable) {
    safe.ends[rising.index] = std::min(safe.ends[rising.index], end);
    return safe;
  }
  if (rising.op != Op::kMultiply) return std::nullopt;
  const ExprNode& factor = *rising.operands[1];
  if (!factor.constant || factor.value <= 0) return std::nullopt;
  return keep_under(safe, *rising.operands[0], end / factor.value * (1 - kTie));
}

}  // namespace

std::optional<SafeBounds> SafeBounds::without(const ExprNode& until) const {
  if (until.constant) return until.value == 0 ? std::optional(*this) : std::nullopt;
  if (until.operands.size() != 2) return std::nullopt;
  const ExprNode& a = *until.operands[0];
  const ExprNode& b = *until.operands[1];
  if (until.op == Op::kOr) {
    const std::optional<SafeBounds> half = without(a);
    return half ? half->without(b) : std::nullopt;
  }
  if (until.op == Op::kEqual && is_variable(a, kBalls) && b.constant) {
    return keep_under(*this, a, b.value);
  }
  if (until.op != Op::kLess && until.op != Op::kLessEqual) return std::nullopt;
  if (a.constant) return keep_under(*this, b, a.value);
  if (!is_variable(a, kSpeed) || !b.constant) return std::nullopt;
  SafeBounds safe = *this;
  safe.slowest = std::max(slowest, b.value);
  return safe;
}

}  // namespace oddsmith::race

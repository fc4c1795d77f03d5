#include "methods/race/lane_formula.h"

namespace oddsmith::race {
namespace {

constexpr std::size_t kMaxRows = 1024;

}  // namespace

LaneFormula::LaneFormula(const Expr& expr, const Lanes& lanes)
    : expr_(expr), lanes_(lanes), result_(compile(expr.root())) {}

const SlotRow* LaneFormula::compile(const ExprNode& node) {
  if (node.op == Op::kVariable) return &lanes_.cars[node.index];
  if (const auto known = compiled_.find(&node); known != compiled_.end()) return known->second;
  if (rows_.size() == kMaxRows || (node.op == Op::kIndex && !node.constant)) return nullptr;
  SlotRow* row = &rows_.emplace_back();
  if (node.constant) {
    row->at.fill(node.value);
    return compiled_[&node] = row;
  }
  LaneStep step{.op = node.op, .result = row};
  for (std::size_t i = 0; i < step.operands.size(); ++i) {
    step.operands[i] = i < node.operands.size() ? compile(*node.operands[i]) : step.operands[0];
    if (step.operands[i] == nullptr) return nullptr;
  }
  steps_.push_back(step);
  return compiled_[&node] = row;
}

const SlotRow& LaneFormula::operator()() {
  if (result_ != nullptr && (steps_.empty() || compute_lanes(steps_, lanes_.count))) {
    return *result_;
  }
  // Lanes take both sides of an `if`, so only the expression itself knows if a fault counts.
  for (std::size_t slot = 0; slot < lanes_.count; ++slot) {
    Car car;
    lanes_.read(slot, car);
    one_by_one_.at[slot] = value_at(expr_, car);
  }
  return one_by_one_;
}

}  // namespace oddsmith::race

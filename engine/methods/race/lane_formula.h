#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "methods/race/lanes.h"

namespace oddsmith::race {

/// An expression of a phase at one point, evaluated for every racer on some lanes.
class LaneFormula {
 public:
  /// Both arguments outlive the formula.
  LaneFormula(const Expr& expr, const Lanes& lanes);
  LaneFormula(const LaneFormula&) = delete;
  LaneFormula& operator=(const LaneFormula&) = delete;

  /// The value for each racer now. Throws InputError as evaluating the expression would.
  const SlotRow& operator()();

 private:
  const SlotRow* compile(const ExprNode& node);

  const Expr& expr_;
  const Lanes& lanes_;
  std::deque<SlotRow> rows_;
  std::unordered_map<const ExprNode*, const SlotRow*> compiled_;
  std::vector<LaneStep> steps_;
  const SlotRow* result_;  ///< Null if the steps cannot give it.
  SlotRow one_by_one_;
};

}  // namespace oddsmith::race

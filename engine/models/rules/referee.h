#pragma once

#include <vector>

#include "graph/rules.h"
#include "graph/state_table.h"
#include "models/rules/rulebook.h"

namespace oddsmith {

/// Applies a Rulebook at one point.
class Referee final : public Rules {
 public:
  /// `book` outlives the referee.
  Referee(const Rulebook& book, const Point& point);

  GameTraits traits() const override;
  std::vector<std::string> variables() const override { return book_.variables; }
  std::vector<std::int64_t> start() const override;
  void expand(State from, Moves& moves) override;

 private:
  /// A roll of the dice and an outcome, which together have a chance above 0.
  struct Branch {
    std::uint32_t roll;
    std::uint32_t outcome;
    SlotId slot;
  };

  /// What is known of one rule at this point.
  struct Odds {
    std::vector<Term> roll_chances;
    std::vector<double> pips;  ///< By roll, then die.
    /// The values of the rule's `odds_variables` that have been met, and the branches of each.
    StateTable keys;
    std::vector<std::uint32_t> first_branch{0};
    std::vector<Branch> branches;
  };

  Odds roll_dice(const Rule& rule, std::size_t max_rolls);
  bool holds(const Expr& condition, std::string_view what, std::string_view name = {}) const;
  void find_rules();
  void apply(const Rule& rule, Odds& odds, State from, Moves& moves);
  std::span<const Branch> branches(const Rule& rule, Odds& odds, State from);
  void show_roll(const Rule& rule, const Odds& odds, std::size_t roll);
  std::int64_t value_of(const Assignment& assignment) const;
  std::string roll_text(const Rule& rule) const;
  std::string move_text(const Rule& rule, std::size_t outcome) const;

  const Rulebook& book_;
  Inputs inputs_;
  Lottery lottery_;
  std::vector<Odds> odds_;  ///< By rule.
  std::size_t branches_kept_ = 0;
  // Scratch:
  std::vector<double> values_;  ///< The state, then the dice.
  std::vector<std::size_t> applying_;
  std::vector<std::int64_t> key_;
  std::vector<Branch> fresh_;
  std::vector<std::int64_t> next_;
};

}  // namespace oddsmith

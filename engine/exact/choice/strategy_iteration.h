#pragma once

#include "exact/choice/policy_solver.h"

namespace oddsmith {

/// Best play in one component after another, by the strategy iteration of Hoffman and Karp (1966).
/// Each policy is solved in full, and changes only where an option is better by more than rounding.
/// So a policy that leaves the component never turns into one that loops at no gain.
template <typename Real>
class StrategyIteration {
 public:
  /// `cost_model` outlives this.
  explicit StrategyIteration(const CostModel& cost_model)
      : cost_model_(cost_model), solver_(cost_model, game_) {}

  /// Turns to a component, and to the options that `strategy` takes in it.
  void begin(const Component& component, const Strategy& strategy);
  /// Turns to a component that every policy leaves, and guesses a good one.
  void begin(const Component& component);
  /// Finds the values of the policy as it stands.
  PolicyValues evaluate();
  /// Improves the policy until neither side can, by more than `least_gain` of a value.
  PolicyValues optimise(double least_gain);
  /// The same where every policy leaves the component. Both sides then change at once for some
  /// rounds, which is quicker but may go in a circle.
  PolicyValues optimise_together();
  /// After `optimise_together`: whether every option that is not taken is clearly worse.
  bool is_clear_cut() const { return clear_cut_; }
  /// After `optimise`: how far best play may be from the policy, relative to the values.
  Accuracy accuracy();
  /// How far the values may be from the policy's own.
  Accuracy policy_accuracy() const { return {solver_.accuracy().solver, solver_.accuracy().error}; }

  void write(Strategy& strategy) const;
  void write(std::span<double> values) const;
  /// Marks the options that are as good as the policy's.
  void mark_ties(OptionMask& tied) const;
  /// Takes the first of those in each state, and returns whether that changed the policy.
  bool take_first_ties();
  /// Whether the policy's values are `values`, within kMaxRegret.
  bool attains(std::span<const double> values) const;

 private:
  using Worth = OptionWorth<Real>;

  /// Turns to a component, and to the first option of each state.
  void read(const Component& component);
  Worth worth(std::uint32_t option) const;
  bool is_hostile(std::size_t state) const { return cost_model_.hostile[game_.source(state)]; }
  bool sweep_greedily();
  bool improve(bool hostile);
  bool improve_state(std::size_t state, bool hostile);
  /// Calls `visit(option, loss, scale)` for the options not taken, with their owner's loss by them.
  template <typename Visit>
  void for_each_alternative(Visit visit) const;

  const CostModel& cost_model_;
  Subgame<Real> game_;
  PolicySolver<Real> solver_;
  std::vector<std::uint32_t> policy_;
  std::vector<std::uint32_t> earlier_policy_;
  std::vector<Real> values_;
  std::vector<Real> moves_;
  bool contested_ = false;  ///< The hostile side has a choice here.
  bool clear_cut_ = false;
  Real residual_ = 0;
  Real margin_ = 0;  ///< A relative difference that rounding cannot explain.
};

}  // namespace oddsmith

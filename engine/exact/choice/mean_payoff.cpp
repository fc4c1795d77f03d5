#include "exact/choice/mean_payoff.h"

#include <cmath>
#include <memory>
#include <random>

#include "exact/choice/attractor.h"

namespace oddsmith {
namespace {

constexpr double kLeastMargin = 64 * kEpsilon;
constexpr int kStepsToFindAnchor = 64;
/// Two sides can go round in a circle. After so many changes, the player makes only some of those
/// that pay, picked by a fixed random sequence.
constexpr std::size_t kOrderlyRounds = 30;
constexpr std::size_t kMaxPolicies = 20'000;

/// A sum of both signs, kept as its two parts, since only a sum of one sign keeps its digits.
struct SignedParts {
  std::vector<double> plus;
  std::vector<double> minus;

  double at(std::size_t state) const { return plus[state] - minus[state]; }
  double size(std::size_t state) const { return plus[state] + minus[state]; }
};

/// The gains and biases of one strategy. Each closed class is cut open at its busiest state.
class PolicyRates {
 public:
  PolicyRates(const CostModel& model, const Strategy& strategy, std::span<const double> costs,
              std::span<const double> times)
      : model_(model),
        graph_(model.arena.keeping(model.arena.options_of(strategy))),
        components_(find_components(graph_, {})),
        least_(components_.size()),
        most_(components_.size()),
        gains_(strategy.size()) {
    std::vector<double> own_costs(strategy.size());
    std::vector<double> own_times(strategy.size());
    StateMask unknown(strategy.size());
    for (std::size_t state = 0; state < strategy.size(); ++state) {
      if (strategy[state] == kNoOption) continue;
      unknown[state] = 1;
      own_costs[state] = costs[strategy[state]];
      own_times[state] = times[strategy[state]];
    }
    for (const StateId anchor : anchors_ = find_anchors()) unknown[index(anchor)] = 0;
    LinearSystem system(graph_, unknown, {},
                        {.solver = model.options.solver, .stop = model.options.stop});
    system.factor(model.weights);
    find_class_gains(solve(system, own_costs), solve(system, own_times));
    spread_gains(system);
    for (std::size_t state = 0; state < own_times.size(); ++state)
      own_times[state] *= gains_[state];
    const SignedParts due = solve(system, own_times);
    biases_ = solve(system, own_costs);
    for (std::size_t state = 0; state < unknown.size(); ++state) {
      biases_.plus[state] = unknown[state] ? biases_.plus[state] + due.minus[state] : 0;
      biases_.minus[state] = unknown[state] ? biases_.minus[state] + due.plus[state] : 0;
    }
    accuracy_ = system.accuracy(0);
    accuracy_.converged = accuracy_.converged && time_passes_;
  }

  const Accuracy& accuracy() const { return accuracy_; }
  const std::vector<double>& gains() const { return gains_; }
  const SignedParts& biases() const { return biases_; }
  /// The size of the gains whose mean a state's is.
  double gain_size(std::size_t state) const {
    const std::uint32_t c = components_.of_state[state];
    return std::max(-least_[c], most_[c]);
  }

 private:
  /// The entries of anchors stay as they are given.
  static SignedParts solve(LinearSystem& system, const std::vector<double>& amounts) {
    SignedParts parts{amounts, amounts};
    for (double& amount : parts.plus) amount = std::max(0.0, amount);
    for (double& amount : parts.minus) amount = std::max(0.0, -amount);
    for (std::vector<double>* part : {&parts.plus, &parts.minus}) {
      if (std::ranges::max(*part) > 0) system.solve(*part);
    }
    return parts;
  }

  /// An anchor depends on its class alone, so a class that stays keeps its biases.
  std::vector<StateId> find_anchors() const {
    std::vector<StateId> anchors;
    std::vector<double> shares(graph_.state_count(), 1);
    std::vector<double> next(graph_.state_count());
    for (std::size_t c = 0; c < components_.size(); ++c) {
      if (graph_.has_ended(components_[c].front()) || !is_closed(graph_, components_, c)) continue;
      std::vector<StateId> members(components_[c].begin(), components_[c].end());
      std::ranges::sort(members);
      for (int step = 0; step < kStepsToFindAnchor && members.size() > 1; ++step) {
        model_.arena.check_stop();
        for (const StateId state : members) {
          for (const Edge& edge : graph_.edges_of(state))
            next[index(edge.to)] += shares[index(state)] * model_.weights.chance(edge.slot);
        }
        for (const StateId state : members)
          shares[index(state)] = (shares[index(state)] + std::exchange(next[index(state)], 0)) / 2;
      }
      anchors.push_back(
          std::ranges::max(members, {}, [&](StateId state) { return shares[index(state)]; }));
    }
    return anchors;
  }

  /// A class's gain is the cost between two visits to its anchor, over the time.
  void find_class_gains(const SignedParts& costs, const SignedParts& times) {
    for (const StateId anchor : anchors_) {
      const auto of_round = [&](const std::vector<double>& amounts) {
        double sum = amounts[index(anchor)];
        for (const Edge& edge : graph_.edges_of(anchor))
          sum += edge.to == anchor ? 0 : model_.weights.chance(edge.slot) * amounts[index(edge.to)];
        return sum;
      };
      const double paid = of_round(costs.plus), gained = of_round(costs.minus),
                   time = of_round(times.plus);
      time_passes_ = time_passes_ && time > 0;
      const bool is_even = !(std::abs(paid - gained) > kTie * (paid + gained) && time > 0);
      const std::uint32_t c = components_.of_state[index(anchor)];
      least_[c] = most_[c] = is_even ? 0 : (paid - gained) / time;
    }
  }

  /// A state that can settle at one gain only has exactly that gain.
  void spread_gains(LinearSystem& system) {
    bool is_mixed = false;
    for (std::size_t c = 0; c < components_.size(); ++c) {
      double least = kInfinity, most = -kInfinity;
      for (const StateId state : components_[c]) {
        for (const Edge& edge : graph_.edges_of(state)) {
          const std::uint32_t to = components_.of_state[index(edge.to)];
          if (to == c) continue;
          least = std::min(least, least_[to]);
          most = std::max(most, most_[to]);
        }
      }
      if (least <= most) std::tie(least_[c], most_[c]) = std::pair(least, most);
      is_mixed = is_mixed || least < most;
      for (const StateId state : components_[c]) gains_[index(state)] = least_[c];
    }
    if (is_mixed) mix_gains(system);
  }

  void mix_gains(LinearSystem& system) {
    std::vector<double> of_anchors(gains_.size());
    for (const StateId anchor : anchors_) of_anchors[index(anchor)] = gains_[index(anchor)];
    std::vector<double> arriving(gains_.size());
    for (std::size_t state = 0; state < gains_.size(); ++state) {
      for (const Edge& edge : graph_.edges_of(state_id(state)))
        arriving[state] += model_.weights.chance(edge.slot) * of_anchors[index(edge.to)];
    }
    const SignedParts means = solve(system, arriving);
    for (std::size_t state = 0; state < gains_.size(); ++state) {
      const std::uint32_t c = components_.of_state[state];
      gains_[state] = std::clamp(means.at(state), least_[c], most_[c]);
    }
  }

  const CostModel& model_;
  StateGraph graph_;
  Components components_;
  std::vector<double> least_;  ///< By component: the lowest gain of a class in reach.
  std::vector<double> most_;
  std::vector<StateId> anchors_;
  std::vector<double> gains_;
  SignedParts biases_;
  bool time_passes_ = true;
  Accuracy accuracy_;
};

class GainIteration {
 public:
  GainIteration(const Arena& arena, const CostModel& model, std::span<const double> costs,
                std::span<const double> times)
      : arena_(arena), model_(model), costs_(costs), times_(times), strategy_(passing_time()) {}

  MeanPayoff run(bool break_ties) {
    Accuracy accuracy = optimise();
    if (accuracy.converged) {
      accuracy.error = std::max(kLeastMargin, doubt());
      accuracy.converged = accuracy.error <= kMaxRegret;
    }
    MeanPayoff found{strategy_, rates_->gains(), StateMask(strategy_.size()), accuracy};
    for (std::size_t state = 0; state < strategy_.size(); ++state)
      found.drifting[state] = rates_->gain_size(state) > 0;
    if (accuracy.converged && break_ties && take_first_ties() && evaluate() && keeps(found))
      found.strategy = strategy_;
    return found;
  }

 private:
  /// What a state's owner would gain by an option, and how much of that rounding could explain.
  struct Advantage {
    double amount = 0;
    double noise = 0;

    bool is_clear() const { return std::abs(amount) > noise; }
  };

  /// A strategy under which time goes on passing, wherever it can.
  Strategy passing_time() const {
    Strategy strategy(arena_.state_count(), kNoOption);
    StateMask timed(arena_.state_count());
    for (std::size_t option = arena_.option_count(); option-- > 0;) {
      const std::uint32_t state = arena_.owner(option);
      if (times_[option] > 0 || !timed[state]) strategy[state] = option;
      if (times_[option] > 0) timed[state] = 1;
    }
    const Strategy nearer = attract(arena_, arena_.all_options(), timed).strategy;
    for (std::size_t state = 0; state < strategy.size(); ++state) {
      if (nearer[state] != kNoOption) strategy[state] = nearer[state];
    }
    return strategy;
  }

  bool evaluate() {
    rates_ = std::make_unique<PolicyRates>(model_, strategy_, costs_, times_);
    const Accuracy& accuracy = rates_->accuracy();
    // The bound of elimination is a worst case that its roundings never come near.
    margin_ = kLeastMargin + (accuracy.solver == Solver::kElimination ? 0 : 4 * accuracy.error);
    for (std::size_t state = 0; state < strategy_.size(); ++state) {
      if (strategy_[state] == kNoOption) continue;
      const OptionWorth<double> taken = bias_by(strategy_[state], state);
      if (rates_->biases().size(state) == 0) continue;
      margin_ =
          std::max(margin_, 16 * std::abs(taken.value - rates_->biases().at(state)) / taken.scale);
    }
    return accuracy.converged;
  }

  Accuracy optimise() {
    for (std::size_t policies = 0, rounds = 0; policies < kMaxPolicies && evaluate(); ++policies) {
      if (model_.options.progress != nullptr) model_.options.progress->show_iterating(policies);
      // The player changes only against the hostile side's best reply.
      if (improve(true, false)) {
        was_answered_ = true;
      } else if (!improve(false, was_answered_ && ++rounds > kOrderlyRounds)) {
        return {.solver = rates_->accuracy().solver};
      }
    }
    return {.converged = false};
  }

  double for_owner(std::size_t state, double rise) const {
    return model_.hostile[state] ? rise : -rise;
  }

  /// Only the edges to other gains count, so a rare way to another class counts in full.
  Advantage advantage_in_gain(std::uint32_t option, std::size_t state) const {
    const std::vector<double>& gains = rates_->gains();
    Advantage found;
    for (const Edge& edge : arena_.edges(option)) {
      const double chance = model_.weights.chance(edge.slot);
      if (gains[index(edge.to)] == gains[state]) continue;
      found.amount += for_owner(state, chance * (gains[index(edge.to)] - gains[state]));
      found.noise += chance * std::max(margin_, kTie) *
                     std::max(rates_->gain_size(state), rates_->gain_size(index(edge.to)));
    }
    return found;
  }

  OptionWorth<double> bias_by(std::uint32_t option, std::size_t state) const {
    const double due = rates_->gains()[state] * times_[option];
    OptionWorth<double> worth{costs_[option] - due,
                              std::abs(costs_[option]) + std::abs(due) + kTinyValue};
    for (const Edge& edge : arena_.edges(option)) {
      worth.value += model_.weights.chance(edge.slot) * rates_->biases().at(index(edge.to));
      worth.scale += model_.weights.chance(edge.slot) * rates_->biases().size(index(edge.to));
    }
    return worth;
  }

  Advantage advantage_in_bias(std::uint32_t option, std::size_t state) const {
    const OptionWorth<double> other = bias_by(option, state),
                              taken = bias_by(strategy_[state], state);
    return {for_owner(state, other.value - taken.value),
            margin_ * std::max(other.scale, taken.scale)};
  }

  bool is_near_tie(std::uint32_t option, std::size_t state) const {
    return !advantage_in_gain(option, state).is_clear() &&
           !advantage_in_bias(option, state).is_clear();
  }

  std::uint32_t best_option(std::size_t state) const {
    std::uint32_t best = strategy_[state];
    std::pair<double, double> most{0, 0};
    for (const std::uint32_t option : arena_.options(state)) {
      if (option == strategy_[state]) continue;
      const Advantage in_gain = advantage_in_gain(option, state),
                      in_bias = advantage_in_bias(option, state);
      const std::pair advantage(in_gain.is_clear() ? in_gain.amount : 0,
                                in_bias.is_clear() ? in_bias.amount : 0);
      if (advantage > most) std::tie(best, most) = std::pair(option, advantage);
    }
    return best;
  }

  bool improve(bool hostile, bool at_random) {
    bool can_improve = false;
    for (std::size_t state = 0; state < strategy_.size(); ++state) {
      if ((model_.hostile[state] != 0) != hostile) continue;
      const std::uint32_t best = best_option(state);
      if (best == strategy_[state]) continue;
      can_improve = true;
      if (!at_random || random_() % 2 == 0) strategy_[state] = best;
    }
    return can_improve;
  }

  /// The most that advantages too small to see could change a rate, relative to the rate.
  double doubt() const {
    double shortest = kInfinity;
    double largest_cost = kTinyValue;
    for (std::size_t option = 0; option < times_.size(); ++option) {
      if (times_[option] > 0) shortest = std::min(shortest, times_[option]);
      largest_cost = std::max(largest_cost, std::abs(costs_[option]));
    }
    double doubt = 0;
    for (std::size_t state = 0; state < strategy_.size(); ++state) {
      const double size = rates_->gain_size(state);
      const double scale = size > 0 ? std::max(size, model_.least_scale) : largest_cost;
      for (const std::uint32_t option : arena_.options(state)) {
        if (option == strategy_[state] || !is_near_tie(option, state)) continue;
        const Advantage unseen = advantage_in_bias(option, state);
        const double time = times_[option] > 0 ? times_[option] : shortest;
        doubt = std::max(doubt, std::max(unseen.amount, unseen.noise / 16) / time / scale);
      }
    }
    return doubt;
  }

  bool take_first_ties() {
    bool changed = false;
    for (std::size_t state = 0; state < strategy_.size(); ++state) {
      if (strategy_[state] == kNoOption) continue;
      const std::uint32_t first = arena_.options(state).find([&](std::uint32_t option) {
        return option == strategy_[state] || is_near_tie(option, state);
      });
      changed |= std::exchange(strategy_[state], first) != first;
    }
    return changed;
  }

  bool keeps(const MeanPayoff& best) const {
    for (std::size_t state = 0; state < strategy_.size(); ++state) {
      const double size = rates_->gain_size(state);
      if (std::abs(rates_->gains()[state] - best.gains[state]) > kTie * size ||
          (size > 0) != (best.drifting[state] != 0))
        return false;
    }
    return true;
  }

  const Arena& arena_;
  const CostModel& model_;
  std::span<const double> costs_;
  std::span<const double> times_;
  Strategy strategy_;
  std::unique_ptr<PolicyRates> rates_;
  double margin_ = 0;          ///< A relative difference that rounding cannot explain.
  bool was_answered_ = false;  ///< The hostile side has changed its strategy.
  std::minstd_rand random_;
};

}  // namespace

MeanPayoff solve_mean_payoff(const Arena& arena, const CostModel& cost_model,
                             std::span<const double> costs, std::span<const double> times) {
  return GainIteration(arena, cost_model, costs, times)
      .run(arena.graph().traits.aim.value_or(Objective{}).per_turn);
}

}  // namespace oddsmith

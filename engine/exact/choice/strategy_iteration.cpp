#include "exact/choice/strategy_iteration.h"

#include <bit>
#include <utility>

#include "base/numbers.h"

namespace oddsmith {
namespace {

/// Sweeps are far cheaper than solving a policy, and carry an improvement further.
constexpr int kMaxSweeps = 16;

constexpr int kMaxRoundsTogether = 12;
constexpr std::size_t kSmallComponent = 1000;

template <typename Real>
constexpr Real epsilon() {
  Real step = 1;
  while (1 + step / 2 > 1) step /= 2;
  return step;
}

}  // namespace

template <typename Real>
void StrategyIteration<Real>::read(const Component& component) {
  game_.read(cost_model_, component);
  solver_.restart();
  policy_.resize(game_.size());
  contested_ = false;
  for (std::size_t state = 0; state < game_.size(); ++state) {
    policy_[state] = game_.options(state).first;
    contested_ = contested_ || (is_hostile(state) && game_.options(state).size() > 1);
  }
}

template <typename Real>
void StrategyIteration<Real>::begin(const Component& component) {
  read(component);
  values_.assign(game_.size(), 0);
  margin_ = kTie;
  sweep_greedily();
  sweep_greedily();
}

template <typename Real>
void StrategyIteration<Real>::begin(const Component& component, const Strategy& strategy) {
  read(component);
  for (std::size_t state = 0; state < game_.size(); ++state) {
    const std::uint32_t taken = strategy[game_.source(state)];
    policy_[state] =
        game_.options(state).find([&](auto k) { return game_.option(k).source == taken; });
  }
}

template <typename Real>
[[gnu::always_inline]] inline auto StrategyIteration<Real>::worth(std::uint32_t option) const
    -> Worth {
  const Real constant = game_.option(option).constant;
  Worth worth{constant, magnitude(constant) + cost_model_.least_scale};
  for (const auto& link : game_.links(option)) {
    const Real part = link.chance * values_[link.to];
    worth.value += part;
    worth.scale += magnitude(part);
  }
  return worth;
}

template <typename Real>
PolicyValues StrategyIteration<Real>::evaluate() {
  cost_model_.arena.check_stop();
  values_.clear();
  for (const std::uint32_t option : policy_) values_.push_back(game_.option(option).constant);
  const PolicyValues verdict = solver_.solve(policy_, values_);
  if (verdict != PolicyValues::kSolved) return verdict;

  constexpr Real kRounding = 4 * epsilon<Real>();
  residual_ = kRounding;
  for (std::size_t state = 0; state < game_.size(); ++state) {
    if (!std::isfinite(static_cast<double>(values_[state]))) return PolicyValues::kFailed;
    const Worth taken = worth(policy_[state]);
    residual_ = std::max(residual_, magnitude(taken.value - values_[state]) / taken.scale);
  }
  margin_ = 16 * residual_ + 2 * solver_.accuracy().error;
  return PolicyValues::kSolved;
}

template <typename Real>
PolicyValues StrategyIteration<Real>::optimise(double least_gain) {
  for (std::size_t round = 1;; ++round) {
    const PolicyValues verdict = evaluate();
    if (verdict != PolicyValues::kSolved) return verdict;
    margin_ += least_gain;
    // The player changes only against the hostile side's best reply.
    if (!(contested_ && improve(true)) && !improve(false)) return PolicyValues::kSolved;
    // Only rounding can bring a policy back.
    if (std::has_single_bit(round)) {
      earlier_policy_ = policy_;
    } else if (policy_ == earlier_policy_) {
      return PolicyValues::kFailed;
    }
  }
}

template <typename Real>
PolicyValues StrategyIteration<Real>::optimise_together() {
  for (int round = 0; round < kMaxRoundsTogether; ++round) {
    const PolicyValues verdict = evaluate();
    if (verdict != PolicyValues::kSolved) return verdict;
    if (!sweep_greedily()) return PolicyValues::kSolved;
    // In a small component, solving a policy takes little longer than a sweep.
    if (game_.size() < kSmallComponent) continue;
    for (int sweep = 1; sweep < kMaxSweeps && sweep_greedily();) ++sweep;
  }
  clear_cut_ = false;
  return optimise(0);
}

/// Gives each state its owner's best option, and returns whether the policy changed. Values that
/// are the policy's own stand until it does.
template <typename Real>
bool StrategyIteration<Real>::sweep_greedily() {
  bool changed = false;
  clear_cut_ = true;
  for (std::size_t state = 0; state < game_.size(); ++state) {
    const Real sign = is_hostile(state) ? -1 : 1;
    const std::uint32_t taken = policy_[state];
    Worth best = worth(taken);
    for (const std::uint32_t option : game_.options(state)) {
      if (option == taken) continue;
      const Worth other = worth(option);
      const Real loss = sign * (other.value - best.value);
      const Real scale = std::max(other.scale, best.scale);
      if (loss > (margin_ + kMaxRegret) * scale) continue;
      clear_cut_ = false;
      if (loss >= -margin_ * scale) continue;
      best = other;
      policy_[state] = option;
      changed = true;
    }
    if (magnitude(best.value - values_[state]) > margin_ * best.scale) values_[state] = best.value;
  }
  return changed;
}

/// Returns whether that side changed its policy. If not, the values stand too.
template <typename Real>
bool StrategyIteration<Real>::improve(bool hostile) {
  const std::size_t size = game_.size();
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    bool changed = false;
    for (std::size_t k = 0; k < size; ++k) {
      changed |= improve_state(sweep % 2 == 0 ? k : size - 1 - k, hostile);
    }
    if (!changed) return sweep > 0;
  }
  return true;
}

/// Moves the state's value towards the improving side, as far as that side can be sure of.
template <typename Real>
bool StrategyIteration<Real>::improve_state(std::size_t state, bool hostile) {
  const auto is_better = [&](bool for_hostile, const Worth& a, const Worth& b) {
    const Real gain = for_hostile ? a.value - b.value : b.value - a.value;
    return gain > margin_ * std::max(a.scale, b.scale);
  };
  const bool owner = is_hostile(state);
  const std::uint32_t taken = policy_[state];
  std::uint32_t choice = taken;
  Worth best = worth(taken);
  // The hostile side replies to a fixed policy, while the player must expect any reply.
  if (owner || !hostile) {
    for (const std::uint32_t option : game_.options(state)) {
      if (option == taken) continue;
      if (const Worth other = worth(option); is_better(owner, other, best)) {
        best = other;
        choice = option;
      }
    }
  }
  if (!is_better(hostile, best, {values_[state], best.scale})) return false;
  values_[state] = best.value;
  if (owner == hostile) policy_[state] = choice;
  return policy_[state] != taken;
}

template <typename Real>
template <typename Visit>
void StrategyIteration<Real>::for_each_alternative(Visit visit) const {
  for (std::size_t state = 0; state < game_.size(); ++state) {
    if (game_.options(state).size() == 1) continue;
    const Worth taken = worth(policy_[state]);
    for (const std::uint32_t option : game_.options(state)) {
      if (option == policy_[state]) continue;
      const Worth other = worth(option);
      const Real rise = other.value - taken.value;
      visit(option, is_hostile(state) ? -rise : rise, std::max(taken.scale, other.scale));
    }
  }
}

template <typename Real>
Accuracy StrategyIteration<Real>::accuracy() {
  Accuracy accuracy = solver_.accuracy();
  Real unseen_gain = 0;
  for_each_alternative([&](std::uint32_t /*option*/, Real loss, Real scale) {
    if (loss <= margin_ * scale) unseen_gain = std::max({unseen_gain, residual_, -loss / scale});
  });
  if (unseen_gain == 0) return accuracy;

  // A gain too small to see may be had at every move.
  moves_.assign(game_.size(), 1);
  const bool counted = solver_.solve(policy_, moves_) == PolicyValues::kSolved;
  accuracy.error += static_cast<double>(unseen_gain * std::ranges::max(moves_));
  accuracy.converged = counted && accuracy.error <= kMaxRegret;
  return accuracy;
}

template <typename Real>
void StrategyIteration<Real>::write(Strategy& strategy) const {
  for (std::size_t state = 0; state < game_.size(); ++state) {
    strategy[game_.source(state)] = game_.option(policy_[state]).source;
  }
}

template <typename Real>
void StrategyIteration<Real>::write(std::span<double> values) const {
  for (std::size_t state = 0; state < game_.size(); ++state) {
    values[game_.source(state)] = static_cast<double>(values_[state]);
  }
}

template <typename Real>
void StrategyIteration<Real>::mark_ties(OptionMask& tied) const {
  for_each_alternative([&](std::uint32_t option, Real loss, Real scale) {
    tied[game_.option(option).source] = loss <= tie_width(static_cast<double>(scale));
  });
}

template <typename Real>
bool StrategyIteration<Real>::take_first_ties() {
  bool changed = false;
  for (std::size_t state = 0; state < game_.size(); ++state) {
    if (policy_[state] == game_.options(state).first) continue;
    const Worth taken = worth(policy_[state]);
    const std::uint32_t first = game_.options(state).find(
        [&](std::uint32_t option) { return is_tied(worth(option), taken, is_hostile(state)); });
    changed |= std::exchange(policy_[state], first) != first;
  }
  return changed;
}

template <typename Real>
bool StrategyIteration<Real>::attains(std::span<const double> values) const {
  for (std::size_t state = 0; state < game_.size(); ++state) {
    const Real regret = magnitude(values_[state] - values[game_.source(state)]);
    if (regret > kMaxRegret * worth(policy_[state]).scale) return false;
  }
  return true;
}

template class StrategyIteration<double>;
template class StrategyIteration<Quad>;

}  // namespace oddsmith

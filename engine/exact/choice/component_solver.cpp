#include "exact/choice/component_solver.h"

#include <cmath>
#include <memory>
#include <numeric>

#include "base/parallel.h"
#include "exact/choice/value_iteration.h"

namespace oddsmith {
namespace {

/// Chasing smaller gains than this takes many rounds, and matters only in very long games.
constexpr double kNegligibleGain = 1e-15;
/// From here on a policy is dear to solve and a copy of the component takes much memory.
constexpr std::uint32_t kStatesToIterateValues = 20'000;
/// Looks at a state, on average, before the search for a way out is given up.
constexpr std::size_t kLooksForWayOut = 64;
constexpr std::size_t kStatesToShowProgress = 100'000;

}  // namespace

template <typename Finish>
bool ComponentSolver::solve_single(std::size_t state, Finish finish) {
  const OptionRange options = cost_model_.arena.options(state);
  if (options.size() == 0) return true;
  const bool hostile = cost_model_.hostile[state] != 0;
  OptionWorth<double> best{hostile ? -kInfinity : kInfinity, 0};
  bool all_move = true;
  worths_.clear();
  for (const std::uint32_t option : options) {
    OptionWorth<double> worth{0, 0};
    double moving = 0;
    for (const Edge& edge :
         cost_model_.allows(option) ? cost_model_.arena.edges(option) : std::span<const Edge>()) {
      const double chance = cost_model_.weights.chance(edge.slot);
      worth.value += chance * cost_model_.costs[index(edge.slot)];
      if (index(edge.to) == state) continue;
      moving += chance;
      worth.value += chance * cost_model_.values[index(edge.to)];
    }
    all_move = all_move && moving > 0;
    worth.value = moving > 0 ? worth.value / moving : kNaN;
    worth.scale = std::abs(worth.value) + cost_model_.least_scale;
    if (hostile ? worth.value > best.value : worth.value < best.value) best = worth;
    worths_.push_back(worth);
  }
  cost_model_.values[state] = best.value;
  if (!std::isfinite(best.value)) accuracy_.converged = false;
  for (const std::uint32_t option : options) {
    const OptionWorth<double>& worth = worths_[option - options.first];
    if (std::isfinite(worth.value) && is_tied(worth, best, hostile)) finish(option);
  }
  return all_move;
}

/// `verdict` is that of `fast_`. Where doubt remains, goes on from its policy with more digits.
template <typename Finish>
void ComponentSolver::solve_by_policies(const Component& component, Strategy& strategy,
                                        PolicyValues verdict, Finish finish) {
  const auto concludes = [&](auto& iteration, PolicyValues found, bool last_try) {
    const bool solved = found == PolicyValues::kSolved;
    const Accuracy accuracy = solved ? iteration.accuracy() : Accuracy{.converged = false};
    if (solved) iteration.write(strategy);
    if (!accuracy.converged && !last_try) return false;
    iteration.write(cost_model_.values);
    accuracy_ = worse_of(accuracy_, {accuracy.solver, accuracy.error, accuracy.converged});
    finish(iteration);
    return true;
  };
  if (concludes(fast_, verdict, false)) return;
  precise_.begin(component, strategy);
  if (concludes(precise_, precise_.optimise(kNegligibleGain), false)) return;
  precise_.begin(component, strategy);
  concludes(precise_, precise_.optimise(0), true);
}

void ComponentSolver::improve(const Component& component, Strategy& strategy, OptionMask& tied) {
  if (component.size() == 1 && cost_model_.hurry == 0) {
    const std::size_t state = index(component.states[0]);
    solve_single(state, [&](std::uint32_t option) { tied[strategy[state] = option] = 1; });
    return;
  }
  fast_.begin(component, strategy);
  solve_by_policies(component, strategy, fast_.optimise(0),
                    [&](auto& iteration) { iteration.mark_ties(tied); });
}

bool ComponentSolver::solve_if_always_left(const Component& component, Strategy& strategy) {
  if (component.size() == 1) {
    const std::size_t state = index(component.states[0]);
    return solve_single(
        state, [&](std::uint32_t option) { strategy[state] = std::min(strategy[state], option); });
  }
  if (!is_always_left(component)) return false;
  if (component.size() >= kStatesToIterateValues && cost_model_.options.solver == Solver::kAuto) {
    const Accuracy found = iterate_values(cost_model_, component, strategy);
    if (found.converged) {
      accuracy_ = worse_of(accuracy_, {.solver = found.solver, .iterations = found.iterations});
      iteration_errors_.push_back(found.error);
      return true;
    }
    fast_.begin(component, strategy);
  } else {
    fast_.begin(component);
  }
  const PolicyValues verdict = fast_.optimise_together();
  fast_.write(strategy);
  if (verdict == PolicyValues::kSolved && fast_.is_clear_cut()) {
    fast_.write(cost_model_.values);
    accuracy_ = worse_of(accuracy_, fast_.policy_accuracy());
    return true;
  }
  // A loss too small to count in one move may add up in a loop.
  solve_by_policies(component, strategy, verdict, [&](auto& iteration) {
    if (iteration.take_first_ties() && iteration.evaluate() == PolicyValues::kSolved &&
        iteration.attains(cost_model_.values))
      iteration.write(strategy);
  });
  return true;
}

/// A state leaves if each of its options may lead outside, or to a state that leaves.
bool ComponentSolver::is_always_left(const Component& component) {
  leaves_.assign(component.size(), 0);
  leaves_.push_back(1);
  undecided_.resize(component.size());
  std::iota(undecided_.begin(), undecided_.end(), 0);
  const auto may_leave = [&](const Edge& edge) {
    return leaves_[component.place_of(edge.to)] != 0;
  };
  const auto decide = [&](std::uint32_t place) {
    for (const std::uint32_t option : cost_model_.arena.options(index(component.states[place]))) {
      if (std::ranges::none_of(cost_model_.arena.edges(option), may_leave)) return false;
    }
    leaves_[place] = 1;
    return true;
  };
  for (std::size_t looks = 0; looks < kLooksForWayOut * component.size();) {
    cost_model_.arena.check_stop();
    looks += undecided_.size();
    if (std::erase_if(undecided_, decide) == 0) return false;
    if (undecided_.empty()) return true;
    std::ranges::reverse(undecided_);
  }
  return false;
}

std::optional<Accuracy> solve_components(
    CostModel& cost_model, const StateMask& within,
    const std::function<bool(ComponentSolver&, const Component&)>& solve) {
  std::vector<std::unique_ptr<ComponentSolver>> solvers(worker_count());
  const auto work = [&](const Component& component, std::size_t worker) {
    if (!solvers[worker]) solvers[worker] = std::make_unique<ComponentSolver>(cost_model);
    return solve(*solvers[worker], component);
  };
  const std::size_t states = cost_model.arena.state_count() - std::ranges::count(within, 0);
  const auto report = [&](std::size_t done) {
    cost_model.arena.check_stop();
    PointProgress* progress = cost_model.options.progress;
    if (progress != nullptr && states >= kStatesToShowProgress)
      progress->show_best_play(states - done);
  };
  report(0);
  if (!for_each_component(cost_model.arena.graph(), within, work, report)) return std::nullopt;

  Accuracy accuracy{.error = 4 * kEpsilon};
  std::vector<double> errors;
  for (const std::unique_ptr<ComponentSolver>& solver : solvers) {
    if (!solver) continue;
    accuracy = worse_of(accuracy, solver->accuracy());
    errors.insert(errors.end(), solver->iteration_errors().begin(),
                  solver->iteration_errors().end());
  }
  std::ranges::sort(errors);  // So that their sum does not depend on which thread found which.
  accuracy.error = std::accumulate(errors.begin(), errors.end(), accuracy.error);
  return accuracy;
}

}  // namespace oddsmith

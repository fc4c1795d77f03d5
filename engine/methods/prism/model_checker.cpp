#include "methods/prism/model_checker.h"

#include <algorithm>

#include "base/large_vector.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "base/text.h"
#include "exact/best_play.h"
#include "exact/choice/attractor.h"
#include "exact/totals/long_run.h"
#include "models/prism/lowering.h"

namespace oddsmith::prism {
namespace {

/// Edges followed in all, for a bound on steps.
constexpr double kMaxSteppingWork = 1e12;

using Values = std::vector<double>;

class PropertyChecker {
 public:
  PropertyChecker(const StateSpace& space, const Property& property, const ExactOptions& options)
      : space_(space),
        property_(property),
        options_(options),
        holding_(space.where(property.holding)),
        target_(space.where(property.target)) {
    if (property.threshold)
      limit_ = space.instance.constant(property.threshold->value, ValueType::kDouble);
  }

  CheckedProperty check() {
    const std::vector<StateId> states =
        property_.filter ? marked_states(space_.where(property_.filter)) : space_.initial;
    if (states.empty())
      throw InputError(property_.location, "no state meets the filter of {}",
                       ticked(property_.name));
    const Values all = values(states);
    const auto [least, most] =
        std::ranges::minmax(states, {}, [&](StateId state) { return all[index(state)]; });
    const double low = all[index(least)], high = all[index(most)];
    if (const auto& threshold = property_.threshold)
      return {meets(*threshold, threshold->is_least ? low : high) ? 1.0 : 0.0, accuracy_};
    if (!property_.filter && low < high * (1 - kTie)) {
      throw InputError(
          property_.location,
          "{} runs from {} to {} over the initial states; pick one with filter(max, ..., \"init\")",
          ticked(property_.name), readable(low), readable(high));
    }
    return {property_.filter_maximizes ? high : low, accuracy_};
  }

  StateGraph paths() {
    const bool is_reward = property_.measure == Measure::kReward;
    StateGraph stopped = is_reward
                             ? reward_graph()
                             : space_.stopped_at(target_, certainties(property_.maximize).never);
    if (!stopped.has_choices()) return stopped;
    const BestPlay best = find_best_play(with_objective(stopped), space_.weights, options_);
    if (!best.accuracy.converged) throw TooLarge("no best scheduler could be established");
    return follow_policy(stopped, best.policy);
  }

 private:
  using Measure = Property::Measure;

  /// Whether only a probability's being 0 or 1 matters. Rounding must then play no part.
  bool is_qualitative() const {
    return property_.measure == Measure::kProbability && (limit_ == 0 || limit_ == 1);
  }

  bool meets(const Property::Threshold& threshold, double value) {
    const double gap = std::abs(value - limit_);
    if (value == limit_ || (!is_qualitative() && gap <= kTie * std::abs(limit_)))
      return !threshold.is_strict;
    if (gap <= accuracy_.error * std::abs(limit_)) accuracy_.converged = false;
    return (value > limit_) == threshold.is_least;
  }

  /// By state. Only those of `states` need be right.
  Values values(std::span<const StateId> states) {
    const double first = steps_of(property_.first_step, space_.instance, 0);
    const double last = steps_of(property_.last_step, space_.instance, kInfinity);
    if (property_.measure >= Measure::kSteadyState) return long_run_rates(states);
    if (property_.measure == Measure::kReward) return expected_rewards();
    if (property_.measure == Measure::kCumulative)
      return step_back(Values(target_.size()), holding_, last);
    if (last < first)
      throw InputError(property_.location, "the bounds on steps are the wrong way round");
    Values chances = std::isinf(last) ? probabilities()
                                      : step_back(Values(target_.begin(), target_.end()),
                                                  undecided(), last - first);
    for (std::size_t s = 0; first > 0 && s < chances.size(); ++s) chances[s] *= holding_[s];
    return step_back(std::move(chances), holding_, first);
  }

  /// The states in which a path has neither met the target nor failed.
  StateMask undecided() const {
    StateMask open = holding_;
    for (std::size_t s = 0; s < open.size(); ++s) open[s] = open[s] != 0 && target_[s] == 0 ? 1 : 0;
    return open;
  }

  /// The states from which the target has probability 0, and those from which it has 1.
  struct Certainties {
    StateMask never;
    StateMask sure;
  };

  /// Under the scheduler that makes the target likeliest, or else under the opposite one.
  Certainties certainties(bool maximize) const {
    const StateMask open = undecided();
    if (!space_.graph.has_choices()) {
      StateMask never = complement(states_reaching(space_.graph, target_, open));
      StateMask sure = complement(states_reaching(space_.graph, never, open));
      return {std::move(never), std::move(sure)};
    }
    const Arena arena(space_.graph, options_.stop);
    OptionMask allowed(arena.option_count());
    for (std::size_t option = 0; option < allowed.size(); ++option)
      allowed[option] = open[arena.owner(option)];
    const Resistance resistance{.hostile = StateMask(maximize ? 0 : target_.size(), 1)};
    StateMask never = complement(attract(arena, allowed, target_, resistance).states);
    StateMask sure = maximize ? attract_surely(arena, allowed, target_).states
                              : complement(attract(arena, allowed, never).states);
    return {std::move(never), std::move(sure)};
  }

  Values probabilities() {
    const auto [never, sure] = certainties(property_.maximize);
    Values chances =
        is_qualitative() ? Values(sure.size(), 0.5) : solve(space_.stopped_at(sure, never));
    for (std::size_t s = 0; s < sure.size(); ++s)
      chances[s] = sure[s] != 0 ? 1 : never[s] != 0 ? 0 : chances[s];
    return chances;
  }

  /// A path has missed once its reward is infinite: the target may be missed under the scheduler
  /// that the property asks for.
  StateGraph reward_graph() const {
    const StateMask infinite = complement(certainties(!property_.maximize).sure);
    return without_risks(space_.stopped_at(target_, infinite));
  }

  /// Takes away the options that may lead to a miss.
  static StateGraph without_risks(StateGraph graph) {
    if (!graph.has_choices() || std::ranges::count(graph.endings, kMissed) == 0) return graph;
    StateGraph safe{.traits = graph.traits,
                    .start = graph.start,
                    .endings = graph.endings,
                    .first_option = {0},
                    .opponents = graph.opponents,
                    .first_edge = {0}};
    const auto misses = [&](const Edge& edge) { return graph.endings[index(edge.to)] == kMissed; };
    for (std::size_t s = 0; s < graph.state_count(); ++s) {
      for (std::size_t option = 0; option < graph.option_count(state_id(s)); ++option) {
        const std::span<const Edge> edges = graph.option_edges(state_id(s), option);
        if (std::ranges::any_of(edges, misses)) continue;
        safe.edges.insert(safe.edges.end(), edges.begin(), edges.end());
        safe.first_edge.push_back(static_cast<std::uint32_t>(safe.edges.size()));
      }
      safe.first_option.push_back(static_cast<std::uint32_t>(safe.first_edge.size() - 1));
    }
    return safe;
  }

  /// Nothing unless every scheduler surely reaches the target, as in most models.
  std::optional<Values> rewards_if_sure() {
    const StateGraph graph = with_objective(space_.stopped_at(target_, StateMask(target_.size())));
    std::optional<BestPlay> best = play_stopping_game(graph, space_.weights, options_);
    if (!best) return std::nullopt;
    accuracy_ = best->accuracy;
    return std::move(best->values);
  }

  Values expected_rewards() {
    if (auto rewards = space_.graph.has_choices() ? rewards_if_sure() : std::nullopt)
      return std::move(*rewards);
    StateGraph graph = reward_graph();
    const std::vector<EndingId> endings = graph.endings;
    Values rewards = solve(std::move(graph));
    for (std::size_t s = 0; s < rewards.size(); ++s) {
      if (endings[s] != kNotEnded) rewards[s] = endings[s] == kMissed ? kInfinity : 0;
    }
    return rewards;
  }

  StateGraph with_objective(StateGraph graph) const {
    const bool of_ending = property_.measure == Measure::kProbability;
    graph.traits.aim = {.maximize = property_.maximize,
                        .of_ending = of_ending,
                        .subject = of_ending ? index(kReached) : space_.counter_of(property_)};
    return graph;
  }

  /// The values of the states that have not ended, each of which has a path to an ending.
  Values solve(StateGraph graph) {
    if (graph.has_choices()) {
      BestPlay best = find_best_play(with_objective(std::move(graph)), space_.weights, options_);
      accuracy_ = best.accuracy;
      return std::move(best.values);
    }
    StateMask unknown(graph.state_count());
    Values values = large_vector<double>(graph.state_count());
    const std::size_t counter = space_.counter_of(property_);
    parallel_for_ranges(values.size(), kStatesInRange, [&](std::size_t first, std::size_t last) {
      for (std::size_t s = first; s < last; ++s) {
        unknown[s] = graph.has_ended(state_id(s)) ? 0 : 1;
        for (const Edge& edge : graph.edges_of(state_id(s))) {
          const double gain = property_.measure == Measure::kReward
                                  ? space_.weights.cost(counter, edge.slot)
                              : graph.endings[index(edge.to)] == kReached ? 1
                                                                          : 0;
          values[s] += space_.weights.chance(edge.slot) * gain;
        }
      }
    });
    LinearSystem system(graph, unknown, {}, options_);
    system.factor(space_.weights);
    system.solve(values);
    accuracy_ = system.accuracy(0);
    return values;
  }

  /// What taking `edges` is worth, given the values a step later.
  double worth(std::span<const Edge> edges, const Values& later, const double* costs) const {
    if (is_qualitative()) {
      const auto [low, high] =
          std::ranges::minmax(edges, {}, [&](const Edge& edge) { return later[index(edge.to)]; });
      return later[index(low.to)] == later[index(high.to)] ? later[index(low.to)] : 0.5;
    }
    double sum = 0;
    for (const Edge& edge : edges) {
      sum += space_.weights.chance(edge.slot) *
             (later[index(edge.to)] + (costs != nullptr ? costs[index(edge.slot)] : 0));
    }
    return sum;
  }

  /// Backward induction over so many steps. The states outside `open` keep their values.
  Values step_back(Values values, const StateMask& open, double steps) {
    const StateGraph& graph = space_.graph;
    const double* costs = property_.measure == Measure::kCumulative
                              ? space_.weights.costs(space_.counter_of(property_))
                              : nullptr;
    Values earlier = values;
    for (double step = 0; step < steps; ++step) {
      throw_if_stopped(options_.stop);
      if (step * static_cast<double>(graph.edges.size()) > kMaxSteppingWork)
        throw TooLarge("{} has too many steps for a model of this size", ticked(property_.name));
      std::size_t widest = 0;
      for (std::size_t s = 0; s < values.size(); ++s) {
        for (std::size_t option = 0; open[s] != 0 && option < graph.option_count(state_id(s));
             ++option) {
          const std::span<const Edge> edges = graph.option_edges(state_id(s), option);
          const double value = worth(edges, values, costs);
          if (option == 0 || (value > earlier[s]) == property_.maximize) earlier[s] = value;
          widest = std::max(widest, edges.size());
        }
      }
      // All terms have one sign, so each step adds at most this to the relative error.
      if (!is_qualitative()) accuracy_.error += static_cast<double>(widest + 2) * kEpsilon;
      if (earlier == values) break;
      std::swap(values, earlier);
    }
    return values;
  }

  Values long_run_rates(std::span<const StateId> states) {
    StateGraph graph = space_.graph;
    Values rates(graph.state_count());
    for (const StateId state : states) {
      graph.start = state;
      const Reachability reachability(graph);
      LongRun long_run(graph, reachability, options_);
      long_run.take(space_.weights);
      rates[index(state)] = long_run.rate(space_.counter_of(property_), 0);
      const Accuracy& found = long_run.accuracy(0);
      if (accuracy_.converged && (!found.converged || found.error >= accuracy_.error))
        accuracy_ = found;
      if (!std::isfinite(rates[index(state)])) accuracy_.converged = false;
    }
    return rates;
  }

  const StateSpace& space_;
  const Property& property_;
  const ExactOptions& options_;
  StateMask holding_;
  StateMask target_;
  double limit_ = kNaN;  ///< Of the threshold.
  Accuracy accuracy_;
};

}  // namespace

CheckedProperty check_property(const StateSpace& space, const Property& property,
                               const ExactOptions& options) {
  return PropertyChecker(space, property, options).check();
}

StateGraph chain_of_paths(const StateSpace& space, const Property& property,
                          const ExactOptions& options) {
  return PropertyChecker(space, property, options).paths();
}

}  // namespace oddsmith::prism

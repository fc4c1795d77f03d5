#include "exact/best_play.h"

#include <algorithm>

#include "base/large_vector.h"
#include "base/numbers.h"
#include "exact/choice/component_solver.h"
#include "exact/choice/mean_payoff.h"
#include "exact/choice/region.h"
#include "exact/choice/ties.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

constexpr double kHurry = 1e-12;
/// Of the largest cost. It tips a loop that breaks even, and no other.
constexpr double kTollShare = 1e-9;

/// Turns the numbers of options in the arena into their numbers within their states.
std::vector<std::uint32_t> policy_of(Strategy strategy, const NumberedOptions& arena) {
  for (std::size_t state = 0; state < strategy.size(); ++state) {
    strategy[state] =
        strategy[state] == kNoOption ? 0 : strategy[state] - arena.options(state).first;
  }
  return strategy;
}

std::vector<double> with_sign(std::vector<double> values, bool negated) {
  for (double& value : values) value = negated ? 0 - value : value;
  return values;
}

BestPlay play_for_rate(const Arena& arena, const Weights& weights, const ExactOptions& options) {
  const bool maximize = arena.graph().traits.aim.value_or(Objective{}).maximize;
  const CostModel cost_model = counter_costs(arena, weights, options, maximize);
  MeanPayoff found =
      solve_mean_payoff(arena, cost_model, mean_costs(cost_model, cost_model.costs),
                        mean_costs(cost_model, {weights.costs(kLength), weights.slot_count()}));
  return {policy_of(std::move(found.strategy), arena), with_sign(std::move(found.gains), maximize),
          found.accuracy};
}

bool any(const StateMask& mask) { return std::ranges::count(mask, 1) > 0; }
bool all(const StateMask& mask) { return std::ranges::count(mask, 0) == 0; }

/// Splits a game into the states whose values the graph alone decides, and Regions to be solved.
/// Throughout, the player is the side that needs the game to end, and wants a low total.
class BestPlaySearch {
 public:
  BestPlaySearch(const StateGraph& graph, const Weights& weights, const ExactOptions& options)
      : arena_(graph, options.stop),
        aim_(graph.traits.aim.value_or(Objective{})),
        weights_(weights),
        options_(options),
        findings_{Strategy(graph.state_count(), kNoOption), OptionMask(arena_.option_count())} {}

  BestPlay run() {
    BestPlay best{.values = aim_.of_ending ? play_for_ending() : play_for_counter()};
    const Strategy chosen = break_ties();
    // A chance of never ending may be too small to have been told from none.
    const std::size_t start = index(arena_.graph().start);
    if (std::isinf(best.values[start]) && surely_ending(chosen)[start]) {
      findings_.accuracy.converged = false;
    }
    best.policy = policy_of(chosen, arena_);
    best.accuracy = findings_.accuracy;
    return best;
  }

 private:
  CostModel with_all_options(CostModel cost_model) const {
    cost_model.allowed = arena_.all_options();
    return cost_model;
  }

  std::vector<double> play_for_ending() {
    StateMask targets(arena_.state_count());
    for (std::size_t state = 0; state < targets.size(); ++state) {
      targets[state] = arena_.graph().endings[state] == ending_id(aim_.subject);
    }
    std::vector<double> values = play_to_reach(targets, choices_of(arena_, false));
    for (double& value : values) value = std::abs(value);
    return values;
  }

  /// Settles all states but `targets`. Returns the chances of reaching those, negated.
  const std::vector<double>& play_to_reach(const StateMask& targets, const StateMask& hostile) {
    CostModel cost_model = with_all_options(no_costs(arena_, weights_, options_, hostile));
    Attraction hopeful = attract(arena_, cost_model.allowed, targets, {.hostile = hostile});
    const auto gives_hope = [&](const Edge& edge) { return hopeful.states[index(edge.to)] != 0; };
    for (std::size_t state = 0; state < targets.size(); ++state) {
      if (targets[state]) cost_model.values[state] = -1;
      if (hopeful.states[state]) continue;
      for (const std::uint32_t option : arena_.options(state)) {
        findings_.tied[option] = std::ranges::none_of(arena_.edges(option), gives_hope);
      }
    }
    return solve_region(std::move(cost_model), hopeful.strategy);
  }

  const std::vector<double>& solve_region(CostModel cost_model, const Strategy& start) {
    Region& region = regions_.emplace_back(std::move(cost_model), start, findings_);
    return region.values();
  }

  /// Whether the player wants more of the counter. With two sides, the player is the one who pays.
  bool player_maximizes() const {
    if (!any(choices_of(arena_, true))) return false;
    if (!any(choices_of(arena_, false))) return true;
    const std::span costs(weights_.costs(aim_.subject), weights_.slot_count());
    return std::ranges::max(costs) <= 0;
  }

  CostModel counter_model(bool maximizes) const {
    return with_all_options(counter_costs(arena_, weights_, options_, maximizes));
  }

  /// The loops that can be played, if the player gains in any of them.
  std::optional<Loops> loops_with_gains(const CostModel& cost_model) const {
    if (std::ranges::none_of(cost_model.costs, [](double cost) { return cost < 0; })) return {};
    Loops loops = find_loops(arena_, cost_model.allowed);
    const auto gains = [&](const Edge& edge) { return cost_model.costs[index(edge.slot)] < 0; };
    for (std::size_t option = 0; option < arena_.option_count(); ++option) {
      if (loops.options[option] && std::ranges::any_of(arena_.edges(option), gains)) return loops;
    }
    return {};
  }

  /// The hostile side, which leaves the loops that it alone keeps up at no cost.
  Resistance resistance_to_ending(const CostModel& cost_model) const {
    if (!any(cost_model.hostile)) return {};
    Resistance resistance{.hostile = cost_model.hostile};
    OptionMask free(arena_.option_count());
    const auto is_free = [&](const Edge& edge) { return cost_model.costs[index(edge.slot)] == 0; };
    for (std::size_t state = 0; state < arena_.state_count(); ++state) {
      if (arena_.options(state).size() == 1) resistance.hostile[state] = 1;
      for (const std::uint32_t option : arena_.options(state)) {
        free[option] =
            resistance.hostile[state] && std::ranges::all_of(arena_.edges(option), is_free);
      }
    }
    resistance.idle = find_loops(arena_, std::move(free));
    return resistance;
  }

  /// Best play of the game that breaks off once in a long while, and so has no endless loops. If it
  /// surely ends the real game from every state, improving on it gives best play there too.
  std::optional<Strategy> play_in_a_hurry(CostModel cost_model) const {
    const Attraction ending = attract(arena_, cost_model.allowed, arena_.ended());
    if (!all(ending.states)) return std::nullopt;
    cost_model.hurry = kHurry;
    QualitativeSets trial = findings_;
    const Region solved(std::move(cost_model), ending.strategy, trial);
    if (!all(surely_ending(trial.strategy))) return std::nullopt;
    return trial.strategy;
  }

  std::vector<double> play_for_counter() {
    const bool maximizes = player_maximizes();
    CostModel cost_model = counter_model(maximizes);
    const std::optional<Loops> loops = loops_with_gains(cost_model);
    Attraction sure = attract_surely(arena_, cost_model.allowed, arena_.ended(),
                                     resistance_to_ending(cost_model));
    Attraction gaining{.states = StateMask(arena_.state_count())};
    if (loops) gaining = find_endless_gain(arena_, cost_model, *loops, findings_.accuracy);
    // Between two sides, the graph cannot tell whom such a loop favours.
    const bool is_contested = loops && any(cost_model.hostile);
    if (is_contested && (any(gaining.states) || !all(sure.states))) {
      if (std::optional<Strategy> start = play_in_a_hurry(counter_model(maximizes))) {
        cost_model.allowed = arena_.all_options();
        sure = {StateMask(arena_.state_count(), 1), std::move(*start)};
        gaining.states.assign(arena_.state_count(), 0);
      } else {
        return with_sign(play_by_drift(counter_model(maximizes)), maximizes);
      }
    }

    StateMask settled = sure.states;
    for (std::size_t state = 0; state < settled.size(); ++state) {
      if (!gaining.states[state]) continue;
      settled[state] = 1;
      sure.strategy[state] = kNoOption;
      findings_.strategy[state] = gaining.strategy[state];
    }
    if (!all(settled)) play_to_reach(settled, cost_model.hostile);
    std::vector<double> values = solve_region(std::move(cost_model), sure.strategy);
    // A loop that the hostile side cannot leave shows only when a policy closes it.
    if (is_contested && !findings_.accuracy.converged)
      return with_sign(play_by_drift(counter_model(maximizes)), maximizes);
    for (std::size_t state = 0; state < values.size(); ++state) {
      if (!settled[state]) values[state] = kInfinity;
      if (gaining.states[state]) values[state] = -kInfinity;
    }
    return with_sign(std::move(values), maximizes);
  }

  /// Two sides first play for the drift: the mean cost a move in the long run. Where that is not 0,
  /// the total is infinite. Elsewhere they play for the total, by options that keep it finite.
  ///
  /// A loop that breaks even is tipped by a toll on each move, so that the player has to leave it.
  /// The hostile side's idle loops are free of it, unless that side then stays in one for good.
  std::vector<double> play_by_drift(CostModel cost_model) {
    const auto [least, most] = std::ranges::minmax(cost_model.costs);
    const double toll = kTollShare * std::max(-least, most);
    const std::vector<double> costs = mean_costs(cost_model, cost_model.costs);
    const OptionMask idle = resistance_to_ending(cost_model).idle.options;
    MeanPayoff drift;
    Strategy start;
    for (int attempt = 0; attempt < 3 && start.empty(); ++attempt) {
      std::vector<double> tolled = costs;
      for (std::size_t option = 0; option < tolled.size(); ++option) {
        if (attempt > (idle[option] ? 1 : 0)) tolled[option] += toll;
      }
      drift = solve_mean_payoff(arena_, cost_model, tolled, std::vector<double>(costs.size(), 1));
      cost_model.allowed = options_avoiding(drift.drifting);
      start = ending_where_finite(drift, attempt == 1 ? &cost_model : nullptr);
    }
    regions_.clear();
    findings_ = {drift.strategy, OptionMask(arena_.option_count()), drift.accuracy};
    if (start.empty() || !drift.accuracy.converged) {
      findings_.accuracy.converged = false;
      return drift.gains;
    }
    std::vector<double> values = solve_region(std::move(cost_model), start);
    for (std::size_t state = 0; state < values.size(); ++state) {
      if (drift.drifting[state]) values[state] = drift.gains[state] < 0 ? -kInfinity : kInfinity;
    }
    return values;
  }

  /// The options that neither lie in `states` nor may lead there.
  OptionMask options_avoiding(const StateMask& states) const {
    const auto enters = [&](const Edge& edge) { return states[index(edge.to)] != 0; };
    OptionMask options = arena_.all_options();
    for (std::size_t option = 0; option < options.size(); ++option) {
      if (states[arena_.owner(option)] || std::ranges::any_of(arena_.edges(option), enters))
        options[option] = 0;
    }
    return options;
  }

  /// The strategy of the states with no drift, or nothing if it may not end the game there. With
  /// `idling`, the hostile side leaves its loops by any option that is allowed.
  Strategy ending_where_finite(const MeanPayoff& drift, const CostModel* idling) const {
    Strategy strategy = drift.strategy;
    OptionMask usable = arena_.options_of(strategy);
    const StateMask ending = attract(arena_, usable, arena_.ended()).states;
    for (std::size_t option = 0; option < usable.size() && idling != nullptr; ++option) {
      if (idling->hostile[arena_.owner(option)]) usable[option] = idling->allowed[option];
    }
    const Attraction mended = attract(arena_, usable, ending);
    for (std::size_t state = 0; state < strategy.size(); ++state) {
      if (!drift.drifting[state] && !mended.states[state]) return {};
      if (!ending[state]) strategy[state] = mended.strategy[state];
      if (drift.drifting[state]) strategy[state] = kNoOption;
    }
    return strategy;
  }

  Strategy break_ties() {
    for (const std::uint32_t option : findings_.strategy) {
      if (option != kNoOption) findings_.tied[option] = 1;
    }
    while (true) {
      Strategy chosen = first_that_ends(arena_, findings_.tied);
      bool untied = false;
      for (const Region& region : regions_) untied |= region.untie_where_worse(chosen, findings_);
      if (!untied) return chosen;
    }
  }

  StateMask surely_ending(const Strategy& strategy) const {
    OptionMask taken = arena_.options_of(strategy);
    return attract_surely(arena_, taken, arena_.ended()).states;
  }

  Arena arena_;
  Objective aim_;
  const Weights& weights_;
  const ExactOptions& options_;
  QualitativeSets findings_;
  std::vector<Region> regions_;
};

}  // namespace

std::optional<BestPlay> play_stopping_game(const StateGraph& graph, const Weights& weights,
                                           const ExactOptions& options) {
  const NumberedOptions arena(graph, options.stop);
  const Objective aim = graph.traits.aim.value_or(Objective{});
  CostModel cost_model = aim.of_ending
                             ? no_costs(arena, weights, options, choices_of(arena, !aim.maximize))
                             : counter_costs(arena, weights, options, aim.maximize);
  for (std::size_t state = 0; state < arena.state_count() && aim.of_ending; ++state) {
    if (graph.endings[state] == ending_id(aim.subject))
      cost_model.values[state] = aim.maximize ? -1 : 1;
  }
  Strategy strategy = large_vector(arena.state_count(), kNoOption);
  const std::optional<Accuracy> accuracy =
      solve_components(cost_model, {}, [&](ComponentSolver& solver, const Component& component) {
        return solver.solve_if_always_left(component, strategy);
      });
  if (!accuracy) return std::nullopt;
  return BestPlay{policy_of(std::move(strategy), arena),
                  with_sign(std::move(cost_model.values), aim.maximize), *accuracy};
}

BestPlay find_best_play(const StateGraph& graph, const Weights& weights,
                        const ExactOptions& options) {
  CHECK(graph.traits.aim && weights.points() == 1);
  if (graph.traits.aim->per_turn)
    return play_for_rate(Arena(graph, options.stop), weights, options);
  std::optional<BestPlay> best = play_stopping_game(graph, weights, options);
  return best ? std::move(*best) : BestPlaySearch(graph, weights, options).run();
}

StateGraph follow_policy(const StateGraph& graph, std::span<const std::uint32_t> policy) {
  StateGraph followed{.traits = graph.traits,
                      .start = graph.start,
                      .endings = graph.endings,
                      .first_edge = {0},
                      .states = graph.states};
  followed.traits.aim.reset();
  for (std::size_t state = 0; state < graph.state_count(); ++state) {
    if (!graph.has_ended(state_id(state))) {
      const std::span<const Edge> edges = graph.option_edges(state_id(state), policy[state]);
      followed.edges.insert(followed.edges.end(), edges.begin(), edges.end());
    }
    followed.first_edge.push_back(followed.edges.size());
  }
  return followed;
}

StateGraph follow_from_start(const StateGraph& graph, std::vector<std::uint32_t> policy) {
  const auto edges_of = [&](StateId state) {
    return graph.has_ended(state) ? std::span<const Edge>()
                                  : graph.option_edges(state, policy[index(state)]);
  };
  // In the order of the states, so that memory is read in order. Only a move back to a new state
  // is followed at once.
  std::vector<bool> reached(graph.state_count());
  std::vector<StateId> kept;
  reached[index(graph.start)] = true;
  std::size_t edge_count = 0;
  for (std::size_t state = 0; state < reached.size(); ++state) {
    if (reached[state]) kept.push_back(state_id(state));
    while (!kept.empty()) {
      const std::span<const Edge> edges = edges_of(kept.back());
      kept.pop_back();
      edge_count += edges.size();
      for (const Edge& edge : edges) {
        if (index(edge.to) < state && !reached[index(edge.to)]) kept.push_back(edge.to);
        reached[index(edge.to)] = true;
      }
    }
  }
  for (std::size_t state = 0; state < reached.size(); ++state) {
    if (reached[state]) kept.push_back(state_id(state));
  }

  StateGraph followed{.traits = graph.traits, .first_edge = {0}, .states = graph.states.only(kept)};
  followed.traits.aim.reset();
  followed.endings.reserve(kept.size());
  reserve_more(followed.first_edge, kept.size());
  reserve_more(followed.edges, edge_count);
  for (const StateId state : kept) {
    for (const Edge& edge : edges_of(state)) followed.edges.push_back(edge);
    // The policy has served here, and its place holds the state's new number.
    policy[index(state)] = followed.endings.size();
    followed.endings.push_back(graph.endings[index(state)]);
    followed.first_edge.push_back(followed.edges.size());
  }
  for (Edge& edge : followed.edges) edge.to = state_id(policy[index(edge.to)]);
  followed.start = state_id(policy[index(graph.start)]);
  return followed;
}

}  // namespace oddsmith

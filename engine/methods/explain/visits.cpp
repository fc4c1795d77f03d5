#include "methods/explain/visits.h"

namespace oddsmith::explain {
namespace {

std::vector<double> expected_turns_left(const PlayedChain& game) {
  const StateGraph& graph = game.graph();
  const StateMask unknown = states_sure_to_end(graph);
  std::vector<double> turns(graph.state_count(), 0);
  for (std::size_t s = 0; s < turns.size(); ++s) {
    for (const Edge& edge : graph.edges_of(state_id(s)))
      turns[s] += game.chance(edge) * game.turns(edge);
    if (unknown[s] == 0 && !graph.has_ended(state_id(s))) turns[s] = kInfinity;
  }
  LinearSystem system(graph, unknown, {}, game.options());
  system.factor(game.weights());
  system.solve(turns);
  require_accuracy(system);
  return turns;
}

}  // namespace

void require_accuracy(const LinearSystem& system) {
  if (!system.accuracy(0).converged)
    throw TooLarge("their equations could not be solved to full accuracy");
}

Visits::Visits(const PlayedChain& game)
    : reached(reachable_states(game.graph())),
      components(find_components(game.graph(), reached)),
      closed(components.size()),
      transient(reached.size(), 0),
      turns_left(expected_turns_left(game)),
      mean(reached.size(), 0),
      arrivals(components.size(), 0) {
  const StateGraph& graph = game.graph();
  const auto component = [&](StateId state) { return components.of_state[index(state)]; };
  for (std::size_t c = 0; c < closed.size(); ++c) closed[c] = is_closed(graph, components, c);
  for (const StateId state : components.states)
    transient[index(state)] = 1 - closed[component(state)];

  mean[index(graph.start)] = arrivals[component(graph.start)] = 1;
  LinearSystem system(graph, transient, {}, game.options());
  system.factor(game.weights());
  system.solve_transposed(mean);
  require_accuracy(system);
  for (const StateId state : components.states) {
    if (transient[index(state)] == 0) continue;
    for (const Edge& edge : graph.edges_of(state)) {
      arrivals[component(edge.to)] += mean[index(state)] * game.chance(edge);
    }
  }
  for (const StateId state : components.states) {
    if (transient[index(state)] != 0) continue;
    mean[index(state)] = graph.has_ended(state) ? arrivals[component(state)] : kInfinity;
  }
}

std::vector<double> Visits::variances(const PlayedChain& game,
                                      std::span<const StateId> states) const {
  LinearSystem system(game.graph(), transient, {}, game.options());
  system.factor(game.weights());
  std::vector<double> found, column;
  for (const StateId state : states) {
    throw_if_stopped(game.options().stop);
    const double visits = mean[index(state)];
    double returns = 1;
    if (transient[index(state)] != 0) {
      column.assign(mean.size(), 0);
      column[index(state)] = 1;
      system.solve(column);
      returns = column[index(state)];
    }
    // A state that is surely visited once leaves nothing of this difference but rounding.
    const double spread = 2 * returns - 1 - visits;
    found.push_back(std::isinf(visits) ? kNaN : spread < 1e-14 ? 0 : visits * spread);
  }
  require_accuracy(system);
  return found;
}

}  // namespace oddsmith::explain

#include "graph/reach.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/component_search.h"

namespace oddsmith {
namespace {

/// Marks all that `for_neighbours(state, visit)` leads to from the states that are marked.
template <typename ForNeighbours>
StateMask flood(StateMask marked, ForNeighbours for_neighbours) {
  // Breadth first, as the states were numbered, so that memory is read nearly in order.
  std::vector<StateId> queue = marked_states(marked);
  for (std::size_t done = 0; done < queue.size(); ++done) {
    for_neighbours(queue[done], [&](StateId next) {
      if (std::exchange(marked[index(next)], 1) == 0) queue.push_back(next);
    });
  }
  return marked;
}

/// Marks, from the last state down, those with an edge to a marked one, for as long as few passes
/// seem to do. Returns whether no more can be marked.
bool mark_downwards(const StateGraph& graph, StateMask& marked, const StateMask& through) {
  constexpr std::size_t kLooksAtState = 4;
  const auto is_marked = [&](const Edge& edge) { return marked[index(edge.to)] != 0; };
  const auto mark = [&](StateId state) {
    const bool reaches = std::ranges::any_of(graph.edges_of(state), is_marked);
    marked[index(state)] = reaches ? 1 : 0;
    return reaches;
  };
  std::vector<StateId> open;
  for (std::size_t s = marked.size(); s-- > 0;) {
    if (marked[s] == 0 && (through.empty() || through[s] != 0) && !mark(state_id(s)))
      open.push_back(state_id(s));
  }
  for (std::size_t looks = 0; looks <= kLooksAtState * marked.size(); looks += open.size()) {
    if (std::erase_if(open, mark) == 0) return true;
  }
  return false;
}

StateMask without_ended(StateMask states, const StateGraph& graph) {
  for (std::size_t s = 0; s < states.size(); ++s) states[s] &= !graph.has_ended(state_id(s));
  return states;
}

}  // namespace

StateMask complement(StateMask mask) {
  for (std::uint8_t& flag : mask) flag = flag == 0 ? 1 : 0;
  return mask;
}

std::vector<StateId> marked_states(const StateMask& mask) {
  std::vector<StateId> states;
  for (std::size_t s = 0; s < mask.size(); ++s) {
    if (mask[s] != 0) states.push_back(state_id(s));
  }
  return states;
}

StateMask ended_states(const StateGraph& graph) {
  StateMask ended(graph.state_count());
  for (std::size_t s = 0; s < ended.size(); ++s) ended[s] = graph.has_ended(state_id(s)) ? 1 : 0;
  return ended;
}

StateMask reachable_states(const StateGraph& graph) {
  StateMask start(graph.state_count(), 0);
  start[index(graph.start)] = 1;
  return flood(std::move(start), [&](StateId state, auto visit) {
    for (const Edge& edge : graph.edges_of(state)) visit(edge.to);
  });
}

StateMask states_in_play(const StateGraph& graph) {
  return without_ended(reachable_states(graph), graph);
}

StateMask states_reaching(const StateGraph& graph, StateMask targets, const StateMask& through) {
  // Most games move on to higher states, and are settled without turning their edges round.
  if (mark_downwards(graph, targets, through)) return targets;
  std::vector<std::uint32_t> first(graph.state_count() + 1, 0);
  for (const Edge& edge : graph.edges) ++first[index(edge.to)];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<StateId> sources(graph.edges.size());
  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    for (const Edge& edge : graph.edges_of(state_id(s))) {
      sources[--first[index(edge.to)]] = state_id(s);
    }
  }
  return flood(std::move(targets), [&](StateId state, auto visit) {
    for (std::size_t i = first[index(state)]; i < first[index(state) + 1]; ++i) {
      if (through.empty() || through[index(sources[i])] != 0) visit(sources[i]);
    }
  });
}

StateMask states_that_can_end(const StateGraph& graph) {
  return states_reaching(graph, ended_states(graph));
}

StateMask states_sure_to_end(const StateGraph& graph) {
  StateMask at_risk = complement(states_that_can_end(graph));
  if (std::ranges::count(at_risk, 1) > 0) at_risk = states_reaching(graph, std::move(at_risk));
  return without_ended(complement(std::move(at_risk)), graph);
}

Components find_components(const StateGraph& graph, const StateMask& within,
                           std::span<const std::uint8_t> slots) {
  ComponentSearch search(graph, within, slots);
  Components found;
  search.find_next(graph.state_count(), found);
  found.of_state = search.take_places();
  for (std::size_t c = 0; c < found.size(); ++c) {
    for (const StateId state : found[c]) found.of_state[index(state)] = c;
  }
  return found;
}

bool is_closed(const StateGraph& graph, const Components& components, std::size_t component) {
  return std::ranges::all_of(components[component], [&](StateId state) {
    return std::ranges::all_of(graph.edges_of(state), [&](const Edge& edge) {
      return components.of_state[index(edge.to)] == component;
    });
  });
}

}  // namespace oddsmith

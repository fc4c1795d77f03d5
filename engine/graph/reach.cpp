#include "graph/reach.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace oddsmith {
namespace {

/// Marks all that `for_neighbours(state, visit)` leads to from the states that are marked.
template <typename ForNeighbours>
StateMask flood(StateMask marked, ForNeighbours for_neighbours) {
  // Breadth first, as the states were numbered, so that memory is read nearly in order.
  std::vector<StateId> queue;
  for (std::size_t s = 0; s < marked.size(); ++s) {
    if (marked[s] != 0) queue.push_back(state_id(s));
  }
  for (std::size_t done = 0; done < queue.size(); ++done) {
    for_neighbours(queue[done], [&](StateId next) {
      if (std::exchange(marked[index(next)], 1) == 0) queue.push_back(next);
    });
  }
  return marked;
}

/// Marks, from the last state down, those with an edge to a marked one. Returns whether all are.
bool mark_downwards(const StateGraph& graph, StateMask& marked) {
  const auto is_marked = [&](const Edge& edge) { return marked[index(edge.to)] != 0; };
  bool all = true;
  for (std::size_t s = marked.size(); s-- > 0;) {
    if (marked[s] == 0 && std::ranges::any_of(graph.edges_of(state_id(s)), is_marked))
      marked[s] = 1;
    all &= marked[s] != 0;
  }
  return all;
}

/// Tarjan's algorithm without recursion. As in Pearce's variant, a state joins the stack of open
/// states when it is finished, which gives the finishing order within a component.
class ComponentSearch {
 public:
  ComponentSearch(const StateGraph& graph, const StateMask& within,
                  std::span<const std::uint8_t> slots)
      : graph_(graph), within_(within), slots_(slots), low_(graph.state_count(), 0) {
    found_.first = {0};
    found_.of_state.assign(graph.state_count(), Components::kNone);
  }

  void search_from(StateId root) {
    if (within_[index(root)] == 0 || low_[index(root)] != 0) return;
    enter(root);
    while (!path_.empty()) {
      Visit& visit = path_.back();
      const std::span<const Edge> edges = graph_.edges_of(visit.state);
      for (; visit.edge < edges.size(); ++visit.edge) {
        const Edge edge = edges[visit.edge];
        if (!counts(edge)) continue;
        if (low_[index(edge.to)] == 0) break;
        low_[index(visit.state)] = std::min(low_[index(visit.state)], low_[index(edge.to)]);
      }
      visit.edge < edges.size() ? enter(edges[visit.edge].to) : leave();
    }
  }

  Components take() { return std::move(found_); }

 private:
  struct Visit {
    StateId state;
    std::uint32_t number;
    std::uint32_t first_open;
    std::uint32_t edge = 0;
  };

  bool counts(Edge edge) const {
    return within_[index(edge.to)] != 0 && (slots_.empty() || slots_[index(edge.slot)] != 0);
  }

  void enter(StateId state) {
    low_[index(state)] = ++visited_;
    path_.push_back({state, visited_, static_cast<std::uint32_t>(open_.size())});
  }

  void leave() {
    const Visit visit = path_.back();
    path_.pop_back();
    open_.push_back(visit.state);
    if (low_[index(visit.state)] != visit.number) return;
    for (const StateId member : std::span(open_).subspan(visit.first_open)) {
      low_[index(member)] = Components::kNone;
      found_.of_state[index(member)] = static_cast<std::uint32_t>(found_.size());
      found_.states.push_back(member);
    }
    found_.first.push_back(static_cast<std::uint32_t>(found_.states.size()));
    open_.resize(visit.first_open);
  }

  const StateGraph& graph_;
  const StateMask& within_;
  std::span<const std::uint8_t> slots_;
  std::vector<std::uint32_t> low_;  ///< 0 before the visit; kNone once in a component.
  std::uint32_t visited_ = 0;
  std::vector<Visit> path_;
  std::vector<StateId> open_;
  Components found_;
};

}  // namespace

StateMask reachable_states(const StateGraph& graph) {
  StateMask start(graph.state_count(), 0);
  start[index(graph.start)] = 1;
  return flood(std::move(start), [&](StateId state, auto visit) {
    for (const Edge& edge : graph.edges_of(state)) visit(edge.to);
  });
}

StateMask states_reaching(const StateGraph& graph, StateMask targets) {
  // Most games move on to higher states, and are settled without turning their edges round.
  for (int pass = 0; pass < 2; ++pass) {
    if (mark_downwards(graph, targets)) return targets;
  }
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
    for (std::size_t i = first[index(state)]; i < first[index(state) + 1]; ++i) visit(sources[i]);
  });
}

StateMask states_that_can_end(const StateGraph& graph) {
  StateMask ended(graph.state_count());
  for (std::size_t s = 0; s < ended.size(); ++s) ended[s] = graph.has_ended(state_id(s)) ? 1 : 0;
  return states_reaching(graph, std::move(ended));
}

Components find_components(const StateGraph& graph, const StateMask& within,
                           std::span<const std::uint8_t> slots) {
  ComponentSearch search(graph, within, slots);
  search.search_from(graph.start);
  for (std::size_t s = 0; s < graph.state_count(); ++s) search.search_from(state_id(s));
  return search.take();
}

}  // namespace oddsmith

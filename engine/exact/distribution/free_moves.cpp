#include "exact/distribution/free_moves.h"

#include <algorithm>

namespace oddsmith::distribution {

FreeMoves::FreeMoves(const StateGraph& graph, StateMask moving, const Weights& weights,
                     std::size_t counter, const std::stop_token& stop)
    : graph_(graph), moving_(std::move(moving)), free_(weights.slot_count()) {
  for (std::size_t slot = 0; slot < free_.size(); ++slot) {
    free_[slot] = weights.cost(counter, slot_id(slot)) == 0;
  }
  order_ = marked_states(moving_);
  if (std::ranges::none_of(order_, [&](StateId state) { return has_free_move(state); })) return;

  order_.clear();
  places_.resize(moving_.size());
  const Components components = find_components(graph, moving_, free_);
  bool cyclic = false;
  for (std::size_t c = 0; c < components.size(); ++c) cyclic |= take(components[c], components);
  if (!cyclic) return;
  cycles_.emplace(graph, moving_, free_, ExactOptions{.stop = stop});
  // Where elimination would fill in further, the system iterates instead.
  constexpr std::size_t kMostFill = 20;
  const std::size_t fill = std::min(cycles_->numbers_per_lane(), kMostFill * graph.edges.size());
  work_of_a_solve_ = static_cast<double>(graph.edges.size() + fill);
}

double FreeMoves::work_of_iterations() const {
  constexpr std::size_t kPassesInAnIteration = 4;
  if (!cycles_) return 0;
  const std::size_t passes = kPassesInAnIteration * cycles_->accuracy(0).iterations;
  return static_cast<double>(passes) * static_cast<double>(graph_.edges.size());
}

bool FreeMoves::has_free_move(StateId state) const {
  return std::ranges::any_of(graph_.edges_of(state),
                             [&](const Edge& edge) { return is_free(edge.slot); });
}

bool FreeMoves::take(std::span<const StateId> component, const Components& components) {
  bool cyclic = false;
  bool has_exit = false;
  for (const StateId state : component) {
    for (const Edge& edge : graph_.edges_of(state)) {
      const bool inside = components.of_state[index(edge.to)] == components.of_state[index(state)];
      (inside && is_free(edge.slot) ? cyclic : has_exit) = true;
    }
  }
  for (const StateId state : component) {
    moving_[index(state)] = has_exit;
    places_[index(state)] = static_cast<std::uint32_t>(order_.size());
    if (has_exit) order_.push_back(state);
  }
  return cyclic && has_exit;
}

}  // namespace oddsmith::distribution

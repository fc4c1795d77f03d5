#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/state_graph.h"

namespace oddsmith {

/// A yes or no for each state.
using StateMask = std::vector<std::uint8_t>;

StateMask complement(StateMask mask);

/// The states that `mask` marks, rising.
std::vector<StateId> marked_states(const StateMask& mask);

StateMask ended_states(const StateGraph& graph);

// These follow the edges of every option.

/// The states that some path from the start reaches.
StateMask reachable_states(const StateGraph& graph);

/// Those of them that have not ended.
StateMask states_in_play(const StateGraph& graph);

/// The states with a path to one of `targets`, those included. If `through` is not empty, the path
/// passes only states that it marks.
StateMask states_reaching(const StateGraph& graph, StateMask targets,
                          const StateMask& through = {});

/// The states with a path to an ending.
StateMask states_that_can_end(const StateGraph& graph);

/// The states that have not ended, and from which the game ends with probability 1.
StateMask states_sure_to_end(const StateGraph& graph);

/// Strongly connected components. An edge never leads to a later component, so they can be solved
/// in order. Within one, states stand in depth-first finishing order: successors mostly first.
struct Components {
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  std::vector<StateId> states;
  std::vector<std::uint32_t> first;     ///< By component, and one more: positions in `states`.
  std::vector<std::uint32_t> of_state;  ///< kNone for a state that was left out.

  std::size_t size() const { return first.size() - 1; }
  std::span<const StateId> operator[](std::size_t component) const {
    return {states.data() + first[component], states.data() + first[component + 1]};
  }
};

/// The components among the states `within`, or all if that is empty. If `slots` is not empty, only
/// edges whose slot it marks count.
Components find_components(const StateGraph& graph, const StateMask& within,
                           std::span<const std::uint8_t> slots = {});

/// Whether no edge leaves the component.
bool is_closed(const StateGraph& graph, const Components& components, std::size_t component);

}  // namespace oddsmith

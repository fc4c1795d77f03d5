#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/ids.h"
#include "graph/rules.h"
#include "graph/slots.h"
#include "graph/state_table.h"

namespace oddsmith {

/// An edge's chance is above 0 at every point of its shape. Two edges of a state may lead to the
/// same state, and an edge may lead back to its own.
struct Edge {
  StateId to;
  SlotId slot;
};

/// A game as every solver and simulator sees it. States that have ended have no edges, and all
/// others have some. A numbered graph may hold states that cannot be reached from the start.
struct StateGraph {
  GameTraits traits;
  StateId start{};
  std::vector<EndingId> endings;  ///< By state.
  /// By state, and one more. Empty in a graph without choices, where option `i` is state `i`'s.
  std::vector<std::uint32_t> first_option;
  std::vector<bool> opponents;            ///< By state, in a graph with choices.
  std::vector<std::uint32_t> first_edge;  ///< By option, and one more.
  std::vector<Edge> edges;                ///< In the order in which the rules gave the moves.
  /// What each state stands for. Empty if a family numbered the states itself, which it does only
  /// if its vocabulary has no variables.
  StateTable states;

  std::size_t state_count() const { return endings.size(); }
  bool has_ended(StateId state) const { return endings[index(state)] != kNotEnded; }
  bool has_choices() const { return !first_option.empty(); }

  std::size_t option_count(StateId state) const {
    if (!has_choices()) return has_ended(state) ? 0 : 1;
    return first_option[index(state) + 1] - first_option[index(state)];
  }
  std::span<const Edge> option_edges(StateId state, std::size_t option) const {
    const std::size_t row = has_choices() ? first_option[index(state)] + option : index(state);
    return {edges.data() + first_edge[row], edges.data() + first_edge[row + 1]};
  }
  /// The edges of all options of a state.
  std::span<const Edge> edges_of(StateId state) const {
    const std::size_t s = index(state);
    const std::size_t first = has_choices() ? first_option[s] : s;
    const std::size_t last = has_choices() ? first_option[s + 1] : s + 1;
    return {edges.data() + first_edge[first], edges.data() + first_edge[last]};
  }
};

/// What points with one graph have in common. Their costs have the same signs too.
struct Shape {
  StateGraph graph;
  Slots slots;
};

}  // namespace oddsmith

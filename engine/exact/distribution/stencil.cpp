#include "exact/distribution/stencil.h"

#include <algorithm>

namespace oddsmith::distribution {
namespace {

constexpr std::uint32_t kNoDetour = ~std::uint32_t{0};
constexpr std::size_t kMostVoters = 31;
constexpr double kStatesPerVector = 8;
/// Of a correction, which reads and writes single numbers.
constexpr double kCorrectionWork = 3;

std::int32_t offset_of(StateId from, const Edge& edge) {
  return static_cast<std::int32_t>(index(edge.to) - index(from));
}

/// The value that most voters have, if most have one (Boyer and Moore).
template <typename Value, typename ValueOf>
Value majority(const std::vector<StateId>& voters, ValueOf value_of) {
  Value leader{};
  std::size_t lead = 0;
  for (const StateId voter : voters) {
    if (lead == 0) leader = value_of(voter);
    lead += leader == value_of(voter) ? 1 : -1;
  }
  return leader;
}

std::vector<Stencil::Tap> usual_taps(const StateGraph& graph, const std::vector<StateId>& states) {
  std::vector<StateId> voters(std::min(states.size(), kMostVoters));
  for (std::size_t v = 0; v < voters.size(); ++v)
    voters[v] = states[v * states.size() / voters.size()];
  const auto degree_of = [&](StateId state) { return graph.edges_of(state).size(); };
  std::vector<Stencil::Tap> taps(majority<std::size_t>(voters, degree_of));
  std::erase_if(voters, [&](StateId state) { return degree_of(state) != taps.size(); });
  for (std::size_t k = 0; k < taps.size(); ++k) {
    const auto [offset, slot] =
        majority<std::pair<std::int32_t, SlotId>>(voters, [&](StateId state) {
          const Edge& edge = graph.edges_of(state)[k];
          return std::pair(offset_of(state, edge), edge.slot);
        });
    taps[k] = {offset, static_cast<std::uint32_t>(slot)};
  }
  return taps;
}

/// Gives the stencil these taps, and lists the states and landings that depart from them.
void fit(Stencil& stencil, const StateGraph& graph, const std::vector<StateId>& states,
         const std::vector<Stencil::Tap>& taps) {
  stencil.taps = taps;
  std::int32_t least = 0;
  std::int32_t most = 0;
  for (const Stencil::Tap& tap : taps) {
    least = std::min(least, tap.offset);
    most = std::max(most, tap.offset);
  }
  stencil.behind = static_cast<std::size_t>(-least);
  stencil.ahead = static_cast<std::size_t>(most);

  std::vector<std::uint32_t> leads_to(graph.state_count(), kNoDetour);
  for (const StateId state : states) leads_to[index(state)] = static_cast<std::uint32_t>(state);
  const auto is_regular = [&](std::size_t state, std::span<const Edge> edges) {
    const bool is_inside = state >= stencil.behind && state + stencil.ahead < leads_to.size();
    if (edges.size() != taps.size() || !is_inside) return false;
    for (std::size_t k = 0; k < edges.size(); ++k) {
      const auto to = static_cast<std::uint32_t>(edges[k].to);
      std::uint32_t& known = leads_to[state + taps[k].offset];
      known = known == kNoDetour ? to : known;
      if (known != to || index(edges[k].slot) != taps[k].slot) return false;
    }
    return true;
  };
  stencil.irregular.clear();
  for (const StateId state : states) {
    if (is_regular(index(state), graph.edges_of(state))) continue;
    stencil.irregular.push_back(static_cast<std::uint32_t>(state));
  }
  for (const StateId state : states) leads_to[index(state)] = kNoDetour;
  stencil.detours.clear();
  for (std::uint32_t cell = 0; cell < leads_to.size(); ++cell) {
    if (leads_to[cell] != kNoDetour) stencil.detours.push_back({cell, leads_to[cell]});
  }
}

}  // namespace

Stencil::Stencil(const StateGraph& graph, const std::vector<StateId>& states) {
  fit(*this, graph, states, usual_taps(graph, states));
  if (2 * irregular.size() > states.size()) fit(*this, graph, states, {});
  std::size_t corrections = detours.size();
  for (const std::uint32_t state : irregular) corrections += graph.edges_of(state_id(state)).size();
  work_per_state =
      static_cast<double>(taps.size()) / kStatesPerVector +
      kCorrectionWork * static_cast<double>(corrections) / static_cast<double>(graph.state_count());
}

}  // namespace oddsmith::distribution

#include "simulate/rare/payouts.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace oddsmith {
namespace {

constexpr std::size_t kMostPushes = 4'000'000;
/// Less is left where it is.
constexpr double kLeastMass = 1e-24;

/// By slot: how often a game makes such a move, on average.
std::vector<double> expected_moves(const walk::AliasGraph& graph) {
  std::vector<double> moves(graph.slot_count()), mass(graph.state_count());
  mass[index(graph.start())] = 1;
  for (std::size_t pushes = 0, moved = 1; std::exchange(moved, 0) > 0 && pushes < kMostPushes;) {
    for (std::size_t s = 0; s < mass.size(); ++s, ++pushes) {
      const StateId state = state_id(s);
      if (mass[s] < kLeastMass || graph.place(state).has_ended()) continue;
      const std::span<const double> exits = graph.exits(state);
      const double leave = std::accumulate(exits.begin(), exits.end(), 0.0);
      if (!(leave > 0)) continue;
      const double visits = std::exchange(mass[s], 0) / leave;
      if (const walk::Loop* loop = graph.loop(state))
        moves[index(graph.edge(state, loop->branch()).slot)] += visits * (1 - leave);
      for (std::size_t branch = 0; branch < exits.size(); ++branch, ++pushes, ++moved) {
        if (exits[branch] == 0) continue;
        const Edge edge = graph.edge(state, branch);
        moves[index(edge.slot)] += visits * exits[branch];
        mass[index(edge.to)] += visits * exits[branch];
      }
    }
  }
  return moves;
}

}  // namespace

std::vector<Payout> payouts_on(const walk::AliasGraph& graph, std::size_t counter, double least) {
  const auto cost = [&](std::size_t slot, std::size_t of) {
    return graph.costs(static_cast<SlotId>(slot))[of];
  };
  std::vector<std::size_t> large;
  for (std::size_t slot = 0; slot < graph.slot_count(); ++slot) {
    if (std::abs(cost(slot, counter)) > least) large.push_back(slot);
  }
  if (large.empty()) return {};
  const std::vector<double> moves = expected_moves(graph);
  double turns = 0;
  for (std::size_t slot = 0; slot < moves.size(); ++slot)
    turns += moves[slot] * cost(slot, kLength);
  std::vector<Payout> payouts;
  for (const std::size_t slot : large) {
    if (moves[slot] > 0) payouts.push_back({cost(slot, counter), moves[slot], moves[slot] / turns});
  }
  return payouts;
}

}  // namespace oddsmith

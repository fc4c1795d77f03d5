#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "exact/linear_system.h"
#include "exact/options.h"
#include "graph/state_graph.h"

namespace oddsmith {

struct BestPlay {
  std::vector<std::uint32_t> policy;  ///< By state: the option taken.
  std::vector<double> values;         ///< By state: what the aim comes to from there.
  Accuracy accuracy;
};

/// Best play for `graph.traits.aim` at the one point of `weights`. Of tied options it takes the
/// first that still ends the game. Unless `accuracy.converged`, the policy is legal but may not be
/// best.
///
/// A game that never ends misses every ending. As to a counter, nobody stalls for nothing: a side
/// plays on for ever only to gain without bound, or where it cannot force an end. The value is
/// infinite there, and the side that would end the game makes that as likely as it can.
///
/// For a rate, play is not established if a side can gain in a loop in which no turns pass.
BestPlay find_best_play(const StateGraph& graph, const Weights& weights,
                        const ExactOptions& options);

/// The same, if the game is found to end surely however it is played. That takes no analysis of
/// what can be forced.
std::optional<BestPlay> play_stopping_game(const StateGraph& graph, const Weights& weights,
                                           const ExactOptions& options);

/// The graph without choices that is left when `policy` is followed. States keep their numbers.
StateGraph follow_policy(const StateGraph& graph, std::span<const std::uint32_t> policy);

/// The same with only the states that play then reaches, numbered anew in their order.
StateGraph follow_from_start(const StateGraph& graph, std::vector<std::uint32_t> policy);

}  // namespace oddsmith

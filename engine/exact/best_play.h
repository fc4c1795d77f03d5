#pragma once

#include <cstdint>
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

/// Best play for `graph.traits.aim` at the one point of `weights`.
BestPlay find_best_play(const StateGraph& graph, const Weights& weights,
                        const ExactOptions& options);

/// The graph without choices that is left when `policy` is followed. States keep their numbers.
StateGraph follow_policy(const StateGraph& graph, std::span<const std::uint32_t> policy);

}  // namespace oddsmith

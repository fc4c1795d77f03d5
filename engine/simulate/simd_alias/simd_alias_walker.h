#pragma once

#include "simulate/walk/alias_graph.h"
#include "simulate/walker.h"

namespace oddsmith::simd_alias {

/// A walker for one seat that moves many games side by side on SIMD lanes, with any chances and
/// costs. Null unless the graph has a LeapTable and the questions are only about how games end.
std::unique_ptr<Walker> simd_alias_walker(const StateGraph& graph, const Weights& weights,
                                          const walk::AliasGraph& track, const Query& query,
                                          const SimulationOptions& options);

}  // namespace oddsmith::simd_alias

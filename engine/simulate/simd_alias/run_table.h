#pragma once

#include <optional>

#include "graph/state_graph.h"
#include "simulate/simd_alias/leap_table.h"

namespace oddsmith::simd_alias {

/// A table for a game in which most states lead on to one likely state, as the misses before a
/// pity drop do. One draw settles how long the game follows the likeliest moves and by which move
/// it leaves them, so a slot of this table stands for a whole run of moves and their costs.
/// Empty if runs are too short to repay it, or if the table would not fit the processor's cache.
std::optional<LeapTable> run_table(const StateGraph& graph, const Weights& weights,
                                   const walk::AliasGraph& track, const Query& query);

}  // namespace oddsmith::simd_alias

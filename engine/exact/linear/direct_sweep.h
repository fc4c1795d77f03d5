#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "graph/state_graph.h"

namespace oddsmith {

/// The numbers that one sweep carries for each state.
inline constexpr std::size_t kSweepWidth = 16;

/// Goes from the last state to the first, and makes each state's row of kSweepWidth numbers the
/// mean of its successors' rows, plus the `gains` of its edges (by slot, and already times their
/// chances) in column 0. An edge to an earlier state reads the row that was there at the call.
/// Rows of states that have ended stay as they are. A state that cannot be left gets NaN.
void sweep_backwards(const StateGraph& graph, const double* chances, const double* gains,
                     double* rows);

}  // namespace oddsmith

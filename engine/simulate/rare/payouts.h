#pragma once

#include <vector>

#include "simulate/walk/alias_graph.h"
#include "simulate/walker.h"

namespace oddsmith {

/// The moves that change `counter` by more than `least`, and how often they are made. The start's
/// probability is pushed along the graph's edges, so every path counts, however it winds. If that
/// takes too long, moves that only long games reach are given too seldom.
std::vector<Payout> payouts_on(const walk::AliasGraph& graph, std::size_t counter, double least);

}  // namespace oddsmith

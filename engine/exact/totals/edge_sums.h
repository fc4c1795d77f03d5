#pragma once

#include <span>

#include "exact/linear/lane_vector.h"
#include "graph/reach.h"

namespace oddsmith {

/// What an edge adds to its state's sum: `constant[slot] + factor[slot] * next[to]`. Either term
/// may be left empty. All hold `lanes` numbers for each index.
struct EdgeTerms {
  std::size_t lanes = 1;
  std::span<const double> constant;
  std::span<const double> factor;
  std::span<const double> next;
};

/// Sets `sums` to the sum over each state's edges, and to 0 for the states not `among` these.
void sum_edges(const StateGraph& graph, const StateMask& among, const EdgeTerms& terms,
               LaneVector& sums);

}  // namespace oddsmith

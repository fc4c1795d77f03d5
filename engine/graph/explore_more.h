#pragma once

#include "graph/explore.h"

namespace oddsmith {

/// Goes on from the states that were put into `graph.states` since it was explored, such as
/// positions that no game reaches. The rules must raise no error in those.
void explore_new_states(StateGraph& graph, Rules& rules, const ExploreOptions& options);

}  // namespace oddsmith

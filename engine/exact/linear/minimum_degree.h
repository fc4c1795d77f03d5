#pragma once

#include <vector>

#include "exact/linear/schedule.h"

namespace oddsmith {

/// The block's states in Eigen's approximate minimum degree order. It takes every edge as going
/// both ways, so it may make more entries than a MarkowitzOrder, but it is quick however many.
std::vector<StateId> minimum_degree_order(const Schedule& schedule, const Block& block);

}  // namespace oddsmith

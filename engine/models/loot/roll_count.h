#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/loot/drop_tree.h"

namespace oddsmith::loot {

/// A node that is played a random number of times.
struct RollCount {
  NodeId node = kEmptyNode;
  std::vector<double> chances;  ///< Of each count, from 0 to the most.
  std::int64_t fewest = 0;
};

/// Rewrites `times` plays of `node` as a random number of plays of one node below it, by following
/// repetitions and choices between one branch and nothing. Empty if that number is not random, or
/// `times` is too large.
std::optional<RollCount> random_rolls_of(const DropTree& tree, NodeId node, std::int64_t times);

}  // namespace oddsmith::loot

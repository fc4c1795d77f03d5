#pragma once

#include <span>

#include "models/loot/collection.h"

namespace oddsmith::loot {

/// What exploring a table would take, found without exploring it. The counts lean high.
struct GraphSize {
  bool whole_turns = true;  ///< Whether an edge should be a whole turn, or one step of it.
  double states = 1;
  double work = 0;            ///< The outcomes of steps that exploring visits.
  double collections = 1;     ///< The states between turns.
  double work_of_a_turn = 0;  ///< The outcomes visited from one state, if an edge is a turn.

  double whole_turn_work() const { return collections * work_of_a_turn; }
};

GraphSize estimate_graph(std::span<const Pool> pools);

}  // namespace oddsmith::loot

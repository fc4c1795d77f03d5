#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "models/loot/collection.h"

namespace oddsmith::loot {

/// The whole turns of some pools at one point. A turn only ever leads to a later state, so state 0
/// is the start and the last state is the complete collection.
struct CountChain {
  struct Move {
    std::size_t to;
    double chance;
  };
  struct Transitions {
    double stay = 0;
    double leave = 0;  ///< The sum of the moves' chances.
    double complete = 0;
    std::vector<Move> moves;
    std::vector<double> missing;  ///< By pool and class: the share of its wanted kinds.
  };

  /// The chances of `pools` are literals.
  CountChain(std::span<const Pool> pools, const std::stop_token& stop);

  struct TurnRange {
    double least = 0;
    double most = 0;  ///< Infinite if some turn can give nothing new.
  };
  /// The turns that complete the collection.
  TurnRange extremes() const;

  std::vector<Transitions> rows;  ///< By state.
};

}  // namespace oddsmith::loot

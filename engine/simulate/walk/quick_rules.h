#pragma once

#include <cstdint>
#include <span>

#include "graph/rules.h"

namespace oddsmith::walk {

/// Rules that can make one move without listing the others, which speeds up games without a graph.
/// No move lowers a counter, and none raises an InputError.
class QuickRules : public Rules {
 public:
  using Rules::Rules;

  /// By counter, what any move from `state` costs. It stays valid while the rules do.
  virtual const double* costs_from(State state) const = 0;
  /// Makes the move that one random word picks, in a game that has no choices and has not ended.
  virtual EndingId play(std::span<std::int64_t> state, std::uint64_t word) = 0;
};

}  // namespace oddsmith::walk

#pragma once

#include <cstdint>
#include <vector>

#include "graph/state_graph.h"

namespace oddsmith::distribution {

/// The moves that most states of a graph share, each so many states on, as on a board. One point's
/// step is then a convolution, which takes a vector of states at a time, and a few corrections.
struct Stencil {
  struct Tap {
    std::int32_t offset;
    std::uint32_t slot;
  };
  /// A move that would land on `cell`, where no game goes on, leads to `to`: a snake, or the goal.
  struct Detour {
    std::uint32_t cell;
    std::uint32_t to;
  };

  /// `states` lists, in rising order, all the states in which games go on. It is not empty.
  Stencil(const StateGraph& graph, const std::vector<StateId>& states);

  /// What a step of `count` states takes on average, with one term of one vector as 1.
  double work(std::size_t count) const { return work_per_state * static_cast<double>(count); }

  std::vector<Tap> taps;   ///< None, if most states have no moves in common.
  std::size_t behind = 0;  ///< How far the taps reach back.
  std::size_t ahead = 0;
  std::vector<Detour> detours;           ///< By cell.
  std::vector<std::uint32_t> irregular;  ///< The states that move in another way, rising.
  double work_per_state = 0;
};

}  // namespace oddsmith::distribution

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/metric.h"
#include "graph/state_graph.h"

namespace oddsmith::dice {

/// A game that rolls the same die in every state, once a turn. Its states are numbered from the
/// start, which is 0. The numbers from `live` on stand for the ways in which a game is over.
struct MoveTable {
  /// The most numbers for which a face's moves fit in two vectors of bytes.
  static constexpr std::size_t kByteStates = 128;
  /// By state: the next one.
  struct alignas(kByteStates) FaceMoves : std::array<std::uint8_t, kByteStates> {};

  std::size_t faces() const { return chances.size(); }

  std::vector<double> chances;  ///< By face.
  std::vector<double> costs;    ///< Of any move, by counter. Only those that are asked about.
  std::uint32_t live = 0;
  std::vector<EndingId> outcomes;  ///< From `live` on. kNotEnded stands for being stuck.
  /// By state, then face: the next state times `faces()`, which is where its own moves begin.
  std::vector<std::int32_t> rows;
  /// By face. Empty if there are too many states.
  std::vector<FaceMoves> bytes;
};

/// Empty if the game is not of that kind, or stays so long in a state that rolling is slow.
std::optional<MoveTable> move_table(const StateGraph& graph, const Weights& weights,
                                    const Questions& questions);

}  // namespace oddsmith::dice

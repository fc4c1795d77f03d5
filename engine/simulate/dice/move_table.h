#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "graph/state_graph.h"
#include "results/metric.h"

namespace oddsmith::dice {

/// As many bytes as two vectors hold.
struct alignas(128) ByteTable : std::array<std::uint8_t, 128> {};

/// A game that rolls the same die in every state, once a turn. Its states are numbered from the
/// start, which is 0. The numbers from `live` on stand for the ways in which a game is over.
struct MoveTable {
  std::size_t faces() const { return chances.size(); }

  std::vector<double> chances;  ///< By face.
  std::vector<double> costs;    ///< Of any move, by counter. Only those that are asked about.
  std::uint32_t live = 0;
  std::vector<EndingId> outcomes;  ///< From `live` on. kNotEnded stands for being stuck.
  /// By state, then face: the next state times `faces()`, which is where its own moves begin.
  std::vector<std::int32_t> rows;
  /// By face, then state: the next state. Empty if there are too many states.
  std::vector<ByteTable> bytes;

  /// Set if, as on a board, a move that does not stay leads to a state that depends only on the sum
  /// of its face and the graph's number for its own state. One table, by that sum, then serves all
  /// faces. It holds the graph's numbers, counted from the start's and modulo the table's size.
  std::optional<ByteTable> landings;
  static constexpr std::uint8_t kFirstOutcome = 128;  ///< Among the landings.
  static constexpr std::uint8_t kStays = 255;
};

/// Empty if the game is not of that kind, or stays so long in a state that rolling is slow.
std::optional<MoveTable> move_table(const StateGraph& graph, const Weights& weights,
                                    const Query& query);

}  // namespace oddsmith::dice

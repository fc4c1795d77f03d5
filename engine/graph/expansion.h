#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graph/packed_moves.h"
#include "graph/rules.h"
#include "graph/state_graph.h"

namespace oddsmith {

class Expander;

/// Moves whose targets may have no numbers yet. The slots are as numbered by `expander`.
struct alignas(64) ExpandedChunk : PackedMoves {
  std::vector<StateId> targets;  ///< By move: kUnnumbered until it is looked up.
  /// The next state threw an exception, or has a target that does not fit the layout.
  bool stopped_early = false;
  Expander* expander = nullptr;
};

/// Expands states for one thread. It only reads their table, so several can work side by side.
class Expander {
 public:
  /// With the rules that own the graph's slots.
  explicit Expander(Rules& rules) : rules_(rules) {}
  /// With a clone of those.
  explicit Expander(std::unique_ptr<Rules> clone) : clone_(std::move(clone)), rules_(*clone_) {}

  /// Expands the states from `first` to just before `last`.
  void expand(const StateTable& states, std::size_t first, std::size_t last, ExpandedChunk& chunk);

  /// Whether all these have been translated before. Another thread may ask this, and then translate
  /// them, while this one expands.
  bool has_translated(std::span<const SlotId> slots) const;
  /// Turns slots of these rules into those of the graph, which are `shared`.
  void translate(std::vector<SlotId>& slots, Slots& shared);
  /// Adds to the shared tape what these rules have asked of theirs.
  void hand_over_conditions(Slots& shared);

 private:
  bool add_moves(const StateLayout& layout, ExpandedChunk& chunk);
  SlotId intern(SlotId slot, Slots& shared);

  std::unique_ptr<Rules> clone_;
  Rules& rules_;
  bool has_choices_ = rules_.traits().aim.has_value();
  Moves moves_;
  std::vector<std::int64_t> state_;
  alignas(64) std::vector<SlotId> shared_slots_;  ///< By slot of the clone.
  std::vector<std::uint32_t> shared_steps_;       ///< By step of the clone's tape.
  std::vector<Term> costs_;
};

/// Numbers the chunk's new targets and appends its states, which must be the graph's next ones.
void append_chunk(ExpandedChunk& chunk, StateGraph& graph, Slots& slots);

}  // namespace oddsmith

#include "graph/expansion.h"

#include <algorithm>
#include <stdexcept>

#include "base/large_vector.h"

namespace oddsmith {
namespace {

constexpr SlotId kNotShared{~std::uint32_t{0}};

}  // namespace

void Expander::expand(const StateTable& states, std::size_t first, std::size_t last,
                      ExpandedChunk& chunk) {
  chunk.states.clear();
  chunk.option_ends.clear();
  chunk.slots.clear();
  chunk.stopped_early = false;
  chunk.expander = this;
  state_.resize(states.width());
  for (std::size_t s = first; s < last && !chunk.stopped_early; ++s) {
    if (rules_.expand_packed(states, state_id(s), chunk)) continue;
    states.read(state_id(s), state_);
    moves_.clear();
    try {
      rules_.expand(state_, moves_);
      chunk.stopped_early = !add_moves(states.layout(), chunk);
    } catch (const std::runtime_error&) {
      chunk.stopped_early = true;  // The explorer meets it again, once all before it are done.
    }
  }
  chunk.targets.assign(chunk.slots.size(), kUnnumbered);
}

bool Expander::add_moves(const StateLayout& layout, ExpandedChunk& chunk) {
  CHECK((moves_.ending() != kNotEnded) == (moves_.size() == 0));
  CHECK(has_choices_ || moves_.option_count() <= 1);
  const std::size_t before = chunk.slots.size();
  for (std::size_t m = 0; m < moves_.size(); ++m) {
    if (!layout.pack(moves_.target(m), chunk.room_for(before + m, layout.words()))) return false;
  }
  for (std::size_t m = 0; m < moves_.size(); ++m) chunk.slots.push_back(moves_.slot(m));
  const std::size_t options = has_choices_ ? moves_.option_count() : 1;
  for (std::size_t option = 1; option <= options; ++option) {
    chunk.option_ends.push_back(static_cast<std::uint32_t>(before + moves_.first_move(option)));
  }
  chunk.states.push_back(
      {moves_.ending(), moves_.is_opponents(), static_cast<std::uint32_t>(options)});
  return true;
}

bool Expander::has_translated(std::span<const SlotId> slots) const {
  return std::ranges::all_of(slots, [&](SlotId slot) {
    return index(slot) < shared_slots_.size() && shared_slots_[index(slot)] != kNotShared;
  });
}

void Expander::translate(std::vector<SlotId>& slots, Slots& shared) {
  if (!clone_) return;
  for (SlotId& slot : slots) {
    if (index(slot) >= shared_slots_.size()) shared_slots_.resize(index(slot) + 1, kNotShared);
    SlotId& known = shared_slots_[index(slot)];
    if (known == kNotShared) known = intern(slot, shared);
    slot = known;
  }
}

SlotId Expander::intern(SlotId slot, Slots& shared) {
  const Slots& own = rules_.slots();
  shared.tape().adopt_steps(own.tape(), shared_steps_);
  const auto on_shared_tape = [&](Term term) {
    return term.is_literal() ? term : Term{term.value, shared_steps_[term.step]};
  };
  costs_.resize(own.counter_count());
  for (std::size_t c = 0; c < costs_.size(); ++c) costs_[c] = on_shared_tape(own.cost(c, slot));
  return shared.intern(on_shared_tape(own.chance(slot)), costs_);
}

void Expander::hand_over_conditions(Slots& shared) {
  if (clone_) shared.tape().adopt_conditions(rules_.slots().tape(), shared_steps_);
}

void append_chunk(ExpandedChunk& chunk, StateGraph& graph, Slots& slots) {
  chunk.expander->translate(chunk.slots, slots);
  graph.states.insert_packed(chunk.packed, chunk.targets);

  const auto first_edge = static_cast<std::uint32_t>(graph.edges.size());
  reserve_more(graph.edges, chunk.slots.size());
  graph.edges.resize(first_edge + chunk.slots.size());
  for (std::size_t m = 0; m < chunk.slots.size(); ++m) {
    graph.edges[first_edge + m] = {chunk.targets[m], chunk.slots[m]};
  }
  reserve_more(graph.first_edge, chunk.option_ends.size());
  for (const std::uint32_t end : chunk.option_ends) graph.first_edge.push_back(first_edge + end);
  if (graph.has_choices()) reserve_more(graph.first_option, chunk.states.size());
  for (const ExpandedChunk::Expanded& state : chunk.states) {
    graph.endings.push_back(state.ending);
    if (!graph.has_choices()) continue;
    graph.first_option.push_back(graph.first_option.back() + state.options);
    graph.opponents.push_back(state.is_opponents);
  }
}

}  // namespace oddsmith

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "exact/options.h"
#include "graph/state_graph.h"

/// Metrics of an Observation are the ordinary metrics of another chain, which is made here.
namespace oddsmith::observed {

/// A graph without choices at one point.
struct ChainView {
  const StateGraph& graph;
  const Weights& weights;
  /// By state: the state of the game's own graph that it stands for. Empty in that graph itself.
  std::span<const StateId> origins;

  StateId origin(StateId state) const { return origins.empty() ? state : origins[index(state)]; }
};

/// It is built state by state, and starts in the first.
class DerivedChain {
 public:
  DerivedChain(const GameTraits& traits, std::size_t counter_count);

  void add_state(StateId origin, EndingId ending = kNotEnded);
  /// A move of the state last added. `costs` is by counter.
  void add_edge(StateId to, double chance, std::span<const double> costs);
  /// Ends the building.
  void seal();

  ChainView view() const { return {graph_, weights_, origins_}; }
  const Slots& slots() const { return slots_; }

 private:
  StateGraph graph_;
  Slots slots_;
  Weights weights_;
  std::vector<StateId> origins_;
  std::vector<Term> costs_;
};

// These throw TooLarge.

/// The game of all seats, from the graph of one.
DerivedChain with_seats_together(const ChainView& seat, const ExactOptions& options);

/// The game with ending 1 if the counter ends as anything but 0, and else with ending 0.
DerivedChain ending_by_counter(const ChainView& game, std::size_t counter,
                               const ExactOptions& options);

/// The games that have `ending`, by Doob's h-transform: with h(s) the chance of that ending from s,
/// a move from s to t has its chance times h(t) / h(s). Nothing if no game has it. The accuracy of
/// h is recorded in `row`.
std::optional<DerivedChain> given_ending(const ChainView& game, std::size_t ending,
                                         const ExactOptions& options, const ResultRow& row);

/// The game with one more counter, which gets `values`, by state, of the state that it ends in.
DerivedChain paying_at_end(const ChainView& game, std::span<const double> values);

}  // namespace oddsmith::observed

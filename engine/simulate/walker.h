#pragma once

#include <functional>
#include <memory>

#include "graph/state_graph.h"
#include "results/metric.h"
#include "simulate/options.h"
#include "simulate/random.h"
#include "simulate/tally.h"

namespace oddsmith {

class DrawSteering;

/// Plays single games whose draws a DrawSteering makes. Serves one thread.
class SteeredPlayer {
 public:
  virtual ~SteeredPlayer() = default;
  virtual void play(DrawSteering& steering, Tally& tally) = 0;
  /// Seeks games that pay hugely, by chances that are unknown, and gives `sink` a tally of each. It
  /// seeks only those that `is_wanted`, judged by a game that was forced to go their way.
  virtual void seek_jackpots(RandomStream& /*random*/, const Tally& /*empty*/,
                             const std::function<bool(const Tally&)>& /*is_wanted*/,
                             const std::function<void(const Tally&)>& /*sink*/) {}
};

/// Plays the games of one point. Threads may share it.
class Walker {
 public:
  virtual ~Walker() = default;

  /// Adds one block of at most kGamesPerBlock games to `tally`. Throws Stopped when called off,
  /// and InputError if the rules break in a state that a game reaches.
  virtual void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const = 0;
  /// For simulate/rare/probe.h. Null if its games cannot be steered, or have no rare outcomes.
  virtual std::unique_ptr<SteeredPlayer> steered_player() const { return nullptr; }
};

/// The fastest walker that suits a graph without choices, at the one point of `weights`.
/// It copies what it needs of both. `questions` outlives it.
std::unique_ptr<Walker> graph_walker(const StateGraph& graph, const Weights& weights,
                                     const Query& query, const SimulationOptions& options);

/// A walker for rules without choices that are too large to explore. `make_rules` may be called
/// from any thread.
std::unique_ptr<Walker> rules_walker(std::function<std::unique_ptr<Rules>()> make_rules,
                                     const Query& query, const SimulationOptions& options);

}  // namespace oddsmith

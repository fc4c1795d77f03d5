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
  /// Over which a game's rates are read.
  virtual double turns_of_reading() const { return 0; }
};

/// A move that changes a counter by `amount`, and how often it is made on average.
struct Payout {
  double amount = 0;
  double per_game = 0;
  double per_turn = 0;
};

/// Who asks a Walker for games that pay hugely. Each game is a tally of its own.
struct JackpotSeeker {
  /// Whether a real game is to be sought that goes the way that this one was forced to.
  std::function<bool(const Tally&)> is_wanted;
  /// Takes a real game with its rough chance, or with 0 if that is unknown.
  std::function<void(const Tally&, double)> add;
  double turns_of_reading = 0;  ///< As in SteeredPlayer.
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
  /// Likewise: the moves that change the counter by more than `least`, if it knows them all.
  virtual std::vector<Payout> payouts(std::size_t /*counter*/, double /*least*/) const {
    return {};
  }
  /// Likewise, for jackpots behind branches that no steering takes.
  virtual void seek_jackpots(RandomStream& /*random*/, const JackpotSeeker& /*seeker*/) const {}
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

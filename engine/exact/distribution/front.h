#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "exact/distribution/costs.h"
#include "exact/distribution/free_moves.h"
#include "exact/distribution/limits.h"

namespace oddsmith::distribution {

/// The chance that a game is in a state.
struct Presence {
  StateId state;
  double chance;
};

/// The chance that a game is making a move.
struct Arrival {
  StateId from;
  StateId to;
  double chance;
};

/// Follows the games of one point forwards, in the order of a counter's totals. It touches only the
/// states and totals that they are at, so costs may be any numbers.
class Front {
 public:
  /// By the total at which the moves are over.
  using Pending = std::map<double, std::vector<Arrival>>;

  /// `weights` holds one point. The arguments outlive this.
  Front(FreeMoves& free, const Weights& weights, const Costs& costs);

  const Weights& weights() const { return weights_; }
  const Pending& pending() const { return pending_; }
  std::size_t pending_moves() const { return pending_moves_; }
  /// The moves followed so far, or their like in other work.
  double work() const { return work_; }
  /// Whether the work has passed its budget, or the pending moves their memory.
  bool is_spent() const;

  /// A chance under this goes no further. It begins as kLeastChance, and is never less.
  void set_floor(double floor) { floor_ = std::max(floor, kLeastChance); }
  /// Forgets all games.
  void clear();
  void add(double total, Arrival arrival);
  /// Starts every move of these states, free ones too, whether or not they count as moving.
  void depart(double total, std::span<const Presence> presences) { send(total, presences, true); }

  /// The total that `advance` takes next: the lowest above the last, or else the lowest.
  double next_total() const { return next()->first; }
  /// Ends the moves of that total, makes the free moves that follow and starts the others.
  /// Returns the games that came to rest, in states that are not moving.
  std::span<const Presence> advance();

 private:
  Pending::const_iterator next() const;
  std::vector<Arrival>& arrivals_at(double total);
  void gather(StateId state, double chance);
  void gather_free_moves(Presence presence);
  void pass(StateId state);
  void pass_in_order();
  void pass_through(LinearSystem& cycles);
  void send(double total, std::span<const Presence> presences, bool free_too);

  FreeMoves& free_;
  const Weights& weights_;
  const Costs& costs_;
  double floor_ = kLeastChance;
  double last_total_;
  double work_ = 0;

  Pending pending_;
  std::size_t pending_moves_ = 0;
  std::vector<std::vector<Arrival>> spare_;

  std::vector<double> chances_;  ///< By state, at the total in hand.
  std::vector<StateId> touched_;
  std::vector<Presence> passing_;
  std::vector<Presence> resting_;
};

}  // namespace oddsmith::distribution

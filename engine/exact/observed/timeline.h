#pragma once

#include <map>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "base/error.h"
#include "exact/distribution/free_moves.h"
#include "exact/observed/derived_chain.h"
#include "exact/observed/running_totals.h"

namespace oddsmith::observed {

/// A counter's totals as the turns go by, by state, and by the rule of Positions: a move's cost
/// counts once the move is over. `Games` is a type of exact/observed/running_totals.h.
template <typename Games>
class Timeline {
 public:
  /// Stands before the start. The arguments outlive this. All functions throw TooLarge.
  Timeline(const ChainView& chain, const distribution::Costs& costs, const std::stop_token& stop)
      : chain_(chain),
        costs_(costs),
        turns_(chain.weights, kLength),
        stop_(stop),
        free_(chain.graph, states_in_play(chain.graph), chain.weights, kLength, stop),
        arriving_(chain.graph.state_count()),
        settled_(chain.graph.state_count()) {
    if (turns_.may_be_negative()) throw TooLarge("some moves take fewer than 0 turns");
    arrive(chain.graph.start, Games::at_start(), 1, 0);
    settle(0);
  }

  void advance_to(double turns) {
    const double goal = turns_.total_within(turns);
    while (!pending_.empty() && pending_.begin()->first <= goal) {
      throw_if_stopped(stop_);
      const auto due = pending_.extract(pending_.begin());
      for (const Departure& departure : due.mapped()) {
        for (const auto& [state, games] : *departure.layer) move(state, games, departure.length);
      }
      settle(due.key());
    }
  }

  /// Calls `visit(state, games, share)` for games of which that share is in the state now.
  template <typename Visit>
  void for_each(Visit visit) {
    for (const auto& [state, games] : ended_) visit(state, games, 1.0);
    for (const auto& [time, departures] : pending_) {
      for (const Departure& departure : departures) {
        for (const auto& [state, games] : *departure.layer) {
          const double share = chance_of_length(state, departure.length);
          if (share > 0) visit(state, games, share);
        }
      }
    }
  }

  /// Counts work against the budget.
  void spend(std::size_t entries) {
    work_ += kWorkOfAMove + static_cast<double>(entries);
    if (work_ > kBudget) throw TooLarge("there are too many states, totals and turns to follow");
  }
  double error() const { return distribution::kRoundoff * steps_; }

 private:
  static constexpr double kBudget = 2e9;
  static constexpr double kWorkOfAMove = 4;
  static constexpr std::size_t kMostEntriesAtOnce = 20'000'000;
  static constexpr std::size_t kMostPendingTimes = 100'000;

  /// The games that were in some states at one time.
  using GamesByState = std::vector<std::pair<StateId, Games>>;
  /// Those of them that set out on a move of this length.
  struct Departure {
    std::shared_ptr<const GamesByState> layer;
    double length;
  };

  double chance_of_length(StateId state, double length) const {
    double chance = 0;
    for (const Edge& edge : chain_.graph.edges_of(state)) {
      if (turns_[edge.slot] == length) chance += chain_.weights.chance(edge.slot);
    }
    return chance;
  }

  void move(StateId state, const Games& games, double length) {
    for (const Edge& edge : chain_.graph.edges_of(state)) {
      if (turns_[edge.slot] != length) continue;
      arrive(edge.to, games, chain_.weights.chance(edge.slot), costs_[edge.slot]);
    }
  }

  void arrive(StateId state, const Games& games, double chance, double cost) {
    Games& there = arriving_[index(state)];
    const std::size_t before = there.size();
    spend(games.size() + before);
    there.add(games, chance, cost, costs_);
    entries_ += there.size() - before;
    if (entries_ > kMostEntriesAtOnce) throw TooLarge("there are too many totals to follow");
    if (before == 0 && there.size() > 0) arrivals_.push_back(state);
  }

  /// Makes the moves that take no turn, and starts the others.
  void settle(double time) {
    std::vector<StateId> present;
    while (!arrivals_.empty()) pass_free_moves(present);
    auto layer = std::make_shared<GamesByState>();
    std::vector<double> lengths;
    for (const StateId state : present) {
      Games games = std::exchange(settled_[index(state)], {});
      if (chain_.graph.has_ended(state)) {
        spend(ended_[state].size());
        ended_[state].add(games, 1, 0, costs_);
        continue;
      }
      if (!free_.is_moving(state)) throw TooLarge("games go round in moves that take no turn");
      for (const Edge& edge : chain_.graph.edges_of(state)) {
        const double length = turns_[edge.slot];
        if (length > 0 && std::ranges::count(lengths, length) == 0) lengths.push_back(length);
      }
      layer->emplace_back(state, std::move(games));
    }
    for (const double length : lengths) departures_until(time + length).push_back({layer, length});
    if (pending_.size() > kMostPendingTimes) throw TooLarge("moves end at too many times");
    entries_ = 0;
    ++steps_;
  }

  /// One pass over the states in the order of their free moves. Games that go round a cycle of
  /// such moves are left in `arrivals_` for the next.
  void pass_free_moves(std::vector<StateId>& present) {
    const auto place_of = [&](StateId state) {
      return free_.exist() && free_.is_moving(state) ? free_.place(state) + 1 : 0;
    };
    std::priority_queue<std::pair<std::uint32_t, StateId>> queue;
    std::vector<StateId> later;
    for (std::uint32_t place = ~std::uint32_t{0};;) {
      for (const StateId state : std::exchange(arrivals_, {})) {
        if (place_of(state) < place) {
          queue.emplace(place_of(state), state);
        } else {
          later.push_back(state);
        }
      }
      if (queue.empty()) break;
      const StateId state = queue.top().second;
      place = queue.top().first;
      queue.pop();
      take_arrivals(state, present);
    }
    arrivals_ = std::move(later);
  }

  void take_arrivals(StateId state, std::vector<StateId>& present) {
    Games games = std::exchange(arriving_[index(state)], {});
    Games& settled = settled_[index(state)];
    if (!games.adds_to(settled)) return;
    if (free_.exist() && free_.is_moving(state)) move(state, games, 0);
    if (settled.size() > 0) {
      spend(kWorkOfACycle + settled.size());
      return settled.add(games, 1, 0, costs_);
    }
    present.push_back(state);
    settled = std::move(games);
  }
  static constexpr std::size_t kWorkOfACycle = 100;

  std::vector<Departure>& departures_until(double time) {
    const double blur = turns_.blur(time);
    const auto found = pending_.lower_bound(time - blur);
    spend(kWorkOfACycle);
    return found != pending_.end() && found->first <= time + blur ? found->second : pending_[time];
  }

  ChainView chain_;
  const distribution::Costs& costs_;
  distribution::Costs turns_;
  std::stop_token stop_;
  distribution::FreeMoves free_;

  std::map<double, std::vector<Departure>> pending_;  ///< By the time at which they are over.
  std::map<StateId, Games> ended_;
  // By state, at the time in hand: games whose free moves are yet to be made, and the others.
  std::vector<Games> arriving_;
  std::vector<Games> settled_;
  std::vector<StateId> arrivals_;  ///< The states with games arriving.
  std::size_t entries_ = 0;
  double work_ = 0;
  double steps_ = 0;
};

}  // namespace oddsmith::observed

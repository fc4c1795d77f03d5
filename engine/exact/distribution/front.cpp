#include "exact/distribution/front.h"

#include <queue>
#include <utility>

#include "base/numbers.h"

namespace oddsmith::distribution {
namespace {

constexpr std::size_t kMostPendingTotals = 300'000;
constexpr std::size_t kMostPendingMoves = 25'000'000;
/// Looking a total up takes about as long as following this many moves.
constexpr double kLookUpWork = 12;

}  // namespace

Front::Front(FreeMoves& free, const Weights& weights, const Costs& costs)
    : free_(free),
      weights_(weights),
      costs_(costs),
      last_total_(-kInfinity),
      chances_(free.graph().state_count()) {
  if (LinearSystem* cycles = free.cycles()) cycles->factor(weights);
}

bool Front::is_spent() const {
  return work_ + free_.work_of_iterations() > kForwardBudget ||
         pending_.size() > kMostPendingTotals || pending_moves_ > kMostPendingMoves;
}

void Front::clear() {
  pending_.clear();
  pending_moves_ = 0;
  last_total_ = -kInfinity;
}

void Front::add(double total, Arrival arrival) {
  arrivals_at(total).push_back(arrival);
  ++pending_moves_;
}

std::span<const Presence> Front::advance() {
  auto taken = pending_.extract(next());
  last_total_ = taken.key();
  for (const Arrival& arrival : taken.mapped()) gather(arrival.to, arrival.chance);
  pending_moves_ -= taken.mapped().size();
  taken.mapped().clear();
  spare_.push_back(std::move(taken.mapped()));

  passing_.clear();
  resting_.clear();
  if (LinearSystem* cycles = free_.cycles()) {
    pass_through(*cycles);
  } else if (free_.exist()) {
    pass_in_order();
  }
  for (const StateId state : touched_) pass(state);
  touched_.clear();
  send(last_total_, passing_, false);
  work_ += kLookUpWork;
  return resting_;
}

Front::Pending::const_iterator Front::next() const {
  if (!costs_.may_be_negative()) return pending_.begin();
  const auto above = pending_.upper_bound(last_total_);
  return above == pending_.end() ? pending_.begin() : above;
}

std::vector<Arrival>& Front::arrivals_at(double total) {
  work_ += kLookUpWork;
  const double blur = costs_.blur(total);
  const auto found = pending_.lower_bound(total - blur);
  if (found != pending_.end() && found->first <= total + blur) return found->second;
  std::vector<Arrival>& arrivals = pending_.try_emplace(found, total)->second;
  if (!spare_.empty()) {
    arrivals = std::move(spare_.back());
    spare_.pop_back();
  }
  return arrivals;
}

void Front::gather(StateId state, double chance) {
  double& gathered = chances_[index(state)];
  if (gathered == 0 && chance != 0) touched_.push_back(state);
  gathered += chance;
}

void Front::gather_free_moves(Presence presence) {
  for (const Edge& edge : free_.graph().edges_of(presence.state)) {
    const bool solved = free_.cycles() != nullptr && free_.is_moving(edge.to);
    if (!free_.is_free(edge.slot) || solved) continue;
    gather(edge.to, presence.chance * weights_.chance(edge.slot));
  }
}

/// Takes the state's chance off the table, to move on or to rest.
void Front::pass(StateId state) {
  const double chance = std::exchange(chances_[index(state)], 0);
  if (chance < floor_) return;
  (free_.is_moving(state) ? passing_ : resting_).push_back({state, chance});
}

void Front::pass_in_order() {
  std::priority_queue<std::uint32_t> places;
  for (std::size_t queued = 0;;) {
    for (; queued < touched_.size(); ++queued) {
      if (free_.is_moving(touched_[queued])) places.push(free_.place(touched_[queued]));
    }
    if (places.empty()) return;
    const StateId state = free_.order()[places.top()];
    places.pop();
    work_ += kLookUpWork;
    if (chances_[index(state)] >= floor_) gather_free_moves({state, chances_[index(state)]});
    pass(state);
  }
}

void Front::pass_through(LinearSystem& cycles) {
  cycles.solve_transposed(chances_);
  work_ += free_.work_of_a_solve();
  for (const StateId state : free_.order()) pass(state);
  for (const Presence& presence : passing_) gather_free_moves(presence);
}

void Front::send(double total, std::span<const Presence> presences, bool free_too) {
  std::vector<Arrival>* arrivals = nullptr;
  double last_cost = kNaN;
  std::size_t moves = 0;
  for (const auto& [state, chance] : presences) {
    for (const Edge& edge : free_.graph().edges_of(state)) {
      const double cost = costs_[edge.slot];
      if (cost == 0 && !free_too) continue;
      if (cost != last_cost) arrivals = &arrivals_at(total + cost);
      last_cost = cost;
      arrivals->push_back({state, edge.to, chance * weights_.chance(edge.slot)});
      ++moves;
    }
  }
  pending_moves_ += moves;
  work_ += static_cast<double>(moves);
}

}  // namespace oddsmith::distribution

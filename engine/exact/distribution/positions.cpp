#include "exact/distribution/positions.h"

#include <cmath>
#include <utility>

#include "base/error.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

/// Fewer units are never worth squaring.
constexpr double kShortestLeap = 1000;
/// Multiplications in a squaring that take as long as one move of a front.
constexpr double kProductsPerMove = 16;

}  // namespace

Positions::Positions(const StateGraph& graph, const Weights& weights, const ExactOptions& options,
                     std::size_t lane)
    : stop_(options.stop), free_(graph, states_in_play(graph), weights, kLength, options.stop) {
  restart(weights, lane);
}

void Positions::restart(const Weights& weights, std::size_t lane) {
  point_ = weights.only(lane);
  costs_.emplace(point_, kLength);
  if (costs_->may_be_negative()) throw TooLarge("some moves take fewer than 0 turns");
  front_.emplace(free_, point_, *costs_);
  front_->add(0, {free_.graph().start, free_.graph().start, 1});
  resting_.assign(free_.graph().state_count(), 0);
  reached_ = goal_ = steps_ = 0;
  advance_to(0);
}

void Positions::advance_to(double turns) {
  const double total = costs_->total_within(turns);
  CHECK(total >= reached_);
  const double distance = total - std::exchange(reached_, total);
  goal_ += distance;

  std::optional<distribution::UnitChain> chain;
  double leap_at = kInfinity;
  if (distance > kShortestLeap && costs_->are_whole()) {
    chain.emplace(free_, *costs_, false);
    const double squarings = chain->squaring_work() * std::log2(distance) / kProductsPerMove;
    if (std::isfinite(squarings)) {
      leap_at = front_->work() + std::min(squarings, distribution::kForwardBudget / 4);
    }
  }
  while (!front_->pending().empty() && front_->next_total() <= goal_) {
    throw_if_stopped(stop_);
    if (front_->is_spent()) throw TooLarge("there are too many states and turns to follow");
    if (front_->work() > leap_at && goal_ - front_->next_total() > costs_->largest()) {
      leap(*chain);
      continue;
    }
    for (const auto& [state, chance] : front_->advance()) resting_[index(state)] += chance;
    ++steps_;
  }
}

/// Lands so far short of the goal that every move then under way is over by it, since the chain
/// does not know where a move began.
void Positions::leap(const distribution::UnitChain& chain) {
  const double now = front_->next_total() - 1;
  std::vector<double> chances(chain.nodes().size());
  for (const auto& [total, arrivals] : front_->pending()) {
    for (const distribution::Arrival& arrival : arrivals) {
      chances[chain.node(arrival.to, static_cast<std::size_t>(total - now))] += arrival.chance;
    }
  }
  front_->clear();
  distribution::Powers powers(chances.size(), chain.matrix(*front_), stop_);
  const double margin = std::max(costs_->largest(), 1.0);
  chances = powers.after(std::move(chances), goal_ - now - margin);
  goal_ = margin;
  for (std::size_t n = 0; n < chances.size(); ++n) {
    const auto [state, wait] = chain.nodes()[n];
    if (wait == 0) {
      resting_[index(state)] += chances[n];
    } else {
      front_->add(static_cast<double>(wait), {state, state, chances[n]});
    }
  }
}

std::vector<double> Positions::chances() const {
  std::vector<double> chances = resting_;
  for (const auto& [total, arrivals] : front_->pending()) {
    for (const distribution::Arrival& arrival : arrivals) {
      chances[index(arrival.from)] += arrival.chance;
    }
  }
  return chances;
}

double Positions::error() const { return distribution::kRoundoff * steps_; }

std::optional<Accuracy> Positions::accuracy() {
  if (free_.cycles() == nullptr) return std::nullopt;
  return free_.cycles()->accuracy(0);
}

}  // namespace oddsmith

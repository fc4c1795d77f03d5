#include "exact/distribution/banded_chain.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "exact/distribution/kernels.h"
#include "exact/distribution/limits.h"
#include "exact/linear/lane_vector.h"

namespace oddsmith::distribution {
namespace {

/// The longest move may span one in so many states.
constexpr std::size_t kStatesPerReach = 50;
constexpr std::size_t kStepsBetweenLooks = 128;

std::size_t longest_move(const AbsorptionProbabilities& absorption) {
  const StateMask& live = absorption.live();
  std::size_t longest = 1;
  for (std::size_t s = 0; s < live.size(); ++s) {
    if (!live[s]) continue;
    for (const Edge& edge : absorption.graph().edges_of(state_id(s))) {
      const std::size_t to = index(edge.to);
      if (live[to]) longest = std::max(longest, std::max(s, to) - std::min(s, to));
    }
  }
  return longest;
}

/// Those of `sorted` whose `key` is at least `first` and under `last`.
template <typename Item, typename Key = std::identity>
std::span<const Item> part_between(const std::vector<Item>& sorted, std::size_t first,
                                   std::size_t last, Key key = {}) {
  return {std::ranges::lower_bound(sorted, first, {}, key),
          std::ranges::lower_bound(sorted, last, {}, key)};
}

}  // namespace

bool BandedChain::suits(const AbsorptionProbabilities& absorption) {
  return longest_move(absorption) * kStatesPerReach <= absorption.graph().state_count();
}

BandedChain::BandedChain(const AbsorptionProbabilities& absorption)
    : absorption_(absorption),
      reach_(longest_move(absorption)),
      stencil_(absorption.graph(), marked_states(absorption.live())) {
  for (const auto& [offset, slot] : stencil_.taps) arrivals_.push_back({-offset, slot});
  const StateGraph& graph = absorption.graph();
  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    if (!absorption.live()[s]) continue;
    for (const Edge& edge : graph.edges_of(state_id(s))) {
      if (graph.has_ended(edge.to)) exits_.push_back({s, edge.slot});
    }
  }
}

void BandedChain::follow(const Weights& point, DistributionQuery& asked) const {
  const std::size_t start = index(absorption_.graph().start);
  const std::size_t margin = (std::max(stencil_.behind, stencil_.ahead) / kLanes + 1) * kLanes;
  LaneVector even(absorption_.graph().state_count() + 2 * margin);
  LaneVector odd(even.size());
  Window window{&even[margin], &odd[margin], start, start + 1};
  window.chances[start] = 1;
  Curve& curve = asked.curve;
  std::optional<double> floor;
  double steps = 0;
  for (double work = 0; !asked.settled && curve.totals().size() < kMostTotals;) {
    throw_if_stopped(absorption_.stop());
    if (!floor && asked.needs.are_near_totals_in(curve)) floor = asked.needs.floor_for(curve);
    if (work + (floor ? work_ahead(window) : 0) > kBandBudget) return;
    for (std::size_t i = 0; i < kStepsBetweenLooks && window.first < window.last; ++i) {
      curve.add(++steps, chance_of_ending(window, point));
      advance(window, point, floor.value_or(kLeastChance));
      work += work_of_a_step(window);
    }
    const double later = chance_of_ending_later(window, asked.lane);
    curve.set_rest({.after = steps, .chance = later, .ceiling = later}, kRoundoff * steps);
    asked.settled = asked.needs.are_met_by(curve);
  }
}

double BandedChain::chance_of_ending(const Window& window, const Weights& point) const {
  double chance = 0;
  for (const Exit& exit : part_between(exits_, window.first, window.last, &Exit::from)) {
    chance += window.chances[exit.from] * point.chance(exit.slot);
  }
  return chance;
}

void BandedChain::advance(Window& window, const Weights& point, double floor) const {
  const StateGraph& graph = absorption_.graph();
  const StateMask& live = absorption_.live();
  double* const before = window.chances;
  double* const after = window.spare;
  const auto irregular = part_between(stencil_.irregular, window.first, window.last);
  window.held.clear();
  for (const std::uint32_t state : irregular)
    window.held.push_back(std::exchange(before[state], 0));

  // The stencil's landings, from the start of a cache line. The rest of the spare cells become 0.
  const std::size_t low =
      (window.first - std::min(window.first, stencil_.behind)) / kLanes * kLanes;
  const std::size_t high = std::min(window.last + stencil_.ahead, graph.state_count());
  std::fill(after + std::min(window.spare_first, low), after + low, 0.0);
  std::fill(after + high, after + std::max(window.spare_last, high), 0.0);
  convolve(arrivals_, point.chances(), before + low, after + low, high - low);
  for (const auto [cell, to] : part_between(stencil_.detours, low, high, &Stencil::Detour::cell)) {
    const double chance = std::exchange(after[cell], 0);
    if (live[to]) after[to] += chance;
  }
  for (std::size_t i = 0; i < irregular.size(); ++i) {
    for (const Edge& edge : graph.edges_of(state_id(irregular[i]))) {
      if (live[index(edge.to)]) after[index(edge.to)] += window.held[i] * point.chance(edge.slot);
    }
  }

  std::swap(window.chances, window.spare);
  window.spare_first = window.first;
  window.spare_last = window.last;
  std::size_t first = window.first - std::min(window.first, reach_);
  std::size_t last = std::min(window.last + reach_, graph.state_count());
  while (first < last && window.chances[first] < floor) window.chances[first++] = 0;
  while (first < last && window.chances[last - 1] < floor) window.chances[--last] = 0;
  window.first = first;
  window.last = last;
}

double BandedChain::chance_of_ending_later(const Window& window, std::size_t lane) const {
  double chance = 0;
  for (std::size_t s = window.first; s < window.last; ++s) {
    chance += window.chances[s] * absorption_.finish(state_id(s), lane);
  }
  return chance;
}

double BandedChain::work_of_a_step(const Window& window) const {
  constexpr double kOverhead = 200;
  return kOverhead + stencil_.work(window.last - window.first + stencil_.behind + stencil_.ahead) +
         static_cast<double>(reach_);
}

double BandedChain::work_ahead(const Window& window) const {
  if (exits_.front().from < window.last) return 0;
  const std::size_t steps = (exits_.front().from - window.last) / reach_;
  return work_of_a_step(window) * static_cast<double>(steps);
}

}  // namespace oddsmith::distribution

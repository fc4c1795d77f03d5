#include "exact/distribution/band.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "exact/distribution/limits.h"
#include "exact/distribution/recurrence.h"

namespace oddsmith::distribution {
namespace {

/// The longest move may span one in so many states.
constexpr std::size_t kStatesPerReach = 50;
/// A stretch is stepped whole, so it should not stick far out of a window.
constexpr std::uint32_t kLongestStretch = 256;
constexpr std::size_t kStepsBetweenLooks = 128;

// Work, with that of one term of one vector as 1.
constexpr std::uint32_t kStatesPerVector = 8;
constexpr double kStretchOverhead = 2;

std::size_t longest_move(const Prospects& prospects) {
  const StateMask& live = prospects.live();
  std::size_t longest = 1;
  for (std::size_t s = 0; s < live.size(); ++s) {
    if (!live[s]) continue;
    for (const Edge& edge : prospects.graph().edges_of(state_id(s))) {
      const std::size_t to = index(edge.to);
      if (live[to]) longest = std::max(longest, std::max(s, to) - std::min(s, to));
    }
  }
  return longest;
}

}  // namespace

bool Band::suits(const Prospects& prospects) {
  return longest_move(prospects) * kStatesPerReach <= prospects.graph().state_count();
}

Band::Band(const Prospects& prospects, std::size_t slot_count)
    : prospects_(prospects),
      reach_(longest_move(prospects)),
      table_(make_forward_table(prospects.graph(), slot_count)),
      work_before_{0} {
  const StateGraph& graph = prospects.graph();
  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    if (!prospects.live()[s]) continue;
    for (const Edge& edge : graph.edges_of(state_id(s))) {
      if (graph.has_ended(edge.to)) exits_.push_back({s, edge.slot});
    }
    if (!stretches_.empty() && continues(stretches_.back(), s)) {
      ++stretches_.back().length;
    } else {
      stretches_.push_back({static_cast<std::uint32_t>(s), 1});
    }
  }
  for (const auto& [row, length] : stretches_) {
    const std::uint32_t passes = length < kStatesPerVector ? length : length / kStatesPerVector + 1;
    const auto terms = static_cast<double>(table_.row(row).size());
    work_before_.push_back(work_before_.back() + kStretchOverhead + terms * passes);
  }
}

bool Band::continues(const Stretch& stretch, std::size_t state) const {
  const auto is_shifted = [&](const StepTable::Term& first, const StepTable::Term& term) {
    return term.slot == first.slot && std::cmp_equal(term.cell - first.cell, stretch.length);
  };
  return stretch.length < kLongestStretch && stretch.row + stretch.length == state &&
         std::ranges::equal(table_.row(stretch.row), table_.row(state), is_shifted);
}

void Band::follow(const Weights& point, Inquiry& inquiry) const {
  const std::size_t start = index(prospects_.graph().start);
  Window window{std::vector<double>(table_.cells), std::vector<double>(table_.cells), start,
                start + 1};
  window.chances[start] = 1;
  Curve& curve = inquiry.curve;
  std::optional<double> floor;
  double steps = 0;
  for (double work = 0; !inquiry.settled && curve.totals().size() < kMostTotals;) {
    throw_if_stopped(prospects_.stop());
    if (!floor && inquiry.needs.are_near_totals_in(curve)) floor = inquiry.needs.floor_for(curve);
    if (work + (floor ? work_ahead(window) : 0) > kBandBudget) return;
    for (std::size_t i = 0; i < kStepsBetweenLooks && window.first < window.last; ++i) {
      curve.add(++steps, chance_of_ending(window, point));
      advance(window, point, floor.value_or(kLeastChance));
      work += window.work;
    }
    const double later = chance_of_ending_later(window, inquiry.lane);
    curve.set_rest({.after = steps, .chance = later, .ceiling = later}, kRoundoff * steps);
    inquiry.settled = inquiry.needs.are_met_by(curve);
  }
}

double Band::chance_of_ending(const Window& window, const Weights& point) const {
  double chance = 0;
  for (auto exit = std::ranges::lower_bound(exits_, window.first, {}, &Exit::from);
       exit != exits_.end() && exit->from < window.last; ++exit) {
    chance += window.chances[exit->from] * point.chance(exit->slot);
  }
  return chance;
}

void Band::advance(Window& window, const Weights& point, double floor) const {
  constexpr double kStepOverhead = 200;
  std::size_t first = window.first - std::min(window.first, reach_);
  std::size_t last = std::min(window.last + reach_, table_.cells);
  const auto from = std::ranges::partition_point(
      stretches_, [&](const Stretch& stretch) { return stretch.row + stretch.length <= first; });
  const auto to = std::ranges::lower_bound(stretches_, last, {}, &Stretch::row);
  step_stretches(table_, {from, to}, point.chances(), window.chances.data(), window.spare.data());
  window.work = kStepOverhead + work_before_[to - stretches_.begin()] -
                work_before_[from - stretches_.begin()];

  std::fill_n(&window.chances[window.first], window.last - window.first, 0.0);
  window.chances.swap(window.spare);
  while (first < last && window.chances[first] < floor) window.chances[first++] = 0;
  while (first < last && window.chances[last - 1] < floor) window.chances[--last] = 0;
  window.first = first;
  window.last = last;
}

double Band::chance_of_ending_later(const Window& window, std::size_t lane) const {
  double chance = 0;
  for (std::size_t s = window.first; s < window.last; ++s) {
    chance += window.chances[s] * prospects_.finish(state_id(s), lane);
  }
  return chance;
}

double Band::work_ahead(const Window& window) const {
  if (exits_.front().from < window.last) return 0;
  const std::size_t steps = (exits_.front().from - window.last) / reach_;
  return window.work * static_cast<double>(steps);
}

}  // namespace oddsmith::distribution

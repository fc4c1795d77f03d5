#include "exact/distribution/forward.h"

#include <cmath>
#include <map>

#include "base/error.h"

namespace oddsmith::distribution {
namespace {

/// The work between two looks at the pending moves, for each of them.
constexpr double kWorkBetweenLooks = 16;

/// Where totals can fall, the ones that matter are not known until all games are over.
constexpr double kFloorOfFallingTotals = 1e-40;

double chance_of_ending(const StateGraph& graph, std::span<const Presence> resting) {
  double sum = 0;
  for (const auto& [state, chance] : resting) sum += graph.has_ended(state) ? chance : 0;
  return sum;
}

Curve::Rest rest_of(const Front& front, const Prospects& prospects, std::size_t lane) {
  double chance = 0;
  for (const auto& [total, arrivals] : front.pending()) {
    for (const Arrival& arrival : arrivals) {
      chance += arrival.chance * prospects.finish(arrival.to, lane);
    }
  }
  const double next = front.pending().empty() ? kInfinity : front.next_total();
  return {.after = std::nextafter(next, -kInfinity), .chance = chance, .ceiling = chance};
}

void follow_rising(Front& front, const Prospects& prospects, double widest, Inquiry& inquiry) {
  Curve& curve = inquiry.curve;
  bool fine = true;
  double steps = 0;
  double total = 0;
  bool wide = false;
  do {
    throw_if_stopped(prospects.stop());
    if (fine && inquiry.needs.are_near_totals_in(curve)) {
      front.set_floor(inquiry.needs.floor_for(curve));
      fine = false;
    }
    const double first_total = total;
    const double first_work = front.work();
    const double look = first_work + kWorkBetweenLooks * static_cast<double>(front.pending_moves());
    for (; !front.pending().empty() && front.work() <= look && !front.is_spent(); ++steps) {
      total = front.next_total();
      curve.add(total, chance_of_ending(prospects.graph(), front.advance()));
    }
    curve.set_rest(rest_of(front, prospects, inquiry.lane), kRoundoff * steps);
    inquiry.settled = inquiry.needs.are_met_by(curve);
    wide = front.work() - first_work > widest * (total - first_total + 1);
  } while (!inquiry.settled && !wide && !front.is_spent() && curve.totals().size() < kMostTotals);
}

void follow_falling(Front& front, const Prospects& prospects, Inquiry& inquiry) {
  front.set_floor(kFloorOfFallingTotals * inquiry.curve.finish());
  std::map<double, double> ends;
  double steps = 0;
  for (; !front.pending().empty(); ++steps) {
    throw_if_stopped(prospects.stop());
    if (front.is_spent() || ends.size() > kMostTotals) return;
    const double total = front.next_total();
    const double chance = chance_of_ending(prospects.graph(), front.advance());
    if (chance == 0) continue;
    const double blur = inquiry.costs.blur(total);
    const auto near = ends.lower_bound(total - blur);
    (near != ends.end() && near->first <= total + blur ? near->second : ends[total]) += chance;
  }
  for (const auto& [total, chance] : ends) inquiry.curve.add(total, chance);
  inquiry.curve.set_rest({.after = kInfinity}, kRoundoff * steps);
  inquiry.settled = true;
}

}  // namespace

void follow_forward(Front& front, const Prospects& prospects, double widest, Inquiry& inquiry) {
  const StateId start = prospects.graph().start;
  front.add(0, {start, start, 1});
  if (inquiry.costs.may_be_negative()) return follow_falling(front, prospects, inquiry);
  follow_rising(front, prospects, widest, inquiry);
}

}  // namespace oddsmith::distribution

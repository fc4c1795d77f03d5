#include "exact/distribution/curve_finder.h"

#include <cmath>

#include "exact/distribution/backward.h"
#include "exact/distribution/forward.h"
#include "exact/distribution/limits.h"

namespace oddsmith::distribution {
namespace {

/// Side by side, the curves of all lanes are in memory at once.
constexpr double kMostStepsTogether = 20'000;
/// A geometric tail gets this many steps to show itself before any squaring.
constexpr double kStepsBeforeSquaring = 256;

// Times, with that of one edge in a step backwards as 1.
constexpr double kStepOverhead = 40;
constexpr double kMoveForward = 4;
constexpr double kAllSquarings = 2;  ///< For each multiplication of one of them.

}  // namespace

CurveFinder::CurveFinder(const Prospects& prospects, const Weights& weights, std::size_t counter)
    : prospects_(prospects),
      counter_(counter),
      free_(prospects.graph(), prospects.live(), weights, counter, prospects.stop()) {}

void CurveFinder::find(const Weights& weights, std::span<Inquiry> inquiries,
                       const std::function<void(const Inquiry&)>& take) {
  const bool over_at_once = free_.order().empty();
  const bool stepped = !over_at_once && step_together(weights, inquiries);
  for (Inquiry& inquiry : inquiries) {
    if (over_at_once) {
      inquiry.curve.add(0, inquiry.curve.finish());
      inquiry.curve.set_rest({.after = kInfinity}, 0);
    } else if (!inquiry.settled) {
      find_alone(weights.only(inquiry.lane), stepped, inquiry);
    }
    inquiry.curve.seal();
    take(inquiry);
    inquiry.restart();
  }
}

double CurveFinder::screened_cost(const Weights& weights, std::size_t lane) const {
  if (is_large() || prospects_.may_never_finish() || free_.order().empty()) return 0;
  const double cost = common_cost(weights, counter_, lane);
  return cost > 0 && is_whole(cost) ? cost : 0;
}

QuantileScreen& CurveFinder::screen(const Weights& weights, std::size_t lane) {
  if (!screen_) {
    screen_.emplace(make_step_table(free_, Costs(weights, counter_, lane)),
                    prospects_.graph().start);
  }
  return *screen_;
}

bool CurveFinder::is_large() const { return prospects_.live_edges() > kManyEdges; }

bool CurveFinder::can_step(const Costs& costs, std::size_t lanes) const {
  const auto cells = static_cast<double>(prospects_.graph().state_count() * lanes);
  return costs.are_whole() && !costs.may_be_negative() &&
         2 * (costs.largest() + 1) * cells <= kMostNumbers;
}

const StepTable& CurveFinder::table_for(const Costs& costs) {
  if (!table_costs_ || !table_costs_->is_like(costs)) {
    table_ = make_step_table(free_, costs);
    table_costs_ = costs;
  }
  return table_;
}

double CurveFinder::most_steps(const Inquiry& inquiry) {
  auto edges = static_cast<double>(prospects_.live_edges());
  // The points of a large graph are stepped alone, which is where a stencil serves.
  if (const auto& stencil = table_for(inquiry.costs).stencil; stencil && is_large()) {
    edges = stencil->work(prospects_.graph().state_count());
  }
  const double step = kStepOverhead + edges + 2 * free_.work_of_a_solve();
  const double allowed = std::min(kBackwardBudget / step, static_cast<double>(kMostTotals));
  if (std::isfinite(inquiry.needs.rest)) return allowed;
  const double squaring = kAllSquarings * UnitChain(free_, inquiry.costs, true).squaring_work();
  return std::min(allowed,
                  std::max({kStepsBeforeSquaring, squaring / step, inquiry.needs.listed + 1}));
}

bool CurveFinder::step_together(const Weights& weights, std::span<Inquiry> inquiries) {
  const Inquiry& first = inquiries.front();
  const auto is_alike = [&](const Inquiry& other) {
    return other.costs.is_like(first.costs) && other.needs.listed == first.needs.listed;
  };
  if (inquiries.size() == 1 || is_large() || !can_step(first.costs, weights.lanes()) ||
      !std::ranges::all_of(inquiries, is_alike)) {
    return false;
  }
  const double steps = most_steps(first);
  step_backward(table_for(first.costs), free_, prospects_, weights,
                std::min(steps, kMostStepsTogether), inquiries);
  return steps <= kMostStepsTogether;
}

void CurveFinder::find_alone(const Weights& point, bool stepped, Inquiry& inquiry) {
  if (!can_step(inquiry.costs, 1)) return try_forward(point, kInfinity, inquiry);
  if (is_large()) {
    try_narrow(point, inquiry);
    stepped = inquiry.settled || inquiry.curve.rest().after >= most_steps(inquiry);
  }
  if (!stepped) try_backward(point, inquiry);
  if (inquiry.settled) return;
  if (std::isfinite(UnitChain(free_, inquiry.costs, true).squaring_work())) {
    try_squaring(point, inquiry);
  } else if (!is_large() && inquiry.costs.largest() > 1) {
    // Most totals may be impossible, and going forwards skips them.
    try_forward(point, kInfinity, inquiry);
  }
}

void CurveFinder::try_narrow(const Weights& point, Inquiry& inquiry) {
  if (common_cost(point, counter_, 0) > 0 && (band_ || Band::suits(prospects_))) {
    if (!band_) band_.emplace(prospects_);
    band_->follow(point, inquiry);
  } else {
    try_forward(point, static_cast<double>(prospects_.live_edges()) / kMoveForward, inquiry);
  }
}

void CurveFinder::try_backward(const Weights& point, Inquiry& inquiry) {
  inquiry.restart();
  step_backward(table_for(inquiry.costs), free_, prospects_, point, most_steps(inquiry),
                {&inquiry, 1});
}

void CurveFinder::try_squaring(const Weights& point, Inquiry& inquiry) {
  Front front(free_, point, inquiry.costs);
  inquiry.curve.set_far_totals(std::make_unique<FarTotals>(UnitChain(free_, inquiry.costs, true),
                                                           front, prospects_, inquiry.lane));
}

void CurveFinder::try_forward(const Weights& point, double widest, Inquiry& inquiry) {
  Curve before = std::move(inquiry.curve);
  inquiry.curve = Curve(before.finish(), before.never());
  Front front(free_, point, inquiry.costs);
  follow_forward(front, prospects_, widest, inquiry);
  if (const LinearSystem* cycles = free_.cycles()) inquiry.accuracy = cycles->accuracy(0);
  if (!inquiry.settled && before.rest().after > inquiry.curve.rest().after) {
    inquiry.curve = std::move(before);
  }
}

}  // namespace oddsmith::distribution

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

CurveFinder::CurveFinder(const AbsorptionProbabilities& absorption, const Weights& weights,
                         std::size_t counter)
    : absorption_(absorption),
      counter_(counter),
      free_(absorption.graph(), absorption.live(), weights, counter, absorption.stop()) {}

void CurveFinder::find(const Weights& weights, std::span<DistributionQuery> queries,
                       const std::function<void(const DistributionQuery&)>& take) {
  const bool over_at_once = free_.order().empty();
  const bool stepped = !over_at_once && step_together(weights, queries);
  for (DistributionQuery& asked : queries) {
    if (over_at_once) {
      asked.curve.add(0, asked.curve.finish());
      asked.curve.set_rest({.after = kInfinity}, 0);
    } else if (!asked.settled) {
      find_alone(weights.only(asked.lane), stepped, asked);
    }
    asked.curve.seal();
    take(asked);
    asked.restart();
  }
}

double CurveFinder::screened_cost(const Weights& weights, std::size_t lane) const {
  if (is_large() || absorption_.may_never_finish() || free_.order().empty()) return 0;
  const double cost = common_cost(weights, counter_, lane);
  return cost > 0 && is_whole(cost) ? cost : 0;
}

QuantileScreen& CurveFinder::screen(const Weights& weights, std::size_t lane) {
  if (!screen_) {
    screen_.emplace(make_step_table(free_, Costs(weights, counter_, lane)),
                    absorption_.graph().start);
  }
  return *screen_;
}

bool CurveFinder::is_large() const { return absorption_.live_edges() > kManyEdges; }

bool CurveFinder::can_step(const Costs& costs, std::size_t lanes) const {
  const auto cells = static_cast<double>(absorption_.graph().state_count() * lanes);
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

double CurveFinder::most_steps(const DistributionQuery& asked) {
  auto edges = static_cast<double>(absorption_.live_edges());
  // The points of a large graph are stepped alone, which is where a stencil serves.
  if (const auto& stencil = table_for(asked.costs).stencil; stencil && is_large()) {
    edges = stencil->work(absorption_.graph().state_count());
  }
  const double step = kStepOverhead + edges + 2 * free_.work_of_a_solve();
  const double allowed = std::min(kBackwardBudget / step, static_cast<double>(kMostTotals));
  if (std::isfinite(asked.needs.rest)) return allowed;
  const double squaring = kAllSquarings * UnitChain(free_, asked.costs, true).squaring_work();
  return std::min(allowed,
                  std::max({kStepsBeforeSquaring, squaring / step, asked.needs.listed + 1}));
}

bool CurveFinder::step_together(const Weights& weights, std::span<DistributionQuery> queries) {
  const DistributionQuery& first = queries.front();
  const auto is_alike = [&](const DistributionQuery& other) {
    return other.costs.is_like(first.costs) && other.needs.listed == first.needs.listed;
  };
  if (queries.size() == 1 || is_large() || !can_step(first.costs, weights.lanes()) ||
      !std::ranges::all_of(queries, is_alike)) {
    return false;
  }
  const double steps = most_steps(first);
  step_backward(table_for(first.costs), free_, absorption_, weights,
                std::min(steps, kMostStepsTogether), queries);
  return steps <= kMostStepsTogether;
}

void CurveFinder::find_alone(const Weights& point, bool stepped, DistributionQuery& asked) {
  if (!can_step(asked.costs, 1)) return try_forward(point, kInfinity, asked);
  if (is_large()) {
    try_narrow(point, asked);
    stepped = asked.settled || asked.curve.rest().after >= most_steps(asked);
  }
  if (!stepped) try_backward(point, asked);
  if (asked.settled) return;
  if (std::isfinite(UnitChain(free_, asked.costs, true).squaring_work())) {
    try_squaring(point, asked);
  } else if (!is_large() && asked.costs.largest() > 1) {
    // Most totals may be impossible, and going forwards skips them.
    try_forward(point, kInfinity, asked);
  }
}

void CurveFinder::try_narrow(const Weights& point, DistributionQuery& asked) {
  if (common_cost(point, counter_, 0) > 0 && (band_ || BandedChain::suits(absorption_))) {
    if (!band_) band_.emplace(absorption_);
    band_->follow(point, asked);
  } else {
    try_forward(point, static_cast<double>(absorption_.live_edges()) / kMoveForward, asked);
  }
}

void CurveFinder::try_backward(const Weights& point, DistributionQuery& asked) {
  asked.restart();
  step_backward(table_for(asked.costs), free_, absorption_, point, most_steps(asked), {&asked, 1});
}

void CurveFinder::try_squaring(const Weights& point, DistributionQuery& asked) {
  Front front(free_, point, asked.costs);
  asked.curve.set_far_totals(std::make_unique<FarTotals>(UnitChain(free_, asked.costs, true), front,
                                                         absorption_, asked.lane));
}

void CurveFinder::try_forward(const Weights& point, double widest, DistributionQuery& asked) {
  Curve before = std::move(asked.curve);
  asked.curve = Curve(before.finish(), before.never());
  Front front(free_, point, asked.costs);
  follow_forward(front, absorption_, widest, asked);
  if (const LinearSystem* cycles = free_.cycles(); cycles != nullptr && !asked.accuracy)
    asked.accuracy = cycles->accuracy(0);
  if (!asked.settled && before.rest().after > asked.curve.rest().after) {
    asked.curve = std::move(before);
  }
}

}  // namespace oddsmith::distribution

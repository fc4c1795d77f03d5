#include "exact/totals/moments.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "exact/linear/elimination.h"
#include "exact/totals/edge_sums.h"

namespace oddsmith {
namespace {

/// An answer that cancellation leaves less sure than this is withheld.
constexpr double kMaxCancellation = 1e-6;

/// A power of two near 1 / size. Scaling by it rounds nothing, and keeps squares within range.
double scale_for(double size) {
  constexpr std::uint64_t kExponentBits = std::uint64_t{0x7ff} << 52;
  if (!std::isnormal(size)) return 1;
  return 1 / std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & kExponentBits);
}

}  // namespace

Moments::Moments(const StateGraph& graph, const Reachability& reachability,
                 const ExactOptions& options)
    : graph_(graph), reachability_(reachability), system_(graph, reachability.live, {}, options) {}

void Moments::take(const Weights& weights) {
  weights_ = &weights;
  solved_counter_.reset();
  system_.factor(weights);
}

Estimates Moments::chance_of(std::optional<EndingId> ending) {
  const auto counts = [&](std::size_t s) {
    return ending ? graph_.endings[s] == *ending : graph_.endings[s] != kNotEnded;
  };
  const auto set_endings = [&](LaneVector& values) {
    for (std::size_t s = 0; s < graph_.state_count(); ++s) {
      if (counts(s)) std::fill_n(&values[s * lanes()], lanes(), 1);
    }
  };
  scratch_.assign(graph_.state_count() * lanes(), 0);
  set_endings(scratch_);
  const std::span chances(weights_->chances(), weights_->slot_count() * lanes());
  sum_edges(graph_, reachability_.live, {.lanes = lanes(), .factor = chances, .next = scratch_},
            chances_);
  system_.solve(chances_);
  set_endings(chances_);
  ByLane values = at_start(chances_);
  for (double& value : values) value = std::min(value, 1.0);
  return trusted(values);
}

Estimates Moments::mean_if_finished(std::size_t counter) {
  solve_means(counter);
  return start_means_;
}

Estimates Moments::sd(std::size_t counter) {
  solve_means(counter);
  ByLane scales{};
  for (std::size_t lane = 0; lane < lanes(); ++lane) scales[lane] = scale_for(turnovers_[lane]);
  const ByLane second = second_moments(counter, scales);

  ByLane variances{};
  ByLane sizes{};  // Of the numbers whose difference the variance is.
  ByLane doubtful_scales{};
  for (std::size_t lane = 0; lane < lanes(); ++lane) {
    const double mean = start_means_.values[lane] * scales[lane];
    const double turnover = turnovers_[lane] * scales[lane];
    variances[lane] = second[lane] - mean * mean;
    sizes[lane] = std::max(second[lane], turnover * turnover);
    if (variances[lane] < kLeastVarianceShare * sizes[lane]) doubtful_scales[lane] = scales[lane];
  }
  const ByLane centred =
      doubtful_scales == ByLane{} ? ByLane{} : centred_variances(counter, doubtful_scales);

  Estimates sds = trusted(variances);
  for (std::size_t lane = 0; lane < lanes(); ++lane) {
    double& variance = sds.values[lane];
    const double doubt = 8 * (sds.errors[lane] + noise(lane)) * sizes[lane];
    if (doubtful_scales[lane] != 0 && std::abs(centred[lane] - variance) <= doubt) {
      variance = centred[lane];
    } else if (sizes[lane] > 0) {
      sds.errors[lane] *= sizes[lane] / variance;
      if (noise(lane) * sizes[lane] > kMaxCancellation * variance) variance = kNaN;
    }
    variance = std::sqrt(variance) / scales[lane];
  }
  return sds;
}

ByLane Moments::at_start(const LaneVector& values) const {
  ByLane start{};
  std::copy_n(&values[index(graph_.start) * lanes()], lanes(), start.begin());
  return start;
}

Estimates Moments::trusted(const ByLane& values) const {
  Estimates estimates;
  for (std::size_t lane = 0; lane < lanes(); ++lane) {
    const Accuracy accuracy = system_.accuracy(lane);
    const bool sound = accuracy.converged && std::isfinite(values[lane]);
    estimates.values[lane] = sound ? values[lane] : kNaN;
    estimates.errors[lane] = accuracy.error;
  }
  return estimates;
}

// The bound of elimination is a worst case that its roundings never come near.
double Moments::noise(std::size_t lane) const {
  const Accuracy accuracy = system_.accuracy(lane);
  return accuracy.solver == Solver::kElimination ? 16 * kEpsilon : accuracy.error;
}

template <typename Function>
void Moments::weigh_costs(std::size_t counter, LaneVector& terms, Function of_cost) const {
  const std::size_t width = lanes();
  const double* chances = weights_->chances();
  const double* costs = weights_->costs(counter);
  terms.resize(weights_->slot_count() * width);
  for (std::size_t at = 0; at < terms.size(); at += width) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      terms[at + lane] = chances[at + lane] * of_cost(costs[at + lane], lane);
    }
  }
}

ByLane Moments::largest_costs(std::size_t counter) const {
  ByLane largest{};
  for (std::size_t slot = 0; slot < weights_->slot_count(); ++slot) {
    for (std::size_t lane = 0; lane < lanes(); ++lane) {
      largest[lane] =
          std::max(largest[lane], std::abs(weights_->cost(counter, slot_id(slot), lane)));
    }
  }
  return largest;
}

// The signs of the costs belong to the shape, so one lane tells for all.
bool Moments::has_both_signs(std::size_t counter) const {
  bool gains = false;
  bool loses = false;
  for (std::size_t slot = 0; slot < weights_->slot_count(); ++slot) {
    gains |= weights_->cost(counter, slot_id(slot)) > 0;
    loses |= weights_->cost(counter, slot_id(slot)) < 0;
  }
  return gains && loses;
}

// A move's cost counts as often as the game goes on to end.
void Moments::solve_weighed_costs(LaneVector& totals) {
  const EdgeTerms terms = reachability_.surely_ends
                              ? EdgeTerms{.lanes = lanes(), .constant = constants_}
                              : EdgeTerms{.lanes = lanes(), .factor = constants_, .next = chances_};
  sum_edges(graph_, reachability_.live, terms, totals);
  system_.solve(totals);
}

void Moments::solve_means(std::size_t counter) {
  if (solved_counter_ == counter) return;
  solved_counter_ = counter;
  ByLane finish{};
  if (!reachability_.surely_ends) finish = chance_of(std::nullopt).values;
  weigh_costs(counter, constants_, [](double cost, std::size_t) { return cost; });
  solve_weighed_costs(means_);
  ByLane means = at_start(means_);
  const bool cancels = has_both_signs(counter);
  if (cancels) {
    weigh_costs(counter, constants_, [](double cost, std::size_t) { return std::abs(cost); });
    solve_weighed_costs(scratch_);
  }
  turnovers_ = cancels ? at_start(scratch_) : means;
  for (std::size_t lane = 0; lane < lanes() && !reachability_.surely_ends; ++lane) {
    means[lane] /= finish[lane] < kLeastPivot ? kNaN : finish[lane];
    turnovers_[lane] /= finish[lane];
  }
  start_means_ = trusted(means);
  if (!cancels) return;

  // Gains and losses may cancel to 0, so a small mean is judged against the largest cost.
  const ByLane costs = largest_costs(counter);
  for (std::size_t lane = 0; lane < lanes(); ++lane) {
    const double loss = turnovers_[lane] / std::max(std::abs(means[lane]), costs[lane]);
    start_means_.errors[lane] *= std::max(loss, 1.0);
    if (noise(lane) * loss > kMaxCancellation) start_means_.values[lane] = kNaN;
  }
}

// E[(c + X)^2] = c^2 + 2 c E[X] + E[X^2]: with costs of one sign, nothing is subtracted.
ByLane Moments::second_moments(std::size_t counter, const ByLane& scales) {
  // One of the two scalings waits until the end, or these terms would underflow.
  weigh_costs(counter, constants_,
              [&](double cost, std::size_t lane) { return cost * scales[lane] * cost; });
  weigh_costs(counter, factors_,
              [&](double cost, std::size_t lane) { return cost * scales[lane] * 2; });
  sum_edges(graph_, reachability_.live, {lanes(), constants_, factors_, means_}, scratch_);
  system_.solve(scratch_);
  ByLane moments = at_start(scratch_);
  for (std::size_t lane = 0; lane < lanes(); ++lane) moments[lane] *= scales[lane];
  return moments;
}

// The law of total variance. It suits a small spread, but not huge means, whose differences are
// mere rounding. A lane with a scale of 0 is left out.
ByLane Moments::centred_variances(std::size_t counter, const ByLane& scales) {
  const std::size_t width = lanes();
  std::ranges::fill(scratch_, 0);
  for (std::size_t s = 0; s < graph_.state_count(); ++s) {
    if (reachability_.live[s] == 0) continue;
    for (const Edge& edge : graph_.edges_of(state_id(s))) {
      const double* chances = weights_->chances(edge.slot);
      const double* costs = weights_->costs(counter, edge.slot);
      const double* next = &means_[index(edge.to) * width];
      for (std::size_t lane = 0; lane < width; ++lane) {
        const double step =
            index(edge.to) == s ? costs[lane] : costs[lane] + next[lane] - means_[s * width + lane];
        const double scaled = step * scales[lane];
        scratch_[s * width + lane] += chances[lane] * scaled * scaled;
      }
    }
  }
  system_.solve(scratch_);
  return at_start(scratch_);
}

}  // namespace oddsmith

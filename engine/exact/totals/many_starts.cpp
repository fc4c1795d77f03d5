#include "exact/totals/many_starts.h"

#include <algorithm>
#include <cmath>

#include "exact/totals/moments.h"

namespace oddsmith {
namespace {

/// By state: an answer, and how many times its size went into it.
struct StateTotals {
  std::vector<double> values;
  std::vector<double> losses;  ///< Empty if nothing cancels.
};

class AllStates {
 public:
  AllStates(const StateGraph& graph, const Weights& weights, const ExactOptions& options)
      : graph_(graph),
        weights_(weights),
        sure_(states_sure_to_end(graph)),
        system_(graph, sure_, {}, options) {
    system_.factor(weights);
  }

  bool is_sure(StateId state) const { return sure_[index(state)] != 0; }
  Accuracy accuracy() const { return system_.accuracy(0); }

  StateTotals answer(const Metric& metric) {
    if (metric.statistic == Statistic::kFinish) return {std::vector<double>(sure_.size(), 1)};
    if (metric.statistic == Statistic::kEnding) return {chances_of(ending_id(metric.subject))};
    const double* costs = weights_.costs(metric.subject);
    const auto cost = [&](const Edge& edge) { return costs[index(edge.slot)]; };
    const std::vector<double> means = total_of(cost);
    const bool falls =
        std::any_of(costs, costs + weights_.slot_count(), [](double amount) { return amount < 0; });
    const std::vector<double> turnovers =
        falls ? total_of([&](const Edge& edge) { return std::abs(cost(edge)); }) : means;
    StateTotals totals{means, turnovers};
    if (metric.statistic != Statistic::kSd) {
      for (std::size_t s = 0; s < means.size(); ++s)
        totals.losses[s] = turnovers[s] == 0 ? 1 : turnovers[s] / std::abs(means[s]);
      return totals;
    }
    const auto second_moments = [&](const std::vector<double>& firsts, bool absolute) {
      return total_of([&](const Edge& edge) {
        const double amount = absolute ? std::abs(cost(edge)) : cost(edge);
        return amount * (amount + 2 * firsts[index(edge.to)]);
      });
    };
    const std::vector<double> seconds = second_moments(means, false);
    const std::vector<double> sizes = falls ? second_moments(turnovers, true) : seconds;
    for (std::size_t s = 0; s < means.size(); ++s) {
      const double variance = seconds[s] - means[s] * means[s];
      totals.values[s] = std::sqrt(variance);
      totals.losses[s] = variance > 0 ? 2 * sizes[s] / variance : kInfinity;
    }
    return totals;
  }

 private:
  template <typename Amount>
  std::vector<double> total_of(Amount amount) {
    std::vector<double> totals(sure_.size());
    for (std::size_t s = 0; s < totals.size(); ++s) {
      if (sure_[s] == 0) continue;
      for (const Edge& edge : graph_.edges_of(state_id(s)))
        totals[s] += weights_.chance(edge.slot) * amount(edge);
    }
    system_.solve(totals);
    return totals;
  }

  /// Exactly 1 where no other ending can happen.
  std::vector<double> chances_of(EndingId ending) {
    std::vector<double> chances = total_of(
        [&](const Edge& edge) { return graph_.endings[index(edge.to)] == ending ? 1.0 : 0.0; });
    const std::vector<double> others = total_of([&](const Edge& edge) {
      return graph_.has_ended(edge.to) && graph_.endings[index(edge.to)] != ending ? 1.0 : 0.0;
    });
    for (std::size_t s = 0; s < chances.size(); ++s)
      chances[s] = others[s] == 0 ? 1 : std::min(chances[s], 1.0);
    return chances;
  }

  const StateGraph& graph_;
  const Weights& weights_;
  StateMask sure_;
  LinearSystem system_;
};

}  // namespace

bool is_solved_for_all_starts(const Metric& metric) {
  using enum Statistic;
  return std::ranges::count(std::array{kFinish, kEnding, kMean, kMeanIfFinished, kSd},
                            metric.statistic) > 0;
}

StartTotals totals_from_starts(const StateGraph& graph, const Weights& weights,
                               std::span<const Metric> metrics, std::span<const StateId> starts,
                               const ExactOptions& options) {
  AllStates all(graph, weights, options);
  StartTotals found{std::vector<double>(starts.size() * metrics.size(), kNaN),
                    std::vector<double>(starts.size(), 1)};
  for (std::size_t m = 0; m < metrics.size(); ++m) {
    const StateTotals totals = all.answer(metrics[m]);
    for (std::size_t start = 0; start < starts.size(); ++start) {
      const std::size_t s = index(starts[start]);
      const double loss = totals.losses.empty() ? 1 : totals.losses[s];
      if (!all.is_sure(starts[start]) || !(loss * kLeastVarianceShare <= 2) ||
          !std::isfinite(totals.values[s]))
        continue;
      found.values[start * metrics.size() + m] = totals.values[s];
      found.errors[start] = std::max(found.errors[start], loss);
    }
  }
  const Accuracy accuracy = all.accuracy();
  if (!accuracy.converged) std::ranges::fill(found.values, kNaN);
  for (double& error : found.errors) error *= accuracy.error;
  found.solver = accuracy.solver;
  return found;
}

}  // namespace oddsmith

#pragma once

#include <optional>
#include <vector>

#include "exact/distribution/curve_finder.h"
#include "exact/distribution/rounds.h"
#include "exact/distribution/seat_totals.h"
#include "exact/totals/extremes.h"
#include "results/metric.h"

namespace oddsmith::distribution {

/// Answers the metrics of one counter for the points of a shape. Who wins belongs to the length.
class CounterPlan {
 public:
  /// `absorption` and the metrics outlive this.
  CounterPlan(AbsorptionProbabilities& absorption, std::size_t counter,
              std::span<const Metric* const> metrics);

  /// `absorption` has been given these weights.
  void solve(const Weights& weights, std::span<const ResultRow> rows);

 private:
  std::size_t seats() const { return absorption_.graph().traits.copies; }
  bool is_shared() const { return seats() > 1 && counter_ != kLength; }
  CurveFinder& finder(const Weights& weights);
  SeatTotals& seat_totals(const Weights& weights);

  double extreme(const Metric& metric, const Weights& weights, std::size_t lane);
  /// Returns a bit for each point whose metrics are all answered.
  std::uint32_t screen(const Weights& weights, std::span<const ResultRow> rows);
  std::vector<DistributionQuery> queries(const Weights& weights, std::uint32_t answered);
  void answer_shared(const Weights& weights, DistributionQuery& asked, const ResultRow& row);
  void answer_apart(const DistributionQuery& asked, const ResultRow& row) const;
  void answer(const DistributionQuery& asked, const Distribution& totals,
              const std::function<Rounds::Sums()>& make_sums, const ResultRow& row) const;

  AbsorptionProbabilities& absorption_;
  std::size_t counter_;
  std::vector<const Metric*> extremes_;
  std::vector<const Metric*> infinite_;  ///< Moments of a game that may never end.
  std::vector<const Metric*> read_off_;
  std::vector<const Metric*> summed_;
  /// By metric, if only quantiles are asked: where one seat's chance of ending later must fall.
  std::vector<double> screened_;
  std::optional<Extremes> search_;
  std::optional<CurveFinder> finder_;
  std::optional<SeatTotals> seat_totals_;
};

}  // namespace oddsmith::distribution

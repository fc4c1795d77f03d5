#pragma once

#include <optional>
#include <span>
#include <string>

#include "exact/totals/extremes.h"
#include "exact/totals/long_run.h"
#include "exact/totals/moments.h"
#include "results/metric.h"

namespace oddsmith {

/// The part of an ExactPlan that need not follow the game step by step: the status, the chances
/// of the endings, means, spreads, extremes and the long run. It has the same contract.
///
/// A counter is what a game comes to by its end, so a game that never ends counts as infinite in
/// every counter, whatever its endless part would cost.
class TotalsPlan {
 public:
  /// `graph` and the metrics outlive the plan.
  TotalsPlan(const StateGraph& graph, std::span<const Metric> metrics, ExactOptions options);

  void solve(const Weights& weights, std::span<const ResultRow> rows);

  std::size_t numbers_per_lane() const;
  std::uint64_t iterations() const;

 private:
  std::optional<double> known_from_graph(const Metric& metric) const;
  std::optional<double> known_chance(std::size_t ending) const;
  bool needs_moments(const Metric& metric) const;
  Extremes& extremes();

  void answer(const Metric& metric, const Weights& weights, std::span<const ResultRow> rows);
  Estimates chance_of(std::size_t ending);
  Estimates sd(const Weights& weights, std::size_t counter);
  void answer_win(const Metric& metric, std::span<const ResultRow> rows);
  void answer_long_run(const Metric& metric, std::size_t lane, const ResultRow& row);
  void write(const Metric& metric, const Estimates& estimates, std::span<const ResultRow> rows);
  void record(const Metric& metric, const Estimates& estimates, std::size_t lane,
              const ResultRow& row) const;

  const StateGraph& graph_;
  std::span<const Metric> metrics_;
  ExactOptions options_;
  Reachability reachability_;
  std::optional<Moments> moments_;
  std::optional<LongRun> long_run_;
  std::optional<Extremes> extremes_;
  std::string too_large_;  ///< Why the equations could not be planned, if so.
};

}  // namespace oddsmith

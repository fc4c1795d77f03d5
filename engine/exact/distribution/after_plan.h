#pragma once

#include <optional>
#include <vector>

#include "base/metric.h"
#include "exact/distribution/positions.h"

namespace oddsmith::distribution {

/// Answers every `after_N_VAR` for the points of a shape, in one pass over the turns.
class AfterPlan {
 public:
  /// The graph and the metrics outlive this.
  AfterPlan(const StateGraph& graph, std::span<const Metric* const> metrics, ExactOptions options);

  void solve(const Weights& weights, std::span<const ResultRow> rows);

 private:
  struct Question {
    const Metric* metric;
    std::vector<std::int64_t> labels;   ///< Every value that the variable has in the graph.
    std::vector<std::uint32_t> places;  ///< By state: the position of its value.
  };

  static Question question_of(const Metric& metric, const StateTable& states);
  Positions& start(const Weights& weights, std::size_t lane);

  const StateGraph& graph_;
  ExactOptions options_;
  std::vector<Question> questions_;  ///< By rising turns.
  std::optional<Positions> positions_;
};

}  // namespace oddsmith::distribution

#include "exact/distribution/after_plan.h"

#include <algorithm>

#include "exact/distribution/answers.h"

namespace oddsmith::distribution {

AfterPlan::AfterPlan(const StateGraph& graph, std::span<const Metric* const> metrics,
                     ExactOptions options)
    : graph_(graph), options_(std::move(options)) {
  for (const Metric* metric : metrics) questions_.push_back(question_of(*metric, graph.states));
  std::ranges::stable_sort(questions_, {}, [](const Question& q) { return q.metric->argument; });
}

void AfterPlan::solve(const Weights& weights, std::span<const ResultRow> rows) {
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    Positions* positions = nullptr;
    for (const Question& question : questions_) {
      Series& series = rows[lane].series(question.metric->column);
      attempt(*question.metric, rows[lane], [&] {
        if (positions == nullptr) positions = &start(weights, lane);
        positions->advance_to(question.metric->argument);
        const std::vector<double> chances = positions->chances();
        series = {question.labels, std::vector<double>(question.labels.size())};
        for (std::size_t s = 0; s < chances.size(); ++s) {
          series.values[question.places[s]] += chances[s];
        }
        rows[lane].record(Solver::kFormula, positions->error());
        record(positions->accuracy(), rows[lane]);
      });
      if (series.labels.empty()) break;
    }
  }
}

AfterPlan::Question AfterPlan::question_of(const Metric& metric, const StateTable& states) {
  std::vector<std::int64_t> values(states.size());
  for (std::size_t s = 0; s < values.size(); ++s) {
    values[s] = states.value(state_id(s), metric.subject);
  }
  Question question{&metric, values, {}};
  std::vector<std::int64_t>& labels = question.labels;
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  labels.shrink_to_fit();
  for (const std::int64_t value : values) {
    question.places.push_back(std::ranges::lower_bound(labels, value) - labels.begin());
  }
  return question;
}

Positions& AfterPlan::start(const Weights& weights, std::size_t lane) {
  if (!positions_) return positions_.emplace(graph_, weights, options_, lane);
  positions_->restart(weights, lane);
  return *positions_;
}

}  // namespace oddsmith::distribution

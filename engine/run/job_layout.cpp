#include "run/job_layout.h"

namespace oddsmith {
namespace {

LayoutAxis layout_axis(const Axis& axis) {
  return {.name = axis.name,
          .type = axis.labels.type,
          .size = axis.size,
          .texts = axis.labels.texts,
          .number = [&axis](std::uint64_t i) {
            return axis.labels.numbers.empty() ? axis.settings.front().number(i)
                                               : axis.labels.numbers[i];
          }};
}

}  // namespace

Layout layout_of(const Job& job) {
  const Questions& questions = job.questions();
  Layout layout{.columns = questions.columns, .compress = job.analysis().compress};
  for (const Axis& axis : job.grid().axes()) layout.axes.push_back(layout_axis(axis));
  for (const Metric& metric : questions.metrics) {
    if (!is_chance(metric, questions.vocabulary)) continue;
    for (const std::size_t column : {metric.column, metric.sim_column}) {
      if (column != kNoColumn) layout.chances.insert(questions.columns[column].name);
    }
  }
  add_fixed_labels(layout);
  check_layout(layout, job.config().root.location);
  return layout;
}

}  // namespace oddsmith

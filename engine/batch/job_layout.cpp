#include "batch/job_layout.h"

#include <algorithm>

#include "input/config/toml.h"
#include "input/sweep/sample_axis.h"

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

/// `stride` points share each position of `axis`.
void add_named_inputs(const Axis& axis, std::uint64_t stride, Layout& layout) {
  for (const Setting& setting : axis.settings) {
    NamedInput input{.name = setting.name};
    std::vector<std::int8_t> by_choice;
    for (const Value& value : setting.values) {
      std::string text = write_unquoted(value);
      std::ranges::replace_if(
          text, [](unsigned char c) { return c <= ' '; }, '_');
      if (text.empty()) text = "_";
      const auto place = std::ranges::find(input.values, text) - input.values.begin();
      if (place == std::ssize(input.values)) input.values.push_back(std::move(text));
      if (input.values.size() > NamedInput::kMaxValues) break;
      by_choice.push_back(static_cast<std::int8_t>(place));
    }
    if (setting.is_input() || by_choice.size() < setting.values.size()) continue;
    input.of_point = [&axis, stride, by_choice](std::uint64_t point) {
      return by_choice[axis.choices[point / stride % axis.size]];
    };
    layout.named_inputs.push_back(std::move(input));
  }
}

}  // namespace

Layout layout_of(const Study& study) {
  const Query& query = study.query();
  Layout layout{.columns = query.columns, .compress = study.analysis().compress};
  std::uint64_t stride = study.grid().size();
  for (const Axis& axis : study.grid().axes()) {
    layout.axes.push_back(layout_axis(axis));
    stride /= axis.size;
    const Value* entry = study.config().section("sweep").find(axis.name);
    if (entry != nullptr && is_sample_axis(*entry)) add_named_inputs(axis, stride, layout);
  }
  const auto set_kind = [&](std::size_t column, std::string_view kind) {
    if (column != kNoColumn) layout.kinds[query.columns[column].name] = kind;
  };
  for (const InputColumn& echo : study.input_columns()) set_kind(echo.column, kInputKind);
  for (const Metric& metric : query.metrics) {
    set_kind(metric.sim_se_column, kStandardErrorKind);
    set_kind(metric.sim_low_column, kLimitKind);
    set_kind(metric.sim_high_column, kLimitKind);
    set_kind(metric.low_column, kLimitKind);
    set_kind(metric.high_column, kLimitKind);
    if (!is_chance(metric, query.vocabulary)) continue;
    set_kind(metric.column, kChanceKind);
    set_kind(metric.sim_column, kChanceKind);
  }
  add_fixed_labels(layout);
  check_layout(layout, study.config().root.location);
  return layout;
}

}  // namespace oddsmith

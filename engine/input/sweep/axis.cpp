#include "input/sweep/axis.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.h"
#include "expr/percent_sign.h"
#include "input/config/toml.h"

namespace oddsmith {
namespace {

/// A number, or text such as "5%" that needs no name to be one.
std::optional<double> plain_number(const Value& value) {
  if (value.type == Value::Type::kNumber) return value.number;
  if (value.type != Value::Type::kText) return std::nullopt;
  try {
    const auto no_names = [](std::string_view, const Location&) { return Expr::variable(0); };
    return parse_expression(value.text, value.location, no_names).constant();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

AxisLabels labels_of(const Setting& setting) {
  using Type = AxisLabels::Type;
  AxisLabels labels{.name = setting.name, .numbers = setting.numbers};
  const auto is_boolean = [](const Value& value) { return value.type == Value::Type::kBoolean; };
  if (setting.is_input()) {
    const bool whole =
        setting.range ? setting.range->is_whole() : std::ranges::all_of(setting.numbers, is_whole);
    labels.type = whole ? Type::kWhole : Type::kReal;
  } else if (std::ranges::all_of(setting.values, is_boolean)) {
    labels.type = Type::kBoolean;
    for (const Value& value : setting.values) labels.numbers.push_back(value.number);
  } else {
    labels.type = Type::kText;
    for (const Value& value : setting.values) labels.texts.push_back(write_unquoted(value));
  }
  return labels;
}

}  // namespace

std::string Axis::describe(std::uint64_t position) const {
  const auto number = [&](const Setting& setting) {
    return readable(setting.number(position), 10);
  };
  std::string text =
      fmt::format("{} = {}", name,
                  labels.size() == 0 ? number(settings[0]) : printable(labels.label(position)));
  if (!is_table) return text;
  std::vector<std::string> columns;
  for (const Setting& setting : settings) {
    columns.push_back(fmt::format(
        "{} = {}", setting.name,
        setting.is_input() ? number(setting)
                           : printable(write_unquoted(setting.values[choices[position]]))));
  }
  const bool has_file = name != "sample" || *settings[0].location.file != *location.file;
  return fmt::format("{} ({}{})", text, abridged(columns, 6),
                     has_file ? " in " + *settings[0].location.file : "");
}

Setting make_setting(const std::string& name, const Location& location, std::vector<Value> values) {
  Setting setting{.name = name, .location = location};
  for (const Value& value : values) {
    const std::optional<double> number = plain_number(value);
    if (!number) break;
    setting.numbers.push_back(*number);
  }
  if (setting.numbers.size() == values.size()) return setting;
  setting.numbers.clear();
  setting.values = std::move(values);
  for (Value& value : setting.values) value.rename(name);
  return setting;
}

void share_choices(Axis& axis) {
  if (std::ranges::all_of(axis.settings, &Setting::is_input)) return;
  std::map<std::string, std::uint32_t> known;
  for (std::uint64_t row = 0; row < axis.size; ++row) {
    std::string combination;
    for (const Setting& setting : axis.settings) {
      if (!setting.is_input()) combination += write_inline(setting.values[row]) + ",";
    }
    const auto [choice, added] = known.emplace(combination, known.size());
    axis.choices.push_back(choice->second);
    for (Setting& setting : axis.settings) {
      if (added && !setting.is_input()) setting.values[choice->second] = setting.values[row];
    }
  }
  axis.choice_count = known.size();
  for (Setting& setting : axis.settings) {
    if (!setting.is_input()) setting.values.resize(known.size());
  }
}

Axis label_axis(const std::string& name, std::vector<std::string> labels,
                const Location& location) {
  Setting setting{.name = name, .location = location};
  for (const std::string& label : labels) {
    setting.numbers.push_back(static_cast<double>(setting.labels.size()));
    setting.labels.push_back(Value::of_text(label, location));
  }
  return {.name = name,
          .location = location,
          .size = labels.size(),
          .settings = {std::move(setting)},
          .labels = {.name = name, .type = AxisLabels::Type::kText, .texts = std::move(labels)}};
}

Axis list_axis(const std::string& name, const Location& location, std::vector<Value> values) {
  Axis axis{.name = name, .location = location, .size = values.size()};
  axis.labels =
      labels_of(axis.settings.emplace_back(make_setting(name, location, std::move(values))));
  if (!axis.settings[0].is_input()) {
    axis.choice_count = axis.size;
    axis.choices.resize(axis.size);
    std::iota(axis.choices.begin(), axis.choices.end(), 0);
  }
  return axis;
}

Axis read_axis(const Value& entry, Scope& scope) {
  const Value& form = scope.resolve(entry);
  for (const Value& value : form.items) {
    const std::optional<std::string> warning = remainder_warning(value.text);
    if (warning) scope.note(fmt::format("{}: warning: {}", value.location.text(), *warning));
  }
  if (form.type != Value::Type::kList && form.type != Value::Type::kTable) {
    form.refuse("a list, { from, to, step }, { from, to, count } or { named = { ... } }");
  }
  const Value* named = form.type == Value::Type::kTable ? form.find("named") : nullptr;
  if (form.type == Value::Type::kTable && named == nullptr) {
    const Range range(form, scope);
    const Setting setting{.name = entry.key, .location = entry.key_location, .range = range};
    return {.name = entry.key,
            .location = entry.key_location,
            .size = range.size(),
            .settings = {setting},
            .labels = labels_of(setting)};
  }
  if (named != nullptr) form.allow_only({"named"});
  const std::vector<Value>& values = named != nullptr ? named->as_table() : form.items;
  if (values.empty())
    throw InputError(form.location, "the axis {} has no values; give it one or more",
                     ticked(entry.key));
  Axis axis = list_axis(entry.key, entry.key_location, values);
  if (named != nullptr) {
    axis.labels = {.name = axis.name, .type = AxisLabels::Type::kText};
    for (const Value& value : values) axis.labels.texts.push_back(value.key);
  }
  return axis;
}

}  // namespace oddsmith

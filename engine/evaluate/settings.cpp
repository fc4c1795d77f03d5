#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "evaluate/model_sweep.h"
#include "evaluate/settable_names.h"
#include "input/config/toml.h"
#include "input/sweep/sample_axis.h"
#include "input/sweep/table_axis.h"

namespace oddsmith {
namespace {

/// The axis `axis` with `value` as its only value, or with `value` as its new form.
Value pinned(const Value& axis, Value value) {
  const bool labelled = axis.type == Value::Type::kTable && axis.find("label") != nullptr;
  const bool has_rows = is_table_axis(axis) || is_sample_axis(axis);
  if (has_rows &&
      (value.type == Value::Type::kNumber || (labelled && value.type == Value::Type::kText))) {
    Value source = axis;
    if (axis.type == Value::Type::kText) {
      source = Value{.location = axis.location};
      source.set("table", axis);
    }
    source.set("row", std::move(value));
    return source;
  }
  if (has_rows) return value;
  const Value* named = axis.type == Value::Type::kTable ? axis.find("named") : nullptr;
  if (named != nullptr) {
    const std::string label = write_unquoted(value);
    const Value* kept = named->find(label);
    if (kept == nullptr && value.type == Value::Type::kText) {
      std::vector<std::string> labels;
      for (const Value& item : named->items) labels.push_back(item.key);
      throw InputError(value.location, "the axis {} has no value named {}; {}", ticked(axis.key),
                       ticked(label), suggestion(label, labels));
    }
    Value form{.location = value.location};
    form.set("named", form).set(kept != nullptr ? label : "set", kept != nullptr ? *kept : value);
    return form;
  }
  const bool holds_lists = axis.type == Value::Type::kList && !axis.items.empty() &&
                           axis.items[0].type == Value::Type::kList;
  const bool is_form = (value.type == Value::Type::kList && !holds_lists) ||
                       (value.type == Value::Type::kTable && value.find("from") != nullptr);
  if (is_form) return value;
  const Location location = value.location;
  return Value::of_list({std::move(value)}, location);
}

std::string_view section_for(const Config& config, std::string_view name,
                             const Location& location) {
  if (config.section("sweep").find(name) != nullptr) return "sweep";
  if (config.section("params").find(name) != nullptr) return "params";
  const Family family = family_of(config.section("model"));
  if (is_model_key(name, family)) return "model";
  const bool is_setting =
      std::ranges::count(kAnalysisKeys, name) > 0 &&
      !(std::ranges::count(kLaterAnalysisKeys, name) > 0 &&
        (mentions(config.section("model"), name) || mentions(config.section("params"), name)));
  // A script's own seed is ignored, so that one can only mean ours.
  if (is_setting && name != "seed" &&
      std::ranges::count(own_parameters(config, family), name, &OwnParameter::name) > 0) {
    throw InputError(location,
                     "`{0}` is a parameter of the model and a key of `[analysis]`; write "
                     "`params.{0}` or `analysis.{0}`",
                     name);
  }
  return is_setting ? "analysis" : "params";
}

/// Takes `model.` or the like off `name`.
std::optional<std::string_view> take_section(std::string_view& name) {
  for (const std::string_view section : {"params", "model", "sweep", "analysis", "tune"}) {
    if (!name.starts_with(section) || !name.substr(section.size()).starts_with('.')) continue;
    name.remove_prefix(section.size() + 1);
    return section;
  }
  return std::nullopt;
}

}  // namespace

void apply_setting(Config& config, std::string_view name, Value value) {
  std::optional<std::string_view> section = take_section(name);
  // An axis would hide the new value, so it is pinned whichever section was named.
  const bool may_be_axis = section == "params" || section == "model";
  if (!section || (may_be_axis && config.section("sweep").find(name) != nullptr)) {
    section = section_for(config, name, value.location);
  }
  if (section == "params" && config.section("params").find(name) == nullptr &&
      !mentions(config.root, name) && is_model_key(name, family_of(config.section("model")))) {
    section = "model";
  }
  Value& table = config.edit(*section);
  const Value* axis = *section == "sweep" ? table.find(name) : nullptr;
  if (axis != nullptr) value = pinned(*axis, std::move(value));
  if (*section == "params" || *section == "model") config.set_parameters.emplace_back(name);
  if (*section == "analysis" && name == "games") table.erase("precision");
  if (*section == "analysis" && name == "precision") table.erase("games");
  table.set(name, std::move(value));
}

void apply_setting(Config& config, std::string_view assignment) {
  const Location location = Location::of("--set " + printable(assignment.substr(0, 60)));
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == assignment.size()) {
    throw InputError(location, "this needs the form NAME=VALUE, as in `--set players=2`");
  }
  std::string name = nfc(assignment.substr(0, equals));
  std::erase(name, ' ');
  apply_setting(config, name, parse_setting(assignment.substr(equals + 1), location));
}

}  // namespace oddsmith

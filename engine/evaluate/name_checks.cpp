#include "evaluate/name_checks.h"

#include <algorithm>

#include "base/text.h"
#include "evaluate/analysis_settings.h"
#include "evaluate/settable_names.h"

namespace oddsmith {
namespace {

std::vector<std::string> settable(const Config& config, const Family& family, const NameSet& read) {
  std::vector<std::string> names(read.begin(), read.end());
  names.insert(names.end(), family.keys.begin(), family.keys.end());
  for (const OwnParameter& own : own_parameters(config, family)) {
    if (!read.contains(own.name)) names.push_back(own.name);
  }
  return names;
}

/// Unlike `mentions`, this also finds it within a longer word, and passes over `metrics`.
bool contains_text(const Value& value, const std::string& name) {
  const auto contains_it = [&](const Value& item) {
    return item.key != "metrics" && contains_text(item, name);
  };
  return value.text.find(name) != std::string::npos ||
         std::ranges::any_of(value.items, contains_it);
}

}  // namespace

void check_axis_names(const Grid& grid, const Config& config, const Family& family) {
  for (const Axis& axis : grid.axes()) {
    if (axis.name == "kind" || !(is_name(axis.name) || is_model_key(axis.name, family))) {
      throw InputError(
          axis.location,
          "{} cannot be swept; an axis is named after a parameter or a key of the {} model",
          ticked(axis.name), family.kind);
    }
    for (const Setting& setting : axis.settings) {
      if (!axis.is_table || std::ranges::count(config.set_parameters, setting.name) == 0) continue;
      throw InputError(setting.location,
                       "--set cannot change {}, a column of the table of points; pick a row with "
                       "`--set {}=N`",
                       ticked(setting.name), axis.name);
    }
  }
}

void check_axes_are_read(const Grid& grid, const Config& config, const Family& family,
                         const NameSet& read) {
  for (const Axis& axis : grid.axes()) {
    for (const Setting& setting : axis.settings) {
      if (read.contains(setting.name) || is_model_key(setting.name, family)) continue;
      const bool of_analysis = std::ranges::count(kAnalysisKeys, setting.name) > 0;
      throw InputError(
          setting.location,
          "nothing in the model reads {}, so all its values would give the same answer; {}",
          ticked(setting.name),
          of_analysis ? "keys of `[analysis]` cannot be swept"
                      : suggestion(setting.name, settable(config, family, read)));
    }
  }
}

void check_settings_are_read(const Config& config, const Family& family, const NameSet& read) {
  for (const std::string& name : config.set_parameters) {
    const Value* param = config.section("params").find(name);
    if (param == nullptr || read.contains(name)) continue;
    std::vector<std::string> known = settable(config, family, read);
    known.insert(known.end(), kAnalysisKeys.begin(), kAnalysisKeys.end());
    for (const Value& axis : config.section("sweep").items) known.push_back(axis.key);
    throw InputError(param->location, "nothing reads {}, so setting it would change nothing; {}",
                     ticked(name),
                     is_model_key(name, family) ? fmt::format("the model key is `model.{}`", name)
                                                : suggestion(name, known));
  }
}

std::vector<std::string> unread_parameter_warnings(const Config& config, const Family& family,
                                                   const NameSet& read) {
  std::vector<std::string> warnings;
  if (family.parameters == nullptr) return warnings;
  const std::vector<std::string> known = settable(config, family, read);
  for (const Value& param : config.section("params").items) {
    const auto is_used_in = [&](const char* section) {
      return contains_text(config.section(section), param.key);
    };
    if (std::ranges::count(known, param.key) > 0 ||
        std::ranges::any_of(std::array{"analysis", "tune"}, is_used_in))
      continue;
    warnings.push_back(fmt::format("{}: warning: nothing reads {}, so it changes nothing; {}",
                                   param.key_location.text(), ticked(param.key),
                                   suggestion(param.key, known)));
  }
  return warnings;
}

}  // namespace oddsmith

#include "evaluate/settable_names.h"

#include <algorithm>
#include <set>

#include "input/sweep/table_axis.h"
#include "input/table/table.h"

namespace oddsmith {
namespace {

void collect_words(const Value& value, std::set<std::string>& words) {
  for (const std::string_view word : words_in(value.text)) words.emplace(word);
  for (const Value& item : value.items) collect_words(item, words);
}

/// The config's parameters, and a 1 for each name that an axis or a header of `points` could give.
Value trial_parameters(const Config& config, const Value& points) {
  Value params = config.section("params");
  Scope scope(params, {}, *config.files);

  std::set<std::string> names = possible_headers(table_source(points), scope);
  for (const Value& axis : config.section("sweep").items) names.insert(axis.key);
  for (const std::string& name : names) {
    if (is_name(name) && params.find(name) == nullptr) params.set(name, Value::of_number(1));
  }
  return params;
}

/// The model with the first value of each key that is swept over a list.
Value first_model(const Config& config, const Family& family) {
  Value model = config.section("model");
  for (const Value& axis : config.section("sweep").items) {
    if (is_model_key(axis.key, family) && axis.type == Value::Type::kList && !axis.items.empty())
      model.set(axis.key, axis.items.front());
  }
  return model;
}

}  // namespace

bool is_model_key(std::string_view name, const Family& family) {
  return std::ranges::count(family.keys, name) > 0;
}

std::vector<OwnParameter> own_parameters(const Value& model, const Family& family, Files& files) {
  Scope scope({}, {}, files);
  return family.parameters != nullptr ? family.parameters(model, scope)
                                      : std::vector<OwnParameter>();
}

std::vector<OwnParameter> own_parameters(const Config& config, const Family& family) {
  return own_parameters(first_model(config, family), family, *config.files);
}

std::vector<std::string> settable_names(const Config& config, const Family& family,
                                        const Value& points) {
  std::set<std::string> names(family.keys.begin(), family.keys.end());
  for (const Value& param : config.section("params").items) names.insert(param.key);
  for (const OwnParameter& own : own_parameters(config, family)) names.insert(own.name);
  const Value model = first_model(config, family);
  for (const Value& axis : config.section("sweep").items) {
    if (is_model_key(axis.key, family)) collect_words(axis, names);
  }
  // Only a trial reading finds the names that the model's own table files use.
  Scope trial(trial_parameters(config, points), {}, *config.files);
  try {
    family.read(model, trial);
  } catch (const InputError&) {
    // It may lack a key that the points supply. Any word of the config could then be a name.
    collect_words(model, names);
    collect_words(config.section("params"), names);
  }
  names.insert(trial.names_read().begin(), trial.names_read().end());
  return {names.begin(), names.end()};
}

}  // namespace oddsmith

#include "evaluate/model_sweep.h"

#include <algorithm>
#include <unordered_set>

#include "evaluate/name_checks.h"
#include "evaluate/settable_names.h"
#include "input/sweep/sample_axis.h"
#include "input/sweep/table_axis.h"

namespace oddsmith {
namespace {

constexpr std::size_t kModelsKept = 64;

}  // namespace

ModelSweep::ModelSweep(Config config, std::vector<Axis> more_axes)
    : config_(std::move(config)),
      game_{config_.section("model"), config_.section("params")},
      family_(family_of(game_.model)),
      grid_(read_grid(config_.section("sweep").items, std::move(more_axes))) {
  yield_keys_to_parameters();
  check_axis_names(grid_, config_, family_);
  check_models();
  check_axes_are_read(grid_, config_, family_, names_read_);
  read_outside_model_.insert(names_read_.begin(), names_read_.end());
  check_settings_are_read(config_, family_, read_outside_model_);
  std::ranges::move(unread_parameter_warnings(config_, family_, read_outside_model_),
                    std::back_inserter(notes_));
}

ModelSweep::ModelSweep(const ModelSweep& base, GameDefinition game, std::vector<Axis> axes)
    : config_(base.config_),
      game_(std::move(game)),
      family_(base.family_),
      grid_(read_grid({}, std::move(axes))) {
  check_models();
}

SharedSweep ModelSweep::varied(GameDefinition game, std::vector<Axis> axes) const {
  return SharedSweep(new ModelSweep(*this, std::move(game), std::move(axes)));
}

GameDefinition ModelSweep::game_at(std::uint64_t point) const {
  GameDefinition game = game_;
  const Points one = grid_.points(point, 1);
  auto input = one.values.begin();
  for (const Axis& axis : grid_.axes()) {
    for (const Setting& setting : axis.settings) {
      if (!setting.is_input()) continue;
      const double number = *input++;
      fix(game, setting.name,
          setting.labels.empty() ? Value::of_number(number, axis.location)
                                 : setting.labels[static_cast<std::size_t>(number)]);
    }
  }
  for (const Value& value : grid_.settings(one.variants[0])) fix(game, value.key, value);
  return game;
}

void ModelSweep::fix(GameDefinition& game, const std::string& name, const Value& value) const {
  const bool is_key = is_model_key(name, family_);
  if (is_key) game.model.set(name, value);
  // Expressions can read a swept number by its name even if it is a model key.
  const bool is_read = value.type == Value::Type::kNumber &&
                       (game.params.find(name) != nullptr || mentions(game.model, name) ||
                        mentions(game.params, name) || mentions(config_.section("analysis"), name));
  if (!is_key || is_read) game.params.set(name, value);
}

ReadModel ModelSweep::model(std::uint64_t variant) const {
  const auto known = models_.find(variant);
  return known != models_.end() ? known->second : read_model(variant).first;
}

Grid ModelSweep::read_grid(std::span<const Value> entries, std::vector<Axis> more_axes) {
  std::vector<std::string_view> keys(family_.keys.begin(), family_.keys.end());
  keys.emplace_back("kind");
  game_.model.allow_only(keys);

  std::vector<std::string> swept;
  for (const Value& entry : entries) swept.push_back(entry.key);
  for (const Axis& axis : more_axes) swept.push_back(axis.name);
  swept.resize(std::min(swept.size(), kMaxInputs));
  Scope scope(game_.params, swept, *config_.files);
  analysis_ = read_analysis(config_.section("analysis"), scope);
  std::vector<Axis> axes;
  for (const Value& entry : entries) {
    axes.push_back(is_sample_axis(entry) ? read_sample_axis(entry, scope)
                   : is_table_axis(entry)
                       ? read_table_axis(entry, settable_names(config_, family_, entry), scope)
                       : read_axis(entry, scope));
  }
  std::ranges::move(more_axes, std::back_inserter(axes));
  notes_ = scope.notes();
  read_outside_model_ = scope.names_read();
  return {std::move(axes), analysis_.max_points};
}

std::pair<Value, Scope> ModelSweep::model_and_scope(std::uint64_t number) const {
  auto [model, params] = game_;

  double input = 0;
  for (const Axis& axis : grid_.axes()) {
    for (const Setting& setting : axis.settings) {
      if (!setting.is_input()) continue;
      const Value value{.type = Value::Type::kInput,
                        .number = input++,
                        .items = setting.labels,
                        .location = setting.location};
      if (is_model_key(setting.name, family_)) model.set(setting.name, value);
    }
  }
  for (const Value& value : grid_.settings(number)) {
    (is_model_key(value.key, family_) ? model : params).set(value.key, value);
  }
  return {std::move(model), Scope(std::move(params), grid_.input_names(), *config_.files)};
}

void ModelSweep::make_parameter(std::string_view key) {
  std::erase(family_.keys, key);
  std::erase(family_.label_keys, key);
  const Value* value = config_.section("model").find(key);
  if (value == nullptr || std::ranges::count(config_.set_parameters, key) == 0) return;
  config_.edit("params").set(key, *value);
  config_.edit("model").erase(key);
  game_ = {config_.section("model"), config_.section("params")};
}

void ModelSweep::yield_keys_to_parameters() {
  std::vector<std::string_view> doubtful;
  for (const std::string_view key : family_.later_keys) {
    const bool is_swept = std::ranges::any_of(grid_.axes(), [&](const Axis& axis) {
      return std::ranges::count(axis.settings, key, &Setting::name) > 0;
    });
    if (is_swept || std::ranges::count(config_.set_parameters, key) > 0) doubtful.push_back(key);
  }
  if (doubtful.empty()) return;
  ModelSweep trial = *this;
  for (const std::string_view key : doubtful) trial.make_parameter(key);
  auto [model, scope] = trial.model_and_scope(0);
  try {
    family_.read(model, scope);
  } catch (const InputError&) {
    // It may lack the key. The real reading says what is wrong, if anything is.
  }
  for (const std::string_view key : doubtful) {
    const bool is_declared =
        config_.section("params").find(key) && !config_.section("model").find(key);
    if (is_declared || scope.names_read().contains(key)) make_parameter(key);
  }
}

std::pair<ReadModel, Scope> ModelSweep::read_model(std::uint64_t number) const {
  auto [model, scope] = model_and_scope(number);
  ReadModel variant{family_.read(model, scope), scope.shape_inputs()};
  variant.requirements = Requirements(analysis_.require, scope);
  return {std::move(variant), std::move(scope)};
}

void ModelSweep::add_axis(const ImpliedAxis& implied) {
  std::vector<Axis> axes = grid_.axes();
  axes.insert(axes.begin(),
              label_axis(implied.key, implied.labels, config_.section("model").location));
  grid_ = Grid(std::move(axes), analysis_.max_points);
  models_.clear();
  check_models();
}

std::vector<std::string> ModelSweep::label_names(std::string_view dimension) const {
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  for (const std::uint64_t variant : grid_.covering_variants()) {
    const ReadModel game = model(variant);
    if (!game.label_names) break;
    for (std::string& name : game.label_names(dimension)) {
      if (seen.insert(name).second) names.push_back(std::move(name));
    }
  }
  return names;
}

void ModelSweep::check_models() {
  for (const std::uint64_t number : grid_.covering_variants()) {
    auto [variant, scope] = read_model(number);
    if (variant.implied_axis) return add_axis(*variant.implied_axis);
    models_.emplace(number, std::move(variant));
    if (models_.size() > kModelsKept) models_.erase(number);
    scope.check_unread_parameters();
    names_read_.insert(scope.names_read().begin(), scope.names_read().end());
    for (const std::string& note : scope.notes()) {
      if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
    }
  }
}

}  // namespace oddsmith

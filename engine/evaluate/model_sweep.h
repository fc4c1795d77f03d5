#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "evaluate/analysis_settings.h"
#include "evaluate/requirements.h"
#include "input/config/config.h"
#include "input/sweep/grid.h"
#include "methods/catalog.h"

namespace oddsmith {

/// Applies `--set NAME=VALUE`: pins an axis, or sets a parameter, model key or analysis key.
void apply_setting(Config& config, std::string_view assignment);
void apply_setting(Config& config, std::string_view name, Value value);

/// The model under one combination of the axes that are not numbers.
struct ReadModel : Game {
  InputSet shape_inputs;  ///< Points that differ in one of these have different shapes.
  Requirements requirements;

  Point point(Inputs inputs) const { return {.inputs = inputs, .varying = ~shape_inputs}; }
};

/// What a game is, apart from what is asked of it.
struct GameDefinition {
  Value model;
  Value params;
};

class ModelSweep;
using SharedSweep = std::shared_ptr<const ModelSweep>;

/// A validated config: its points and their models. Nothing is solved to make it. Threads share it.
class ModelSweep {
 public:
  /// `more_axes` follow the config's own. Throws InputError.
  explicit ModelSweep(Config config, std::vector<Axis> more_axes = {});

  /// Another game under the same analysis, with `axes` alone. For points that lie on no grid, give
  /// each free name an axis of one number, and evaluate other values of those inputs. Throws
  /// InputError.
  SharedSweep varied(GameDefinition game, std::vector<Axis> axes = {}) const;
  /// The game of one point, which needs no axis.
  GameDefinition game_at(std::uint64_t point) const;
  /// Gives `name` a value, wherever an axis of that name would reach.
  void fix(GameDefinition& game, const std::string& name, const Value& value) const;

  const Config& config() const { return config_; }
  const Family& family() const { return family_; }
  /// What the config itself asks.
  const Analysis& analysis() const { return analysis_; }
  const Grid& grid() const { return grid_; }
  /// The parameters and swept names that the model reads.
  const std::set<std::string, std::less<>>& names_read() const { return names_read_; }
  /// What was read from table files, for `check`.
  const std::vector<std::string>& notes() const { return notes_; }

  /// Throws InputError if this variant's values make no model.
  ReadModel model(std::uint64_t variant) const;
  /// The text labels that the variants give a dimension, if any.
  std::vector<std::string> label_names(std::string_view dimension) const;

 private:
  ModelSweep(const ModelSweep& base, GameDefinition game, std::vector<Axis> axes);
  Grid read_grid(std::span<const Value> entries, std::vector<Axis> more_axes);
  std::pair<ReadModel, Scope> read_model(std::uint64_t number) const;
  std::pair<Value, Scope> model_and_scope(std::uint64_t number) const;
  /// One of the kind's later keys that is swept or set is a parameter if an expression reads it.
  void yield_keys_to_parameters();
  void make_parameter(std::string_view key);
  void check_models();
  void add_axis(const ImpliedAxis& implied);

  Config config_;
  GameDefinition game_;
  Family family_;
  std::vector<std::string> notes_;
  std::set<std::string, std::less<>> names_read_;
  std::set<std::string, std::less<>> read_outside_model_;
  Analysis analysis_;
  Grid grid_;
  std::map<std::uint64_t, ReadModel> models_;  ///< Some of those that were read to be checked.
};

inline SharedSweep load(Config config) { return std::make_shared<ModelSweep>(std::move(config)); }

}  // namespace oddsmith

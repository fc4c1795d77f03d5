#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/explore.h"
#include "graph/rules.h"
#include "input/config/scope.h"
#include "results/metric.h"

namespace oddsmith {

namespace program {
class Executable;
}

/// A `[model]` section, read once for all the points that differ only in numbers. Threads share it.
///
/// Reading finds the mistakes that no point can mend, such as an unknown key. A mistake in the
/// numbers is found by whichever function below meets it first: its InputError makes only that
/// point invalid. A kind needs no more than the first three functions.
class Model {
 public:
  virtual ~Model() = default;

  virtual Vocabulary vocabulary() const = 0;
  virtual std::unique_ptr<Rules> rules(const Point& point) const = 0;
  /// The model as understood, chances resolved, in lines for `check`.
  virtual std::vector<std::string> describe(Inputs inputs) const = 0;

  /// The program form of a kind that has one, which may differ between points. Its `rules` are then
  /// those of program/generator.h, and its methods those of methods/program/program_game.h.
  virtual std::shared_ptr<const program::Executable> executable(Inputs /*inputs*/) const {
    return nullptr;
  }

  /// A kind whose states are already numbered may write its graph straight into `shape`, whose
  /// memory it then uses again. Returns false if `rules` must be explored.
  virtual bool number_states(const Point& /*point*/, const ExploreOptions& /*options*/,
                             Shape& /*shape*/) const {
    return false;
  }

  /// Anything else that a reader of the results must know, such as how choices were played.
  virtual std::optional<std::string> caveat(Inputs /*inputs*/) const { return std::nullopt; }
};

/// The board on which `tune` places jumps.
struct JumpLayout {
  int goal = 0;
  std::vector<std::pair<int, int>> fixed;
};

/// A parameter that a model declares itself, such as an argument of a script's function.
struct OwnParameter {
  std::string name;
  std::optional<double> usual;  ///< Its default, if that is a plain number.
};

/// What a kind's `[model]` section holds, and what of it `tune` and the sensitivity may vary.
struct ModelKeys {
  std::vector<std::string_view> keys;  ///< All but `kind`. Any may be swept.
  /// Keys, at any depth, that take any real number.
  std::vector<std::string_view> real_keys;
  /// Keys whose number names something, and is no amount.
  std::vector<std::string_view> label_keys;
  /// Keys that release 1.0 lacked, so that a config may use them as names of its own.
  std::vector<std::string_view> later_keys;
  /// Keys with a default that is worth varying.
  std::vector<std::pair<std::string_view, double>> constants;
  /// Takes the jumps out of `model`, so that `tune` can give it others. Null if the kind has none.
  JumpLayout (*take_jumps)(Value& model, Scope& scope) = nullptr;
  /// Lists the parameters that `model` declares. It refuses nothing, since the model may not be
  /// complete yet. Null if the kind has none.
  std::vector<OwnParameter> (*parameters)(const Value& model, Scope& scope) = nullptr;
};

}  // namespace oddsmith

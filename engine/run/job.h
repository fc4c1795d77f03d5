#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/metric.h"
#include "config/config.h"
#include "models/catalog.h"
#include "run/analysis.h"
#include "sweep/grid.h"

namespace oddsmith {

/// The model under one combination of the axes that are not numbers.
struct Variant {
  std::unique_ptr<Model> model;
  InputSet shape_inputs;  ///< Points that differ in one of these have different shapes.
  Questions questions;    ///< The columns are the same in every variant.

  Point point(Inputs inputs) const { return {.inputs = inputs, .varying = ~shape_inputs}; }
};

/// Applies `--set NAME=VALUE`: pins an axis, or sets a parameter, model key or analysis key.
void apply_setting(Config& config, std::string_view assignment);
void apply_setting(Config& config, std::string_view name, Value value);

/// A validated config: its points, its questions and its models. Threads share it.
///
/// To evaluate points that lie on no grid, give each free name an axis of one number, and pass an
/// Evaluator other values for those inputs.
class Job {
 public:
  /// Throws InputError. It may solve a few points, to choose the horizon of `pmf`.
  explicit Job(Config config, const std::stop_token& stop = {});

  const Config& config() const { return config_; }
  const Analysis& analysis() const { return analysis_; }
  const Grid& grid() const { return grid_; }
  Method method() const { return method_; }
  const Questions& questions() const { return questions_; }
  /// What was read from table files, for `check`.
  const std::vector<std::string>& notes() const { return notes_; }
  /// What every reader of the results must know, such as why they are simulated.
  const std::vector<std::string>& caveats() const { return caveats_; }

  /// Throws InputError if this combination of values makes no model.
  std::shared_ptr<const Variant> variant(std::uint64_t number) const;

 private:
  Scope scope_of(std::uint64_t variant, Value& model) const;
  Variant read_variant(std::uint64_t number) const;
  void check_names();
  void choose_questions(const std::stop_token& stop);

  Config config_;
  Family family_;
  std::vector<std::string> notes_;
  Analysis analysis_;
  Grid grid_;
  Method method_ = Method::kExact;
  Questions questions_;
  std::vector<std::string> caveats_;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, std::shared_ptr<const Variant>> variants_;
};

}  // namespace oddsmith

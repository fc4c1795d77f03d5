#pragma once

#include <string>
#include <vector>

#include "tune/gauge.h"
#include "tune/goal.h"
#include "tune/space.h"

namespace oddsmith::tune {

/// A validated `[tune]` section with its model. Threads share it.
struct Problem {
  Config config;      ///< Without its sweep and its `[tune]`.
  Location location;  ///< Of `vary`.
  Space space;
  Goal goal;
  Gauge gauge;  ///< Its inputs are the values of the space's dimensions.
  std::vector<std::string> notes;

  /// The varied names with their values at `place`, each name being the key of its value.
  std::vector<Value> values_at(const Place& place) const;
  Config config_at(const Place& place) const;
  std::vector<double> inputs_at(const Place& place) const;
  /// The goal's terms at one row of the gauge's results.
  Terms terms_at(Inputs inputs, const ResultBlock& block, std::size_t row) const;
};

/// Throws InputError.
Problem read_problem(Config config, const std::stop_token& stop);

}  // namespace oddsmith::tune

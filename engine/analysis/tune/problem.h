#pragma once

#include <string>
#include <vector>

#include "analysis/tune/goal.h"
#include "analysis/tune/metric_reader.h"
#include "analysis/tune/space.h"

namespace oddsmith::tune {

/// A validated `[tune]` section with its model. Threads share it.
struct Problem {
  GameDefinition game;  ///< At the first point of the sweep.
  Location location;    ///< Of `vary`.
  Space space;
  Goal goal;
  MetricReader reader;  ///< Its inputs are the values of the dimensions that are numbers.
  /// For the targets alone, if a search of layouts can save the work of the constraints.
  std::optional<MetricReader> screen;
  std::vector<std::string> notes;

  /// The varied names with their values at `place`, each name being the key of its value.
  std::vector<Value> values_at(const Coordinates& place) const;
  GameDefinition game_at(const Coordinates& place) const;
  /// Adds `place` as a point of the reader's study. `number` addresses its random streams.
  void add_point(const Coordinates& place, std::uint64_t number, Points& points) const;
  /// The goal's terms at one row of the results of `source`, which is `reader` or `screen`.
  Terms terms_at(const MetricReader& source, Inputs inputs, const ResultBlock& block,
                 std::size_t row) const;
};

/// Throws InputError.
Problem read_problem(Config config, const std::stop_token& stop);

}  // namespace oddsmith::tune

#pragma once

#include <string>
#include <vector>

#include "evaluate/model_sweep.h"

namespace oddsmith::tune {

/// A number of a game that can be turned up or down.
struct Tunable {
  std::string name;
  double value = 0;
  /// Null for a name, as an axis would give it. Otherwise `path` leads from here to the number.
  Value GameDefinition::*part = nullptr;
  std::vector<std::size_t> path;
  /// Whether its key takes any real number. How a parameter is used can only be found by trying.
  bool is_real = false;
  std::optional<FileNumber> in_file;

  /// Whether it is a name of its own, rather than part of an array or a table.
  bool is_named() const { return !in_file && path.size() <= 1; }
  GameDefinition turned(const ModelSweep& sweep, GameDefinition game, double to) const;
};

/// The numbers of `game`, which is that of the sweep's `point`, that may bear on its answers.
/// None is 0. Those that a designer named come first.
std::vector<Tunable> find_tunables(const GameDefinition& game, const ModelSweep& sweep,
                                   std::uint64_t point);

}  // namespace oddsmith::tune

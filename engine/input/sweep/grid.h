#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "input/sweep/axis.h"

namespace oddsmith {

/// Some points, in a form that need not come from a grid.
struct Points {
  std::size_t input_count = 0;
  std::vector<std::uint64_t> numbers;   ///< By point: addresses its random streams.
  std::vector<std::uint64_t> variants;  ///< By point; see Grid.
  std::vector<double> values;           ///< By point, then by input.

  std::size_t size() const { return numbers.size(); }
  Inputs inputs(std::size_t row) const {
    return Inputs(values).subspan(row * input_count, input_count);
  }
  void add(std::uint64_t number, std::uint64_t variant, Inputs inputs);
};

/// Every combination of the axes' values, numbered with the last axis running fastest. No point
/// is held in memory.
///
/// Numbers reach the model as *inputs*. Other values (words, lists, booleans) are written into the
/// config before it is read, and each combination of those is a *variant*.
class Grid {
 public:
  /// Throws InputError if there are more than `max_points`.
  Grid(std::vector<Axis> axes, std::uint64_t max_points);

  std::uint64_t size() const { return size_; }
  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<std::string>& input_names() const { return input_names_; }

  Points points(std::uint64_t first, std::size_t count) const;
  /// The values that make `variant`, each with the name that it sets as its key.
  std::vector<Value> settings(std::uint64_t variant) const;
  /// Variants in which every value of every axis occurs.
  std::vector<std::uint64_t> covering_variants() const;
  /// At most `count` points spread over the grid, the first and the last among them.
  std::vector<std::uint64_t> spread(std::size_t count) const;
  /// Points at which an input is least or greatest, or a value that is no number first occurs,
  /// while the other axes are all at their first value or all at their last. It stops beyond
  /// `most`.
  std::set<std::uint64_t> extremes(std::size_t most) const;
  /// "overshoot = stay, players = 2"; empty if there is no axis.
  std::string describe(std::uint64_t point) const;

 private:
  std::vector<Axis> axes_;
  std::uint64_t size_ = 1;
  std::vector<std::string> input_names_;
};

}  // namespace oddsmith

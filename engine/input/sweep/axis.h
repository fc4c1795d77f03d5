#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/config/scope.h"
#include "input/sweep/range.h"
#include "results/result_block.h"

namespace oddsmith {

/// The values that an axis gives to one name: a range, numbers, or values of any type.
struct Setting {
  std::string name;
  Location location;
  std::optional<Range> range;
  std::vector<double> numbers;  ///< By position on the axis.
  std::vector<Value> values;    ///< By the axis's choice.

  /// If any, the numbers are positions among these texts, so that one reading of the model serves
  /// all.
  std::vector<Value> labels;

  bool is_input() const { return values.empty(); }
  double number(std::uint64_t i) const { return range ? (*range)[i] : numbers[i]; }
};

/// One dimension of the grid. It sets its own name, or each column of a table of points.
struct Axis {
  std::string name;
  Location location;
  std::uint64_t size = 0;
  std::vector<Setting> settings;
  /// By position: its combination of the values that are not numbers. Empty if all are numbers.
  std::vector<std::uint32_t> choices;
  std::uint64_t choice_count = 1;
  /// Without values if the axis is a range.
  AxisLabels labels;
  bool is_table = false;

  /// "players = 2"
  std::string describe(std::uint64_t position) const;
};

/// Reads an entry of `[sweep]` that is a list, a range or named values.
Axis read_axis(const Value& entry, Scope& scope);

/// An axis of one or more values of any type.
Axis list_axis(const std::string& name, const Location& location, std::vector<Value> values);

/// For an axis of several settings, whose values are still by position. Positions that agree in all
/// that is not a number come to share a choice, and so one reading of the model.
void share_choices(Axis& axis);

/// An axis whose input is a position among `labels`.
Axis label_axis(const std::string& name, std::vector<std::string> labels, const Location& location);

/// A setting for `values`, one for each position. They become numbers if all of them are.
Setting make_setting(const std::string& name, const Location& location, std::vector<Value> values);

}  // namespace oddsmith

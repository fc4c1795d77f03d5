#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/results.h"
#include "config/scope.h"

namespace oddsmith {

/// Evenly spaced numbers, computed when asked for.
class Range {
 public:
  /// Reads `{ from, to, step }` or `{ from, to, count, scale }`.
  Range(const Value& table, Scope& scope);

  std::uint64_t size() const { return size_; }
  double operator[](std::uint64_t i) const;
  bool is_whole() const;

 private:
  void space_evenly(const Value& table, double step);

  double from_;
  double to_;
  std::uint64_t size_ = 1;
  bool logarithmic_ = false;
  // Value i is (origin + i * stride) / scale, all whole where the decimals allow it: one rounding.
  double origin_ = 0;
  double stride_ = 0;
  double scale_ = 1;
};

/// The values that an axis gives to one name: a range, numbers, or values of any type.
struct Setting {
  std::string name;
  Location location;
  std::optional<Range> range;
  std::vector<double> numbers;
  std::vector<Value> values;

  bool is_input() const { return values.empty(); }
  double number(std::uint64_t i) const { return range ? (*range)[i] : numbers[i]; }
};

/// One dimension of the grid. It sets its own name, or each column of a table of points.
struct Axis {
  std::string name;
  Location location;
  std::uint64_t size = 0;
  std::vector<Setting> settings;
  /// Without values if the axis is a range.
  AxisLabels labels;

  std::string label(std::uint64_t i) const;
};

/// Reads one entry of `[sweep]`. `scope` holds the parameters that are not swept.
Axis read_axis(const Value& entry, Scope& scope);

}  // namespace oddsmith

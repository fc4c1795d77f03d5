#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/intervals.h"
#include "results/store/summary.h"

namespace oddsmith {

/// A dimension of a result file.
struct StoredAxis {
  std::string name;
  AxisLabels::Type type = AxisLabels::Type::kReal;
  std::uint64_t size = 0;
  std::vector<std::string> texts;  ///< If it is text.
};

/// A variable of a result file.
struct StoredArray {
  std::string name;
  std::string meaning;
  std::string kind;                  ///< Such as kChanceKind, or empty.
  std::vector<std::string> flags;    ///< The names of its values 0, 1, ..., if they have names.
  std::vector<StoredAxis> own_axes;  ///< Its dimensions after those of the grid.
  std::uint64_t width = 1;           ///< Numbers a point.
};

/// Reads any part of a result file. Every function throws InputError if the file is absent,
/// damaged, foreign, or of a newer format.
class ResultReader {
 public:
  explicit ResultReader(const std::filesystem::path& path);
  ~ResultReader();

  std::uint64_t points() const { return points_; }
  const std::vector<StoredAxis>& axes() const { return axes_; }
  /// In the order of the file: the metrics, then status, solver and error.
  const std::vector<StoredArray>& arrays() const { return arrays_; }
  Summary summary() const;

  /// Some elements of an array, or of an axis that is not text. An array's are counted by point,
  /// then along its own axes.
  void read(const std::string& name, Interval elements, std::vector<double>& values) const;

 private:
  class Source;
  std::unique_ptr<Source> source_;
  std::uint64_t points_ = 1;
  std::vector<StoredAxis> axes_;
  std::vector<StoredArray> arrays_;
};

}  // namespace oddsmith

#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "results/store/result_reader.h"

namespace oddsmith {

/// One point: its place on each axis and its answers. Text is held as the number of the text.
using Row = std::span<const double>;

/// An axis or a variable, and its cells in a Row.
struct ResultField {
  std::string name;
  const StoredArray* array = nullptr;  ///< Null for an axis.
  std::size_t offset = 0;
  std::size_t width = 1;
  bool is_boolean = false;
  std::vector<std::string> texts;                ///< What its numbers stand for, if it is text.
  std::vector<std::vector<std::string>> labels;  ///< Of a series, by dimension.

  /// "mean", "win[2]" or "trajectory[3, x]"
  std::string cell_name(std::size_t cell) const;
  bool is_simulated() const { return array != nullptr && name.starts_with("sim_"); }
  bool is_by_seat() const { return labels.size() == 1 && array->own_axes[0].name == "seat"; }
  /// Null unless `value` stands for a text.
  const std::string* text_of(double value) const;
};

/// A result file seen as a table, with a row for each point and the fields that were asked for.
class ResultTable {
 public:
  /// `reader` outlives the table.
  explicit ResultTable(const ResultReader& reader) : reader_(&reader) {}

  /// Every name that `add` takes: the axes, then the variables.
  std::vector<std::string> known_names() const;
  /// The name under which the file has `name`, which may lack the `sim_` of a metric that is only
  /// simulated. Empty if there is none.
  std::string resolve(std::string_view name) const;
  /// Adds a known name, unless it is there. The field stays valid until the next call.
  const ResultField& add(const std::string& name);

  const std::vector<ResultField>& fields() const { return fields_; }
  const ResultField* find(std::string_view name) const;
  /// `mean` for `sim_mean`, if the table has it; else null.
  const ResultField* exact_twin(const ResultField& field) const;
  std::size_t width() const { return width_; }
  std::uint64_t points() const { return reader_->points(); }
  /// As many rows as make a few megabytes.
  std::size_t page_rows() const;

  /// Visits the rows of `points`, which rise, with their index among them.
  void visit(std::span<const std::uint64_t> points,
             const std::function<void(std::size_t, Row)>& visit_row) const;

 private:
  ResultField describe(const std::string& name) const;
  void read(Interval points, std::vector<double>& cells) const;
  void read_axis(const std::string& name, Interval points, std::vector<double>& values) const;

  const ResultReader* reader_;
  std::vector<ResultField> fields_;
  std::size_t width_ = 0;
};

}  // namespace oddsmith

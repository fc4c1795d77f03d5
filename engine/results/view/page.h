#pragma once

#include "results/view/result_table.h"

namespace oddsmith {

/// One column of a table for people: its header, then its cells.
using TextColumn = std::vector<std::string>;

/// Rows of a ResultTable that are lined up together.
class Page {
 public:
  /// `table` outlives the page.
  explicit Page(const ResultTable& table) : table_(&table) {}

  void add(Row row);
  const ResultTable& table() const { return *table_; }
  std::size_t rows() const { return rows_; }
  Row row(std::size_t i) const { return Row(cells_).subspan(i * table_->width(), table_->width()); }

  /// False for what would tell a reader nothing, such as a status that is always `ok`.
  bool says_something(const ResultField& field) const;
  /// One for each cell of `field`.
  std::vector<TextColumn> columns_of(const ResultField& field) const;

 private:
  const ResultTable* table_;
  std::vector<double> cells_;
  std::size_t rows_ = 0;
};

/// The terminal cells that `columns` take, each with the gap after it.
std::size_t width_of(std::span<const TextColumn> columns);

std::string lined_up(std::span<const TextColumn> columns);

}  // namespace oddsmith

#include "results/view/page.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "results/view/cell_text.h"

namespace oddsmith {

void Page::add(Row row) {
  cells_.insert(cells_.end(), row.begin(), row.end());
  ++rows_;
}

bool Page::says_something(const ResultField& field) const {
  const bool is_mostly_zero = field.name == "status" || field.name == "sim_cut_off";
  const bool is_mostly_alike = field.name == "sim_games" && table_->points() > 1;
  if (!is_mostly_zero && !is_mostly_alike) return true;
  double usual = is_mostly_zero ? 0 : row(0)[field.offset];
  for (std::size_t i = 0; i < rows_; ++i) {
    const double value = row(i)[field.offset];
    if (std::isnan(usual)) usual = value;
    if (!std::isnan(value) && value != usual) return true;
  }
  return false;
}

std::vector<TextColumn> Page::columns_of(const ResultField& field) const {
  const CellText text(*table_, field);
  std::vector<TextColumn> columns(field.width);
  for (std::size_t cell = 0; cell < field.width; ++cell) {
    columns[cell].push_back(field.cell_name(cell));
    for (std::size_t i = 0; i < rows_; ++i) columns[cell].push_back(text(row(i), cell));
  }
  return columns;
}

std::size_t width_of(std::span<const TextColumn> columns) {
  std::size_t total = 0;
  for (const TextColumn& column : columns) {
    std::size_t width = 0;
    for (const std::string& cell : column) width = std::max(width, display_width(printable(cell)));
    total += width + 2;
  }
  return total;
}

std::string lined_up(std::span<const TextColumn> columns) {
  TextRows lines(columns.empty() ? 0 : columns.front().size());
  for (const TextColumn& column : columns) {
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i].push_back(column[i]);
  }
  return aligned_table(lines);
}

}  // namespace oddsmith

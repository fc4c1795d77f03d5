#include <algorithm>
#include <cmath>
#include <utility>

#include "app/results/cell_text.h"
#include "app/results/printer.h"
#include "app/results/terminal.h"
#include "base/text.h"

namespace oddsmith {
namespace {

using Lines = std::vector<std::vector<std::string>>;

/// Rows are lined up a page at a time, each under its own header.
constexpr std::size_t kCellsAPage = 200'000;

std::size_t width_of(const std::vector<std::string>& column) {
  std::size_t width = 0;
  for (const std::string& cell : column) width = std::max(width, display_width(printable(cell)));
  return width + 2;
}

Lines transposed(const std::vector<const std::vector<std::string>*>& columns) {
  Lines lines(columns.front()->size());
  for (const auto* column : columns) {
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i].push_back((*column)[i]);
  }
  return lines;
}

/// Columns that do not fit beside one another go into further tables, behind the `axes` again.
std::string folded(const Lines& columns, std::size_t axes, std::size_t room) {
  std::string text;
  for (std::size_t next = axes; text.empty() || next < columns.size();) {
    std::vector<const std::vector<std::string>*> shown;
    std::size_t used = 0;
    const auto show = [&](std::size_t c) {
      shown.push_back(&columns[c]);
      used += width_of(columns[c]);
    };
    for (std::size_t c = 0; c < axes; ++c) show(c);
    while (next < columns.size() &&
           (shown.size() == axes || used + width_of(columns[next]) - 2 <= room)) {
      show(next++);
    }
    text += (text.empty() ? "" : "\n") + aligned_table(transposed(shown));
  }
  return text;
}

class TablePrinter : public Printer {
 public:
  TablePrinter(const Sheet& sheet, bool in_full) : sheet_(sheet), in_full_(in_full) {}

  void add(Row row) override {
    cells_.insert(cells_.end(), row.begin(), row.end());
    ++rows_;
    if (cells_.size() >= kCellsAPage) finish();
  }

  void finish() override {
    if (rows_ == 0) return;
    print_out(std::exchange(has_printed_, true) ? "\n" : "");
    print_out(sheet_.points() == 1 ? one_point() : many_points());
    cells_.clear();
    rows_ = 0;
  }

 private:
  Row row(std::size_t i) const { return Row(cells_).subspan(i * sheet_.width(), sheet_.width()); }

  template <typename Test>
  bool holds_throughout(const Field& field, const Test& test) const {
    for (std::size_t i = 0; i < rows_; ++i) {
      if (!test(row(i)[field.offset])) return false;
    }
    return true;
  }

  bool is_shown(const Field& field) const {
    if (CellText::is_companion(sheet_, field)) return false;
    if (in_full_ || field.array == nullptr) return true;
    if (field.name == "status" || field.name == "sim_cut_off") {
      return !holds_throughout(field, [](double value) { return !(value > 0); });
    }
    if (field.name != "sim_games" || sheet_.points() == 1) return true;
    const double first = cells_[field.offset];
    return !holds_throughout(field,
                             [&](double games) { return std::isnan(games) || games == first; });
  }

  std::string many_points() const {
    Lines columns;
    std::size_t axes = 0;
    for (const Field& field : sheet_.fields()) {
      if (!is_shown(field)) continue;
      axes += field.array == nullptr;
      const CellText text(sheet_, field);
      for (std::size_t cell = 0; cell < field.width; ++cell) {
        std::vector<std::string>& column = columns.emplace_back(1, field.cell_name(cell));
        for (std::size_t i = 0; i < rows_; ++i) column.push_back(text(row(i), cell));
      }
    }
    if (columns.empty()) return {};
    return folded(columns, axes, terminal_width(stdout).value_or(SIZE_MAX));
  }

  /// A line for each number, with its simulated twin beside it.
  std::string one_point() const {
    const auto twin_of = [&](const Field& field) { return sheet_.find("sim_" + field.name); };
    const bool both = std::ranges::any_of(sheet_.fields(), twin_of);
    Lines lines{{"metric", both ? "exact" : "value", "simulated", "meaning"}};
    std::string heading;
    for (const Field& field : sheet_.fields()) {
      const bool simulated = field.name.starts_with("sim_");
      if (!is_shown(field) || (simulated && sheet_.find(field.name.substr(4)) != nullptr)) continue;
      const CellText text(sheet_, field);
      if (field.array == nullptr) {
        heading += printable(field.name + " = " + text(row(0), 0)) + "\n";
        continue;
      }
      const Field* twin = twin_of(field);
      for (std::size_t cell = 0; cell < field.width; ++cell) {
        lines.push_back({field.cell_name(cell), text(row(0), cell),
                         twin != nullptr ? CellText(sheet_, *twin)(row(0), cell) : "",
                         cell == 0 ? field.array->meaning : ""});
        if (both && simulated) std::swap(lines.back()[1], lines.back()[2]);
      }
    }
    if (!both) {
      for (auto& line : lines) line.erase(line.begin() + 2);
    }
    return lines.size() > 1 ? heading + aligned_table(lines) : heading;
  }

  const Sheet& sheet_;
  bool in_full_;
  std::vector<double> cells_;
  std::size_t rows_ = 0;
  bool has_printed_ = false;
};

}  // namespace

std::unique_ptr<Printer> table_printer(const Sheet& sheet, bool in_full) {
  return std::make_unique<TablePrinter>(sheet, in_full);
}

}  // namespace oddsmith

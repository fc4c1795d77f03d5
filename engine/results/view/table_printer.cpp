#include <algorithm>
#include <utility>

#include "base/text.h"
#include "results/view/cell_text.h"
#include "results/view/page.h"
#include "results/view/printer.h"
#include "results/view/terminal.h"

namespace oddsmith {
namespace {

/// Rows are lined up a page at a time, each under its own header.
constexpr std::size_t kCellsAPage = 200'000;

/// Columns that do not fit beside one another go into further tables, behind the `axes` again.
std::string folded(std::span<const TextColumn> columns, std::size_t axes, std::size_t room) {
  std::string text;
  std::size_t next = axes;
  do {
    std::vector<TextColumn> shown(columns.data(), columns.data() + axes);
    for (std::size_t used = width_of(shown); next < columns.size(); ++next) {
      used += width_of(columns.subspan(next, 1));
      if (shown.size() > axes && used > room + 2) break;
      shown.push_back(columns[next]);
    }
    text += (text.empty() ? "" : "\n") + lined_up(shown);
  } while (next < columns.size());
  return text;
}

class TablePrinter : public Printer {
 public:
  TablePrinter(const ResultTable& table, std::vector<std::string> asked_for)
      : table_(table), page_(table), asked_for_(std::move(asked_for)) {}

  void add(Row row) override {
    page_.add(row);
    if (page_.rows() * row.size() >= kCellsAPage) finish();
  }

  void finish() override {
    if (page_.rows() == 0) return;
    if (std::exchange(has_printed_, true)) print_out("\n");
    print_out(table_.points() == 1 ? one_point() : many_points());
    page_ = Page(table_);
  }

 private:
  bool is_shown(const ResultField& field) const {
    return !CellText::is_companion(table_, field) &&
           (page_.says_something(field) || std::ranges::count(asked_for_, field.name) > 0);
  }

  std::string many_points() const {
    std::vector<TextColumn> columns;
    std::size_t axes = 0;
    for (const ResultField& field : table_.fields()) {
      if (!is_shown(field)) continue;
      axes += field.array == nullptr;
      std::ranges::move(page_.columns_of(field), std::back_inserter(columns));
    }
    const std::optional<std::size_t> room = terminal_width(stdout);
    return room ? folded(columns, axes, *room) : lined_up(columns);
  }

  /// A line for each number, with its simulated twin beside it.
  std::string one_point() const {
    const auto twin_of = [&](const ResultField& field) { return table_.find("sim_" + field.name); };
    const bool both = std::ranges::any_of(table_.fields(), twin_of);
    TextRows lines{{"metric", both ? "exact" : "value", "simulated", "meaning"}};
    std::string heading;
    const Row row = page_.row(0);
    for (const ResultField& field : table_.fields()) {
      if (!is_shown(field) || table_.exact_twin(field) != nullptr) continue;
      const CellText text(table_, field);
      if (field.array == nullptr) {
        heading += printable(field.name + " = " + text(row, 0)) + "\n";
        continue;
      }
      const ResultField* twin = twin_of(field);
      for (std::size_t cell = 0; cell < field.width; ++cell) {
        lines.push_back({field.cell_name(cell), text(row, cell),
                         twin != nullptr ? CellText(table_, *twin)(row, cell) : "",
                         cell == 0 ? field.array->meaning : ""});
        if (both && field.is_simulated()) std::swap(lines.back()[1], lines.back()[2]);
      }
    }
    if (!both) {
      for (auto& line : lines) line.erase(line.begin() + 2);
    }
    return lines.size() > 1 ? heading + aligned_table(lines) : heading;
  }

  const ResultTable& table_;
  Page page_;
  std::vector<std::string> asked_for_;
  bool has_printed_ = false;
};

}  // namespace

std::unique_ptr<Printer> table_printer(const ResultTable& table,
                                       std::vector<std::string> asked_for) {
  return std::make_unique<TablePrinter>(table, std::move(asked_for));
}

}  // namespace oddsmith

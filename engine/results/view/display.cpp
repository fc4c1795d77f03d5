#include "results/view/display.h"

#include <algorithm>

#include "base/text.h"
#include "results/store/layout.h"
#include "results/view/brief_table.h"
#include "results/view/cell_text.h"
#include "results/view/printer.h"
#include "results/view/terminal.h"
#include "results/view/warnings.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kBriefRows = 12;
constexpr std::uint64_t kMostRowsInFull = 20;
constexpr std::size_t kBriefWidth = 100;

/// A table with what tells the points apart.
ResultTable table_of_points(const ResultReader& reader) {
  ResultTable table(reader);
  for (const StoredAxis& axis : reader.axes()) table.add(axis.name);
  for (const StoredArray& array : reader.arrays()) {
    if (array.kind == kInputKind) table.add(array.name);
  }
  return table;
}

/// The longest series that a table shows. A lone point gives each number a line, and has room for
/// its first metric, which may be all that was asked.
std::uint64_t longest_series(const ResultReader& reader) {
  if (reader.points() > 1) return 8;
  const auto first = std::ranges::find_if(
      reader.arrays(), [](const StoredArray& array) { return array.kind != kInputKind; });
  return std::clamp<std::uint64_t>(first == reader.arrays().end() ? 0 : first->width, 24, 200);
}

/// Adds what a table has room for, and returns the series that it has not.
std::vector<std::string> add_usual_columns(const ResultReader& reader, ResultTable& table) {
  const std::uint64_t widest = longest_series(reader);
  std::vector<std::string> left_out;
  for (const StoredArray& array : reader.arrays()) {
    if (array.name == "solver" || array.name == "error") continue;
    if (array.width <= widest) {
      table.add(array.name);
    } else if (array.kind != kStandardErrorKind && array.kind != kLimitKind) {
      left_out.push_back(array.name);
    }
  }
  return left_out;
}

void add_chosen_columns(const View& view, ResultTable& table) {
  std::vector<std::string> companions;
  for (const std::string& column : view.columns) {
    const std::string name = table.resolve(column);
    if (name.empty()) {
      throw InputError(Location::of("--columns"), "this result has no metric {}; {}",
                       ticked(column), suggestion(column, table.known_names()));
    }
    table.add(name);
    std::ranges::copy(CellText::companions(name), std::back_inserter(companions));
  }
  if (view.format != "table") return;
  for (const std::string& name : companions) {
    if (table.resolve(name) == name) table.add(name);
  }
}

void say_too_long(const std::vector<std::string>& series, const std::filesystem::path& path) {
  if (series.empty()) return;
  say(fmt::format("{} {} too long for this table: oddsmith show {} --columns {}",
                  printable(join(series, ", ")), series.size() > 1 ? "are" : "is",
                  shell_word(path.string()), shell_word(series.front())));
}

void say_how_to_read(bool has_errors, bool has_intervals) {
  std::vector<std::string> signs;
  if (has_errors) signs.emplace_back("± is one standard error");
  if (has_intervals) signs.emplace_back("a range in brackets is a 95% interval");
  if (!signs.empty()) say(fmt::format("In simulated values, {}.", join(signs, ", and ")));
}

bool has_kind(const ResultTable& table, std::string_view kind) {
  return std::ranges::any_of(table.fields(), [&](const ResultField& field) {
    return field.array != nullptr && field.array->kind == kind;
  });
}

/// Whether some simulated or exact value is shown with its limits, having no standard error.
bool has_ranges(const ResultTable& table, bool simulated) {
  return std::ranges::any_of(table.fields(), [&](const ResultField& field) {
    const ResultField* low = table.find(field.name + "_low");
    return low != nullptr && low->array != nullptr && low->array->kind == kLimitKind &&
           field.is_simulated() == simulated && table.find(field.name + "_se") == nullptr;
  });
}

void print_rows(const ResultReader& reader, const std::filesystem::path& path, const View& view) {
  const Selection selection(reader, view.query, view.stop);
  ResultTable table = table_of_points(reader);
  const bool is_table = view.format == "table";
  std::vector<std::string> too_long;
  if (!view.columns.empty()) {
    add_chosen_columns(view, table);
  } else if (is_table) {
    too_long = add_usual_columns(reader, table);
  } else {
    for (const StoredArray& array : reader.arrays()) table.add(array.name);
  }
  const std::unique_ptr<Printer> printer = is_table ? table_printer(table, view.columns)
                                           : view.format == "csv" ? csv_printer(table)
                                                                  : json_printer(table);
  const std::uint64_t shown = selection.visit(table, [&](Row row) { printer->add(row); });
  printer->finish();
  if (view.quiet) return;
  if (shown == 0) return say("No point matches.");
  if (is_table) say_how_to_read(has_kind(table, kStandardErrorKind), has_ranges(table, true));
  if (is_table && has_ranges(table, false)) say("A range after an exact quantile bounds it.");
  say_too_long(too_long, path);
}

void print_briefly(const ResultReader& reader, const std::filesystem::path& path, bool quiet) {
  const std::uint64_t points = reader.points();
  const std::uint64_t rows = points <= kMostRowsInFull ? points : kBriefRows;
  ResultTable table = table_of_points(reader);
  const std::vector<std::string> too_long = add_usual_columns(reader, table);
  Page page(table);
  Selection(reader, {.top = rows}, {}).visit(table, [&](Row row) { page.add(row); });
  const BriefTable brief = brief_table(page, terminal_width(stdout).value_or(kBriefWidth));
  print_out(brief.text);
  if (quiet) return;
  const auto shows = [&](std::string_view sign) {
    return brief.text.find(sign) != std::string::npos;
  };
  say_how_to_read(shows(" ± "), has_ranges(table, true) && shows(" to "));
  std::vector<std::string> more;
  if (rows < points) more.push_back(counted(points - rows, "more point"));
  if (!brief.left_out.empty()) more.push_back(counted(brief.left_out.size(), "more metric"));
  if (!more.empty()) {
    say(fmt::format("{}: oddsmith show {}", join(more, " and "), shell_word(path.string())));
  }
  say_too_long(too_long, path);
}

}  // namespace

void show_result(const std::filesystem::path& path, const View& view) {
  const ResultReader reader(path);
  print_rows(reader, path, view);
  if (!view.quiet) say_warnings(reader.summary(), reader.points());
}

int sum_up(const std::filesystem::path& path, bool is_new, double seconds, bool quiet,
           std::string_view format) {
  const ResultReader reader(path);
  const std::uint64_t points = reader.points();
  if (points > 1 && format == "table") {
    print_briefly(reader, path, quiet);
  } else if (format != "none") {
    print_rows(reader, path, {.format = format, .quiet = quiet});
  }
  // Even under --quiet: without these, a number could be taken for more than it is.
  const Summary summary = reader.summary();
  say_warnings(summary, points);
  if (!quiet && format != "none") {
    const std::string name = printable(path.string());
    say(is_new ? fmt::format("Wrote {}: {} in {}.", name, counted(points, "point"),
                             readable_duration(seconds))
               : fmt::format("{} already holds this result; --force computes it again.", name));
  }
  return summary.answered > 0 && summary.failing == 0 ? 0 : 1;
}

}  // namespace oddsmith

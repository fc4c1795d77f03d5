#include "app/results/display.h"

#include <algorithm>

#include "app/results/cell_text.h"
#include "app/results/printer.h"
#include "app/results/terminal.h"
#include "base/text.h"
#include "store/layout.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kRowsInFull = 48;
constexpr std::uint64_t kRowsOfALongResult = 12;

/// Adds what a table has room for, and returns the series that it has not.
std::vector<std::string> add_usual_columns(const ResultReader& reader, Sheet& sheet) {
  const std::uint64_t widest = reader.points() == 1 ? 24 : 8;
  std::vector<std::string> left_out;
  for (const StoredArray& array : reader.arrays()) {
    if (array.name == "solver" || array.name == "error") continue;
    if (array.width <= widest) {
      sheet.add(array.name);
    } else if (array.kind != kStandardErrorKind) {
      left_out.push_back(array.name);
    }
  }
  return left_out;
}

void add_chosen_columns(const View& view, Sheet& sheet) {
  std::vector<std::string> companions;
  for (const std::string& column : view.columns) {
    const std::string name = sheet.resolve(column);
    if (name.empty()) {
      throw InputError(Location::of("--columns"), "this result has no metric {}; {}",
                       ticked(column), suggestion(column, sheet.known_names()));
    }
    sheet.add(name);
    std::ranges::copy(CellText::companions(name), std::back_inserter(companions));
  }
  if (view.format != "table") return;
  for (const std::string& name : companions) {
    if (sheet.resolve(name) == name) sheet.add(name);
  }
}

void say_how_to_read(const Sheet& sheet) {
  const auto has = [&](std::string_view kind) {
    return std::ranges::any_of(sheet.fields(), [&](const Field& field) {
      return field.array != nullptr && field.array->kind == kind;
    });
  };
  std::vector<std::string> signs;
  if (has(kStandardErrorKind)) signs.emplace_back("± is one standard error");
  if (has(kLimitKind)) signs.emplace_back("a range in brackets is a 95% interval");
  if (!signs.empty()) say(fmt::format("In simulated values, {}.", join(signs, ", and ")));
}

void print_rows(const ResultReader& reader, const std::filesystem::path& path, const View& view) {
  const Selection selection(reader, view.query, view.stop);
  Sheet sheet(reader);
  for (const StoredAxis& axis : reader.axes()) sheet.add(axis.name);
  for (const StoredArray& array : reader.arrays()) {
    if (array.kind == kInputKind) sheet.add(array.name);
  }
  const bool is_table = view.format == "table";
  std::vector<std::string> left_out;
  if (!view.columns.empty()) {
    add_chosen_columns(view, sheet);
  } else if (is_table) {
    left_out = add_usual_columns(reader, sheet);
  } else {
    for (const StoredArray& array : reader.arrays()) sheet.add(array.name);
  }
  const std::unique_ptr<Printer> printer = is_table ? table_printer(sheet, !view.columns.empty())
                                           : view.format == "csv" ? csv_printer(sheet)
                                                                  : json_printer(sheet);
  const std::uint64_t shown = selection.visit(sheet, [&](Row row) { printer->add(row); });
  printer->finish();
  if (view.quiet) return;
  if (shown == 0) return say("No point matches.");
  if (is_table) say_how_to_read(sheet);
  if (!left_out.empty()) {
    say(fmt::format("Too long for this table: {}. See `oddsmith show {} --columns {}`.",
                    printable(join(left_out, ", ")), shell_word(path.string()),
                    shell_word(left_out.front())));
  }
}

void say_statuses(const Summary& summary) {
  constexpr std::array<std::array<std::string_view, 2>, kStatusNames.size()> kSayings{
      {{},
       {"may never finish", "may never finish"},
       {"is invalid", "are invalid"},
       {"is too large (too_large)", "are too large (too_large)"},
       {"did not converge (not_converged)", "did not converge (not_converged)"}}};
  for (std::size_t s = 1; s < kSayings.size(); ++s) {
    const StatusGroup& group = summary.statuses[s];
    if (group.count == 0) continue;
    const std::string place =
        fmt::format(", {}at {}", group.count > 1 ? "the first " : "", printable(group.first_point));
    say(fmt::format("{} {}{}{}{}", counted(group.count, "point"), kSayings[s][group.count > 1],
                    group.first_point.empty() ? "" : place, group.first_reason.empty() ? "." : ": ",
                    printable(group.first_reason)));
  }
}

void say_lines(std::string_view indent, std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    say(std::string(indent) + printable(line));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
}

/// A run says these even with --quiet: without them a number could be taken for more than it is.
void say_warnings(const Summary& summary, std::uint64_t points) {
  say_lines("Note: ", summary.caveats);
  if (summary.answered < points) {
    say(fmt::format("No answer for {} of {}.", with_commas(points - summary.answered),
                    counted(points, "point")));
  }
  say_statuses(summary);
  if (summary.disagreeing == 0) return;
  say(fmt::format("Simulation and the exact method disagree at {}:",
                  counted(summary.disagreeing, "point")));
  say_lines("  ", summary.disagreements);
}

}  // namespace

void show_result(const std::filesystem::path& path, const View& view) {
  const ResultReader reader(path);
  print_rows(reader, path, view);
  if (!view.quiet) say_warnings(reader.summary(), reader.points());
}

int sum_up(const std::filesystem::path& path, bool is_new, double seconds, bool quiet) {
  const ResultReader reader(path);
  const std::uint64_t points = reader.points();
  const std::uint64_t rows = points <= kRowsInFull ? points : kRowsOfALongResult;
  print_rows(reader, path, {.query = {.top = rows}, .quiet = quiet});
  if (rows < points && !quiet) {
    say(fmt::format(
        "These are the first {} of {}. `oddsmith show {}` can filter and sort them all.", rows,
        counted(points, "point"), shell_word(path.string())));
  }
  const Summary summary = reader.summary();
  say_warnings(summary, points);
  if (!quiet) {
    const std::string name = printable(path.string());
    say(is_new ? fmt::format("Wrote {}: {} in {}.", name, counted(points, "point"),
                             readable_duration(seconds))
               : fmt::format("{} already holds this result; --force computes it again.", name));
  }
  return summary.answered > 0 ? 0 : 1;
}

}  // namespace oddsmith

#include "sweep/table_axis.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "config/toml.h"
#include "table/table.h"

namespace oddsmith {
namespace {

TableLayout layout_of(std::span<const std::string> names) {
  TableLayout layout;
  for (const std::string& name : names) {
    layout.columns.push_back({.key = name, .holds = TableColumn::Holds::kAny});
  }
  return layout;
}

/// The first cell of each column. Rows lack their empty cells.
std::vector<Value> first_cells(const std::vector<Value>& rows) {
  std::vector<Value> cells;
  for (const Value& row : rows) {
    for (const Value& cell : row.items) {
      if (std::ranges::count(cells, cell.key, &Value::key) == 0) cells.push_back(cell);
    }
  }
  return cells;
}

std::vector<Value> column_of(const std::string& header, const std::vector<Value>& rows) {
  std::vector<Value> cells;
  cells.reserve(rows.size());
  for (const Value& row : rows) {
    const Value* cell = row.find(header);
    if (cell == nullptr) {
      throw InputError(row.location, "this row has no value for {}; every point needs one",
                       ticked(header));
    }
    cells.push_back(*cell);
  }
  return cells;
}

/// Rows that agree in all that is not a number share a choice, and so one reading of the model.
void share_choices(Axis& axis) {
  if (std::ranges::all_of(axis.settings, &Setting::is_input)) return;
  std::map<std::string, std::uint32_t> known;
  for (std::uint64_t row = 0; row < axis.size; ++row) {
    std::string combination;
    for (const Setting& setting : axis.settings) {
      if (!setting.is_input()) combination += write_inline(setting.values[row]) + ",";
    }
    const auto [choice, added] = known.emplace(combination, known.size());
    axis.choices.push_back(choice->second);
    for (Setting& setting : axis.settings) {
      if (added && !setting.is_input()) setting.values[choice->second] = setting.values[row];
    }
  }
  axis.choice_count = known.size();
  for (Setting& setting : axis.settings) {
    if (!setting.is_input()) setting.values.resize(known.size());
  }
}

}  // namespace

bool is_table_axis(const Value& entry) { return entry.key == "points" && names_table_file(entry); }

Axis read_table_axis(const Value& entry, std::span<const std::string> names, Scope& scope) {
  Value source = entry;
  const Value* picked = entry.type == Value::Type::kTable ? entry.find("row") : nullptr;
  if (picked != nullptr) source.erase("row");
  std::vector<Value> rows = read_table(source, layout_of(names), scope).items;
  std::int64_t first = 0;
  if (picked != nullptr) {
    first = Expr::literal(scope.constant(*picked), picked->location)
                .whole({}, "the row of `points`", 0, std::ssize(rows) - 1);
    rows = {rows[static_cast<std::size_t>(first)]};
  }

  Axis axis{
      .name = entry.key, .location = entry.key_location, .size = rows.size(), .is_table = true};
  for (const Value& cell : first_cells(rows)) {
    axis.settings.push_back(make_setting(cell.key, cell.location, column_of(cell.key, rows)));
  }
  share_choices(axis);
  axis.labels = {.name = axis.name, .type = AxisLabels::Type::kWhole};
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    axis.labels.numbers.push_back(static_cast<double>(first + row));
  }
  return axis;
}

}  // namespace oddsmith

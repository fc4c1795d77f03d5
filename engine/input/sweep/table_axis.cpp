#include "input/sweep/table_axis.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "input/config/toml.h"
#include "input/table/table.h"

namespace oddsmith {
namespace {

/// The key of the column that names the points. No parameter can have it.
constexpr std::string_view kLabelKey = "point label";

TableLayout layout_of(std::span<const std::string> names, bool labelled) {
  TableLayout layout;
  if (labelled)
    layout.columns.push_back({.key = std::string(kLabelKey), .holds = TableColumn::Holds::kText});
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

/// Takes the column of labels out of the rows.
std::vector<std::string> take_labels(std::vector<Value>& rows) {
  std::vector<std::string> labels;
  std::set<std::string> seen;
  for (Value& row : rows) {
    const Value* label = row.find(kLabelKey);
    if (label == nullptr || !seen.insert(label->text).second) {
      throw InputError(row.location, "this row needs a `label` that no other row has");
    }
    labels.push_back(label->text);
    row.erase(kLabelKey);
  }
  return labels;
}

/// `picked` is a label, or a number from 0.
std::size_t row_of(const Value& picked, std::span<const std::string> labels, std::size_t rows,
                   Scope& scope) {
  const std::string name = write_unquoted(picked);
  const auto found = std::ranges::find(labels, name);
  if (found != labels.end()) return static_cast<std::size_t>(found - labels.begin());
  if (picked.type == Value::Type::kText && !labels.empty()) {
    throw InputError(picked.location, "no point has the label {}; {}", ticked(name),
                     suggestion(name, labels));
  }
  return static_cast<std::size_t>(
      scope.whole_constant(picked, "the row of `points`", 0, static_cast<std::int64_t>(rows) - 1));
}

}  // namespace

Value table_source(const Value& entry) {
  Value source = entry;
  if (entry.type != Value::Type::kTable) return source;
  source.erase("row");
  source.erase("label");
  if (const Value* label = entry.find("label")) {
    Value* columns = source.find("columns");
    (columns != nullptr ? *columns : source.set("columns", {}))
        .set(kLabelKey, Value::of_text(label->as_text(), label->location));
  }
  return source;
}

bool is_table_axis(const Value& entry) { return entry.key == "points" && names_table_file(entry); }

Axis read_table_axis(const Value& entry, std::span<const std::string> names, Scope& scope) {
  const bool has_keys = entry.type == Value::Type::kTable;
  const bool labelled = has_keys && entry.find("label") != nullptr;
  std::vector<Value> rows =
      read_table(table_source(entry), layout_of(names, labelled), scope).items;
  const std::vector<std::string> labels = labelled ? take_labels(rows) : std::vector<std::string>();
  std::size_t first = 0;
  if (const Value* picked = has_keys ? entry.find("row") : nullptr) {
    first = row_of(*picked, labels, rows.size(), scope);
    rows = {rows[first]};
  }

  Axis axis{
      .name = entry.key, .location = entry.key_location, .size = rows.size(), .is_table = true};
  for (const Value& cell : first_cells(rows)) {
    axis.settings.push_back(make_setting(cell.key, cell.location, column_of(cell.key, rows)));
  }
  if (axis.settings.empty()) {
    throw InputError(rows[0].location, "no column sets a parameter or a model key");
  }
  share_choices(axis);
  axis.labels = {.name = axis.name,
                 .type = labels.empty() ? AxisLabels::Type::kWhole : AxisLabels::Type::kText};
  for (std::size_t row = first; row < first + rows.size(); ++row) {
    if (labels.empty()) {
      axis.labels.numbers.push_back(static_cast<double>(row));
    } else {
      axis.labels.texts.push_back(labels[row]);
    }
  }
  return axis;
}

}  // namespace oddsmith

#include "input/table/where_filter.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/text.h"
#include "input/config/toml.h"
#include "input/table/folding.h"
#include "input/table/groups.h"
#include "input/table/phrases.h"

namespace oddsmith::table {
namespace {

/// Text is compared as headers are, and numbers by their value.
bool cell_equals(const SheetCell* cell, const Value& value) {
  const std::string_view text = cell != nullptr ? cell->text : "";
  if (value.type == Value::Type::kText) return folded(text) == folded(value.text);
  if (value.type == Value::Type::kBoolean) return folded(text) == write_inline(value);
  const std::optional<Numeral> number = read_numeral(text, DecimalMark::kPoint);
  return number && number->value() == value.number;
}

/// The column that `entry` names, by its header or by the key that it is read as.
Field field_named(const Value& entry, const Sheet& sheet, const Header& header) {
  std::vector<std::string> headings;
  for (const SheetCell* cell : header.headings) {
    if (folded(cell->text) == folded(entry.key)) {
      return {.column = cell->column, .heading = cell->text};
    }
    headings.emplace_back(cell->text);
  }
  const Field* read = header.find(entry.key);
  if (read != nullptr && !read->entry) return *read;
  throw InputError(entry.key_location, "{} has no column {}; {}", sheet.file().text(),
                   ticked(entry.key), suggestion(entry.key, headings));
}

}  // namespace

WhereFilter::WhereFilter(const Sheet& sheet, const Header& header, const TableSource& source)
    : sheet_(sheet), where_(source.where) {
  if (where_ == nullptr) return;
  for (const Value& entry : where_->as_table()) {
    const auto values =
        entry.type == Value::Type::kList ? std::span(entry.items) : std::span(&entry, 1);
    for (const Value& value : values) {
      if (value.type == Value::Type::kList || value.type == Value::Type::kTable) {
        value.refuse("text, a number, or a list of them");
      }
    }
    const Field field = field_named(entry, sheet, header);
    conditions_.push_back({field, values, MergedColumn(sheet, field.column, header.row->number)});
  }
}

bool WhereFilter::keeps(const SheetRow& row) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    const SheetCell* cell = condition.cells.find(row);
    return std::ranges::any_of(condition.values,
                               [&](const Value& value) { return cell_equals(cell, value); });
  });
}

void WhereFilter::check(const Condition& condition, std::span<const SheetRow* const> rows,
                        ImportLog& log) const {
  const auto cell_in = [&](const SheetRow* row) { return condition.cells.find(*row); };
  for (const Value& value : condition.values) {
    if (std::ranges::any_of(rows,
                            [&](const SheetRow* row) { return cell_equals(cell_in(row), value); }))
      continue;
    std::set<std::string> present;
    for (const SheetRow* row : rows) {
      if (const SheetCell* cell = cell_in(row)) present.emplace(cell->text);
    }
    const std::string wanted = write_unquoted(value);
    throw InputError(value.location, "no row of {} has {} under {}; {}", sheet_.file().text(),
                     ticked(wanted), ticked(condition.field.heading),
                     suggestion(wanted, std::vector(present.begin(), present.end())));
  }
  if (std::ranges::any_of(condition.values, [](const Value& v) { return cell_equals(nullptr, v); }))
    return;
  std::vector<const SheetRow*> items;
  std::ranges::copy_if(rows, std::back_inserter(items), [&](const SheetRow* row) {
    return std::ranges::none_of(sheet_.cells(*row),
                                [](const SheetCell& cell) { return is_total(folded(cell.text)); });
  });
  if (!items.empty()) refuse_lost_merges(sheet_, condition.field, items);
  const auto blank = std::ranges::find(items, nullptr, cell_in);
  if (blank == items.end()) return;
  log.warn(
      fmt::format("`where` leaves out the rows with nothing under {}, such as row {}; to keep "
                  "them, add \"\" to a list of its values",
                  ticked(condition.field.heading), (*blank)->number));
}

std::vector<const SheetRow*> WhereFilter::apply(std::span<const SheetRow* const> rows,
                                                ImportLog& log) const {
  if (conditions_.empty() || rows.empty()) return {rows.begin(), rows.end()};
  for (const Condition& condition : conditions_) {
    check(condition, rows, log);
    log.explain_column(condition.field.column);
  }
  std::vector<const SheetRow*> kept;
  std::ranges::copy_if(rows, std::back_inserter(kept),
                       [&](const SheetRow* row) { return keeps(*row); });
  if (kept.empty()) {
    throw InputError(where_->location, "no row of {} has all the values of `where` together",
                     sheet_.file().text());
  }
  log.remark(
      fmt::format("`where` keeps {} of {}", with_commas(kept.size()), counted(rows.size(), "row")));
  return kept;
}

}  // namespace oddsmith::table

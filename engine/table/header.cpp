#include "table/header.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "table/folding.h"
#include "table/limits.h"
#include "table/phrases.h"

namespace oddsmith::table {
namespace {

bool has_number(std::span<const Cell> cells) {
  return std::ranges::any_of(cells, [](const Cell& cell) { return is_numeral(cell.text); });
}

/// Where headers are free, the header is a row of words that are not all names of types.
bool could_be_free_header(std::span<const Cell> cells) {
  const auto is_type = [](const Cell& cell) { return is_type_name(folded(cell.text)); };
  return !has_number(cells) && !is_comment(folded(cells[0].text)) &&
         (cells.size() == 1 || !std::ranges::all_of(cells, is_type));
}

void refuse_twins(const Sheet& sheet, const Header& header) {
  std::map<std::string, std::uint32_t> columns;
  for (const Field& field : header.fields) {
    const auto [first, is_new] = columns.emplace(field.wanted.key, field.column);
    if (is_new) continue;
    sheet.refuse(header.row->number, field.column,
                 fmt::format("columns {} and {} are both headed {}; rename or remove one",
                             first->second, field.column, ticked(field.heading)));
  }
}

}  // namespace

const Field* Header::field_at(std::uint32_t column) const {
  const auto field = std::ranges::lower_bound(fields, column, {}, &Field::column);
  return field != fields.end() && field->column == column ? &*field : nullptr;
}

HeaderSearch::HeaderSearch(const TableLayout& layout, const Source& source)
    : layout_(layout), source_(source) {
  // A header that the config names comes first, so that it wins over a key of the same name.
  for (const auto& [key, heading] : source.headers) {
    const auto known = std::ranges::find(layout.columns, key, &TableColumn::key);
    const TableColumn column = known != layout.columns.end()
                                   ? *known
                                   : TableColumn{.key = key, .holds = TableColumn::Holds::kAny};
    wanted_.push_back({column, folded(heading), true});
  }
  for (const TableColumn& column : layout.columns) {
    if (source.headers.contains(column.key) || source.unwanted.contains(column.key)) continue;
    wanted_.push_back({column, folded(column.key), column.required});
  }
}

const HeaderSearch::Wanted* HeaderSearch::match(const Cell& cell) const {
  const std::string word = folded(cell.text);
  const auto exact = std::ranges::find(wanted_, word, &Wanted::heading);
  if (exact != wanted_.end()) return &*exact;
  const auto with_unit = std::ranges::find_if(wanted_, [&](const Wanted& wanted) {
    return wanted.column.holds == TableColumn::Holds::kChance && word.starts_with(wanted.heading) &&
           split_heading(word).title == wanted.heading;
  });
  return with_unit != wanted_.end() ? &*with_unit : nullptr;
}

HeaderSearch::Fit HeaderSearch::fit(const Sheet& sheet, const Row& row) const {
  const std::span<const Cell> cells = sheet.cells(row);
  std::set<const Wanted*> found;
  for (const Cell& cell : cells) found.insert(match(cell));
  found.erase(nullptr);
  Fit fit{.wanted = found.size(), .width = cells.size()};
  if (wanted_.empty()) {
    fit.complete = could_be_free_header(cells);
    for (const Cell& cell : cells) {
      // Of two headers in different scripts, the ASCII one is for programs.
      if (is_name(cell.text)) fit.names += is_ascii(cell.text) ? 3 : 2;
    }
    return fit;
  }
  fit.complete = !found.empty() && std::ranges::all_of(wanted_, [&](const Wanted& wanted) {
    return !wanted.needed || found.contains(&wanted);
  });
  return fit;
}

std::pair<const Row*, HeaderSearch::Fit> HeaderSearch::best_row(const Sheet& sheet) const {
  if (source_.header_row) {
    const Row* row = sheet.find_row(*source_.header_row);
    return {row, row != nullptr ? fit(sheet, *row) : Fit{}};
  }
  std::pair<const Row*, Fit> best;
  for (const Row& row : sheet.rows().first(std::min(sheet.rows().size(), kHeaderSearchRows))) {
    if (source_.skip_rows.contains(row.number)) continue;
    const Fit next = fit(sheet, row);
    // The search ends where data begins, lest a later header should hide the rows above it.
    const bool is_data = best.second.complete && best.second.width >= next.width &&
                         row.number == (&row - 1)->number + 1 && has_number(sheet.cells(row));
    if (wanted_.empty() && is_data) break;
    if (best.first == nullptr || next > best.second) best = {&row, next};
    if (next.complete && next.wanted >= 2) break;
  }
  return best;
}

void HeaderSearch::refuse_missing(const Sheet& sheet, const Row& row) const {
  if (wanted_.empty()) {
    sheet.refuse(row.number, 1, "the table has no header; add a first row that names each column");
  }
  std::vector<const Wanted*> found;
  for (const Cell& cell : sheet.cells(row)) found.push_back(match(cell));
  auto missing = std::ranges::find_if(wanted_, [&](const Wanted& wanted) {
    return wanted.needed && std::ranges::count(found, &wanted) == 0;
  });
  if (missing == wanted_.end()) missing = wanted_.begin();
  sheet.refuse(
      row.number, 1,
      fmt::format("no column is headed {} in {}{}; rename one, or give its header as in "
                  "{{ table = ..., columns = {{ {} = \"HEADER\" }} }}",
                  ticked(missing->heading), sheet.quote(row),
                  sheet.name.empty() ? " (" + sheet.format + ")" : "", missing->column.key));
}

/// Skipping a column `Needed` would quietly give every row the default of `need`.
void HeaderSearch::refuse_near_misses(const Sheet& sheet, const Header& header) const {
  for (const Wanted& wanted : wanted_) {
    const std::string& key = wanted.column.key;
    const auto reads_key = [&](const Field& field) { return field.wanted.key == key; };
    if (std::ranges::any_of(header.fields, reads_key)) continue;
    for (const Cell& cell : sheet.cells(*header.row)) {
      const std::string word = folded(cell.text);
      if (header.field_at(cell.column) != nullptr || !word.starts_with(key)) continue;
      const std::string_view rest = trimmed(std::string_view(word).substr(key.size()));
      if (!is_among(rest, "|s|ed|*|:|.|?|") && !rest.starts_with('(') && !rest.starts_with('['))
        continue;
      sheet.refuse(header.row->number, cell.column,
                   fmt::format("the column {0} may be meant as `{1}`; read it with {{ table = ..., "
                               "columns = {{ {1} = \"HEADER\" }} }}, or skip it with {1} = false",
                               ticked(cell.text), key));
    }
  }
}

Header HeaderSearch::find(const Sheet& sheet) const {
  const auto [row, row_fit] = best_row(sheet);
  if (row == nullptr) {
    sheet.refuse(source_.header_row.value_or(1), 1,
                 source_.header_row ? "`header_row` names this row, but it is empty"
                                    : "the table is empty; it needs a header and a row under it");
  }
  if (!row_fit.complete) refuse_missing(sheet, *row);
  Header header{.row = row};
  for (const Cell& cell : sheet.cells(*row)) {
    const std::string word = folded(cell.text);
    if (const Wanted* wanted = match(cell)) {
      header.fields.push_back({wanted->column, cell.column, cell.text, split_heading(word).unit});
    } else if (layout_.keep_other_columns && !is_remarks_heading(word) && !is_comment(word) &&
               !source_.unwanted.contains(word)) {
      const TableColumn other{.key = composed(cell.text), .holds = TableColumn::Holds::kAny};
      header.fields.push_back({other, cell.column, cell.text});
    }
  }
  refuse_twins(sheet, header);
  refuse_near_misses(sheet, header);
  return header;
}

}  // namespace oddsmith::table

#include "input/table/table.h"

#include <algorithm>

#include "base/text.h"
#include "input/table/body.h"
#include "input/table/cell_reader.h"
#include "input/table/delimited.h"
#include "input/table/folding.h"
#include "input/table/groups.h"
#include "input/table/limits.h"
#include "input/table/matrix.h"
#include "input/table/records.h"
#include "input/table/shape_hints.h"
#include "input/table/totals.h"
#include "input/table/units.h"
#include "input/table/where_filter.h"
#include "input/table/workbook.h"

namespace oddsmith {
namespace table {
namespace {

Sheet read_sheet(const TableSource& source, const HeaderSearch& search, Files& files) {
  const std::string& name = source.file->as_text();
  const std::string& bytes = files.read(name, source.file->location);
  const Location file = files.location(name);
  if (is_workbook(bytes)) return read_workbook(bytes, search, source, file);
  if (source.sheet != nullptr) {
    throw InputError(source.sheet->location, "{} is a text file and has no sheets; remove `sheet`",
                     file.text());
  }
  return read_delimited(bytes, search, source, file);
}

[[noreturn]] void refuse_size(const Sheet& sheet, const SheetRow& row) {
  sheet.refuse(row.number, 1,
               fmt::format("the columns that are read pass the limit of {} cells or {} of text; "
                           "keep only what the model needs",
                           with_commas(kMaxCellsRead), readable_bytes(kMaxTextRead)));
}

void refuse_too_much(const Sheet& sheet, const Header& header) {
  std::size_t cells = 0;
  std::size_t bytes = 0;
  for (const SheetRow& row : sheet.rows()) {
    if (&row <= header.row) continue;
    for (const SheetCell& cell : sheet.cells(row)) {
      const Field* field = header.field_at(cell.column);
      if (field == nullptr) continue;
      cells += 1;
      bytes += cell.text.size() + field->wanted.key.size();
    }
    if (cells > kMaxCellsRead || bytes > kMaxTextRead) refuse_size(sheet, row);
  }
}

void admit_incidental_fields(Header& header, CellReader& reader,
                             std::span<const SheetRow* const> rows) {
  for (const Field& field : header.incidental) {
    if (header.find(field.wanted.key) != nullptr) continue;
    if (reader.add_incidental(field, rows)) {
      header.fields.push_back(field);
    } else {
      header.remarks[field.column] =
          fmt::format("skipped column {}: it holds no number", ticked(field.heading));
    }
  }
  std::ranges::sort(header.fields, {}, &Field::column);
}

void note_remarks(const Sheet& sheet, const Header& header, const CellReader& reader,
                  std::span<const SheetRow* const> rows, ImportLog& log) {
  std::size_t count = 0;
  std::string example;
  for (const SheetRow* row : rows) {
    for (const SheetCell& cell : sheet.cells(*row)) {
      const Field* field = header.field_at(cell.column);
      if (field == nullptr || !reader.has_remark(cell, *field) || ++count > 1) continue;
      example = fmt::format("{} in row {}", ticked(cell.text), row->number);
    }
  }
  if (count == 0) return;
  log.remark(fmt::format("skipped the words in brackets in {}, such as {}", counted(count, "cell"),
                         example));
}

void read_records(const Sheet& sheet, Header header, const TableSource& source,
                  const TableLayout& layout, Scope& scope, const std::function<void(Value)>& take) {
  refuse_too_much(sheet, header);
  ImportLog log(sheet);
  const WhereFilter filter(sheet, header, source);
  const std::vector<const SheetRow*> body = find_body(sheet, header, source, filter, scope, log);
  check_units(sheet, header, source, layout, body, log);
  CellReader reader(sheet, header, body, source, scope);
  const std::vector<const SheetRow*> rows =
      without_totals(sheet, header, reader, filter.apply(body, log), log);
  const auto refuse_empty = [&] {
    sheet.refuse(header.row->number, 1, "the table has a header but no rows of data under it");
  };
  if (rows.empty()) refuse_empty();
  if (layout.is_sequence) refuse_gaps(sheet, header, source, filter, rows);
  for (const Field& field : header.fields) {
    if (field.wanted.groups_rows) check_groups(sheet, field, rows);
  }
  admit_incidental_fields(header, reader, rows);
  note_remarks(sheet, header, reader, rows, log);
  warn_of_skipped_columns(sheet, header, source, layout, rows, log);

  const RecordMaker maker(sheet, header, reader, source, layout);
  std::size_t cells = 0;
  for (const SheetRow* row : rows) {
    std::vector<Value> records = maker.records(*row);
    if (records.empty()) log.skip(*row, "with no entries");
    for (Value& record : records) {
      cells += record.items.size();
      if (cells > kMaxCellsRead) refuse_size(sheet, *row);
      take(std::move(record));
    }
  }
  if (cells == 0) refuse_empty();
  for (std::string& line : log.lines(header, rows)) scope.note(std::move(line));
}

Value list_of_records(const Sheet& sheet, Header header, const TableSource& source,
                      const TableLayout& layout, const Value& named, Scope& scope) {
  Value list = Value::of_list({});
  read_records(sheet, std::move(header), source, layout, scope,
               [&](Value row) { list.items.push_back(std::move(row)); });
  list.location = list.items.front().location;
  list.key_location = named.key_location;
  list.rename(named.key);
  return list;
}

std::optional<Sheet> read_matrix_sheet(const TableSource& source, Files& files) {
  const std::string& name = source.file->as_text();
  const std::string& bytes = files.read(name, source.file->location);
  return is_workbook(bytes) ? read_workbook_matrix(bytes, source, files.location(name))
                            : read_delimited_matrix(bytes, source, files.location(name));
}

}  // namespace
}  // namespace table

void read_table_rows(const Value& named, const TableLayout& layout, Scope& scope,
                     const std::function<void(Value)>& take) {
  using namespace table;
  const TableSource source = read_source(named, layout, scope);
  const HeaderSearch search(layout, source);
  const Sheet sheet = read_sheet(source, search, scope.files());
  read_records(sheet, search.find(sheet), source, layout, scope, [&](Value record) {
    record.key = named.key;
    take(std::move(record));
  });
}

Value read_table(const Value& named, const TableLayout& layout, Scope& scope) {
  using namespace table;
  const TableSource source = read_source(named, layout, scope);
  const HeaderSearch search(layout, source);
  const Sheet sheet = read_sheet(source, search, scope.files());
  return list_of_records(sheet, search.find(sheet), source, layout, named, scope);
}

TableOrMatrix read_table_or_matrix(const Value& named, const TableLayout& layout, Scope& scope) {
  using namespace table;
  const TableSource source = read_source(named, layout, scope);
  const HeaderSearch search(layout, source);
  const Sheet sheet = read_sheet(source, search, scope.files());
  const bool may_be_matrix = !search.fit(sheet).complete && source.headers.empty() &&
                             source.packed.empty() && source.where == nullptr;
  if (const auto square = may_be_matrix ? read_matrix_sheet(source, scope.files()) : std::nullopt) {
    if (const auto shape = find_matrix(*square, source)) {
      return read_matrix(*square, *shape, layout, source, scope);
    }
  }
  Header header;
  try {
    header = search.find(sheet);
  } catch (const InputError& error) {
    if (!may_be_matrix) throw;
    throw InputError(error.location(),
                     "{}. Nor is it a square matrix, with the same labels for rows as for columns",
                     error.cause());
  }
  return {list_of_records(sheet, std::move(header), source, layout, named, scope)};
}

Value read_table_column(const Value& named, Scope& scope) {
  const Value& heading = named.require("column", "\"HEADER\"");
  Value source = named;
  source.erase("column");
  Value* columns = source.find("columns");
  (columns != nullptr ? *columns : source.set("columns", {})).set(named.key, heading);
  const TableColumn column{.key = named.key,
                           .holds = TableColumn::Holds::kAny,
                           .required = true,
                           .expressions = true,
                           .takes_unit = true};
  Value list = read_table(source, {.columns = {column}, .is_sequence = true}, scope);
  for (Value& row : list.items) row = Value(std::move(row.items.front()));
  return list;
}

bool names_nothing(std::string_view name) {
  if (name == kNoDropName) return true;
  return name.size() <= 20 &&
         is_among(table::squeezed(name), "|nothing|nodrop|none|empty|无|無|空|");
}

bool names_table_file(const Value& value) {
  return value.type == Value::Type::kText ||
         (value.type == Value::Type::kTable && value.find("table") != nullptr);
}

bool is_table_caveat(std::string_view note) {
  return note.find(": skipped ") != std::string_view::npos ||
         note.find(": scaled ") != std::string_view::npos ||
         note.find(": warning: ") != std::string_view::npos;
}

std::set<std::string> possible_headers(const Value& named, Scope& scope) {
  using namespace table;
  const TableLayout any{.keep_other_columns = true};
  const TableSource source = read_source(named, any, scope);
  const Sheet sheet = read_sheet(source, HeaderSearch(any, source), scope.files());
  std::set<std::string> words;
  for (const SheetRow& row : sheet.rows().first(std::min(sheet.rows().size(), kHeaderSearchRows))) {
    for (const SheetCell& cell : sheet.cells(row)) {
      if (is_name(cell.text)) words.insert({std::string(cell.text), folded(cell.text)});
    }
  }
  return words;
}

}  // namespace oddsmith

#include "table/cell_reader.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "table/folding.h"
#include "table/phrases.h"

namespace oddsmith::table {
namespace {

using Holds = TableColumn::Holds;

constexpr std::string_view kDateFault =
    "is a date, which is what a spreadsheet makes of a fraction such as 1/20; format the cell as "
    "text and type it again, or write 5% or 0.05";
constexpr std::string_view kUncomputedFault =
    "is a formula with no stored value; open the file in a spreadsheet and save it, or type the "
    "number";
constexpr std::string_view kErrorFault = "is an error of the spreadsheet; mend its formula";

bool may_have_mark(std::string_view text) {
  return std::ranges::any_of(text,
                             [](unsigned char c) { return c == '.' || c == ',' || c > 0x7f; });
}

/// Spreadsheets show 15 digits, and a formula's 3 may be stored as 3.0000000000000004.
double without_noise(double stored) {
  const double whole = std::round(stored);
  return std::abs(stored - whole) <= 5e-16 * std::abs(whole) ? whole : stored;
}

Value value_of(double number) {
  Value value = Value::of_number(number);
  if (is_whole(number)) value.integer = static_cast<std::int64_t>(number);
  return value;
}

Value text_of(const Cell& cell) {
  const auto stored = cell.kind == Cell::Kind::kText ? std::nullopt : read_plain_number(cell.text);
  return Value::of_text(stored ? fmt::format("{}", *stored) : composed(cell.text));
}

/// Reads `1-3`, `1~3`, `1..3` or `1 to 3`.
std::optional<Value> read_range(std::string_view word, const Location& location) {
  for (const std::string_view dash : {"-", "~", "..", " to "}) {
    const std::size_t at = word.find(dash);
    if (at == std::string_view::npos) continue;
    const auto from = read_plain_number(trimmed(word.substr(0, at)));
    const auto to = read_plain_number(trimmed(word.substr(at + dash.size())));
    if (!from || !to || !is_whole(*from) || !is_whole(*to)) continue;
    Value range;
    range.set("from", value_of(*from));
    range.set("to", value_of(*to));
    for (Value& end : range.items) end.location = end.key_location = location;
    return range;
  }
  return std::nullopt;
}

/// Why text that might pass for an expression or a word is a damaged number, or else nothing.
std::string_view fault_of_number(std::string_view word) {
  if (word.starts_with('=')) return kUncomputedFault;
  if (word.starts_with('#')) return kErrorFault;
  if (is_date(word)) return kDateFault;
  if (word.starts_with('(') && word.ends_with(')') && is_numeral(word.substr(1, word.size() - 2))) {
    return "may be an accountant's negative number; write it with no brackets";
  }
  return {};
}

}  // namespace

CellReader::CellReader(const Sheet& sheet, const Header& header, std::span<const Row* const> rows,
                       const Source& source)
    : sheet_(sheet), header_(header), source_(source), by_field_(header.fields.size()) {
  for (const Row* row : rows) {
    for (const Cell& cell : sheet.cells(*row)) {
      const Field* field = header.field_at(cell.column);
      if (field == nullptr || field->wanted.holds == Holds::kText) continue;
      Evidence& seen = by_field_[field - header.fields.data()];
      seen.numbers = seen.numbers || is_numeral(cell.text);
      if (cell.kind != Cell::Kind::kText || !may_have_mark(cell.text)) continue;
      const bool point = read_numeral(cell.text, DecimalMark::kPoint).has_value();
      if (point == read_numeral(cell.text, DecimalMark::kComma).has_value()) continue;
      (point ? seen.point : seen.comma) = true;
      (point ? in_all_.point : in_all_.comma) = true;
    }
  }
}

const CellReader::Evidence& CellReader::evidence(const Field& field) const {
  return by_field_[&field - header_.fields.data()];
}

std::optional<double> CellReader::per(const Field& field) const {
  if (field.wanted.holds != Holds::kChance) return std::nullopt;
  return source_.per ? source_.per : field.unit;
}

std::optional<DecimalMark> CellReader::mark_for(const Cell& cell, const Field& field) const {
  for (const Evidence& seen : {evidence(field), in_all_}) {
    if (seen.point && seen.comma) return std::nullopt;
    if (seen.point || seen.comma) return seen.point ? DecimalMark::kPoint : DecimalMark::kComma;
  }
  const std::string word = folded(cell.text);
  const bool has_comma = word.find(',') != std::string::npos;
  if (word.find('/') != std::string::npos || word.find(" in ") != std::string::npos) {
    // Odds are often 1 in 1,000, and seldom 1 in 1.000.
    return has_comma && sheet_.delimiter != ';' ? std::optional(DecimalMark::kPoint) : std::nullopt;
  }
  if (field.wanted.holds == Holds::kChance && word.ends_with('%')) {
    return has_comma ? DecimalMark::kComma : DecimalMark::kPoint;
  }
  // Spreadsheets put commas between cells only where the point is the decimal mark.
  return sheet_.delimiter == ',' ? std::optional(DecimalMark::kPoint) : std::nullopt;
}

std::optional<Numeral> CellReader::written_number(const Row& row, const Cell& cell,
                                                  const Field& field) const {
  const auto point = read_numeral(cell.text, DecimalMark::kPoint);
  if (!may_have_mark(cell.text)) return point;
  const auto comma = read_numeral(cell.text, DecimalMark::kComma);
  if (!point || !comma || point == comma) return point ? point : comma;
  const auto mark = source_.decimal ? source_.decimal : mark_for(cell, field);
  if (mark) return mark == DecimalMark::kPoint ? point : comma;
  refuse(
      row, cell, field,
      fmt::format("is ambiguous: {} with a decimal point, or {} with a decimal comma; say which, "
                  "as in {{ table = ..., decimal = \",\" }}, or drop the thousands separator",
                  readable(point->value()), readable(comma->value())));
}

std::optional<Numeral> CellReader::number(const Row& row, const Cell& cell,
                                          const Field& field) const {
  std::optional<Numeral> number;
  if (cell.kind == Cell::Kind::kText) {
    number = written_number(row, cell, field);
  } else if (cell.kind == Cell::Kind::kNumber || cell.kind == Cell::Kind::kPercent) {
    if (const auto stored = read_plain_number(cell.text)) {
      number = {.numerator = without_noise(*stored), .has_unit = cell.kind == Cell::Kind::kPercent};
    }
  }
  const std::optional<double> whole = per(field);
  return number && whole && !number->has_unit ? number->out_of(*whole) : number;
}

Value CellReader::value(const Row& row, const Cell& cell, const Field& field) const {
  if (cell.kind == Cell::Kind::kDate) refuse(row, cell, field, kDateFault);
  if (cell.kind == Cell::Kind::kError) refuse(row, cell, field, kErrorFault);
  if (cell.kind == Cell::Kind::kUncomputed) refuse(row, cell, field, kUncomputedFault);
  if (field.wanted.holds == Holds::kText) return text_of(cell);
  if (const auto read = number(row, cell, field)) return number_value(row, cell, field, *read);
  return field.holds_numbers() ? expression_value(row, cell, field) : word_value(row, cell, field);
}

Value CellReader::number_value(const Row& row, const Cell& cell, const Field& field,
                               Numeral number) const {
  const double value = number.value();
  if (field.wanted.holds == Holds::kChance && value > 1 && !number.has_unit) {
    refuse(row, cell, field,
           "is over 1 and has no unit; write it with a % sign, or say what the column is out of, "
           "as in { table = ..., per = 100 }");
  }
  if (field.wanted.holds == Holds::kChance && (value > 1 || value < 0)) {
    refuse(row, cell, field,
           fmt::format("is a chance of {}%, but a chance is from 0 to 100%{}",
                       readable(100 * value), per(field) ? "; check `per`" : ""));
  }
  if (!field.wanted.expressions || number.denominator == 1) return value_of(value);
  return Value::of_text(fmt::format("{}/{}", number.numerator, number.denominator));
}

Value CellReader::word_value(const Row& row, const Cell& cell, const Field& field) const {
  const std::string word = folded(cell.text);
  if (word == "true" || word == "false") {
    return {.type = Value::Type::kBoolean, .number = word == "true" ? 1.0 : 0.0};
  }
  const std::string_view fault = evidence(field).numbers ? fault_of_number(word) : "";
  if (!fault.empty()) refuse(row, cell, field, fault);
  return text_of(cell);
}

Value CellReader::expression_value(const Row& row, const Cell& cell, const Field& field) const {
  const std::string word = folded(cell.text);
  const std::string_view fault = fault_of_number(word);
  if (!fault.empty()) refuse(row, cell, field, fault);
  std::optional<Value> range = read_range(word, sheet_.file().at(row.number, cell.column));
  if (range && field.wanted.ranges) return std::move(*range);
  const bool placeholder = is_rule(word) || is_among(word, "|n/a|nan|inf|null|tbd|?|—|");
  if (range || placeholder || !field.wanted.expressions) {
    refuse(row, cell, field, "is not a number; write one such as 12, 0.05, 5% or 1/20");
  }
  const std::optional<double> whole = per(field);
  if (!whole || word == "rest") return Value::of_text(narrowed(cell.text));
  if (word.find('%') != std::string::npos) {
    refuse(row, cell, field,
           "has a % sign, but its column has a unit already; keep one of the two");
  }
  return Value::of_text(fmt::format("({})/{}", narrowed(cell.text), *whole));
}

void CellReader::refuse(const Row& row, const Cell& cell, const Field& field,
                        std::string_view fault) const {
  sheet_.refuse(row.number, cell.column,
                fmt::format("{} under {} {}", ticked(cell.text), ticked(field.heading), fault));
}

}  // namespace oddsmith::table

#include "input/table/worksheet.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "input/table/limits.h"
#include "input/table/numeral.h"

namespace oddsmith::table {
namespace {

struct Address {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
};

/// Reads `B7`. A part that is missing is 0.
Address read_address(std::string_view text) {
  Address address;
  for (; !text.empty() && text[0] >= 'A' && text[0] <= 'Z'; text.remove_prefix(1)) {
    address.column =
        std::min<std::uint32_t>(address.column * 26 + (text[0] - 'A' + 1), kMaxColumns + 1);
  }
  address.row = parse_number<std::uint32_t>(text).value_or(0);
  return address;
}

/// Workbooks write control characters as `_x000D_`, and a true underscore before that as `_x005F_`.
std::string unescaped(std::string_view text) {
  constexpr std::size_t kLength = 7;
  std::string plain;
  for (auto at = text.find("_x00"); at != std::string_view::npos; at = text.find("_x00")) {
    const bool closed = at + kLength <= text.size() && text[at + kLength - 1] == '_';
    const std::uint32_t code =
        closed ? parse_number<std::uint32_t>(text.substr(at + 2, 4), 16).value_or(0) : 0;
    const bool escape = code > 0 && code < 0x80;
    plain += text.substr(0, at);
    plain += escape ? static_cast<char>(code) : '_';
    text.remove_prefix(at + (escape ? kLength : 1));
  }
  return plain.append(text);
}

class WorksheetReader {
 public:
  WorksheetReader(const Package& package, const SharedParts& shared, Sheet& sheet)
      : package_(package), shared_(shared), sheet_(sheet) {}

  void read_row(pugi::xml_node row) {
    row_ = following(row_, parse_number<std::uint32_t>(attribute(row, "r")).value_or(0));
    std::uint32_t column = 0;
    for (const pugi::xml_node node : row) {
      if (!is_named(node, "c")) continue;
      column = following(column, read_address(attribute(node, "r")).column);
      SheetCell cell = read_cell(node);
      cell.column = column;
      sheet_.add(cell);
    }
    sheet_.end_row({.number = row_, .hidden = is_set(row, "hidden")});
  }

 private:
  /// A row or a cell that states no place follows the one before.
  std::uint32_t following(std::uint32_t previous, std::uint32_t stated) const {
    const std::uint32_t next = stated == 0 ? previous + 1 : stated;
    if (next <= previous) package_.refuse_damaged("its rows or cells are out of order");
    return next;
  }

  SheetCell cell_of(std::string_view text, SheetCell::Kind kind = SheetCell::Kind::kText) {
    return {.text = sheet_.pool().keep(text), .kind = kind};
  }

  SheetCell read_cell(pugi::xml_node node) {
    const pugi::xml_node formula = child(node, "f");
    SheetCell cell = read_stored(node);
    if (!formula) return cell;
    const std::string_view code = formula.child_value();
    const bool empty_text = attribute(node, "t") == "str" && child(node, "v");
    if ((cell.text.empty() && !empty_text) || (cell.text == "0" && shared_.formulas_pending)) {
      cell = cell_of(fmt::format("={}", code), SheetCell::Kind::kUncomputed);
    }
    cell.sums = code.starts_with("SUM(") || code.starts_with("SUBTOTAL(");
    return cell;
  }

  SheetCell read_stored(pugi::xml_node node) {
    const std::string_view type = attribute(node, "t");
    if (type == "inlineStr") return cell_of(string_text(child(node, "is")));
    const std::string_view value = child(node, "v").child_value();
    if (value.empty()) return {};
    if (type == "s") {
      const std::optional<std::uint32_t> index = parse_number<std::uint32_t>(value);
      if (!index || *index >= shared_.strings.size()) {
        package_.refuse_damaged("a cell refers to a string that is not there");
      }
      return {.text = shared_.strings[*index]};
    }
    if (type == "str") return cell_of(unescaped(value));
    if (type == "b") return cell_of(value == "0" || value == "false" ? "false" : "true");
    if (type == "e") return cell_of(value, SheetCell::Kind::kError);
    if (type == "d") return cell_of(value, SheetCell::Kind::kDate);
    return read_number(value, parse_number<std::uint32_t>(attribute(node, "s")).value_or(0));
  }

  SheetCell read_number(std::string_view value, std::uint32_t style) {
    const std::optional<double> number = read_plain_number(value);
    const Shown shown = number && style < shared_.styles.size()
                            ? shared_.formats[shared_.styles[style]].shown(*number)
                            : Shown{};
    if (!number || shown.as == Shown::As::kPlain) return cell_of(value, SheetCell::Kind::kNumber);
    if (shown.as == Shown::As::kPercent) return cell_of(value, SheetCell::Kind::kPercent);
    if (shown.as == Shown::As::kDate) return cell_of(value, SheetCell::Kind::kDate);
    // With 14 places and an exponent, the number cannot be mistaken for thousands.
    return cell_of(fmt::format("{}{:.14e}{}", shown.before, *number / std::pow(10.0, shown.places),
                               shown.after));
  }

  const Package& package_;
  const SharedParts& shared_;
  Sheet& sheet_;
  std::uint32_t row_ = 0;
};

}  // namespace

std::string string_text(pugi::xml_node string) {
  std::string text;
  for (const pugi::xml_node node : string) {
    if (is_named(node, "t")) text += node.child_value();
    if (is_named(node, "r")) text += child(node, "t").child_value();
  }
  return unescaped(text);
}

void read_worksheet(const Package& package, std::string_view xml, const SharedParts& shared,
                    Sheet& sheet) {
  WorksheetReader reader(package, shared, sheet);
  package.for_each(xml, "sheetData", "row", [&](pugi::xml_node row) { reader.read_row(row); });
  const std::string_view rest = xml.substr(std::min(xml.rfind("sheetData"), xml.size()));
  package.for_each(rest, "mergeCells", "mergeCell", [&](pugi::xml_node merge) {
    const std::string_view range = attribute(merge, "ref");
    const Address first = read_address(range.substr(0, range.find(':')));
    const Address last = read_address(range.substr(range.find(':') + 1));
    sheet.merged.push_back({first.row, first.column, last.row, last.column});
  });
}

}  // namespace oddsmith::table

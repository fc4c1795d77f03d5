#include "input/table/import_log.h"

#include <algorithm>

#include "base/text.h"

namespace oddsmith::table {
namespace {

constexpr std::size_t kLongestList = 50;

std::string read_columns(const Header& header) {
  std::vector<std::string> names;
  for (const Field& field : header.fields) {
    std::string_view key = field.is_no_drop ? kNoDropKey : field.wanted.key;
    if (field.packed != nullptr) key = field.packed->text();
    names.push_back(field.heading == key ? ticked(key)
                                         : ticked(field.heading) + " as " + ticked(key));
  }
  return abridged(names, kLongestList);
}

}  // namespace

void ImportLog::warn(std::string_view text) { remark(fmt::format("warning: {}", text)); }

std::vector<std::string> ImportLog::skipped_rows() const {
  std::vector<Skipped> sorted = skipped_;
  std::ranges::sort(sorted, {}, &Skipped::row);
  std::vector<std::string> lines;
  for (const auto& [row, what] : sorted) {
    if (lines.size() == kLongestList) {
      lines.push_back(fmt::format("skipped {} from row {} on",
                                  counted(sorted.size() - kLongestList, "more row"), row->number));
      break;
    }
    lines.push_back(fmt::format("skipped row {}, {}: {}", row->number, what, sheet_.quote(*row)));
  }
  return lines;
}

std::string ImportLog::skipped_columns(const Header& header,
                                       std::span<const SheetRow* const> read) const {
  std::set<std::uint32_t> columns;
  const auto collect = [&](const SheetRow& row) {
    for (const SheetCell& cell : sheet_.cells(row)) {
      if (header.field_at(cell.column) == nullptr) columns.insert(cell.column);
    }
  };
  collect(*header.row);
  for (const SheetRow* row : read) collect(*row);
  for (const std::uint32_t column : explained_) columns.erase(column);
  for (const auto& [column, remark] : header.remarks) columns.erase(column);
  std::vector<std::string> names;
  for (const std::uint32_t column : columns) {
    const SheetCell* heading = sheet_.find(*header.row, column);
    names.push_back(heading != nullptr ? ticked(heading->text)
                                       : fmt::format("{} (no header)", column));
  }
  if (names.empty()) return {};
  return fmt::format("skipped column{} {}", columns.size() > 1 ? "s" : "",
                     abridged(names, kLongestList));
}

std::vector<std::string> ImportLog::lines(const Header& header,
                                          std::span<const SheetRow* const> read) const {
  std::vector<std::string> lines{fmt::format("read {} under the header in row {} ({}): {}",
                                             counted(read.size(), "row"), header.row->number,
                                             sheet_.format, read_columns(header))};
  for (const auto& [column, remark] : header.remarks) lines.push_back(remark);
  lines.insert(lines.end(), remarks_.begin(), remarks_.end());
  std::vector<std::string> hidden;
  for (const SheetRow* row : read) {
    if (row->hidden) hidden.push_back(std::to_string(row->number));
  }
  if (!hidden.empty())
    lines.push_back("hidden rows were read too: " + abridged(hidden, kLongestList));
  std::ranges::move(skipped_rows(), std::back_inserter(lines));
  if (std::string columns = skipped_columns(header, read); !columns.empty()) {
    lines.push_back(std::move(columns));
  }
  for (std::string& line : lines) line = fmt::format("{}: {}", sheet_.file().text(), line);
  return lines;
}

}  // namespace oddsmith::table

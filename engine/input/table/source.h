#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "input/table/numeral.h"
#include "input/table/packed.h"
#include "input/table/table.h"

namespace oddsmith::table {

/// A layout with `lists_drops` has the first two keys. The config's `columns` may name the third.
inline constexpr std::string_view kNameKey = "name";
inline constexpr std::string_view kTableKey = "table";
inline constexpr std::string_view kNoDropKey = "nothing";

/// What a config says about a table file. It points into the config.
struct TableSource {
  const Value* file = nullptr;
  const Value* sheet = nullptr;
  const Value* encoding = nullptr;
  const Value* where = nullptr;
  /// By key, the headers that are not the key itself. A `*` in one stands for a number.
  std::map<std::string, std::string> headers;
  /// Keys that were given another key's column, each with that key.
  std::map<std::string, std::string> copies;
  std::vector<PackedPattern> packed;
  /// Folded headers of columns to skip.
  std::set<std::string> unwanted;
  std::optional<double> per;
  std::optional<DecimalMark> decimal;
  std::optional<char> delimiter;
  std::optional<std::uint32_t> header_row;
  std::set<std::uint32_t> skip_rows;
};

/// `value` is a file's name, or a table of the keys above.
TableSource read_source(const Value& value, const TableLayout& layout, Scope& scope);

}  // namespace oddsmith::table

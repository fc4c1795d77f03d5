#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "config/scope.h"
#include "config/value.h"

namespace oddsmith {

/// A column that a table file may have.
struct TableColumn {
  enum class Holds : std::uint8_t {
    kText,
    kNumber,
    kChance,  ///< A number to which `per` applies, and which may not exceed 1.
    kAny      ///< A number, else `true` or `false`, else text.
  };
  std::string key;
  Holds holds = Holds::kNumber;
  bool required = false;
  /// Whether a kNumber or kChance cell that is no number goes on as text, to be an expression.
  bool expressions = false;
  /// Whether a cell such as `1-3` or `1~3` becomes the table `{ from = 1, to = 3 }`.
  bool ranges = false;
  /// Whether equal texts put rows together, so that `Weapon` beside `weapon` is refused.
  bool groups_rows = false;
};

struct TableLayout {
  std::vector<TableColumn> columns;
  /// Whether other columns are kept, as kAny under their headers, or skipped with a note.
  bool keep_other_columns = false;
};

/// Whether `value` names a table file: text, or a table with the key `table`.
bool names_table_file(const Value& value);

/// Reads the table file that `source` names into a list of tables, as if the rows had been written
/// in the config. Empty cells are absent, and every location is a row and column of the file.
/// Tells `scope.note` what was read and skipped. Throws InputError on anything ambiguous.
Value read_table(const Value& source, const TableLayout& layout, Scope& scope);

}  // namespace oddsmith

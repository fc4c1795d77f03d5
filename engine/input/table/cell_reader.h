#pragma once

#include <map>
#include <optional>
#include <span>

#include "input/table/annotations.h"
#include "input/table/header.h"
#include "input/table/numeral.h"
#include "input/table/sheet.h"

namespace oddsmith::table {

/// The cell as the name of a state or a group. `7`, `７` and `7.0` are one, but `07` is another.
std::string name_in(const SheetCell& cell);

/// Gives the cells under a header their values. Throws InputError on a cell that is in doubt.
class CellReader {
 public:
  /// The cells of `rows` are the evidence for whether `1,000` is a thousand or one.
  CellReader(const Sheet& sheet, const Header& header, std::span<const SheetRow* const> rows,
             const TableSource& source, Scope& scope);

  /// Takes in the evidence of a field that has joined the header since. True if it has a number.
  bool add_incidental(const Field& field, std::span<const SheetRow* const> rows);

  Value value(const SheetRow& row, const SheetCell& cell, const Field& field) const;
  /// The 2 of `2 x 1/128`, and 1 for any other cell.
  double repeats(const SheetCell& cell, const Field& field) const;
  /// Whether the cell's number is followed by words in brackets, which `value` passes over.
  bool has_remark(const SheetCell& cell, const Field& field) const;
  /// Throws InputError if the spreadsheet has made a date or an error of the cell.
  void refuse_damaged(const SheetRow& row, const SheetCell& cell, const Field& field) const;
  /// The cell's number, out of 1 if it is a chance, unless it holds something else.
  std::optional<Numeral> number(const SheetRow& row, const SheetCell& cell,
                                const Field& field) const;

 private:
  /// What the cells of a column show about how to read its other cells.
  struct Evidence {
    bool point = false;         ///< Whether one can be read only with a decimal point.
    bool comma = false;         ///< Whether one can be read only with a decimal comma.
    bool three_places = false;  ///< Whether one is like `0,125`.
    bool digits = false;        ///< Whether any cell is digits alone.
    bool numbers = false;       ///< Whether any cell is a number at all.
    bool over_one = false;      ///< Whether any is a number over 1.
    bool rest = false;          ///< Whether any is the word `rest`.
  };

  const Evidence& evidence(const Field& field) const;
  void add_evidence(const SheetCell& cell, const Field& field);
  std::optional<AnnotatedNumber> annotated(const SheetCell& cell, const Field& field) const;
  Value strict_value(const SheetRow& row, const SheetCell& cell, const Field& field) const;
  std::optional<Value> range_value(const SheetRow& row, const SheetCell& cell,
                                   const Field& field) const;
  bool is_complement(std::string_view word, RangeEnds ends, const Field& field) const;
  void refuse_range(const SheetRow& row, const SheetCell& cell, const Field& field) const;
  std::optional<DecimalMark> mark_for(const SheetCell& cell, const Field& field) const;
  std::optional<Numeral> written_number(const SheetRow& row, const SheetCell& cell,
                                        const Field& field) const;
  Value number_value(const SheetRow& row, const SheetCell& cell, const Field& field,
                     Numeral number) const;
  Value word_value(const SheetRow& row, const SheetCell& cell, const Field& field) const;
  Value expression_value(const SheetRow& row, const SheetCell& cell, const Field& field) const;
  Value compiled(const SheetRow& row, const SheetCell& cell, const Field& field,
                 std::string text) const;
  [[noreturn]] void refuse(const SheetRow& row, const SheetCell& cell, const Field& field,
                           std::string_view fault) const;

  const Sheet& sheet_;
  const TableSource& source_;
  Scope& scope_;
  const SheetRow* first_row_;
  std::map<std::uint32_t, Evidence> by_column_;
  Evidence in_all_;
};

}  // namespace oddsmith::table

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "results/view/result_table.h"

namespace oddsmith {

/// Prints rows of a ResultTable on standard output, in bounded memory. The table outlives it.
class Printer {
 public:
  virtual ~Printer() = default;
  virtual void add(Row row) = 0;
  /// Throws Failure if standard output did not take everything.
  virtual void finish() = 0;
};

/// For people: rounded, lined up, and each simulated value with its error.
/// It leaves out what would say nothing, such as a status that is always `ok`, unless `asked_for`.
std::unique_ptr<Printer> table_printer(const ResultTable& table,
                                       std::vector<std::string> asked_for);

/// Every digit. Excel opens it rightly, and takes no text for a formula.
std::unique_ptr<Printer> csv_printer(const ResultTable& table);

/// A list of objects. A missing number is null, and an infinite one the text "inf" or "-inf".
std::unique_ptr<Printer> json_printer(const ResultTable& table);

/// Writes to standard output at once. Throws Failure if that fails.
void print_out(std::string_view text);

}  // namespace oddsmith

#pragma once

#include <limits>
#include <optional>
#include <stop_token>

#include "results/view/table_formula.h"

namespace oddsmith {

/// Which rows to show, and in what order.
struct RowFilter {
  std::vector<std::string> where;   ///< All must hold.
  std::optional<std::string> sort;  ///< Rising, with missing values last and ties in grid order.
  bool reverse = false;
  std::uint64_t top = std::numeric_limits<std::uint64_t>::max();
};

/// Finds the rows of a query in bounded memory: a long sort reads the file several times.
class Selection {
 public:
  /// Throws InputError if an expression of `query` is wrong. `reader` outlives the selection.
  Selection(const ResultReader& reader, const RowFilter& query, std::stop_token stop);

  /// Visits the chosen rows of `table` in order, and returns how many there were.
  std::uint64_t visit(const ResultTable& table, const std::function<void(Row)>& visit_row) const;

 private:
  /// A point, and what it is sorted by.
  struct Ranked {
    double key = 0;
    std::uint64_t point = 0;

    bool operator<(const Ranked& other) const;
  };

  /// Calls `take` with the matching points of one page after another, until it returns false.
  void scan(const std::function<bool(std::vector<Ranked>&)>& take) const;
  std::vector<Ranked> best_after(const std::optional<Ranked>& last, std::size_t count) const;
  void fetch(const ResultTable& table, std::span<const Ranked> chosen,
             const std::function<void(Row)>& visit_row) const;

  ResultTable keys_;
  std::vector<Formula> where_;
  std::optional<Formula> sort_;
  bool reverse_;
  std::uint64_t top_;
  std::stop_token stop_;
};

}  // namespace oddsmith

#pragma once

#include "results/view/result_table.h"

namespace oddsmith {

/// Words the cells of one field for people. A simulated value comes with its standard error or its
/// interval, and an event that was never seen with its bound.
class CellText {
 public:
  CellText(const ResultTable& table, const ResultField& field);

  std::string operator()(Row row, std::size_t cell) const;

  /// The names of the variables that go with a simulated `name`, whether or not the file has them.
  static std::vector<std::string> companions(const std::string& name);
  /// Whether `field` is shown within the cells of another field of `table`.
  static bool is_companion(const ResultTable& table, const ResultField& field);

 private:
  const ResultField* field_;
  const ResultField* error_;
  const ResultField* low_;
  const ResultField* high_;
  const ResultField* games_ = nullptr;  ///< If it is a simulated chance.
  const ResultField* exact_ = nullptr;
  const ResultField* players_ = nullptr;  ///< If it is by seat, and the players are swept.
};

}  // namespace oddsmith

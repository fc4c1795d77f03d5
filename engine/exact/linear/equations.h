#pragma once

#include <vector>

#include "exact/linear/elimination.h"
#include "exact/linear/schedule.h"

namespace oddsmith {

/// The matrix I - P of one component at one point, by rows with rising columns.
struct Equations {
  std::vector<int> first{0};  ///< By row, and one more.
  std::vector<int> columns;
  std::vector<double> entries;
  std::vector<int> diagonal;  ///< By row: where its diagonal entry is.
  /// The diagonal with more digits. It is the sum of a state's ways out, never 1 less its loops.
  std::vector<long double> leaving;
  std::vector<int> leaving_terms;  ///< By row: how many chances that sum has.
  std::size_t merged = 0;          ///< Edges that were added to a parallel one, with a rounding.

  int size() const { return static_cast<int>(diagonal.size()); }
};

/// Rows follow the block's states. Transposed, they run backwards, so that most entries still lie
/// below the diagonal.
Equations make_equations(const Schedule& schedule, const Block& block, const Weights& weights,
                         std::size_t lane, Direction direction);

}  // namespace oddsmith

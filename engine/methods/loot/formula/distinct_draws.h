#pragma once

#include <vector>

#include "methods/loot/formula/double_double.h"
#include "methods/loot/formula/work_budget.h"
#include "models/loot/collection.h"

namespace oddsmith::loot {

/// The outcomes of one turn of a distinct pool, in 31 digits. An outcome is a list: how many kinds
/// of each class drop. The lists are stored by their suffixes, so that equal ones are held once.
struct DistinctDraws {
  /// The counts from one class to the last.
  struct Suffix {
    std::size_t drops;  ///< Of that class.
    std::size_t next;   ///< Among the suffixes of the following class.
  };

  /// Throws TooLarge if there are too many outcomes.
  DistinctDraws(const Pool& pool, WorkBudget& budget);

  /// By class. Those of the first are the outcomes, and the last class's all lead to suffix 0.
  std::vector<std::vector<Suffix>> suffixes;
  std::vector<DoubleDouble> chances;  ///< By outcome.
  std::vector<DoubleDouble> hits;  ///< By class: the chance that a turn gives one given kind of it.
};

}  // namespace oddsmith::loot

#pragma once

#include "program/branch_distance.h"

namespace oddsmith::program {

/// A stage that a search has left behind, and the subgoal that led out of it.
struct SearchStage {
  BranchDistance stage;
  std::optional<Subgoal> subgoal;
};

/// The rough chance that a game takes the meter's wanted branches, as `words` does; or 0 if the
/// work runs out. It is the product of the chances of ever wider levels of distance, each within
/// the next: Au and Beck, "Estimation of small failure probabilities in high dimensions by subset
/// simulation" (2001). `stages` are in the order in which they were left.
double chance_of_arriving(DistanceMeter& meter, const DrawWords& words,
                          std::span<const SearchStage> stages);

}  // namespace oddsmith::program

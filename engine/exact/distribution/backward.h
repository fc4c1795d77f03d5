#pragma once

#include "exact/distribution/absorption.h"
#include "exact/distribution/curve.h"
#include "exact/distribution/recurrence.h"

namespace oddsmith::distribution {

/// Fills the curves of points whose costs are alike, side by side, by stepping two chances for
/// every state: that a game from there ends with exactly the total in hand, and with more.
///
/// Their ratio, the odds of ending now, is at every later total an average of the present odds of
/// the states. So once those agree the tail is geometric, and before that they bound it.
///
/// Stops when all are settled, or soon after `most_steps`. `weights` has either their lanes or the
/// one point. A curve does not depend on the other points.
void step_backward(const StepTable& table, FreeMoves& free,
                   const AbsorptionProbabilities& absorption, const Weights& weights,
                   double most_steps, std::span<DistributionQuery> queries);

}  // namespace oddsmith::distribution

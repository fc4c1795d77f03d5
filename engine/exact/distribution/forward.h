#pragma once

#include "exact/distribution/absorption.h"
#include "exact/distribution/curve.h"
#include "exact/distribution/front.h"

namespace oddsmith::distribution {

/// Fills the query's curve from an empty `front`, until its needs are met, the front is spent,
/// or it comes to take more than `widest` work for each unit of the counter.
void follow_forward(Front& front, const AbsorptionProbabilities& absorption, double widest,
                    DistributionQuery& asked);

}  // namespace oddsmith::distribution

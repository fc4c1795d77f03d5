#pragma once

#include "explain/explanation.h"
#include "run/job.h"

namespace oddsmith::explain {

/// Adds the status, the metrics and the distribution of the length of a job of one point, and the
/// length and chance of its shortest game.
void add_figures(const Job& job, const std::stop_token& stop, Explanation& explanation);

}  // namespace oddsmith::explain

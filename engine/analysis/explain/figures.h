#pragma once

#include "analysis/explain/explanation.h"
#include "evaluate/study.h"

namespace oddsmith::explain {

/// `analysis.max_states`, or less if the config simulates metrics that are read turn by turn.
std::size_t states_worth_exploring(const Study& study);

/// Adds the status, the metrics and the distribution of the length at one point, and the
/// length and chance of its shortest game. If `explanation` has a lead, they are of that instead.
void add_figures(const Study& study, const Points& point, const std::stop_token& stop,
                 Explanation& explanation);

}  // namespace oddsmith::explain

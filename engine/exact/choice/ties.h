#pragma once

#include "exact/choice/arena.h"

namespace oddsmith {

/// Takes the first `tied` option of each state, but for those that would keep the game from ending.
/// The game ends surely wherever tied options can make it, and else with some chance if they can.
Strategy first_that_ends(const Arena& arena, const OptionMask& tied);

}  // namespace oddsmith

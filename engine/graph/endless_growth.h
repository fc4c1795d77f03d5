#pragma once

#include <cstddef>

#include "graph/rules.h"

namespace oddsmith {

/// Tries to prove, in a few milliseconds, that play can go from `from` through more than `states`
/// states: it seeks a round of moves that shifts the state, and does so alike all that way.
/// It expands states that may be out of reach, so `rules` should be a clone.
bool grows_beyond(std::size_t states, State from, Rules& rules);

}  // namespace oddsmith

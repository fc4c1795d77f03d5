#pragma once

#include "graph/rules.h"
#include "simulate/walk/token.h"

namespace oddsmith::walk {

/// Tokens that ask the rules for the moves of each state that they reach, and keep no graph.
TokenMaker tokens_under(std::function<std::unique_ptr<Rules>()> make_rules);

}  // namespace oddsmith::walk

#pragma once

#include <functional>

#include "program/sampler.h"

namespace oddsmith::program {

/// Finds what lies behind the branches that a few games never take, such as the prize for a royal
/// flush. It plays such a game again, with one comparison after another forced the other way, and
/// gives each result to `sink`. It cannot tell their chances, or whether they can happen at all.
void force_untaken_branches(Sampler& sampler, const Bytecode& bytecode, GameRandom random,
                            const std::function<void(const PlayedGame&)>& sink);

}  // namespace oddsmith::program

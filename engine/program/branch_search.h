#pragma once

#include <functional>

#include "program/sampler.h"

namespace oddsmith::program {

/// Finds jackpots behind branches that a few games never take, such as the prize for a royal flush.
/// It forces one comparison after another the other way, and where that pays hugely and
/// `is_wanted`, it seeks a real game that goes there. `sink` gets those games, whose chances are
/// unknown.
void find_jackpots(Sampler& sampler, const Bytecode& bytecode, GameRandom random,
                   const std::function<bool(const PlayedGame&)>& is_wanted,
                   const std::function<void(const PlayedGame&)>& sink);

}  // namespace oddsmith::program

#pragma once

#include <functional>

#include "program/sampler.h"

namespace oddsmith::program {

/// Finds jackpots behind branches that a few games never take, such as the prize for a royal flush
/// or the last entry of a table of prizes. It forces one decision after another to go a new way.
/// Where that pays hugely and `is_wanted`, it seeks a real game that goes there. `sink` gets those
/// games, each with a rough chance, or with 0 if that is unknown.
void find_jackpots(Sampler& sampler, const Bytecode& bytecode, GameRandom random,
                   const std::function<bool(const PlayedGame&)>& is_wanted,
                   const std::function<void(const PlayedGame&, double)>& sink);

}  // namespace oddsmith::program

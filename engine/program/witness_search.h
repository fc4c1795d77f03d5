#pragma once

#include <span>

#include "program/sampler.h"

namespace oddsmith::program {

/// A comparison, by its instruction, and the result that is wanted of it.
struct WantedBranch {
  std::uint32_t pc = 0;
  bool holds = false;
};

/// Seeks a real game that takes all of `wanted`, by changing one draw at a time and keeping what
/// comes no further from them: Korel, "Automated software test data generation" (1990). Null if it
/// finds none. Its comparisons, draws and passes are taken from `work_left`.
const PlayedGame* find_witness(Sampler& sampler, const Bytecode& bytecode,
                               std::span<const WantedBranch> wanted, GameRandom& random,
                               std::int64_t& work_left);

}  // namespace oddsmith::program

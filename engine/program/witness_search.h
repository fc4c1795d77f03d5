#pragma once

#include <span>

#include "program/decision.h"

namespace oddsmith::program {

/// A real game that takes some wanted branches.
struct Witness {
  const PlayedGame* game = nullptr;  ///< Null if none was found.
  /// That a game takes them, as a rule to within a factor of 10. It is 0 if the work ran out.
  double chance = 0;
  std::int64_t work = 0;  ///< That the search took.
};

/// A loop whose rounds may each take the wanted branches.
struct RoundLoop {
  std::uint32_t head = kNone;
  double rounds = 1;  ///< In a usual game.
};

/// Seeks a game that takes all of `wanted`, in the first round of `loop` if that has a head. It
/// changes one draw at a time, and keeps what comes no further from them: Korel, "Automated
/// software test data generation" (1990). The search may take `work`, in decisions, draws and
/// passes, and so may finding the chance.
Witness find_witness(Sampler& sampler, const Bytecode& bytecode,
                     std::span<const WantedBranch> wanted, const RoundLoop& loop,
                     GameRandom& random, std::int64_t work);

}  // namespace oddsmith::program

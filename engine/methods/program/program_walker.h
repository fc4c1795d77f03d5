#pragma once

#include "methods/method.h"
#include "methods/program/pilot.h"
#include "methods/program/players.h"

namespace oddsmith {

/// The seeds of a block's first games.
std::vector<program::GameSeed> game_seeds(const StreamAddress& address, std::uint64_t games);

/// Plays each game in one go, and so answers only questions about how games end.
std::unique_ptr<Walker> game_walker(const Task& task,
                                    std::shared_ptr<const native::TieredPlayer> player);

/// For a program whose moves are passes. It answers any question, and knows a game that is stuck.
std::unique_ptr<Walker> move_walker(std::shared_ptr<const Model> model, const Task& task,
                                    Players& players, const Pilot& pilot);

}  // namespace oddsmith

#pragma once

#include <functional>
#include <stop_token>

#include "models/loot/collection.h"
#include "simulate/random.h"

namespace oddsmith::loot {

/// How a game went, as far as it was played.
struct Collected {
  double turns = 0;  ///< Above the most that were allowed, if the collection was not complete.
  double value = 0;
};

/// Plays games to their end, or past `max_turns`, on one stream. Serves one thread.
using CollectionPlayer = std::function<Collected(double max_turns)>;
/// Threads may share it. It and the stream outlive the player.
using PlayerMaker = std::function<CollectionPlayer(RandomStream&)>;

/// For pools of which none is joint. It counts no value.
PlayerMaker players_of_pools(std::vector<Pool> pools, const std::stop_token& stop);

/// For any tables whose collection can be completed. Without `counts_value`, it leaps over the
/// turns that give nothing rare enough to be still lacking.
PlayerMaker players_of_tree(const DropTables& tables, bool counts_value,
                            const std::stop_token& stop);

}  // namespace oddsmith::loot

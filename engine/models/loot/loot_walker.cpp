#include "models/loot/loot_walker.h"

#include <algorithm>

#include "models/loot/pool_player.h"

namespace oddsmith::loot {
namespace {

class LootWalker final : public Walker {
 public:
  LootWalker(std::vector<Pool> pools, const SimulationOptions& options)
      : pools_(std::move(pools)),
        max_turns_(static_cast<double>(options.max_turns)),
        stop_(options.stop) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    RandomStream random(address);
    std::vector<std::unique_ptr<PoolPlayer>> players;
    players.reserve(pools_.size());
    for (const Pool& pool : pools_) players.push_back(player_of(pool, random, stop_));
    for (std::uint64_t game = 0; game < games; ++game) {
      throw_if_stopped(stop_);
      double turns = 0;
      for (std::size_t p = 0; p < players.size() && turns <= max_turns_; ++p) {
        turns = std::max(turns, players[p]->play(max_turns_));
      }
      const auto fate = turns > max_turns_ ? GameRecord::Fate::kCutOff : GameRecord::Fate::kEnded;
      turns = std::min(turns, max_turns_);
      tally.add({.fate = fate, .totals = {&turns, 1}});
    }
  }

 private:
  std::vector<Pool> pools_;
  double max_turns_;
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<Walker> make_walker(std::vector<Pool> pools, const SimulationOptions& options) {
  return std::make_unique<LootWalker>(std::move(pools), options);
}

}  // namespace oddsmith::loot

#include "models/loot/loot_walker.h"

#include <algorithm>
#include <cmath>

#include "models/loot/pool_player.h"
#include "simulate/agenda.h"

namespace oddsmith::loot {
namespace {

class LootWalker final : public Walker {
 public:
  LootWalker(std::vector<Pool> pools, const Questions& questions, const SimulationOptions& options)
      : pools_(std::move(pools)), agenda_(questions, options), stop_(options.stop) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    RandomStream random(address);
    std::vector<std::unique_ptr<PoolPlayer>> players;
    players.reserve(pools_.size());
    for (const Pool& pool : pools_) players.push_back(player_of(pool, random, stop_));
    for (std::uint64_t game = 0; game < games; ++game) {
      throw_if_stopped(stop_);
      double turns = 0;
      for (std::size_t p = 0; p < players.size() && turns <= agenda_.turns; ++p) {
        turns = std::max(turns, players[p]->play(agenda_.turns));
      }
      const auto fate = turns > agenda_.turns ? agenda_.fate_beyond : GameRecord::Fate::kEnded;
      turns = std::min(turns, std::floor(agenda_.turns) + 1);
      tally.add({.fate = fate, .totals = {&turns, 1}});
    }
  }

 private:
  std::vector<Pool> pools_;
  Agenda agenda_;
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<Walker> make_walker(std::vector<Pool> pools, const Questions& questions,
                                    const SimulationOptions& options) {
  return std::make_unique<LootWalker>(std::move(pools), questions, options);
}

}  // namespace oddsmith::loot

#include "program/branch_search.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "program/comparison.h"
#include "program/witness_search.h"

namespace oddsmith::program {
namespace {

// In comparisons, draws and passes.
constexpr std::int64_t kWorkOfPlainGames = 60'000;
constexpr std::int64_t kWorkOfForcedGames = 200'000;
constexpr std::int64_t kWorkOfWitnesses = 10'000'000;

constexpr int kMostPlainGames = 200;
/// With fewer, the games are too long to tell what is usual, or to search.
constexpr int kFewestPlainGames = 8;
/// A jackpot lies so many times the range of the plain games beyond them.
constexpr double kJackpotRanges = 100;
/// A count may come this far beyond what was seen, however little it varied.
constexpr double kSmallGap = 8;

struct SeenRange {
  double low = kInfinity;
  double high = -kInfinity;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double width() const { return high - low; }
  double distance_to(double value) const { return std::max({low - value, value - high, 0.0}); }
};

class BranchSearch final : public ComparisonWatcher {
 public:
  BranchSearch(Sampler& sampler, const Bytecode& bytecode)
      : ComparisonWatcher(bytecode, kWorkOfPlainGames),
        sampler_(sampler),
        bytecode_(bytecode),
        totals_(bytecode.program->counter_count) {}

  void run(GameRandom random, const std::function<bool(const PlayedGame&)>& is_wanted,
           const std::function<void(const PlayedGame&)>& sink) {
    int games = 0;
    for (; games < kMostPlainGames && work_left > 0; ++games) {
      const PlayedGame* game = follow({.seed = {random.below(0), random.below(0)}});
      for (std::size_t c = 0; game != nullptr && c < totals_.size(); ++c)
        totals_[c].add(game->totals[c]);
    }
    if (games < kFewestPlainGames) return;
    work_left = kWorkOfForcedGames;
    // The newest first, so that a prize behind several tests is reached before the work runs out.
    for (std::int64_t for_witnesses = kWorkOfWitnesses; !untried_.empty() && work_left > 0;) {
      const std::uint32_t pc = untried_.back();
      untried_.pop_back();
      if (!may_force(pc)) continue;
      Route route = sites_[pc].route;
      route.forced.push_back({pc, !sites_[pc].holds});
      const PlayedGame* forced = follow(route);
      if (forced == nullptr || !is_jackpot(*forced) || !is_wanted(*forced)) continue;
      const PlayedGame* real =
          find_witness(sampler_, bytecode_, route.forced, random, for_witnesses);
      if (real != nullptr) sink(*real);
    }
  }

 private:
  /// A game, and the comparisons that are forced when it first comes to them.
  struct Route {
    GameSeed seed{};
    std::vector<WantedBranch> forced;
  };
  struct ComparisonSite {
    Route route;  ///< Of the first game that came here.
    bool holds = false;
    bool goes_both_ways = false;
    SeenRange gaps;
  };

  const PlayedGame* follow(const Route& route) {
    route_ = &route;
    to_force_ = route.forced;
    return play(sampler_, route.seed);
  }

  /// Not a guard, such as `gold > 10**6`, whose bound no game came near.
  bool may_force(std::uint32_t pc) const {
    const Instruction& i = bytecode_.code[pc];
    const ComparisonSite& site = sites_.at(pc);
    return !site.goes_both_ways && !(bytecode_.is_invariant[i.b] && bytecode_.is_invariant[i.c]) &&
           site.gaps.distance_to(0) <=
               std::max(site.gaps.width(), is_on_reals(i.op) ? 0 : kSmallGap);
  }

  bool is_jackpot(const PlayedGame& game) const {
    for (std::size_t c = 0; c < totals_.size(); ++c) {
      const double range = totals_[c].width() > 0 ? totals_[c].width() : 1;
      if (totals_[c].distance_to(game.totals[c]) > kJackpotRanges * range) return true;
    }
    return false;
  }

  bool decide(const Machine& machine, bool holds) override {
    const auto [entry, is_new] = sites_.try_emplace(machine.pc);
    ComparisonSite& site = entry->second;
    if (is_new) {
      site = {.route = *route_, .holds = holds};
      untried_.push_back(machine.pc);
    }
    site.gaps.add(gap_of_comparison(machine));
    site.goes_both_ways |= holds != site.holds;
    const auto is_here = [&](const WantedBranch& branch) { return branch.pc == machine.pc; };
    return std::erase_if(to_force_, is_here) > 0 ? !site.holds : holds;
  }

  Sampler& sampler_;
  const Bytecode& bytecode_;
  std::vector<SeenRange> totals_;                  ///< Of the plain games, by counter.
  std::map<std::uint32_t, ComparisonSite> sites_;  ///< By instruction.
  std::vector<std::uint32_t> untried_;

  // Of the game in hand:
  const Route* route_ = nullptr;
  std::vector<WantedBranch> to_force_;
};

}  // namespace

void find_jackpots(Sampler& sampler, const Bytecode& bytecode, GameRandom random,
                   const std::function<bool(const PlayedGame&)>& is_wanted,
                   const std::function<void(const PlayedGame&)>& sink) {
  BranchSearch(sampler, bytecode).run(random, is_wanted, sink);
}

}  // namespace oddsmith::program

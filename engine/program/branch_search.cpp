#include "program/branch_search.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "program/comparison.h"

namespace oddsmith::program {
namespace {

// In comparisons, draws and passes.
constexpr std::int64_t kWorkOfPlainGames = 60'000;
constexpr std::int64_t kWorkOfForcedGames = 200'000;
constexpr int kMostPlainGames = 200;
/// A comparison that has had the same operands more often than this does not depend on chance.
constexpr std::uint64_t kVisitsToSeemFixed = 8;

bool tests_equality(Opcode op) {
  using enum Opcode;
  return op == kEqualInt || op == kNotEqualInt || op == kJumpIfEqual || op == kJumpIfNotEqual;
}

class BranchSearch final : public ComparisonWatcher {
 public:
  BranchSearch(Sampler& sampler, const Bytecode& bytecode)
      : sampler_(sampler), bytecode_(bytecode), code_(stopping_at_comparisons(bytecode)) {}

  void run(GameRandom random, const std::function<void(const PlayedGame&)>& sink) {
    work_left_ = kWorkOfPlainGames;
    for (int game = 0; game < kMostPlainGames && work_left_ > 0; ++game)
      play({.seed = {random.below(0), random.below(0)}});
    work_left_ = kWorkOfForcedGames;
    // The newest first, so that a prize behind several tests is reached before the work runs out.
    while (!untried_.empty() && work_left_ > 0) {
      const std::uint32_t pc = untried_.back();
      untried_.pop_back();
      if (!may_force(pc)) continue;
      Route route = sites_[pc].route;
      route.forced.push_back(pc);
      if (const PlayedGame* game = play(route)) sink(*game);
    }
  }

 private:
  /// A game, and the comparisons that are forced when it first comes to them.
  struct Route {
    GameSeed seed{};
    std::vector<std::uint32_t> forced;
  };
  struct ComparisonSite {
    Route route;  ///< Of the first game that came here.
    std::array<Word, 2> operands{};
    std::array<bool, 2> varies{};
    bool holds = false;
    bool goes_both_ways = false;
    std::uint64_t visits = 0;
  };
  struct OutOfWork : std::exception {};

  /// Null if the game broke, as a forced one may, or took too long.
  const PlayedGame* play(const Route& route) {
    route_ = &route;
    to_force_ = route.forced;
    try {
      const PlayedGame& game = sampler_.play_watched(route.seed, *this);
      return index(game.ending) < bytecode_.program->ending_count ? &game : nullptr;
    } catch (const Fault&) {
      return nullptr;
    } catch (const InputError&) {
      return nullptr;
    } catch (const TooLarge&) {
      return nullptr;
    } catch (const OutOfWork&) {
      return nullptr;
    }
  }

  bool may_force(std::uint32_t pc) const {
    const Instruction& i = bytecode_.code[pc];
    const ComparisonSite& site = sites_.at(pc);
    if (site.goes_both_ways || (bytecode_.is_invariant[i.b] && bytecode_.is_invariant[i.c]))
      return false;
    if (site.visits > kVisitsToSeemFixed && !site.varies[0] && !site.varies[1]) return false;
    // A bound of 0, or a chance of 1, is how a designer switches a prize off.
    const auto is_switch = [&](std::size_t side) {
      const Word bound = site.operands.at(side);
      if (is_on_reals(i.op)) return !site.varies.at(side) && (bound == 0 || real_of(bound) == 1);
      return bound == 0 && bytecode_.is_invariant[side == 0 ? i.b : i.c] && !tests_equality(i.op);
    };
    return !is_switch(0) && !is_switch(1);
  }

  std::span<const Instruction> code() const override { return code_; }

  bool decide(const Machine& machine, bool holds) override {
    spend(1);
    const Instruction& i = machine.instruction();
    const std::array operands{machine.registers[i.b], machine.registers[i.c]};
    ComparisonSite& site = sites_[machine.pc];
    if (site.visits++ == 0) {
      site = {.route = *route_, .operands = operands, .holds = holds, .visits = 1};
      untried_.push_back(machine.pc);
    }
    site.varies = {site.varies[0] || operands[0] != site.operands[0],
                   site.varies[1] || operands[1] != site.operands[1]};
    site.goes_both_ways |= holds != site.holds;
    return std::erase(to_force_, machine.pc) > 0 ? !holds : holds;
  }

  void spend(std::int64_t steps) override {
    if ((work_left_ -= steps) < 0) throw OutOfWork();
  }

  Sampler& sampler_;
  const Bytecode& bytecode_;
  std::vector<Instruction> code_;
  std::map<std::uint32_t, ComparisonSite> sites_;  ///< By instruction.
  std::vector<std::uint32_t> untried_;
  std::int64_t work_left_ = 0;

  // Of the game in hand:
  const Route* route_ = nullptr;
  std::vector<std::uint32_t> to_force_;
};

}  // namespace

void force_untaken_branches(Sampler& sampler, const Bytecode& bytecode, GameRandom random,
                            const std::function<void(const PlayedGame&)>& sink) {
  BranchSearch(sampler, bytecode).run(random, sink);
}

}  // namespace oddsmith::program

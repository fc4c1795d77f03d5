#include "program/branch_search.h"

#include "program/branch_coverage.h"
#include "program/witness_search.h"

namespace oddsmith::program {
namespace {

// In decisions, draws and passes.
constexpr std::int64_t kWorkOfPlainGames = 80'000;
constexpr std::int64_t kWorkOfForcedGames = 250'000;
constexpr std::int64_t kWorkOfAWitness = 15'000'000;
constexpr std::int64_t kWorkOfWitnesses = 24'000'000;
constexpr std::int64_t kLongestGame = 1'000'000;

constexpr int kMostWitnesses = 16;
constexpr int kMostPlainGames = 200;
/// However long they are, so many games are played to tell what is usual, and so many are forced.
constexpr int kFewestPlainGames = 8;
constexpr int kFewestForcedGames = 24;
/// A prize lies so many times the range of the plain games beyond them. Up to a jackpot, it gets
/// only a part of the work, since it matters only if it is not very rare.
constexpr double kPrizeRanges = 10;
constexpr double kJackpotRanges = 100;
/// With so many rounds, it pays to search the first alone.
constexpr double kManyRounds = 4;

/// What a forced game paid.
struct Prize {
  Route route;
  std::vector<WantedBranch> branches;  ///< That a real game must take for it.
  PlayedGame game;
  double ranges = 0;  ///< How many times their range it lies beyond the plain games.
};

/// If `losing` differs from the prize's route by one more forced comparison, the prize needs that
/// to go as it did, though it did so by luck.
void note_need(Prize& prize, const Route& losing) {
  const std::span<const WantedBranch> forced = losing.forced;
  const WantedBranch& last = forced.back();
  if (losing.seed != prize.route.seed ||
      !std::ranges::equal(forced.first(forced.size() - 1), prize.route.forced))
    return;
  // Later decisions are tried first.
  prize.branches.insert(prize.branches.begin() + std::ssize(prize.route.forced), last)->way =
      1 - last.way;
}

class BranchSearch final : public DecisionWatcher {
 public:
  BranchSearch(Sampler& sampler, const Bytecode& bytecode, GameRandom random)
      : DecisionWatcher(bytecode, 0),
        sampler_(sampler),
        bytecode_(bytecode),
        random_(random),
        coverage_(bytecode),
        totals_(bytecode.program->counter_count) {}

  /// False if the games are too long to search.
  bool play_plain_games() {
    int games = 0;
    for (; games < kFewestPlainGames || (games < kMostPlainGames && work_done_ < kWorkOfPlainGames);
         ++games) {
      const PlayedGame* game = follow({.seed = {random_.below(0), random_.below(0)}});
      if (work_left < 0 && games < kFewestPlainGames) return false;
      for (std::size_t c = 0; game != nullptr && c < totals_.size(); ++c)
        totals_[c].add(game->totals[c]);
    }
    usual_rounds_ = rounds_;
    for (auto& [head, rounds] : usual_rounds_) rounds /= games;
    return true;
  }

  /// Those with the most forced branches first, and then the earliest, which lie nearest the cause.
  std::vector<Prize> force_branches() {
    std::vector<Prize> prizes;
    work_done_ = 0;
    for (int games = 0; work_done_ < kWorkOfForcedGames || games < kFewestForcedGames;) {
      const std::vector<Route> routes = coverage_.take_untried(work_done_ < kWorkOfForcedGames);
      if (routes.empty()) break;
      for (const Route& route : routes) {
        ++games;
        const PlayedGame* game = follow(route);
        const double ranges = game != nullptr ? ranges_beyond(*game) : 0;
        if (ranges > kPrizeRanges) {
          prizes.push_back({route, route.forced, *game, ranges});
        } else if (game != nullptr && !prizes.empty() &&
                   bytecode_.code[route.forced.back().pc].op != Opcode::kGet) {
          note_need(prizes.back(), route);
        }
      }
    }
    std::ranges::stable_sort(prizes, {}, [](const Prize& prize) {
      return std::pair(-std::ssize(prize.branches), prize.branches.back().pc);
    });
    return prizes;
  }

  Witness seek(const Prize& prize) {
    const auto seek_in = [&](const RoundLoop& loop) {
      const double effort = std::min(prize.ranges / kJackpotRanges, 1.0);
      const std::int64_t work =
          std::min(static_cast<std::int64_t>(effort * kWorkOfAWitness), work_for_witnesses_);
      if (work <= 0) return Witness();
      const Witness witness =
          find_witness(sampler_, bytecode_, prize.branches, loop, random_, work);
      work_for_witnesses_ -= std::max(witness.work, kWorkOfWitnesses / kMostWitnesses);
      return witness;
    };
    const RoundLoop loop = loop_around(prize.branches.back().pc);
    const Witness early = loop.rounds >= kManyRounds ? seek_in(loop) : Witness();
    return early.game != nullptr ? early : seek_in({});
  }

 private:
  const PlayedGame* follow(const Route& route) {
    route_ = &route;
    to_force_ = route.forced;
    work_left = kLongestGame;
    const PlayedGame* const game = play(sampler_, route.seed);
    work_done_ += kLongestGame - work_left;
    return game;
  }

  double ranges_beyond(const PlayedGame& game) const {
    double most = 0;
    for (std::size_t c = 0; c < totals_.size(); ++c) {
      const double range = totals_[c].width() > 0 ? totals_[c].width() : 1;
      most = std::max(most, totals_[c].distance_to(game.totals[c]) / range);
    }
    return most;
  }

  /// The innermost of those that draw.
  RoundLoop loop_around(std::uint32_t pc) const {
    RoundLoop loop;
    for (const Instruction& i : std::span(bytecode_.code).subspan(pc)) {
      if (!is_jump(i.op) || i.a > pc || !usual_rounds_.contains(i.a)) continue;
      if (loop.head == kNone || i.a > loop.head) loop = {i.a, usual_rounds_.at(i.a)};
    }
    return loop;
  }

  Word decide(const Machine& machine, Word way) override {
    coverage_.add(machine, way, *route_);
    const auto is_here = [&](const WantedBranch& branch) { return branch.is_at(machine); };
    const auto forced = std::ranges::find_if(to_force_, is_here);
    if (forced == to_force_.end()) return way;
    const Word forced_way = forced->way;
    to_force_.erase(forced);
    return forced_way;
  }

  bool begin_round(std::uint32_t head) override {
    ++rounds_[head];
    return true;
  }

  Sampler& sampler_;
  const Bytecode& bytecode_;
  GameRandom random_;
  BranchCoverage coverage_;
  std::int64_t work_done_ = 0;
  std::int64_t work_for_witnesses_ = kWorkOfWitnesses;
  std::map<std::uint32_t, double> rounds_;  ///< By kHead, of all games.

  // Of the plain games:
  std::vector<SeenRange> totals_;  ///< By counter.
  std::map<std::uint32_t, double> usual_rounds_;

  // Of the game in hand:
  const Route* route_ = nullptr;
  std::vector<WantedBranch> to_force_;
};

}  // namespace

void find_jackpots(Sampler& sampler, const Bytecode& bytecode, GameRandom random,
                   const std::function<bool(const PlayedGame&)>& is_wanted,
                   const std::function<void(const PlayedGame&, double)>& sink) {
  BranchSearch search(sampler, bytecode, random);
  if (!search.play_plain_games()) return;
  for (const Prize& prize : search.force_branches()) {
    const Witness witness = is_wanted(prize.game) ? search.seek(prize) : Witness();
    if (witness.game != nullptr) sink(*witness.game, witness.chance);
  }
}

}  // namespace oddsmith::program

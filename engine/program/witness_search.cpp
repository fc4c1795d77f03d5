#include "program/witness_search.h"

#include <algorithm>
#include <array>
#include <utility>

#include "program/subset_simulation.h"

namespace oddsmith::program {
namespace {

// As shares of the search's work:
/// A climb is given up after so much that brings it no nearer. Each step that does earns as much
/// again, since the last steps take longest.
constexpr double kPatience = 1.0 / 30;
/// All subgoals get a short try before any gets a long one.
constexpr std::array kPatienceWithSubgoal{1.0 / 800, 1.0 / 30};
constexpr double kWorkOfSubgoals = 0.4;

constexpr std::int64_t kMostPatienceEarned = 10;
/// A subgoal that so many changes do not move, such as the end of a `for` loop, is no guide.
constexpr std::size_t kTriesOfAFlatSubgoal = 48;
/// A short game is given up sooner: after so many tries for each of its words.
constexpr std::size_t kTriesAWord = 4000;

/// A game on its way to the wanted branches.
struct NearestGame {
  DrawWords words;
  BranchDistance distance{.branches_left = SIZE_MAX};
  std::vector<SearchStage> stages;  ///< Those that it has left behind.
  bool has_slope = false;           ///< Whether the gap varies in its present stage.

  bool has_arrived() const { return distance.branches_left == 0; }
};

class WitnessSearch {
 public:
  explicit WitnessSearch(DistanceMeter& meter)
      : meter_(meter), work_(static_cast<double>(meter.work_left)) {}

  /// Gives a game that has arrived, if it finds one.
  NearestGame find() {
    NearestGame game;
    gateway_.reset();
    do {
      climb(game, std::nullopt, share(kPatience), 0);
    } while (!game.has_arrived() && advance_by_subgoal(game) && !game.has_arrived());
    const std::size_t left = game.distance.branches_left;
    if (left == 0 || left > meter_.wanted.size() || !gateway_ || meter_.work_left <= 0) return game;
    meter_.wanted.insert(meter_.wanted.end() - static_cast<std::ptrdiff_t>(left), *gateway_);
    return find();
  }

 private:
  std::int64_t share(double of_work) const { return static_cast<std::int64_t>(of_work * work_); }

  /// Keeps each change that comes no further. With a subgoal, it stops at the next stage, and
  /// gives false if that is flat.
  bool climb(NearestGame& game, const std::optional<Subgoal>& subgoal, std::int64_t patience,
             std::int64_t reserve) {
    meter_.subgoal = subgoal;
    game.distance = meter_.measure(game.words).value_or(game.distance);
    const BranchDistance start = game.distance;
    std::int64_t gives_up_at = meter_.work_left - patience, earned = 1;
    bool is_flat = subgoal.has_value();
    for (std::size_t tries = 0, in_vain = 0;
         !game.has_arrived() && meter_.work_left > std::max(gives_up_at, reserve); ++tries) {
      if (is_flat && tries == kTriesOfAFlatSubgoal) return false;
      if (++in_vain > kTriesAWord * (game.words.size() + 1)) break;
      // Until a game comes to the first decision, a new one is a better try than a changed one.
      const bool starts_anew = !subgoal && game.stages.empty() && game.distance.is_unreached;
      const std::optional<BranchDistance> distance =
          meter_.measure_change(starts_anew ? DrawWords() : game.words, changed_, true);
      if (!distance) continue;
      has_missed_decision_ |= distance->is_unreached;
      game.has_slope |=
          distance->stage() == game.distance.stage() && distance->gap != game.distance.gap;
      is_flat &= distance->subgoal_lack == start.subgoal_lack &&
                 distance->subgoal_gap == start.subgoal_gap;
      if (*distance > game.distance) continue;
      std::swap(game.words, changed_);
      const BranchDistance before = std::exchange(game.distance, *distance);
      if (*distance == before) continue;
      in_vain = 0;
      earned = std::min(earned + 1, kMostPatienceEarned);
      gives_up_at = meter_.work_left - earned * patience;
      if (distance->stage() == before.stage()) continue;
      // A subgoal may have led here by luck, so a slope of the branch's own is the better measure.
      const bool needs_subgoal =
          !std::exchange(game.has_slope, false) || (subgoal && !subgoal->keeps_reach);
      game.stages.push_back({before.stage(), needs_subgoal ? subgoal : std::nullopt});
      if (subgoal) break;
    }
    return true;
  }

  /// Whether some subgoal brings the game to its next decision, or through it.
  bool advance_by_subgoal(NearestGame& game) {
    const std::int64_t reserve =
        std::max<std::int64_t>(meter_.work_left - share(kWorkOfSubgoals), 0);
    const std::vector<std::uint32_t> comparisons = meter_.comparisons_before_miss(game.words);
    const auto is_new = [&](std::uint32_t pc) { return std::ranges::count(comparisons, pc) == 0; };
    std::vector<Subgoal> subgoals = subgoals_at(comparisons, game.distance);
    for (const double patience : kPatienceWithSubgoal) {
      for (const Subgoal& subgoal : std::exchange(subgoals, {})) {
        if (meter_.work_left <= reserve) return false;
        NearestGame guided = game;
        if (climb(guided, subgoal, share(patience), reserve)) subgoals.push_back(subgoal);
        if (guided.stages.size() > game.stages.size()) {
          game = std::move(guided);
          gateway_.reset();
          return true;
        }
        if (!gateway_ && guided.distance.subgoal_lack == -1 && is_seldom_met(game.words) &&
            std::ranges::any_of(meter_.comparisons_before_miss(guided.words), is_new)) {
          gateway_ = subgoal.branch;
        }
      }
    }
    return false;
  }

  bool is_seldom_met(const DrawWords& words) {
    for (std::size_t tries = 0; tries < kTriesOfAFlatSubgoal / 4; ++tries) {
      const std::optional<BranchDistance> distance = meter_.measure_change(words, changed_);
      if (distance && distance->subgoal_lack < 0) return false;
    }
    return true;
  }

  std::vector<Subgoal> subgoals_at(std::span<const std::uint32_t> comparisons,
                                   const BranchDistance& distance) const {
    std::vector<Subgoal> subgoals;
    for (const std::uint32_t pc : comparisons) {
      for (const Word way : {0, 1}) {
        subgoals.push_back({.branch = {pc, way}});
        if (has_missed_decision_ && !distance.is_unreached)
          subgoals.push_back({.branch = {pc, way}, .keeps_reach = false});
      }
    }
    return subgoals;
  }

  DistanceMeter& meter_;
  double work_;
  DrawWords changed_;
  bool has_missed_decision_ = false;
  /// A rare branch that leads on to further tests, as the first half of an `and` does. If the
  /// search fails, that is wanted too.
  std::optional<WantedBranch> gateway_;
};

}  // namespace

Witness find_witness(Sampler& sampler, const Bytecode& bytecode,
                     std::span<const WantedBranch> wanted, const RoundLoop& loop,
                     GameRandom& random, std::int64_t work) {
  DistanceMeter meter(sampler, bytecode, random, work);
  meter.wanted.assign(wanted.begin(), wanted.end());
  meter.one_round_of = loop.head;
  NearestGame found = WitnessSearch(meter).find();
  Witness witness{.work = work - std::exchange(meter.work_left, work)};
  if (found.has_arrived()) {
    witness.chance = loop.rounds * chance_of_arriving(meter, found.words, found.stages);
    meter.work_left = work;
    meter.one_round_of = kNone;
    meter.measure(found.words);
    witness.game = meter.game();
  }
  return witness;
}

}  // namespace oddsmith::program

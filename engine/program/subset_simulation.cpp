#include "program/subset_simulation.h"

#include <algorithm>
#include <utility>

namespace oddsmith::program {
namespace {

/// A level's chance is known to about a quarter once the chain has entered it so often.
constexpr std::size_t kEntriesToWeigh = 32;
/// A large share is known after so many steps for each word.
constexpr std::size_t kStepsAWord = 96;
constexpr std::size_t kFewWords = 8;
constexpr std::size_t kExitsTried = 16;
/// Levels are kept to shares between these. Many narrow ones add up errors, and a wide one is slow.
constexpr double kSmallShare = 0.03;
constexpr double kLargeShare = 0.25;

/// A Metropolis chain over games, whose step is the change of one draw.
class GameChain {
 public:
  GameChain(DistanceMeter& meter, DrawWords words) : meter_(meter), words_(std::move(words)) {}

  /// Where some changes lead that leave `inner`, the nearest first.
  std::vector<BranchDistance> exits_from(const BranchDistance& inner) {
    std::vector<BranchDistance> exits;
    for (std::size_t tries = 0; tries < kExitsTried * words_.size() && exits.size() < kExitsTried;
         ++tries) {
      const std::optional<BranchDistance> distance = step(inner);
      if (distance && *distance > inner) exits.push_back(*distance);
    }
    std::ranges::sort(exits);
    return exits;
  }

  /// The share of its time within `outer` that it spends within `inner`, where it starts. It is too
  /// high if the work runs out first.
  double share_within(const BranchDistance& inner, const BranchDistance& outer) {
    const std::int64_t reserve = meter_.work_left - meter_.work_left / 8;
    std::size_t steps = 0, steps_within = 0, entries = 0;
    for (bool is_within = true; meter_.work_left > reserve; ++steps) {
      const bool is_mostly_within =
          steps > kStepsAWord * (words_.size() + kFewWords) && 2 * steps_within > steps;
      if (is_mostly_within) entries = kEntriesToWeigh;
      if (entries >= kEntriesToWeigh && (is_mostly_within || !is_within)) break;
      if (const std::optional<BranchDistance> distance = step(outer);
          distance && *distance <= outer) {
        const bool was_within = std::exchange(is_within, *distance <= inner);
        entries += is_within && !was_within ? 1 : 0;
      }
      steps_within += is_within ? 1 : 0;
    }
    return static_cast<double>(steps_within + 1) / static_cast<double>(steps + 1);
  }

 private:
  /// Tries a change, and keeps it if it is within `level`.
  std::optional<BranchDistance> step(const BranchDistance& level) {
    const std::optional<BranchDistance> distance = meter_.measure_change(words_, changed_);
    // A change is likelier to fall on a given word of a short game.
    if (!distance ||
        (changed_.size() > words_.size() && meter_.random.below(changed_.size()) >= words_.size()))
      return std::nullopt;
    if (*distance <= level) std::swap(words_, changed_);
    return distance;
  }

  DistanceMeter& meter_;
  DrawWords words_;
  DrawWords changed_;
};

double product_of_shares(DistanceMeter& meter, DrawWords words,
                         std::span<const SearchStage> stages) {
  GameChain chain(meter, std::move(words));
  const std::int64_t reserve = meter.work_left / 50;
  double chance = 1;
  BranchDistance inner = BranchDistance().stage();
  std::size_t quarters = 1;  // Of the exits, which the next level holds.
  for (std::size_t s = stages.size(); s-- > 0;) {
    meter.subgoal = stages[s].subgoal;
    // The first stage is all games, even if the search began with a lucky one.
    const BranchDistance most = s > 0 ? stages[s].stage : BranchDistance{.branches_left = SIZE_MAX};
    while (inner < most) {
      if (meter.work_left <= reserve) return 0;
      const std::vector<BranchDistance> exits = chain.exits_from(inner);
      const BranchDistance outer =
          exits.empty() ? most : std::min(exits[exits.size() * quarters / 4], most);
      const double share = chain.share_within(std::exchange(inner, outer), outer);
      chance *= share;
      if (share > kLargeShare && quarters < 3) ++quarters;
      if (share < kSmallShare && quarters > 1) --quarters;
    }
  }
  return chance;
}

}  // namespace

double chance_of_arriving(DistanceMeter& meter, const DrawWords& words,
                          std::span<const SearchStage> stages) {
  constexpr int kRuns = 3;
  const std::int64_t half = meter.work_left / 2;
  double least = product_of_shares(meter, words, stages);
  // A chain that gets stuck stays too long in its level, so the large errors are all too high.
  for (int run = 1; run < kRuns && meter.work_left > half; ++run) {
    const double chance = product_of_shares(meter, words, stages);
    if (chance > 0) least = std::min(least, chance);
  }
  return least;
}

}  // namespace oddsmith::program

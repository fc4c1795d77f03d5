#include "program/witness_search.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <utility>

#include "base/numbers.h"
#include "program/chance_source.h"
#include "program/comparison.h"

namespace oddsmith::program {
namespace {

/// The search is given up after so much work that brings it no nearer. Each step that does earns
/// as much again, since the last steps take longest.
constexpr std::int64_t kPatienceForAStep = 500'000;
constexpr std::int64_t kMostPatience = 5'000'000;

/// How far a game is from the wanted branches. Less is nearer.
struct BranchDistance {
  std::size_t branches_left = 0;
  double gap = kInfinity;  ///< The least between the operands of the next one.
  /// That of the comparison after it, which in a loop over a list is the one that failed.
  double gap_after = kInfinity;

  auto operator<=>(const BranchDistance&) const = default;
};

class WitnessSearch final : public ComparisonWatcher {
 public:
  WitnessSearch(const Bytecode& bytecode, std::span<const WantedBranch> wanted, GameRandom& random,
                std::int64_t work)
      : ComparisonWatcher(bytecode, work), wanted_(wanted), random_(random) {}

  const PlayedGame* run(Sampler& sampler) {
    BranchDistance least{.branches_left = wanted_.size() + 1};
    std::vector<std::uint64_t> kept;
    std::int64_t patience = kPatienceForAStep;
    for (std::int64_t gives_up_at = work_left - patience;
         work_left > std::max<std::int64_t>(gives_up_at, 0);) {
      words_ = kept;
      // Until a game comes to the first branch, a new one is a better try than a changed one.
      if (least.branches_left == wanted_.size() && least.gap == kInfinity) words_.clear();
      if (!words_.empty()) words_[random_.below(words_.size())] = random_.below(0);
      used_ = 0;
      distance_ = {.branches_left = wanted_.size()};
      follows_nearest_ = false;
      const PlayedGame* game = play(sampler, {});
      if (game == nullptr || distance_ > least) continue;
      if (distance_.branches_left == 0) return game;
      if (distance_ < least) {
        patience = std::min(patience + kPatienceForAStep, kMostPatience);
        gives_up_at = work_left - patience;
      }
      least = distance_;
      words_.resize(used_);
      std::swap(kept, words_);
    }
    return nullptr;
  }

 private:
  bool decide(const Machine& machine, bool holds) override {
    const double gap = std::abs(gap_of_comparison(machine));
    if (std::exchange(follows_nearest_, false)) distance_.gap_after = gap;
    if (distance_.branches_left == 0) return holds;
    const WantedBranch& next = wanted_[wanted_.size() - distance_.branches_left];
    if (machine.pc != next.pc) return holds;
    if (holds == next.holds) {
      distance_ = {.branches_left = distance_.branches_left - 1};
    } else if (gap < distance_.gap) {
      distance_.gap = gap;
      follows_nearest_ = true;
    }
    return holds;
  }

  /// Each draw has a word of its own, and each card of a shuffle, so the others stay as they were.
  void draw(Machine& machine, ChanceSource& chance) override {
    const Instruction& i = machine.instruction();
    const bool deals = i.op == Opcode::kShuffle || i.op == Opcode::kSample;
    const std::uint64_t word = deals ? random_.below(0) : next_word();
    chance.random = GameRandom({word, mix_bits(word)});
    if (!deals) return static_cast<void>(chance.draw_unguided(machine));
    const Word list = machine.registers[i.b];
    const std::size_t length = machine.heap.header(list).length;
    const std::size_t kept = i.op == Opcode::kSample ? machine.sample_size() : length;
    spend(static_cast<std::int64_t>(length));
    sort_by_words(machine.heap, list, length);
    machine.heap.erase(list, kept, length);
  }

  /// A shuffle in which a change of one word moves just one card.
  void sort_by_words(Heap& heap, Word list, std::size_t length) {
    order_.clear();
    for (std::size_t at = 0; at < length; ++at) order_.emplace_back(next_word(), at);
    std::ranges::sort(order_);
    for (std::size_t at = 0; at < length; ++at) {
      // A card that stood before `at` has been swapped on.
      std::size_t& from = order_[at].second;
      while (from < at) from = order_[from].second;
      heap.swap_records(list, at, from);
    }
  }

  std::uint64_t next_word() {
    if (used_ == words_.size()) words_.push_back(random_.below(0));
    return words_[used_++];
  }

  std::span<const WantedBranch> wanted_;
  GameRandom& random_;
  std::vector<std::pair<std::uint64_t, std::size_t>> order_;  ///< Scratch: words and positions.

  // Of the game in hand:
  std::vector<std::uint64_t> words_;
  std::size_t used_ = 0;
  BranchDistance distance_;
  bool follows_nearest_ = false;
};

}  // namespace

const PlayedGame* find_witness(Sampler& sampler, const Bytecode& bytecode,
                               std::span<const WantedBranch> wanted, GameRandom& random,
                               std::int64_t& work_left) {
  WitnessSearch search(bytecode, wanted, random, work_left);
  const PlayedGame* const game = search.run(sampler);
  work_left = search.work_left;
  return game;
}

}  // namespace oddsmith::program

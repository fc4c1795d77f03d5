#include "program/branch_distance.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "base/numbers.h"

namespace oddsmith::program {
namespace {

void change(DrawWords& words, GameRandom& random, bool may_copy) {
  constexpr std::uint64_t kLongestRun = 6;
  constexpr std::uint64_t kHighHalf = ~std::uint64_t{0} << 32;
  const std::size_t at = random.below(words.size());
  const std::uint64_t fresh = random.below(0);
  switch (random.below(8)) {
    case 0: {
      // Draws that are alike, as the reels of a win are, move together.
      const std::size_t count = std::min(2 + random.below(kLongestRun - 1), words.size() - at);
      for (std::uint64_t& word : std::span(words).subspan(at, count)) word += fresh;
      break;
    }
    case 1: {
      const std::uint64_t step = fresh >> (2 + random.below(28)) & kHighHalf;
      words[at] += (fresh & 1) != 0 ? step : 0 - step;
      break;
    }
    case 2:
      words[at] = may_copy ? words[random.below(words.size())] : fresh;
      break;
    default:
      words[at] = fresh;
  }
}

/// Its first output is the word's high half, and the low half seeds the rest.
GameRandom random_from(std::uint64_t word) {
  const std::uint64_t rest = mix_bits(static_cast<std::uint32_t>(word));
  for (std::uint32_t first = 0;; ++first) {
    const std::uint32_t last = std::rotr(static_cast<std::uint32_t>(word >> 32) - first, 7) - first;
    if ((last & 1) != 0)
      return GameRandom({rest << 32 | first, std::uint64_t{last} << 32 | rest >> 32});
  }
}

}  // namespace

DistanceMeter::DistanceMeter(Sampler& sampler, const Bytecode& bytecode, GameRandom& source,
                             std::int64_t work)
    : DecisionWatcher(bytecode, work), random(source), sampler_(sampler) {}

std::optional<BranchDistance> DistanceMeter::measure(DrawWords& words) {
  words_ = &words;
  used_ = comparisons_before_miss_ = 0;
  rounds_ = 0;
  distance_ = {.branches_left = wanted.size()};
  comparisons_.clear();
  game_ = play(sampler_, {});
  if (game_ == nullptr && rounds_ < 2) return std::nullopt;
  words.resize(used_);
  if (distance_.branches_left == 0) return BranchDistance{};
  distance_.is_unreached = distance_.gap == kInfinity && (!subgoal || subgoal->keeps_reach);
  return distance_;
}

std::optional<BranchDistance> DistanceMeter::measure_change(const DrawWords& words,
                                                            DrawWords& changed, bool may_copy) {
  changed = words;
  if (!changed.empty()) change(changed, random, may_copy);
  return measure(changed);
}

std::vector<std::uint32_t> DistanceMeter::comparisons_before_miss(DrawWords words) {
  measure(words);
  // If the miss is the end of a loop over a list, the comparison that broke it off comes next.
  if (comparisons_before_miss_ > 0)
    comparisons_.resize(std::min(comparisons_before_miss_ + 1, comparisons_.size()));
  std::vector<std::uint32_t> latest(comparisons_.rbegin(), comparisons_.rend());
  std::set<std::uint32_t> seen;
  std::erase_if(latest, [&](std::uint32_t pc) { return !seen.insert(pc).second; });
  return latest;
}

Word DistanceMeter::decide(const Machine& machine, Word way) {
  const bool is_lookup = machine.instruction().op == Opcode::kGet;
  const auto gap_to = [&](Word position) {
    return std::abs(gap_of(machine) - (is_lookup ? static_cast<double>(position) : 0));
  };
  if (!is_lookup) comparisons_.push_back(machine.pc);
  if (subgoal && subgoal->branch.is_at(machine)) {
    if (way == subgoal->branch.way)
      --distance_.subgoal_lack;
    else
      distance_.subgoal_gap = std::min(distance_.subgoal_gap, gap_to(0));
  }
  if (distance_.branches_left == 0) return way;
  const WantedBranch& next = wanted[wanted.size() - distance_.branches_left];
  if (!next.is_at(machine)) return way;
  if (way == next.way) {
    --distance_.branches_left;
    distance_.gap = kInfinity;
  } else if (const double gap = gap_to(next.way); gap < distance_.gap) {
    distance_.gap = gap;
    comparisons_before_miss_ = comparisons_.size();
  }
  return way;
}

void DistanceMeter::draw(Machine& machine, ChanceSource& chance) {
  const Instruction& i = machine.instruction();
  if (i.op != Opcode::kShuffle && i.op != Opcode::kSample) {
    chance.random = random_from(next_word());
    chance.draw_unguided(machine);
    return;
  }
  const Word list = machine.registers[i.b];
  const std::size_t length = machine.heap.header(list).length;
  const std::size_t kept = i.op == Opcode::kSample ? machine.sample_size() : length;
  order_.clear();
  2 * kept <= length ? deal_by_words(kept, length) : sort_by_words(length);
  spend(std::ssize(order_));
  for (std::size_t at = 0; at < kept; ++at) {
    // A card that stood before `at` has been swapped on.
    std::size_t& from = order_[at].second;
    while (from < at) from = order_[from].second;
    machine.heap.swap_records(list, at, from);
  }
  machine.heap.erase(list, kept, length);
}

bool DistanceMeter::begin_round(std::uint32_t head) {
  return head != one_round_of || ++rounds_ < 2;
}

/// A shuffle in which a change of one word moves just one card.
void DistanceMeter::sort_by_words(std::size_t length) {
  for (std::size_t at = 0; at < length; ++at) order_.emplace_back(next_word(), at);
  std::ranges::sort(order_);
}

/// A hand in which each word names a card, or if that is dealt already, another.
void DistanceMeter::deal_by_words(std::size_t count, std::size_t length) {
  is_dealt_.assign(length, false);
  while (order_.size() < count) {
    std::uint64_t word = next_word();
    while (is_dealt_[word % length]) word = mix_bits(word + 1);
    is_dealt_[word % length] = true;
    order_.emplace_back(word, word % length);
  }
}

std::uint64_t DistanceMeter::next_word() {
  if (used_ == words_->size()) words_->push_back(random.below(0));
  return (*words_)[used_++];
}

}  // namespace oddsmith::program

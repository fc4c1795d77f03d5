#include "simulate/rare/steering.h"

#include <cmath>
#include <numeric>

#include "simulate/lottery.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kMostDrawsOfAGame = 2'000'000;
constexpr double kRareChance = 1e-3;
/// How often a burst takes its favourite outcome.
constexpr double kLean = 0.95;
/// `uniform` comes as near to an end as 2 to the minus this.
constexpr int kOctaves = 40;

/// What the bursts need to know of a lottery.
struct LotterySummary {
  double sum = 0;
  double possible = 0;  ///< How many outcomes are.
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t rarest = 0;
};

LotterySummary summarize(std::span<const double> chances) {
  LotterySummary lottery;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    if (!(chances[i] > 0)) continue;
    if (lottery.possible++ == 0) lottery.first = lottery.rarest = i;
    if (chances[i] < chances[lottery.rarest]) lottery.rarest = i;
    lottery.last = i;
    lottery.sum += chances[i];
  }
  return lottery;
}

std::size_t nth_possible(std::span<const double> chances, double n) {
  std::size_t i = 0;
  while (!(chances[i] > 0) || --n >= 0) ++i;
  return i;
}

}  // namespace

void DrawSteering::start_game() {
  ++games_;
  first_draw_ = draws_;
  mode_ = kWaiting;
  belief_ = {1};
  weight_ = 1;
  met_rare_outcome_ = false;
  last_by_site_.clear();
  last_ = 0;
}

void DrawSteering::start_steering() {
  const auto games = static_cast<double>(games_);
  start_rate_ = games / std::max(static_cast<double>(picks_), games);
  rare_start_rate_ = games / std::max(static_cast<double>(rare_picks_), games);
}

void DrawSteering::count_draw() {
  if (++draws_ - first_draw_ > kMostDrawsOfAGame) throw Abandoned();
}

RandomStream& DrawSteering::plain_random() {
  count_draw();
  return random_;
}

std::size_t DrawSteering::pick(std::uint64_t site, std::span<const double> chances) {
  count_draw();
  const LotterySummary lottery = summarize(chances);
  if (lottery.possible <= 1) return lottery.first;
  const bool has_rare = chances[lottery.rarest] < kRareChance * lottery.sum;
  ++picks_;
  rare_picks_ += has_rare ? 1 : 0;
  advance(has_rare);

  std::size_t& last_here = last_by_site_.try_emplace(site, last_).first->second;
  const bool can_repeat = last_here < chances.size() && chances[last_here] > 0;
  const std::array<std::size_t, kModeCount> favourites{
      0, 0, lottery.rarest, lottery.first, lottery.last, last_here};
  const ByMode leans{0, 0, 0.5, kLean, kLean, can_repeat ? kLean : 0};

  // Apart from its favourite, kRarest takes every outcome alike, and the others by its chance.
  std::size_t outcome = favourites[mode_];
  if (random_.uniform() >= leans[mode_]) {
    outcome = mode_ == kRarest ? nth_possible(chances, random_.uniform() * lottery.possible)
                               : draw_once(chances, random_.next());
  }
  const double rarity = lottery.sum / chances[outcome];
  met_rare_outcome_ |= rarity * kRareChance > 1;
  ByMode ratios;
  for (std::size_t mode = 0; mode < kModeCount; ++mode) {
    ratios[mode] = (1 - leans[mode]) * (mode == kRarest ? rarity / lottery.possible : 1) +
                   (outcome == favourites[mode] ? leans[mode] * rarity : 0);
  }
  observe(ratios);
  return last_ = last_here = outcome;
}

double DrawSteering::uniform() {
  double value = std::max(random_.uniform(), 0x1p-54);
  const std::uint64_t word = random_.next();
  if (mode_ == kRarest && (word & 1) != 0) {
    const double distance = std::ldexp(1 + value, -2 - static_cast<int>((word >> 2) % kOctaves));
    value = (word & 2) != 0 ? distance : 1 - distance;
  }
  const int octave = -1 - std::ilogb(std::min({value, 1 - value, 0.49}));
  ByMode ratios;
  ratios.fill(1);
  ratios[kRarest] = 0.5 + (octave <= kOctaves ? std::ldexp(0.5 / kOctaves, octave) : 0);
  observe(ratios);
  return value;
}

void DrawSteering::advance(bool has_rare) {
  constexpr ByMode kShareOfBursts{0, 0, 0.4, 0.2, 0.2, 0.2};
  constexpr ByMode kGoesOn{0, 0, 0.5, 0.98, 0.98, 0.98};
  // Most games have one burst, so that a rare branch is then played out as it should be.
  constexpr double kAnotherBurst = 0.3;
  constexpr double kMostRareStartRate = 0.4;
  constexpr double kMostStartRate = 0.8;
  const double rare_start = has_rare ? std::min(rare_start_rate_, kMostRareStartRate) : 0;
  const double start = std::min(start_rate_ / (has_rare ? 2 : 1), kMostStartRate - rare_start);
  const auto step = [&](const ByMode& from) {
    ByMode to{from[kWaiting] * (1 - start - rare_start), from[kDone]};
    for (std::size_t mode = kRarest; mode < kModeCount; ++mode) {
      to[mode] = from[kWaiting] * start * kShareOfBursts[mode] + from[mode] * kGoesOn[mode];
      to[kWaiting] += from[mode] * (1 - kGoesOn[mode]) * kAnotherBurst;
      to[kDone] += from[mode] * (1 - kGoesOn[mode]) * (1 - kAnotherBurst);
    }
    to[kRarest] += from[kWaiting] * rare_start;
    return to;
  };
  belief_ = step(belief_);
  if (mode_ == kDone) return;
  ByMode now{};
  now[mode_] = 1;
  mode_ = static_cast<Mode>(draw_once(step(now), random_.next()));
}

void DrawSteering::observe(const ByMode& ratios) {
  constexpr double kLeastBelief = 1e-100;  // Denormal numbers are slow.
  const double ratio = std::inner_product(belief_.begin(), belief_.end(), ratios.begin(), 0.0);
  for (std::size_t mode = 0; mode < kModeCount; ++mode) {
    belief_[mode] = std::max(belief_[mode] * ratios[mode] / ratio, kLeastBelief);
  }
  weight_ /= ratio;
}

}  // namespace oddsmith

#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include "simulate/rare/steering.h"
#include "simulate/tally/rare_outcomes.h"

namespace oddsmith {

/// What the games of a probe gave for one mean.
class TailSample {
 public:
  void add_plain(double value) { plain_.insert(std::ranges::lower_bound(plain_, value), value); }

  void add_steered(double value, const DrawSteering& steering) {
    // One unlikely combination of common outcomes may be among millions that pay the same.
    constexpr double kLeastTrustedWeight = 1e-3;
    if (plain_.empty()) plain_.push_back(value);
    const Bin bin = add_to(steered_, {value, steering.weight()});
    if (steering.weight() <= kLeastTrustedWeight && !steering.met_rare_outcome()) return;
    trusted_[bin].sum += steering.weight();
    trusted_[bin].squares += steering.weight() * steering.weight();
  }

  /// A payout of no more cannot take a game far from the others.
  double least_payout() const { return 2 * (usual_high() - usual_low()); }
  /// `gain` adds to a game's usual value, or takes its place. The milder of the two is counted.
  void add_payout(double gain, double chance) {
    constexpr double kRareChance = 0.01;
    if (chance < kRareChance)
      add_to(paid_, {std::abs(gain - usual()) < std::abs(gain) ? gain : usual() + gain, chance});
  }

  /// Whether nothing of about its size has a chance that can be trusted.
  bool is_new(double value) const {
    constexpr double kLeastEffectiveGames = 6;
    const auto is_weighed = [&](const std::pair<Bin, WeightSums>& trusted) {
      const auto& [bin, weights] = trusted;
      return are_alike(value, steered_.at(bin).value) &&
             weights.sum * weights.sum > kLeastEffectiveGames * weights.squares;
    };
    const auto was_sought = [&](const RareOutcomes::Outcome& known) {
      return known.chance > 0 && are_alike(value, known.value);
    };
    return std::ranges::none_of(trusted_, is_weighed) && std::ranges::none_of(sought_, was_sought);
  }
  void add_sought(const RareOutcomes::Outcome& outcome) {
    if (!is_new(outcome.value)) return;
    std::erase_if(sought_,
                  [&](const auto& unweighed) { return are_alike(outcome.value, unweighed.value); });
    sought_.push_back(outcome);
  }

  RareOutcomes::Tail tail(std::size_t metric, std::size_t label, double games) const {
    RareOutcomes::Tail tail{metric, label, usual_low(), usual_high()};
    Bins bins = paid_;
    for (const auto& [bin, steered] : steered_) {
      if (steered.chance / games > bins[bin].chance)
        bins[bin] = {steered.value, steered.chance / games};
    }
    for (const auto& [bin, outcome] : bins) tail.outcomes.push_back(outcome);
    tail.sought = sought_;
    return tail;
  }

 private:
  using Bin = std::pair<int, int>;
  using Bins = std::map<Bin, RareOutcomes::Outcome>;
  struct WeightSums {
    double sum = 0;
    double squares = 0;
  };

  /// Values about as far from the usual one are kept as their mean.
  Bin add_to(Bins& bins, const RareOutcomes::Outcome& outcome) const {
    constexpr double kBinsOfAnOctave = 8;
    int exponent = 0;
    const double fraction = std::frexp(outcome.value - usual(), &exponent);
    const Bin bin{exponent, static_cast<int>(fraction * kBinsOfAnOctave)};
    RareOutcomes::Outcome& sum = bins[bin];
    sum.chance += outcome.chance;
    sum.value += (outcome.value - sum.value) * (outcome.chance / sum.chance);
    return bin;
  }

  double usual() const { return plain_[plain_.size() / 2]; }
  double usual_low() const { return plain_[plain_.size() / 16]; }
  double usual_high() const { return plain_[plain_.size() - 1 - plain_.size() / 16]; }
  bool are_alike(double value, double known) const {
    return std::abs(value - known) <= std::abs(known - usual()) / 2;
  }

  std::vector<double> plain_;  ///< Rising.
  Bins steered_;
  Bins paid_;
  std::map<Bin, WeightSums> trusted_;
  std::vector<RareOutcomes::Outcome> sought_;
};

}  // namespace oddsmith

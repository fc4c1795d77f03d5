#include "exact/distribution/curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "exact/distribution/limits.h"

namespace oddsmith::distribution {

Curve::Curve(double finish, double never)
    : finish_(finish), never_(never), rest_{.chance = finish, .ceiling = finish} {}

void Curve::add(double total, double chance) {
  if (chance < kLeastChance) return;
  totals_.push_back(total);
  chances_.push_back(chance);
  listed_ += chance;
  likeliest_ = std::max(likeliest_, chance);
}

void Curve::set_rest(const Rest& rest, double error) {
  rest_ = rest;
  error_ = error;
}

void Curve::seal() {
  splits_.resize(totals_.size() + 1);
  splits_.back().later = rest_.chance;
  for (std::size_t i = 0, back = totals_.size(); i < totals_.size(); ++i, --back) {
    splits_[i + 1].within = splits_[i].within + chances_[i];
    splits_[back - 1].later = splits_[back].later + chances_[back - 1];
  }
}

bool Curve::is_mode_listed() const {
  return least_tie(std::min(rest_.ceiling, rest_.chance)) <= likeliest_;
}

bool Curve::is_rest_negligible() const { return rest_.chance <= kRoundoff * listed_ / 4; }

double Curve::steps_until(double chance, double odds) const {
  if (rest_.chance <= chance) return 0;
  return std::max(1.0, std::ceil(std::log(rest_.chance / chance) / std::log1p(odds)));
}

Split Curve::split(double total) const {
  const Split listed = split_after(count_within(total));
  if (!has_rest_within(total)) return listed;
  if (rest_.odds > 0) {
    const double decay = (rest_.after - total) * std::log1p(rest_.odds);
    return sharpened(
        {listed.within - listed.later * std::expm1(decay), listed.later * std::exp(decay)});
  }
  if (far_) return sharpened(far_->split(total));
  if (!is_rest_negligible()) give_up();
  return listed;
}

Split Curve::split_after(std::size_t count) const { return sharpened(splits_[count]); }

double Curve::between(double low, double high) const {
  const auto chances = chances_.begin();
  double chance = std::accumulate(chances + count_within(low), chances + count_within(high), 0.0);
  if (has_rest_within(high) && low < high) {
    if (rest_.odds == 0) give_up();
    low = std::max(low, rest_.after);
    chance -= split(low).later * std::expm1((low - high) * std::log1p(rest_.odds));
  }
  return chance;
}

double Curve::first_with_beyond(double chance) const {
  const double later = chance - never_;
  if (later < 0 || finish_ == 0) return kInfinity;
  const auto found = std::partition_point(splits_.begin() + 1, splits_.end(),
                                          [&](const Split& split) { return split.later > later; });
  if (found != splits_.end()) return totals_[found - splits_.begin() - 1];
  if (rest_.odds > 0) {
    const double left = split_after(totals_.size()).later;
    return rest_.after + std::max(1.0, steps_until(later * (rest_.chance / left), rest_.odds));
  }
  if (!far_) give_up();
  return far_->first_with_later(later);
}

double Curve::mode() const {
  FarTotals::Peak peak{kInfinity, likeliest_};
  if (!is_mode_listed() && rest_.odds == 0) {
    if (!far_) give_up();
    peak = far_->peak();
  }
  const auto found = std::ranges::find_if(
      chances_, [&](double chance) { return chance >= least_tie(peak.chance); });
  return found == chances_.end() ? peak.total : totals_[found - chances_.begin()];
}

void Curve::give_up() { throw TooLarge("there are too many states and totals to follow"); }

std::size_t Curve::count_within(double total) const {
  return std::ranges::upper_bound(totals_, total) - totals_.begin();
}

/// The smaller side has more digits, so it gives the larger.
Split Curve::sharpened(Split split) const {
  if (split.within < split.later) return {split.within, finish_ - split.within};
  return {finish_ - split.later, split.later};
}

bool Needs::are_near_totals_in(const Curve& curve) const {
  const Curve::Rest& left = curve.rest();
  if (left.chance == 0) return true;
  return left.after >= listed && (left.after >= reach || curve.is_rest_negligible());
}

double Needs::floor_for(const Curve& curve) const {
  return std::max(kLeastChance,
                  std::min(kNegligible * curve.rest().chance, kFloorBelowRest * rest));
}

bool Needs::are_met_but_for_quantiles(const Curve& curve) const {
  return are_near_totals_in(curve) && curve.rest().chance <= rest &&
         (!mode || curve.is_mode_listed());
}

bool Needs::are_met_by(const Curve& curve) const {
  const auto is_listed = [&](double later) {
    return curve.rest().chance <= later && (!curve.totals().empty() || curve.rest().chance == 0);
  };
  return are_met_but_for_quantiles(curve) && std::ranges::all_of(quantiles, is_listed);
}

}  // namespace oddsmith::distribution

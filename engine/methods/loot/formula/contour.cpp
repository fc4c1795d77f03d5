#include "methods/loot/formula/contour.h"

#include <algorithm>
#include <numbers>

namespace oddsmith::loot {
namespace {

using Complex = std::complex<double>;

constexpr double kNegligibleArc = 1e-17;
constexpr double kLogOfLeastChance = -700;
/// Below this chance of being short, two kinds are never short at once.
constexpr double kLogOfRareShortage = -45;
constexpr int kMostSaddleSteps = 200;

/// log(1 - exp(w)), for any w.
Complex log_one_less_exp(Complex w) {
  if (w.real() > 0) return w + Complex(0, std::numbers::pi) + log_one_less_exp(-w);
  if (w.real() < kLogOfLeastChance) return 0;
  const Complex s = std::exp(w);
  if (w.real() < -20) return -s * (1. + s / 2.);
  const double log_norm = w.real() < -1 ? std::log1p(std::norm(s) - 2 * s.real())
                                        : std::log(std::max(std::norm(1. - s), 1e-300));
  return {log_norm / 2, std::atan2(-s.imag(), 1 - s.real())};
}

/// exp(w) - 1
Complex exp_less_one(Complex w) {
  const double half_sine = std::sin(w.imag() / 2);
  return {std::expm1(w.real()) * std::cos(w.imag()) - 2 * half_sine * half_sine,
          std::exp(w.real()) * std::sin(w.imag())};
}

}  // namespace

Contour::Angle::Angle(double radians)
    : theta(radians),
      drop(2 * std::pow(std::sin(radians / 2), 2)),
      lag(radians - std::sin(radians)),
      unit(std::polar(1., radians)) {
  if (theta > 1) return;
  double series = 1;
  for (int n = 20; n > 2; n -= 2) series = 1 - series * theta * theta / (n * (n + 1));
  lag = series * theta * theta * theta / 6;
}

Contour::Contour(const WantedPool& pool, WorkBudget& budget) : budget_(&budget), at_(pool) {
  for (const Wanted& shortfall : pool.shortfalls) {
    fewest_ += shortfall.kinds * static_cast<double>(shortfall.needed.fewest());
  }
}

double Contour::log_done(double draws) {
  if (draws < fewest_) return -kInfinity;
  draws_ = draws;
  set_radius(0);
  // Being short after n draws is at most twice as likely as after a Poisson number with mean n.
  if (at_.probabilities.log_short < kLogOfLeastChance) return 0;
  const bool mostly_short = at_.probabilities.log_done < at_.probabilities.log_short;
  const double chance = chance_of(mostly_short ? Side::kDone : Side::kShort);
  if (!checked_ && chance > 0.01) {
    // The other side has another circle and another integrand.
    checked_ = true;
    set_radius(0);
    const double other = chance_of(mostly_short ? Side::kShort : Side::kDone);
    budget_->allow_error(std::abs(chance + other - 1));
  }
  return mostly_short ? std::log(chance) : std::log1p(-chance);
}

void Contour::endings(double draws, std::span<double> chances) {
  std::ranges::fill(chances, 0);
  if (draws < fewest_) return;
  draws_ = draws - 1;
  set_radius(0);
  double log_mass = -kInfinity;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    log_mass = log_sum(log_mass, at_.log_rate_of_ending(i));
  }
  if (log_mass < kLogOfLeastChance) return;
  const double log_factor =
      -log_poisson(draws_, draws_, 0) - std::log(point_count(Side::kOneShort));
  go_round(Side::kOneShort, log_mass, [&](const Angle& angle) {
    const Complex log_all = log_kernel(angle) + log_all_done(angle) + log_factor;
    double size = 0;
    for (std::size_t i = 0; i < chances.size(); ++i) {
      const PoissonDraws::Kind& kind = at_.kinds[i];
      const Complex term =
          at_.pool->shortfalls[i].chance *
          std::exp(log_all - log_done_of(kind, angle) + log_of(kind.one_short, kind.mean, angle));
      chances[i] += (angle.theta == 0 ? 1 : 2) * term.real();
      size += std::abs(term);
    }
    return size * std::exp(-log_factor - log_mass);
  });
}

/// The radius is at the number of draws.
double Contour::chance_of(Side side) {
  find_saddle(side);
  const double log_mass =
      side == Side::kDone ? at_.probabilities.log_done : at_.probabilities.log_short;
  const double log_of_draws = log_poisson(draws_, at_.mean, excess_);
  if (!(log_mass - log_of_draws > kLogOfLeastChance)) return 0;
  double sum = 0;
  double sizes = 0;
  go_round(side, log_mass, [&](const Angle& angle) {
    const Complex term = term_of(side, angle) * (angle.theta == 0 ? 1. : 2.);
    const double size = std::abs(term);
    sum += term.real();
    sizes += size;
    return size;
  });
  const double factor = std::exp(log_mass - log_of_draws) / point_count(side);
  budget_->allow_error(factor * sizes * kEpsilon * (16 - log_mass - log_of_draws));
  return std::clamp(factor * sum, 0., 1.);
}

void Contour::set_radius(double log_stretch) {
  excess_ = draws_ * std::expm1(log_stretch);
  at_.set_mean(draws_ * std::exp(log_stretch), *budget_);
}

/// How far the mean of the Poisson draws, given the side, lies above the number wanted.
double Contour::mean_gap(Side side) {
  const double log_side =
      side == Side::kDone ? at_.probabilities.log_done : at_.probabilities.log_short;
  double pull = 0;
  for (std::size_t i = 0; i < at_.kinds.size(); ++i) {
    pull += at_.pool->shortfalls[i].kinds * std::exp(at_.log_rate_of_ending(i) - log_side);
  }
  return excess_ + (side == Side::kDone ? at_.mean * pull : -at_.mean * pull);
}

/// The gap is the slope of a convex function of the log of the radius, which bounds the log of the
/// terms. It is enough to come within about 1 of its least value.
void Contour::find_saddle(Side side) {
  struct Trial {
    double log_stretch;
    double gap;
  };
  Trial trial{0, mean_gap(side)};
  Trial below{-kInfinity, 0};
  Trial above{kInfinity, 0};
  double stride = std::clamp(-trial.gap / draws_, -1., 1.);
  for (int step = 0; step < kMostSaddleSteps && std::abs(trial.gap) > 0.5; ++step) {
    (trial.gap < 0 ? below : above) = trial;
    const double span = above.log_stretch - below.log_stretch;
    if (span * std::abs(trial.gap) < 1) return;
    trial.log_stretch =
        span < kInfinity ? below.log_stretch + span / 2 : trial.log_stretch + stride;
    stride = std::clamp(2 * stride, -4., 4.);
    set_radius(trial.log_stretch);
    trial.gap = mean_gap(side);
  }
}

/// With m points the rule also picks up the coefficients m away. They lie over ten standard
/// deviations off, where they weigh under 1e-20. The count is odd.
double Contour::point_count(Side side) const {
  const double beyond = side == Side::kShort ? std::clamp(excess_, 0., 4 * draws_) : 0;
  return 2 * std::ceil(5 * std::sqrt(draws_ + beyond) + beyond) + 25;
}

/// Visits the upper half of the circle until the rest cannot matter. `add_term` returns the size of
/// its term, relative to `log_mass`.
void Contour::go_round(Side side, double log_mass,
                       const std::function<double(const Angle&)>& add_term) {
  const double points = point_count(side);
  const double log_negligible = log_mass + std::log(kNegligibleArc / points);
  for (std::int64_t i = 0; static_cast<double>(2 * i) < points; ++i) {
    budget_->spend(at_.pool->pass_steps);
    const Angle angle(2 * std::numbers::pi * static_cast<double>(i) / points);
    if (add_term(angle) < kNegligibleArc && log_bound(side, angle) < log_negligible) return;
  }
}

/// exp(z - r) (r / z)^n
Complex Contour::log_kernel(const Angle& angle) const {
  return {-at_.mean * angle.drop, excess_ * angle.theta - at_.mean * angle.lag};
}

/// The chance of a window when the mean of its Poisson count is turned by `angle`.
Complex Contour::log_of(const CountWindow& window, double mean, const Angle& angle) {
  const Complex turned(window.log_scale + mean * angle.drop,
                       (static_cast<double>(window.first) - mean) * angle.theta + mean * angle.lag);
  if (window.terms.empty()) return -kInfinity;
  if (window.terms.size() == 1) return turned + std::log(window.terms.front());
  Complex sum = 0;
  for (auto term = window.terms.rbegin(); term != window.terms.rend(); ++term) {
    sum = sum * angle.unit + *term;
  }
  return turned + Complex(std::log(std::max(std::norm(sum), 1e-300)) / 2, std::arg(sum));
}

Complex Contour::log_done_of(const PoissonDraws::Kind& kind, const Angle& angle) {
  const Complex log_side = log_of(kind.window, kind.mean, angle);
  return kind.window.side == Side::kDone ? log_side : log_one_less_exp(log_side);
}

Complex Contour::log_all_done(const Angle& angle) const {
  Complex sum = 0;
  for (std::size_t i = 0; i < at_.kinds.size(); ++i) {
    sum += at_.pool->shortfalls[i].kinds * log_done_of(at_.kinds[i], angle);
  }
  return sum;
}

/// The integrand, which is 1 at angle 0.
Complex Contour::term_of(Side side, const Angle& angle) const {
  if (side == Side::kDone) {
    return std::exp(log_kernel(angle) + log_all_done(angle) - at_.probabilities.log_done);
  }
  const Complex log_scale = log_kernel(angle) - at_.probabilities.log_short;
  if (at_.probabilities.log_short < kLogOfRareShortage) {
    Complex sum = 0;
    for (std::size_t i = 0; i < at_.kinds.size(); ++i) {
      const PoissonDraws::Kind& kind = at_.kinds[i];
      sum += at_.pool->shortfalls[i].kinds *
             std::exp(log_scale + log_of(kind.window, kind.mean, angle));
    }
    return sum;
  }
  const Complex log_all = log_all_done(angle);
  if (log_all.real() > 1) return std::exp(log_scale) - std::exp(log_scale + log_all);
  return -std::exp(log_scale) * exp_less_one(log_all);
}

/// Bounds the integrand at this angle and all greater ones. With its part of the kernel, a kind
/// that is done is a Poisson count's characteristic function, less the chance of being short.
double Contour::log_bound(Side side, const Angle& angle) const {
  double log_all = -at_.mean * at_.pool->nothing * angle.drop;
  double log_one_short = -kInfinity;
  for (std::size_t i = 0; i < at_.kinds.size(); ++i) {
    const Wanted& shortfall = at_.pool->shortfalls[i];
    const PoissonDraws::Kind& kind = at_.kinds[i];
    const double log_kind =
        std::min(side == Side::kShort ? 0 : kind.probabilities.log_done,
                 log_sum(-kind.mean * angle.drop, kind.probabilities.log_short));
    log_all += shortfall.kinds * log_kind;
    if (side == Side::kDone) continue;
    const double log_part = side == Side::kShort
                                ? std::log(shortfall.kinds) + kind.probabilities.log_short
                                : std::log(shortfall.chance) + kind.one_short.log_total;
    log_one_short = log_sum(log_one_short, log_part - log_kind);
  }
  return side == Side::kDone ? log_all : log_all + log_one_short;
}

}  // namespace oddsmith::loot

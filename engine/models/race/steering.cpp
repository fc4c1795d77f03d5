#include "models/race/steering.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oddsmith::race {

double Steering::horizon() const {
  const Constants& c = constants_;
  if (c.screen_height < 2 * c.ball_radius) return 0;
  return std::max(0.0, c.screen_height - c.ball_radius - c.car);
}

double Steering::sight(double spacing, double offset) const {
  const Constants& c = constants_;
  const bool fits =
      offset <= c.screen_width / 2 - c.ball_radius && spacing >= c.ball_radius - c.car;
  return fits ? std::min(spacing, horizon()) : 0;
}

double Steering::shift(double time) const {
  const double pushed = std::min(time, constants_.side_time);
  return constants_.side_acceleration * pushed * (time - pushed * 0.5);
}

double Steering::time_to_shift(double shift) const {
  if (shift <= 0) return 0;
  const double top = constants_.side_acceleration * constants_.side_time;
  if (shift <= top * constants_.side_time / 2) {
    return std::sqrt(2 * shift / constants_.side_acceleration);
  }
  return top > 0 ? shift / top + constants_.side_time / 2 : kInfinity;
}

double Steering::useful_brakes(double offset) const {
  const double clear_time = time_to_shift(constants_.contact() - offset);
  if (constants_.key_step == 0 || std::isinf(clear_time)) return 0;
  return std::min(std::floor(clear_time * constants_.keys_per_second), kMaxWhole);
}

Steering::Travel Steering::travel(double time, const Approach& approach, double brakes) const {
  const double gap = 1 / constants_.keys_per_second;
  const auto pressed =
      static_cast<std::int64_t>(std::min(brakes, time * constants_.keys_per_second));
  // A geometric series, summed by doubling: no subtraction, and no power function to round apart.
  Travel done{.road = 0, .speed = 1};
  Travel run{.road = gap, .speed = 1 - constants_.key_step};
  for (std::int64_t left = pressed; left > 0; left /= 2) {
    if (left % 2 == 1) done = {done.road + done.speed * run.road, done.speed * run.speed};
    run = {run.road + run.speed * run.road, run.speed * run.speed};
  }
  const double since = time - static_cast<double>(pressed) * gap;
  return {approach.delay + done.road + done.speed * since, done.speed};
}

/// The speed at which the square's nearer front corner is on the disc's rim at `time`.
double Steering::touching_speed(double time, const Approach& approach, double brakes) const {
  const double radius = constants_.ball_radius;
  const double aside = std::clamp(approach.offset + shift(time) - constants_.car / 2, 0.0, radius);
  const double road = approach.distance - std::sqrt((radius - aside) * (radius + aside));
  return road <= 0 ? 0 : road / travel(time, approach, brakes).road;
}

/// The least touching speed. The road to the rim is convex in time and the road driven is concave,
/// so their ratio has a single dip, which a golden-section search finds.
double Steering::limit(const Approach& approach, double brakes) const {
  constexpr int kNarrowings = 80;
  constexpr double kKept = std::numbers::phi - 1;
  double early = time_to_shift(constants_.car / 2 - approach.offset);
  double late = time_to_shift(constants_.contact() - approach.offset);
  if (std::isinf(late)) return 0;
  double least = touching_speed(early, approach, brakes);
  for (int i = 0; i < kNarrowings; ++i) {
    const double first = late - kKept * (late - early);
    const double second = early + kKept * (late - early);
    const double at_first = touching_speed(first, approach, brakes);
    const double at_second = touching_speed(second, approach, brakes);
    if (at_first <= at_second) {
      late = second;
    } else {
      early = first;
    }
    least = std::min({least, at_first, at_second});
  }
  return least;
}

double Steering::limit_dead_ahead(double brakes) const {
  return limit({.distance = sight(kInfinity, 0), .delay = constants_.reaction}, brakes);
}

/// The same as `speed < limit(approach, brakes)`, which two bounds nearly always settle.
bool Steering::misses(double speed, const Approach& approach, double clear_time,
                      double brakes) const {
  const double radius = constants_.ball_radius;
  const Travel then = travel(clear_time, approach, brakes);
  const double ahead = approach.distance - speed * then.road;
  if (ahead <= 0) return false;
  if (ahead > radius) return true;
  // The corner's path bends away from the disc, so it misses if its last tangent does.
  const double forward = speed * then.speed;
  const double sideways = constants_.side_acceleration * std::min(clear_time, constants_.side_time);
  const double squared = forward * forward + sideways * sideways;
  const double rewind = (radius * sideways - ahead * forward) / squared;
  const double across = radius * forward + ahead * sideways;
  if (rewind <= 0 || across * across > radius * radius * squared) return true;
  if (speed >= touching_speed(std::max(0.0, clear_time - rewind), approach, brakes)) return false;
  return speed < limit(approach, brakes);
}

std::optional<std::int64_t> Steering::fewest_brakes(double speed, const Approach& approach) const {
  const double clear_time = time_to_shift(constants_.contact() - approach.offset);
  if (std::isinf(clear_time)) return std::nullopt;
  const auto enough = [&](std::int64_t brakes) {
    return misses(speed, approach, clear_time, static_cast<double>(brakes));
  };
  if (enough(0)) return 0;
  auto high = static_cast<std::int64_t>(useful_brakes(approach.offset));
  if (!enough(high)) return std::nullopt;
  // One brake is the usual answer, so it is tried first.
  for (std::int64_t low = 0; high - low > 1;) {
    const std::int64_t middle = low == 0 ? 1 : low + (high - low) / 2;
    (enough(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace oddsmith::race

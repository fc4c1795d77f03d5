#pragma once

#include <cstdint>
#include <optional>

#include "models/race/constants.h"

namespace oddsmith::race {

/// An obstacle in the car's path, at the moment when the driver sees it.
struct Approach {
  double distance = 0;  ///< From the car's front to its centre.
  double offset = 0;    ///< Of its centre from the car's line, to either side.
  double delay = 0;     ///< Until the driver steers away. Brakes follow as fast as keys allow.
};

/// The geometry of the square and the disc. Times count from the press that steers.
class Steering {
 public:
  explicit Steering(const Constants& constants) : constants_(constants) {}

  /// The furthest that a ball's centre is ahead of the car's front with the ball wholly on screen.
  double horizon() const;
  /// How far ahead a ball is when the driver first sees it; 0 if that never happens.
  double sight(double spacing, double offset) const;

  /// How far the car has moved sideways.
  double shift(double time) const;
  double time_to_shift(double shift) const;

  /// The brakes that fit in before the car is clear of an obstacle at `offset`.
  double useful_brakes(double offset) const;
  /// Nothing if no number of brakes misses the obstacle.
  std::optional<std::int64_t> fewest_brakes(double speed, const Approach& approach) const;

  /// The highest speed at which an obstacle dead ahead, just wholly on screen, is missed.
  double critical_speed() const { return limit_dead_ahead(useful_brakes(0)); }
  /// The same with no braking.
  double steering_speed() const { return limit_dead_ahead(0); }

 private:
  /// The car's forward motion, as multiples of its speed before braking.
  struct Travel {
    double road;
    double speed;
  };

  Travel travel(double time, const Approach& approach, double brakes) const;
  double touching_speed(double time, const Approach& approach, double brakes) const;
  double limit(const Approach& approach, double brakes) const;
  double limit_dead_ahead(double brakes) const;
  bool misses(double speed, const Approach& approach, double clear_time, double brakes) const;

  Constants constants_;
};

}  // namespace oddsmith::race

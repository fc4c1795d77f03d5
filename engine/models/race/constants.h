#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "input/config/scope.h"

namespace oddsmith::race {

/// No length, time or rate of a race is larger, and none that must be above 0 is smaller than its
/// inverse. So no sum over a race overflows.
inline constexpr double kLargestNumber = 1e12;

/// The numbers of the game at one point, in pixels and seconds. Each is a model key.
struct Constants {
  double speed = 10;
  double boost = 0.1;
  double penalty = 0.2;
  double key_step = 0.2;
  double side_acceleration = 10;
  double side_time = 2;
  double range_km = 400;
  double car = 10;
  double ball_radius = 10;
  double screen_width = 1000;
  double screen_height = 800;
  double metres_per_pixel = 0.3;
  double reaction = 0.2;
  double keys_per_second = 8;
  double key_energy = 0.05;
  double slip = 0;

  /// The car touches a ball whose centre is no further than this from its line.
  double contact() const { return car / 2 + ball_radius; }
  /// The road that a full tank lasts.
  double range() const { return range_km * 1000 / metres_per_pixel; }
  double km_per_pixel() const { return metres_per_pixel / 1000; }
  double break_even_ratio() const;
};

/// What a number of a race may be.
enum class Bounds : std::uint8_t { kPositive, kNotNegative, kShare, kShareBelowAll };

bool is_within(double value, Bounds bounds);
/// Says what `key` must be instead. `when` is empty, or such as " at speed 370".
[[noreturn]] void refuse_number(double value, Bounds bounds, std::string_view key,
                                const Location& location, std::string_view when = {});
/// The value of `expr`. Throws InputError if it is out of bounds.
double bounded(const Expr& expr, Inputs inputs, Bounds bounds, std::string_view key);

/// The constants as a config gives them.
class ConstantsSpec {
 public:
  ConstantsSpec(const Value& model, Scope& scope);

  /// Each key with the value that it has if the config leaves it out.
  static std::vector<std::pair<std::string_view, double>> defaults();
  /// Throws InputError.
  Constants at(Inputs inputs) const;

 private:
  std::vector<Expr> numbers_;
};

}  // namespace oddsmith::race

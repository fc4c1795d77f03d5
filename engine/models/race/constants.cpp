#include "models/race/constants.h"

#include <array>
#include <cmath>

#include "base/text.h"

namespace oddsmith::race {
namespace {

struct Constant {
  std::string_view key;
  double Constants::*member;
  Bounds bounds;
};

constexpr std::array<Constant, 16> kConstants{{
    {"speed", &Constants::speed, Bounds::kPositive},
    {"boost", &Constants::boost, Bounds::kNotNegative},
    {"penalty", &Constants::penalty, Bounds::kShareBelowAll},
    {"key_step", &Constants::key_step, Bounds::kShareBelowAll},
    {"side_acceleration", &Constants::side_acceleration, Bounds::kNotNegative},
    {"side_time", &Constants::side_time, Bounds::kNotNegative},
    {"range_km", &Constants::range_km, Bounds::kPositive},
    {"car", &Constants::car, Bounds::kNotNegative},
    {"ball_radius", &Constants::ball_radius, Bounds::kNotNegative},
    {"screen_width", &Constants::screen_width, Bounds::kPositive},
    {"screen_height", &Constants::screen_height, Bounds::kPositive},
    {"metres_per_pixel", &Constants::metres_per_pixel, Bounds::kPositive},
    {"reaction", &Constants::reaction, Bounds::kNotNegative},
    {"keys_per_second", &Constants::keys_per_second, Bounds::kPositive},
    {"key_energy", &Constants::key_energy, Bounds::kShare},
    {"slip", &Constants::slip, Bounds::kShare},
}};

std::string wanted_instead(double value, Bounds bounds) {
  if (bounds == Bounds::kShare) return "a share from 0 to 100%, such as 0.05 or \"5%\"";
  if (bounds == Bounds::kShareBelowAll) {
    return "a share from 0 to under 100%, such as 0.2 or \"20%\"";
  }
  if (value > kLargestNumber) return fmt::format("at most {:g}", kLargestNumber);
  if (bounds == Bounds::kNotNegative) return "0 or more";
  return value > 0 ? fmt::format("at least {:g}", 1 / kLargestNumber) : "above 0";
}

}  // namespace

double Constants::break_even_ratio() const {
  return penalty == 0 ? 0 : -std::log1p(-penalty) / std::log1p(boost);
}

bool is_within(double value, Bounds bounds) {
  switch (bounds) {
    case Bounds::kPositive:
      return value >= 1 / kLargestNumber && value <= kLargestNumber;
    case Bounds::kNotNegative:
      return value >= 0 && value <= kLargestNumber;
    case Bounds::kShare:
      return value >= 0 && value <= 1;
    case Bounds::kShareBelowAll:
      return value >= 0 && value < 1;
  }
  return false;
}

void refuse_number(double value, Bounds bounds, std::string_view key, const Location& location,
                   std::string_view when) {
  throw InputError(location, "`{}` is {}{}, but must be {}", key, readable(value), when,
                   wanted_instead(value, bounds));
}

double bounded(const Expr& expr, Inputs inputs, Bounds bounds, std::string_view key) {
  const double value = expr(inputs) + 0.0;  // No negative zero.
  if (!is_within(value, bounds)) refuse_number(value, bounds, key, expr.location());
  return value;
}

ConstantsSpec::ConstantsSpec(const Value& model, Scope& scope) {
  const Constants unset;
  for (const Constant& constant : kConstants) {
    numbers_.push_back(scope.number_or(model, constant.key, unset.*constant.member, Use::kShape));
  }
}

std::vector<std::pair<std::string_view, double>> ConstantsSpec::defaults() {
  const Constants unset;
  std::vector<std::pair<std::string_view, double>> defaults;
  defaults.reserve(kConstants.size());
  for (const Constant& constant : kConstants)
    defaults.emplace_back(constant.key, unset.*constant.member);
  return defaults;
}

Constants ConstantsSpec::at(Inputs inputs) const {
  Constants constants;
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    const Constant& constant = kConstants[i];
    constants.*constant.member = bounded(numbers_[i], inputs, constant.bounds, constant.key);
  }
  return constants;
}

}  // namespace oddsmith::race

#include "models/race/steering.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "race/courses.h"

namespace oddsmith::race {
namespace {

/// Moves the square past the disc in small steps of time, and looks for an overlap at each.
bool hits_in_steps(const Constants& c, double speed, const Approach& approach, int brakes) {
  constexpr int kStepsPerKey = 400;
  const double step = 1 / c.keys_per_second / kStepsPerKey;
  double front = speed * approach.delay;
  double middle = 0;
  double sideways = 0;
  for (int i = 0; front - c.car < approach.distance + c.ball_radius; ++i) {
    const double across = std::max(0.0, middle + approach.offset - c.car / 2);
    const double along = std::max(0.0, approach.distance - front);
    if (std::hypot(across, along) <= c.ball_radius) return true;
    if (across > c.ball_radius) return false;
    if (i > 0 && i % kStepsPerKey == 0 && i / kStepsPerKey <= brakes) speed *= 1 - c.key_step;
    const double pushed = std::clamp(c.side_time - i * step, 0.0, step);
    middle += (sideways + c.side_acceleration * pushed / 2) * step;
    sideways += c.side_acceleration * pushed;
    front += speed * step;
  }
  return true;
}

class RandomGames : public testing::Test {
 protected:
  double between(double low, double high) { return low + (high - low) * share_of(generator_()); }

  Constants constants() {
    return {.key_step = between(0.05, 0.4),
            .side_acceleration = between(5, 60),
            .side_time = between(0.4, 3),
            .car = between(4, 30),
            .ball_radius = between(4, 40),
            .screen_height = between(150, 900),
            .reaction = between(0, 0.5),
            .keys_per_second = between(2, 10)};
  }

 private:
  std::mt19937_64 generator_{7};
};

// Tong Honglin, 數學模型在賽車游戲方案設計中應用研究, gives 293.19 m/s.
TEST(Steering, TheCriticalSpeedIsThePublishedOne) {
  const Answers answers(config_of("", "'critical_speed', 'steering_speed', 'break_even_ratio'"));
  EXPECT_NEAR(answers("critical_speed") * 0.3, 293.19, 0.005);
  EXPECT_NEAR(answers("steering_speed"), 403.605, 0.0005);
  EXPECT_NEAR(0.8 * std::pow(1.1, answers("break_even_ratio")), 1, 1e-14);
}

TEST(Steering, ConstantsCanBeSwept) {
  // A ball with no size is missed if the car has moved half its side, which takes 1 s.
  const Answers answers(config_of("ball_radius = 0\nkey_step = 0", "'critical_speed'",
                                  "[sweep]\nreaction = [0, 0.25, 1]"));
  EXPECT_DOUBLE_EQ(answers("critical_speed", 0), 790);
  EXPECT_DOUBLE_EQ(answers("critical_speed", 1), 790 / 1.25);
  EXPECT_DOUBLE_EQ(answers("critical_speed", 2), 790 / 2.0);
}

TEST(Steering, NoSpeedIsSafeWithoutSteeringOrSight) {
  EXPECT_EQ(Steering({.side_acceleration = 0}).critical_speed(), 0);
  EXPECT_EQ(Steering({.side_time = 0}).critical_speed(), 0);
  EXPECT_EQ(Steering({.screen_width = 19}).critical_speed(), 0);
  EXPECT_EQ(Steering({.screen_height = 25}).critical_speed(), 0);
}

TEST_F(RandomGames, TheCriticalSpeedPartsHitsFromMisses) {
  for (int game = 0; game < 60; ++game) {
    const Constants c = constants();
    const Approach ahead{.distance = c.screen_height - c.ball_radius - c.car, .delay = c.reaction};
    const Steering steering(c);
    EXPECT_FALSE(hits_in_steps(c, steering.critical_speed() * 0.9998, ahead, 1000)) << game;
    EXPECT_TRUE(hits_in_steps(c, steering.critical_speed() * 1.0002, ahead, 1000)) << game;
    EXPECT_FALSE(hits_in_steps(c, steering.steering_speed() * 0.9998, ahead, 0)) << game;
    EXPECT_TRUE(hits_in_steps(c, steering.steering_speed() * 1.0002, ahead, 0)) << game;
  }
}

TEST_F(RandomGames, TheFewestBrakesMissAndOneLessHits) {
  int braked = 0;
  for (int game = 0; game < 1500; ++game) {
    const Constants c = constants();
    const Approach approach{between(20, 300), between(0, c.contact()), c.reaction};
    const double speed = approach.distance * between(0.2, 2);
    const auto brakes = Steering(c).fewest_brakes(speed, approach);
    const int count = static_cast<int>(brakes.value_or(1000));
    if (brakes) {
      EXPECT_FALSE(hits_in_steps(c, speed * 0.9995, approach, count)) << game;
    }
    if (count > 0) {
      EXPECT_TRUE(hits_in_steps(c, speed * 1.0005, approach, count - 1)) << game;
    }
    braked += brakes > 0 ? 1 : 0;
  }
  EXPECT_GT(braked, 200);
}

}  // namespace
}  // namespace oddsmith::race

#include <gmock/gmock.h>

#include <cmath>

#include "race/courses.h"

namespace oddsmith::race {
namespace {

using testing::HasSubstr;

const std::string kCounters = "'mean', 'mean_balls', 'mean_obstacles', 'mean_presses', 'mean_km'";
const std::string kFewGames = "method = 'simulate'\ngames = 20";

/// A skilled driver meets one obstacle dead ahead.
Answers lone_obstacle(const std::string& keys, double spacing = 800) {
  return Answers(config_of(
      fmt::format(
          "driver = 'skilled'\n{}\nphase = [{{ until = 'true', spacing = {}, obstacle = 1 }}]",
          keys, spacing),
      kCounters, kFewGames));
}

TEST(Skilled, MissesJustUnderTheCriticalSpeedWithThirteenBrakes) {
  const Answers answers = lone_obstacle("speed = 977.29");
  EXPECT_EQ(answers("sim_mean_obstacles"), 0);
  EXPECT_EQ(answers("sim_mean_presses"), 1 + 13);
  const double braking_road = 977.29 * (0.2 + 0.125 * (1 - std::pow(0.8, 13)) / 0.2);
  EXPECT_NEAR(answers("sim_mean"),
              20 / 977.29 + 0.2 + 13 * 0.125 + (780 - braking_road) / (977.29 * std::pow(0.8, 13)),
              1e-11);
}

TEST(Skilled, HitsJustOverItAndDoesNotBrake) {
  const Answers answers = lone_obstacle("speed = 977.3");
  EXPECT_EQ(answers("sim_mean_obstacles"), 1);
  EXPECT_EQ(answers("sim_mean_presses"), 1);
  EXPECT_NEAR(answers("sim_mean"), 800 / 977.3, 1e-14);
}

TEST(Skilled, BrakesOnlyAboveTheSteeringSpeed) {
  EXPECT_EQ(lone_obstacle("speed = 403.60")("sim_mean_presses"), 1);
  EXPECT_EQ(lone_obstacle("speed = 403.61")("sim_mean_presses"), 2);
}

TEST(Skilled, RoadBeyondTheScreenGivesNoMoreWarningAndLessRoadGivesLess) {
  EXPECT_EQ(lone_obstacle("speed = 977.3", 50000)("sim_mean_obstacles"), 1);
  EXPECT_EQ(lone_obstacle("speed = 900", 400)("sim_mean_obstacles"), 1);
  EXPECT_EQ(lone_obstacle("speed = 900", 150)("sim_mean_presses"), 0);
}

TEST(Skilled, TheBrakeThatEmptiesTheTankEndsTheRace) {
  const Answers answers = lone_obstacle("speed = 977\nkey_energy = 0.3");
  EXPECT_EQ(answers("sim_mean_presses"), 1 + 4);
  EXPECT_EQ(answers("sim_mean_balls"), 0);
  EXPECT_NEAR(answers("sim_mean"), 20.0 / 977 + 0.2 + 4 * 0.125, 1e-14);
}

TEST(Skilled, ABrakeCostsItsShareOfTheRange) {
  const Answers answers(
      config_of("driver = 'skilled'\nspeed = 450\nphase = [{ spacing = 800, obstacle = 1 }]",
                kCounters, kFewGames));
  EXPECT_EQ(answers("sim_mean_km"), 380);
}

TEST(Skilled, SlipsHitTheirShareOfTheObstacles) {
  const Answers answers(
      config_of("driver = 'skilled'\nslip = '5%'\nphase = [{ until = 'balls == 20', spacing = 800, "
                "spread = 60, obstacle = 1 }]",
                "'mean_obstacles', 'mean_presses'"));
  EXPECT_LT(std::abs(answers.errors_from("mean_obstacles", 20 * 0.25 * 0.05)), 4);
  EXPECT_LT(std::abs(answers.errors_from("mean_presses", 20 * 0.25 * 0.95)), 4);
}

/// The chance of collecting one energy ball.
void expect_collected(const std::string& keys, double chance) {
  const Answers answers(
      config_of(keys + "\nboost = 1\nphase = [{ until = 'true', spacing = 800, spread = 200, "
                       "energy = 1 }]",
                "'top_speed'"));
  const double start = course_of(keys + "\nphase = [{ spacing = 1, energy = 1 }]").start().speed;
  EXPECT_LT(std::abs(answers.errors_from("top_speed", start * (1 + chance))), 4) << keys;
}

TEST(Skilled, CollectsTheEnergyThatIsWithinReach) {
  expect_collected("driver = 'passive'", 15 / 200.0);
  expect_collected("driver = 'skilled'\nspeed = 650", (15 + 5) / 200.0);
  expect_collected("driver = 'skilled'\nspeed = 150", (15 + 20 + 3 * 20) / 200.0);
  expect_collected("driver = 'skilled'\nspeed = 10\nscreen_width = 220", 100 / 200.0);
}

TEST(Skilled, NeverPressesFasterThanTheKeysAllow) {
  const Answers answers(
      config_of("driver = 'skilled'\nreaction = 0\nkeys_per_second = 2\nspeed = 1000\npenalty = 0\n"
                "phase = [{ until = 'balls == 1000', spacing = 110, obstacle = 1 }]",
                kCounters, kFewGames));
  EXPECT_NEAR(answers("sim_mean_presses"), 2 * answers("sim_mean"), 1);
}

TEST(Skilled, TheBalancedExampleMeetsItsAimsOnAFreshSeed) {
  Config config = load_config("race-balanced");
  apply_setting(config, "seed=90210");
  const Answers answers(config.text());
  EXPECT_NEAR(answers("sim_mean"), 60 * 60, 5 * 60 - 4 * answers("sim_mean_se"));
  EXPECT_NEAR(answers("sim_average_speed"), 370, 37 - 4 * answers("sim_average_speed_se"));
  EXPECT_LT(answers("sim_too_fast"), 0.005);
  EXPECT_GT(answers("sim_swing"), 0.15 + 4 * answers("sim_swing_se"));
}

TEST(Course, EnergyRunsOutBetweenTwoBalls) {
  const Answers answers(config_of("speed = 370\nboost = 0\nphase = [{ spacing = 800, energy = 1 }]",
                                  kCounters + ", 'within_400_km', 'end_energy'",
                                  "method = 'both'\ngames = 20"));
  for (const std::string prefix : {"", "sim_"}) {
    EXPECT_EQ(answers(prefix + "mean_balls"), 1666);
    EXPECT_EQ(answers(prefix + "mean_km"), 400);
    EXPECT_EQ(answers(prefix + "within_400_km"), 1);
    EXPECT_EQ(answers(prefix + "end_energy"), 1);
    EXPECT_NEAR(answers(prefix + "mean"), 400'000 / 0.3 / 370, 1e-8);
  }
}

TEST(Course, ConditionsDoNotHangOnRounding) {
  const auto balls_until = [](const std::string& until) {
    return Answers(
        config_of("speed = 100\nphase = [{ spacing = 110, energy = 1, until = '" + until + "' }]",
                  "'mean_balls'"))("mean_balls");
  };
  EXPECT_EQ(balls_until("speed > 121"), 3);
  EXPECT_EQ(balls_until("speed == 133.1"), 3);
  EXPECT_EQ(balls_until("km >= 0.231"), 7);
  EXPECT_EQ(balls_until("time >= 2.1"), 2);
}

TEST(Course, CrawlingAndRunawayRacesAreCutOffAndCounted) {
  for (const std::string weight : {"energy", "obstacle"}) {
    const Answers answers(
        config_of("phase = [{ spacing = 1, " + weight + " = 1 }]", "'mean'", "games = 100"));
    EXPECT_EQ(answers.status(), Status::kNotConverged);
    EXPECT_EQ(answers("sim_cut_off"), 100);
    EXPECT_TRUE(std::isnan(answers("sim_mean")));
  }
}

TEST(Course, MaxTurnsCountsBalls) {
  const auto cut_off = [](int max_turns) {
    return Answers(config_of("phase = [{ until = 'balls == 50', spacing = 10, energy = 1 }]",
                             "'mean'", fmt::format("{}\nmax_turns = {}", kFewGames, max_turns)))(
        "sim_cut_off");
  };
  EXPECT_EQ(cut_off(49), 20);
  EXPECT_EQ(cut_off(50), 0);
}

TEST(Course, MistakesAreNamedWithTheirPlace) {
  const auto expect_refused = [](const std::string& keys, const char* place, const char* cause) {
    for (const char* method : {"method = 'exact'", "method = 'simulate'"}) {
      EXPECT_THAT(refusal(config_of(keys, "'mean'", method)),
                  AllOf(HasSubstr(place), HasSubstr(cause)));
    }
  };
  const std::string phase = "\n[[model.phase]]\nspacing = 100\n";
  expect_refused("speed = 0" + phase + "energy = 1", ":3:9:", "`speed` is 0");
  expect_refused("penalty = '100%'" + phase + "energy = 1", ":3:", "under 100%");
  expect_refused("[[model.phase]]\nspacing = -1\nenergy = 1", ":4:11:", "`spacing` is -1");
  expect_refused(phase + "energy = 0\nobstacle = 0", ":6:10:", "all 0");
  expect_refused(phase + "energy = 'speed < 12'", ":6:", "all 0 at speed 12.1");
  expect_refused(phase + "energy = '12 - speed'", ":6:", "is -0.1 at speed 12.1");
  expect_refused(phase + "energy = 'sqrt(12 - speed)'", ":6:", "at speed 12.1");
  EXPECT_THAT(refusal(config_of(phase + "energy = 1", "'in_band'")), HasSubstr("band = ["));
}

}  // namespace
}  // namespace oddsmith::race

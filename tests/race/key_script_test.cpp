#include <gmock/gmock.h>

#include <cmath>

#include "race/courses.h"

namespace oddsmith::race {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kState = "'x', 'y', 'vx', 'vy'";

Answers round_of_keys(int presses, const std::string& metrics = kState) {
  return Answers(config_of(
      fmt::format("keys = {{ cycle = ['left', 'up', 'right', 'down'], every = 1, presses = {} }}",
                  presses),
      metrics));
}

// A round of four seconds takes the car 40 to the left, and 43.6 up for each 10 of its speed.
TEST(KeyScript, EightPressesMatchTheSumsByHand) {
  const Answers answers = round_of_keys(8);
  EXPECT_DOUBLE_EQ(answers("x"), -75);
  EXPECT_DOUBLE_EQ(answers("y"), 43.6 + 0.96 * 34);
  EXPECT_DOUBLE_EQ(answers("vx"), -10);
  EXPECT_DOUBLE_EQ(answers("vy"), 9.216);
}

TEST(KeyScript, FourThousandPressesMatchTheGeometricSeries) {
  const Answers answers = round_of_keys(4000);
  EXPECT_DOUBLE_EQ(answers("x"), -39995);
  EXPECT_NEAR(answers("y"), 43.6 / (1 - 0.96), 1e-10);
  EXPECT_NEAR(answers("vy") / (10 * std::pow(0.96, 1000)), 1, 1e-12);
}

TEST(KeyScript, TheTrajectoryHoldsEveryPress) {
  const Answers answers = round_of_keys(3, "'trajectory'");
  EXPECT_THAT(answers.series("trajectory").labels, ElementsAre(1, 2, 3));
  EXPECT_THAT(answers.series("trajectory").values,
              ElementsAre(0, 0, 0, 0, 10, 1, -5, 10, -10, 12, 2, -20, 22, -20, 12));
}

TEST(KeyScript, SidewaysSpeedStaysOnceThePushIsOver) {
  const Answers answers(config_of("keys = { cycle = ['right', 'up'], every = 5 }", kState));
  EXPECT_DOUBLE_EQ(answers("vx"), 20);
  EXPECT_DOUBLE_EQ(answers("x"), 20 + 3 * 20);
}

TEST(KeyScript, ASecondPushReplacesTheFirst) {
  const Answers answers(
      config_of("keys = { cycle = ['right'], every = 0.5, presses = 9 }", kState));
  EXPECT_DOUBLE_EQ(answers("vx"), 40);
  EXPECT_DOUBLE_EQ(answers("x"), 80);
}

TEST(KeyScript, ARunawayCarKeepsWhatCanBeTold) {
  const Answers answers(config_of("keys = { cycle = ['up'], presses = 100000 }", kState));
  EXPECT_EQ(answers.status(), Status::kTooLarge);
  EXPECT_TRUE(std::isnan(answers("y")));
  EXPECT_EQ(answers("x"), 0);
}

TEST(KeyScript, MistakesAreNamedWithTheirPlace) {
  const auto refused = [](const std::string& keys) { return refusal(config_of(keys, "'x'")); };
  EXPECT_THAT(refused("keys = { cycle = ['left', 'rihgt'] }"),
              AllOf(HasSubstr(":3:27:"), HasSubstr("rihgt"), HasSubstr("right")));
  EXPECT_THAT(refused("keys = { cycle = [] }"), HasSubstr("at least one key"));
  EXPECT_THAT(refused("keys = { cycle = ['up'], every = 0 }"), HasSubstr("`every` is 0"));
  EXPECT_THAT(refused("keys = { cycle = ['up'], presses = 2.5 }"), HasSubstr("whole number"));
  EXPECT_THAT(refused("keys = { cycle = ['up'] }\nphase = [{ spacing = 1, energy = 1 }]"),
              HasSubstr("either a key script or a course"));
}

}  // namespace
}  // namespace oddsmith::race

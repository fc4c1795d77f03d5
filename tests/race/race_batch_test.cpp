#include "methods/race/race_batch.h"

#include <gtest/gtest.h>

#include <cstring>

#include "race/courses.h"
#include "support/instruction_sets.h"

namespace oddsmith::race {
namespace {

constexpr Kept kEverything{.band = true, .swing = true};

std::string two_phases(const std::string& keys, const std::string& second) {
  return "speed = 200\nrange_km = 30\nband = [300, 450]\n" + keys +
         "\n[[model.phase]]\nuntil = 'speed >= 370'\nspacing = 100\nspread = 20\nenergy = 1\n"
         "[[model.phase]]\n" +
         second;
}

class RaceBatch : public testing::TestWithParam<std::string> {
 protected:
  static bool same_bits(const RaceFinish& a, const RaceFinish& b) {
    using Bits = std::array<std::uint64_t, sizeof(Car) / sizeof(double)>;
    return a.end == b.end && std::bit_cast<Bits>(a.car) == std::bit_cast<Bits>(b.car);
  }

  Course course_ = course_of(GetParam());
};

TEST_P(RaceBatch, LanesGiveTheBitsOfOneCarAtATime) {
  for (std::uint64_t block = 0; block < 200; ++block) {
    const StreamAddress address{.seed = 3, .block = block};
    EXPECT_TRUE(same_bits(play_batch(course_, address, 11, kEverything, {})[0],
                          play_alone(course_, address, {}, [](const auto&...) {})))
        << block;
  }
}

TEST_P(RaceBatch, ARaceDependsOnNeitherTheInstructionSetNorTheOtherRaces) {
  const std::vector<RaceFinish> many = play_batch(course_, {.seed = 3}, 1000, kEverything, {});
  on_every_instruction_set([&] {
    const std::vector<RaceFinish> few = play_batch(course_, {.seed = 3}, 301, kEverything, {});
    EXPECT_TRUE(std::equal(few.begin(), few.end(), many.begin(), same_bits));
  });
}

INSTANTIATE_TEST_SUITE_P(
    Courses, RaceBatch,
    testing::Values(
        two_phases("",
                   "until = 'speed > 900 or time > 200'\nspacing = 800\nenergy = 2.5\n"
                   "obstacle = 1"),
        two_phases("driver = 'skilled'\nslip = 0.1\nkey_energy = 0.01",
                   "spacing = 900\nspread = 40\nenergy = 'max(0, 2 - speed / 300)'\nobstacle = 1"),
        two_phases("driver = 'skilled'\nreaction = 0.05\nkeys_per_second = 3\nscreen_width = 70",
                   "spacing = 'speed * 1.5'\nspread = 'mod(balls, 50)'\n"
                   "energy = 'if(speed < 500, sqrt(500 - speed), 0)'\nobstacle = 9"),
        two_phases("",
                   "until = 'balls == 90 or km > 20 or speed < 99'\nspacing = 800\n"
                   "spread = 25\nenergy = 2\nobstacle = 1"),
        two_phases("driver = 'skilled'", "spacing = 700\nspread = 25\nenergy = 1\nobstacle = 1"),
        two_phases("boost = 9\npenalty = 0.9",
                   "spacing = 10\nenergy = 'not (km > 2 and -abs(speed) != 1)'\nobstacle = 1")));

TEST(CommonNumbers, ASmallChangeLeavesMostRacesAlone) {
  const auto batch = [](const std::string& energy) {
    return play_batch(course_of(two_phases("", "spacing = 800\nobstacle = 1\nenergy = " + energy)),
                      {}, 1000, {}, {});
  };
  const std::vector<RaceFinish> before = batch("2.5");
  const std::vector<RaceFinish> after = batch("2.501");
  int changed = 0;
  for (std::size_t game = 0; game < before.size(); ++game) {
    EXPECT_LE(after[game].car.obstacles, before[game].car.obstacles);
    changed += after[game].car.time != before[game].car.time ? 1 : 0;
  }
  EXPECT_LT(changed, 30);
}

}  // namespace
}  // namespace oddsmith::race

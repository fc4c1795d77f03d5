#include <gmock/gmock.h>

#include <cmath>

#include "exact_distribution/games.h"

namespace oddsmith::games {
namespace {

using testing::ElementsAre;

TEST(Positions, GamesThatHaveEndedKeepTheirState) {
  const Solved solved(drops(2, 0.5), {"after_3_state", "after_0_state"});
  EXPECT_THAT(solved.series("after_0_state"), ElementsAre(1, 0, 0));
  EXPECT_THAT(solved.series("after_3_state"), ElementsAre(0.125, 0.375, 0.5));
}

TEST(Positions, FreeMovesAreMadeAndLongOnesAreWaitedFor) {
  const Game game{{{1, 1, 1}}, {{1, 0.5, 0}, {2, 0.25, 0}, {3, 0.25, 3}}, {{3, 1, 1}}, {}};
  const Solved solved(game, {"after_1_state", "after_3_state", "after_4_state"});
  EXPECT_THAT(solved.series("after_1_state"), ElementsAre(0, 0.5, 0.5, 0));
  EXPECT_THAT(solved.series("after_3_state"), ElementsAre(0, 0.5, 0, 0.5));
  EXPECT_THAT(solved.series("after_4_state"), ElementsAre(0, 0, 0, 1));
}

TEST(Positions, AGameThatTakesNoMoreTurnsStaysWhereItStoppedTakingThem) {
  const Game game{{{1, 1, 1}}, {{2, 1, 0}}, {{1, 1, 0}}};
  EXPECT_THAT(Solved(game, {"after_5_state"}).series("after_5_state"), ElementsAre(0, 1, 0));
}

TEST(Positions, ATrillionTurnsOfRareDropsArePoisson) {
  const Solved solved(drops(5, 1e-12), {"after_1e12_state", "after_2e12_state"});
  EXPECT_CLOSE(solved.series("after_1e12_state")[3], std::exp(-1) / 6, 1e-11);
  EXPECT_CLOSE(solved.series("after_2e12_state")[3], std::exp(-2) * 8 / 6, 1e-11);
}

TEST(Positions, AnEndlessCycleKeepsItsPhase) {
  const Game game{{{1, 1, 1}}, {{2, 1, 3}}, {{0, 1, 1}}};
  const Solved solved(game, {"after_1000000003_state", "after_1000000004_state"});
  EXPECT_THAT(solved.series("after_1000000003_state"), ElementsAre(0, 1, 0));
  EXPECT_THAT(solved.series("after_1000000004_state"), ElementsAre(0, 0, 1));
}

}  // namespace
}  // namespace oddsmith::games

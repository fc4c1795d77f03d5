#include <gmock/gmock.h>

#include <cmath>

#include "base/numbers.h"
#include "exact_distribution/games.h"

namespace oddsmith::games {
namespace {

/// The chance of fewer than `count` drops in `turns`.
long double too_few(int count, long double chance, long double turns) {
  long double term = std::exp(turns * std::log1p(-chance));
  long double sum = 0;
  for (int k = 0; k < count; ++k) {
    sum += term;
    term *= (turns - k) / (k + 1) * chance / (1 - chance);
  }
  return sum;
}

void expect_quantile_of_drops(double found, int count, double chance, double share) {
  EXPECT_LE(too_few(count, chance, found), 1 - share + kTie);
  EXPECT_GT(too_few(count, chance, found - 1), 1 - share + kTie);
}

TEST(LongGames, RareDropsHaveTheirBinomialQuantiles) {
  for (const int count : {1, 2, 7}) {
    for (const double chance : {1e-4, 1e-9, 1e-12}) {
      SCOPED_TRACE(fmt::format("{} of {}", count, chance));
      const Solved solved(drops(count, chance), {"p1", "p50", "p99", "within_3e9"});
      expect_quantile_of_drops(solved("p1"), count, chance, 0.01);
      expect_quantile_of_drops(solved("p50"), count, chance, 0.5);
      expect_quantile_of_drops(solved("p99"), count, chance, 0.99);
      EXPECT_NEAR(solved("within_3e9"), 1 - too_few(count, chance, 3e9), 1e-14);
    }
  }
}

TEST(LongGames, ATinyChanceFarOutKeepsItsDigits) {
  const double turns = 1e6;
  EXPECT_CLOSE(Solved(drops(2, 1e-30), {"within_1e6"})("within_1e6"),
               turns * (turns - 1) / 2 * 1e-60, 1e-13);
}

TEST(LongGames, TheModeOfRareDropsIsTheFirstOfItsTies) {
  EXPECT_EQ(Solved(drops(1, 1e-12), {"mode"})("mode"), 1);
  EXPECT_EQ(Solved(drops(3, 3e-5), {"mode"})("mode"), 66667);
  // Two drops peak at 1 / chance, and a share x from there the chance is lower by x^2 / 2.
  EXPECT_CLOSE(Solved(drops(2, 1e-12), {"mode"})("mode"), 1e12 * (1 - std::sqrt(2 * kTie)), 1e-8);
}

TEST(LongGames, TheHigherOfTwoFarPeaksIsTheMode) {
  // With chance 0.05 two drops of 1e-4, or else three of 4e-5.
  const Game game{{{1, 0.05, 0}, {3, 0.95, 0}},
                  {{2, 1e-4}, {1, 1 - 1e-4}},
                  {{6, 1e-4}, {2, 1 - 1e-4}},
                  {{4, 4e-5}, {3, 1 - 4e-5}},
                  {{5, 4e-5}, {4, 1 - 4e-5}},
                  {{6, 4e-5}, {5, 1 - 4e-5}},
                  {}};
  const std::vector<double> pmf = Solved(game, {"pmf"}, {1, 100'000}).series("pmf");
  EXPECT_NEAR(Solved(game, {"mode"})("mode"), std::ranges::max_element(pmf) - pmf.begin(), 1);
}

// Such a long game is exponential to 13 digits. The means are by exact fractions.
TEST(LongGames, ASteepLadderIsExponential) {
  const std::map<std::size_t, double> means{{25, 2.50199979298356e15}, {40, 2.68650182136584e24}};
  for (const auto& [top, mean] : means) {
    const Solved solved(ladder(top, 0.2), {"p50", "p99", "within_1e15", "mode"});
    EXPECT_CLOSE(solved("p50"), -mean * std::log(0.5 + kTie), 1e-12);
    EXPECT_CLOSE(solved("p99"), -mean * std::log(0.01 + kTie), 1e-12);
    EXPECT_CLOSE(solved("within_1e15"), -std::expm1(-1e15 / mean), 1e-12);
    EXPECT_THAT(solved("mode"), testing::AllOf(testing::Gt(top), testing::Lt(1000)));
  }
}

TEST(LongGames, CostsAndFreeMovesReachFarTotals) {
  // A try costs 300 after any number of free ones, and the last move costs 100.
  Game game = drops(2, 1e-9);
  for (std::size_t s = 0; s < 2; ++s) {
    game[s] = {{s, 0.5, 1, 0}, {s, 0.5 - 0.5e-9, 1, 300}, {s + 1, 0.5e-9, 1, 300}};
  }
  game[2] = {{3, 1, 1, 100}};
  game.emplace_back();
  expect_quantile_of_drops((Solved(game, {"p90_gold"})("p90_gold") - 100) / 300, 2, 1e-9, 0.9);
}

TEST(LongGames, ARareWayOutMayBeATrap) {
  const Game game{{{0, 1 - 4e-10}, {1, 1e-10}, {2, 3e-10}}, {{1, 1}}, {}};
  const Solved solved(game, {"p50", "p76"});
  EXPECT_EQ(solved("p50"), std::ceil(std::log((0.25 + kTie) / 0.75) / std::log1p(-4e-10)));
  EXPECT_EQ(solved("p76"), kInfinity);
}

TEST(LongGames, ALongChainIsFollowedAtItsFront) {
  Game game(200'001);
  for (std::size_t s = 0; s + 1 < game.size(); ++s) game[s] = {{s + 1, 1 - 1e-5}, {200'000, 1e-5}};
  const Solved solved(game, {"p50", "p99", "mode", "within_100000"});
  expect_quantile_of_drops(solved("p50"), 1, 1e-5, 0.5);
  EXPECT_EQ(solved("p99"), 200'000);
  EXPECT_EQ(solved("mode"), 200'000);
  EXPECT_CLOSE(solved("within_100000"), 1 - too_few(1, 1e-5, 100'000), 1e-10);
}

TEST(LongGames, ALongBoardIsSteppedWithinAWindow) {
  std::map<std::size_t, std::size_t> jumps{{6001, 6000}};
  for (std::size_t cell = 50; cell < 7900; cell += cell % 97 + 3)
    jumps[cell] = cell + cell % 31 - 16;
  Game game = board(8000, {0.2, 0.3, 0.5}, jumps);
  game[6000] = {{6000, 1, 1, 1}};
  const std::vector<std::string> metrics{"p1", "p10", "mode", "pmf_tail", "within_2000"};
  const Solved windowed(game, metrics, {1, 5000});
  // Another cost on a cell that nothing reaches changes only the method.
  game[6001] = {{6001, 1, 2, 1}};
  const Solved general(game, metrics, {1, 5000});
  EXPECT_LT(windowed("p10"), kInfinity);
  for (const char* name : {"p1", "p10", "mode"}) EXPECT_EQ(windowed(name), general(name));
  for (const char* name : {"pmf_tail", "within_2000"}) {
    EXPECT_CLOSE(windowed(name), general(name), 1e-11);
  }
}

TEST(LongGames, ABoardWithJumpsIsSteppedAsABruteForceWouldMoveIt) {
  // Cell 41 is both the end of one jump and the start of another.
  const Game game = board(120, {0.2, 0.3, 0.1, 0.4},
                          {{2, 41}, {41, 9}, {42, 90}, {60, 58}, {97, 30}, {110, 120}, {119, 0}});
  const BruteForce truth(game, 1, 6000);
  const Solved stepped(game, {"within_60", "mode"});
  EXPECT_CLOSE(stepped("within_60"), within(truth.turns, 60), 1e-13);
  EXPECT_EQ(stepped("mode"), mode(truth.turns));
  EXPECT_EQ(Solved(game, {"p90"})("p90"), quantile(truth.turns, 0.9));
}

TEST(LongGames, AHundredThousandCoinStepsAreBinomial) {
  const Solved solved(drops(100'000, 0.5), {"p50", "mode"});
  // Of 199,999 tosses, heads have the majority exactly half the time.
  EXPECT_EQ(solved("p50"), 199'999);
  EXPECT_EQ(solved("mode"), 199'998);
}

TEST(LongGames, ALargeWellMixedGameHasAGeometricTail) {
  constexpr std::size_t kStates = 20'000;
  Game game(kStates + 1);
  for (std::size_t s = 0; s < kStates; ++s) {
    game[s] = {{2 * s % kStates, 0.5}, {(2 * s + 1) % kStates, 0.5 - 1e-9}, {kStates, 1e-9}};
  }
  expect_quantile_of_drops(Solved(game, {"p90"})("p90"), 1, 1e-9, 0.9);
}

TEST(LongGames, AStateThatGamesSoonLeaveIsInTheTailOnlyWhileItMatters) {
  // A wait of 0.01 and one of 0.5, whose sum has a chance of ending later in closed form.
  const Game game{{{0, 0.99}, {1, 0.01}}, {{1, 0.5}, {2, 0.5}}, {}};
  for (const double turns : {30, 100, 300, 60'000}) {
    const double later = (0.5 * std::pow(0.99, turns) - 0.01 * std::pow(0.5, turns)) / 0.49;
    EXPECT_CLOSE(Solved(game, {"pmf_tail"}, {1, turns})("pmf_tail"), later, 1e-14 * turns);
  }
}

TEST(LongGames, WhatIsOutOfReachIsTooLargeAndTheRestIsAnswered) {
  Game game(61);
  for (std::size_t s = 0; s < 60; ++s) {
    game[s] = {{s + 1, 0.5, 1, 0}, {s + 1, 0.5, 1, std::log(2.1 + static_cast<double>(s))}};
  }
  const Solved solved(game, {"p50_gold", "p50", "within_0.5_gold"});
  EXPECT_TRUE(std::isnan(solved("p50_gold")));
  EXPECT_EQ(solved("p50"), 60);
  EXPECT_EQ(solved("within_0.5_gold"), std::ldexp(1, -60));
  EXPECT_EQ(solved.block().status[0], Status::kTooLarge);
  const auto& reason = solved.block().reasons[static_cast<std::size_t>(Status::kTooLarge)];
  EXPECT_THAT(reason.value_or(Reason{}).text, testing::ContainsRegex("p50_gold.*simulate"));
}

}  // namespace
}  // namespace oddsmith::games

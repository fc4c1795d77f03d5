#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "exact_distribution/games.h"

namespace oddsmith::games {
namespace {

/// Gold counts rolls. State 2 is within a turn and may roll again; state 1 is a lost turn.
Game house_rules() {
  return {{{4, 0.5, 1, 1}, {1, 0.25, 1, 1}, {2, 0.25, 1, 1}},
          {{3, 1, 1, 0}},
          {{2, 0.0625, 0, 1}, {0, 0.4375, 0, 1}, {4, 0.5, 0, 1}},
          {{4, 0.75, 1, 1}, {0, 0.25, 1, 1}},
          {}};
}

void expect_brute_force(const Game& game, std::size_t seats, int most_moves) {
  const BruteForce truth(game, seats, most_moves);
  for (const std::string counter : {"turns", "gold"}) {
    SCOPED_TRACE(fmt::format("{} of {} seats", counter, seats));
    const BruteForce::Totals& totals = counter == "turns" ? truth.turns : truth.gold;
    const auto of = [&](const char* name) { return fmt::format("{}_{}", name, counter); };
    const Solved solved(game,
                        {of("mean_if_finished"), of("sd"), of("min"), of("mode"), of("p80"),
                         of("within_4"), of("pmf"), of("pmf_tail"), "win", "finish"},
                        {seats, 8});
    EXPECT_CLOSE(solved(of("mean_if_finished")), mean(totals), 1e-13);
    if (solved.block().status[0] == Status::kOk) {
      EXPECT_CLOSE(solved(of("sd")), sd(totals), 1e-13);
    }
    EXPECT_EQ(solved(of("min")), totals.begin()->first);
    EXPECT_EQ(solved(of("mode")), mode(totals));
    EXPECT_EQ(solved(of("p80")), quantile(totals, 0.8));
    EXPECT_NEAR(solved(of("within_4")), within(totals, 4), 1e-15);
    EXPECT_NEAR(solved.series(of("pmf"))[3], within(totals, 3) - within(totals, 2), 1e-15);
    EXPECT_NEAR(solved(of("pmf_tail")), 1 - within(totals, 8), 1e-15);
    EXPECT_NEAR(solved("finish"), within(totals, kInfinity), 1e-15);
    for (std::size_t seat = 0; seat < seats; ++seat) {
      EXPECT_CLOSE(solved.series("win").at(seat), truth.wins[seat], 1e-14);
    }
  }
}

TEST(Seats, MatchTheGameOfAllSeatsTogether) {
  expect_brute_force(house_rules(), 2, 200);
  expect_brute_force(house_rules(), 3, 200);
  expect_brute_force(board(5, {0.25, 0.75}, {{3, 1}}), 2, 400);
}

TEST(Seats, OneMayFinishWhereAnotherIsTrapped) {
  Game game = house_rules();
  game[3][1].to = 5;
  game.push_back({{5, 1, 1, 1}});
  expect_brute_force(game, 2, 100);
  const Solved solved(game, {"mean", "sd_gold", "max", "p99.9"}, {2, 0});
  EXPECT_EQ(solved.block().status[0], Status::kMayNeverFinish);
  for (const char* name : {"mean", "sd_gold", "max", "p99.9"}) EXPECT_EQ(solved(name), kInfinity);
}

TEST(Seats, NobodyWinsAGameThatCannotEnd) {
  const Solved solved(Game{{{0, 1, 1, 1}}},
                      {"finish", "win", "mean_if_finished", "min_gold", "p50_gold", "mode"},
                      {2, 0});
  EXPECT_EQ(solved("finish"), 0);
  EXPECT_EQ(solved.series("win"), std::vector<double>(2));
  EXPECT_TRUE(std::isnan(solved("mean_if_finished")));
  for (const char* name : {"min_gold", "p50_gold", "mode"}) EXPECT_EQ(solved(name), kInfinity);
}

TEST(Seats, ABoundedGameHasItsExtremes) {
  const Game game{{{1, 0.5, 1, 1}, {2, 0.5, 1, 1}},
                  {{2, 0.5, 0, 3}, {3, 0.5, 0, 1}},
                  {{4, 0.5, 1, 1}, {3, 0.5, 1, 1}},
                  {{4, 1, 1, 2}},
                  {}};
  const BruteForce truth(game, 3);
  const Solved solved(game, {"min", "max", "min_gold", "max_gold"}, {3, 0});
  EXPECT_EQ(solved("min"), truth.turns.begin()->first);
  EXPECT_EQ(solved("max"), truth.turns.rbegin()->first);
  EXPECT_EQ(solved("min_gold"), truth.gold.begin()->first);
  EXPECT_EQ(solved("max_gold"), truth.gold.rbegin()->first);
}

TEST(Seats, ARaceForARareDropIsGeometric) {
  const double chance = 1e-10;
  const double round = -std::expm1(4 * std::log1p(-chance));
  const Solved solved(drops(1, chance), {"mean", "sd", "p50", "win"}, {4, 0});
  EXPECT_CLOSE(solved("mean"), 1 / round, 1e-13);
  EXPECT_CLOSE(solved("sd"), std::sqrt(1 - round) / round, 1e-13);
  EXPECT_EQ(solved("p50"), std::ceil(std::log(0.5 + kTie) / std::log1p(-round)));
  EXPECT_CLOSE(solved.series("win")[3], std::pow(1 - chance, 3) * chance / round, 1e-13);
}

TEST(Seats, TheWinsOfARareRaceWithTrapsAddUpToItsEnding) {
  const Game game{{{0, 1 - 4e-10}, {1, 1e-10}, {2, 3e-10}}, {{1, 1}}, {}};
  const std::vector<double> wins = Solved(game, {"win"}, {3, 0}).series("win");
  EXPECT_NEAR(std::accumulate(wins.begin(), wins.end(), 0.0), 1 - std::pow(0.25, 3), 1e-14);
}

}  // namespace
}  // namespace oddsmith::games

#include "simulate/tally.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "ledger.h"
#include "simulate/random.h"

namespace oddsmith {
namespace {

/// Whole and real, small and large, of both signs.
std::vector<double> mixed_totals(std::size_t count) {
  RandomStream random({});
  std::vector<double> totals;
  while (totals.size() < count) {
    const double total = std::exp(20 * random.uniform() - 3);
    totals.push_back(totals.size() % 3 == 0   ? std::floor(total)
                     : totals.size() % 7 == 0 ? -total
                                              : total);
  }
  return totals;
}

TEST(Tally, MergesToTheSameBytesInAnyOrderAndGrouping) {
  const Ledger ledger({"mean", "sd", "p50", "max", "within_5000.5"});
  const std::vector<double> totals = mixed_totals(200'000);
  Tally whole(ledger.query());
  std::vector<Tally> parts(7, whole);
  for (const double total : totals) add_games(whole, total);
  for (std::size_t i = totals.size(); i-- > 0;)
    add_games(parts[std::min<std::size_t>(i % 16, 6)], totals[i]);

  parts[3].merge(parts[0]);
  parts[6].merge(Tally::from_bytes(ledger.query(), parts[3].to_bytes()));
  for (const std::size_t i : {5, 6, 1, 4}) parts[2].merge(parts[i]);
  EXPECT_TRUE(parts[2].to_bytes() == whole.to_bytes());
}

TEST(Tally, RefusesBytesThatAreCutShort) {
  const Ledger ledger({"mean", "p50"});
  Tally tally(ledger.query());
  add_games(tally, 2.5);
  const std::string bytes = tally.to_bytes();
  std::size_t accepted = 0;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    try {
      Tally::from_bytes(ledger.query(), bytes.substr(0, size));
    } catch (const Failure&) {
      continue;
    }
    ++accepted;
  }
  EXPECT_EQ(accepted, 1) << "only the sections that release 1.0 wrote are a tally by themselves";
}

TEST(Tally, QuantilesOfManyRealValuesAreRightToOneInTenThousand) {
  Ledger ledger({"p1", "p50", "p99"});
  std::vector<double> totals = mixed_totals(300'000);
  Tally tally(ledger.query());
  for (const double total : totals) add_games(tally, total);
  ledger.read(tally);
  std::sort(totals.data(), totals.data() + totals.size());
  for (const int percent : {1, 50, 99}) {
    const double truth = totals[3000 * percent - 1];
    EXPECT_NEAR(ledger[fmt::format("sim_p{}", percent)], truth, 1e-4 * std::abs(truth));
  }
}

TEST(Tally, AHugeMeanDoesNotBlurTheSpread) {
  Ledger ledger({"mean", "sd", "p50", "mode"});
  Tally tally(ledger.query());
  for (const double more : {0.25, 0.5, 0.5, 0.75}) add_games(tally, 1e15 + more);
  ledger.read(tally);
  EXPECT_EQ(ledger["sim_mean"], 1e15 + 0.5);
  EXPECT_DOUBLE_EQ(ledger["sim_sd"], std::sqrt(0.125 / 3));
  EXPECT_EQ(ledger["sim_p50"], 1e15 + 0.5);
  EXPECT_EQ(ledger["sim_mode"], 1e15 + 0.5);
}

TEST(Tally, AGameWithoutChanceHasNoSpread) {
  Ledger ledger({"mean", "sd"});
  for (const double total : {0.0, 7.0, 0.1, -1e300, 5e-324}) {
    Tally tally(ledger.query());
    add_games(tally, total, 1'000'000'007);
    ledger.read(tally);
    EXPECT_EQ(ledger["sim_mean"], total);
    for (const char* column : {"sim_mean_se", "sim_sd", "sim_sd_se"}) EXPECT_EQ(ledger[column], 0);
  }
}

TEST(Estimate, AQuantileIsTheLeastTotalThatReachesItsShare) {
  Ledger ledger({"p0", "p7", "p50", "p50.5", "p100"});
  Tally tally(ledger.query());
  for (int total = 1; total <= 100; ++total) add_games(tally, total);
  ledger.read(tally);
  EXPECT_EQ(ledger["sim_p0"], 1);
  EXPECT_EQ(ledger["sim_p7"], 7);  // 0.07 * 100 is a little over 7.
  EXPECT_EQ(ledger["sim_p50"], 50);
  EXPECT_EQ(ledger["sim_p50.5"], 51);
  EXPECT_EQ(ledger["sim_p100"], 100);
  // In 100 tosses, P(at most 39 heads) = 0.0176 and P(at most 40) = 0.0284.
  EXPECT_EQ(ledger["sim_p50_low"], 40);
  EXPECT_EQ(ledger["sim_p50_high"], 61);
  EXPECT_EQ(ledger["sim_p100_high"], kInfinity);
}

TEST(Estimate, CutOffGamesHideOnlyWhatDependsOnThem) {
  Ledger ledger(
      {"finish", "mean", "sd", "min", "max", "mode", "p50", "p99.5", "within_20", "within_21"});
  Tally tally(ledger.query());
  add_games(tally, 5, 60);
  add_games(tally, 20, 39);
  add_games(tally, 21, 1, Fate::kCutOff);
  ledger.read(tally, {.max_turns = 20});
  EXPECT_EQ(ledger.block().status[0], Status::kNotConverged);
  EXPECT_EQ(ledger["sim_games"], 100);
  EXPECT_EQ(ledger["sim_cut_off"], 1);
  for (const char* column : {"sim_min", "sim_mode", "sim_p50"}) EXPECT_EQ(ledger[column], 5);
  EXPECT_EQ(ledger["sim_within_20"], 0.99);
  for (const char* column :
       {"sim_finish", "sim_mean", "sim_sd", "sim_max", "sim_p99.5", "sim_within_21"}) {
    EXPECT_TRUE(std::isnan(ledger[column])) << column;
  }
}

TEST(Estimate, StuckGamesCountAsInfinitelyLong) {
  Ledger ledger({"finish", "mean", "mean_gold", "mean_if_finished", "max", "p75", "p76"});
  Tally tally(ledger.query());
  add_games(tally, 4, 75);
  add_games(tally, 1, 25, Fate::kStuck);
  ledger.read(tally);
  EXPECT_EQ(ledger.block().status[0], Status::kMayNeverFinish);
  EXPECT_EQ(ledger["sim_finish"], 0.75);
  EXPECT_EQ(ledger["sim_mean_if_finished"], 4);
  EXPECT_EQ(ledger["sim_p75"], 4);
  for (const char* column : {"sim_mean", "sim_mean_gold", "sim_max", "sim_p76"})
    EXPECT_EQ(ledger[column], kInfinity);
}

TEST(Estimate, WithinAllowsForTheRoundingOfASum) {
  Ledger ledger({"within_0.3_gold"});
  Tally tally(ledger.query());
  add_games(tally, 0.1 + 0.1 + 0.1);
  add_games(tally, 0.3000001);
  ledger.read(tally);
  EXPECT_EQ(ledger["sim_within_0.3_gold"], 0.5);
}

/// Plays in stages, half of the games with each total.
std::uint64_t games_for_precision(Ledger& ledger, double low, double high,
                                  Fate fate = Fate::kEnded) {
  const SimulationOptions options{.precision = 0.001};
  Tally tally(ledger.query());
  while (const std::uint64_t more = games_wanted(tally, ledger.query(), options) - tally.games()) {
    EXPECT_EQ(more % kGamesPerBlock, 0);
    add_games(tally, low, more / 2);
    add_games(tally, high, more / 2, fate);
  }
  ledger.read(tally, options);
  return tally.games();
}

TEST(Precision, StopsSoonAfterItIsMet) {
  for (const char* metric : {"mean", "mean_gold", "p90"}) {
    Ledger ledger({metric});
    const double games = games_for_precision(ledger, 1, 3);
    const double needed = std::pow(1.96 * 0.5 / 0.001, 2);
    EXPECT_GT(games, needed);
    EXPECT_LT(games, 1.25 * needed);
    EXPECT_EQ(ledger.block().status[0], Status::kOk);
  }
}

TEST(Precision, StopsWhenThereIsNothingToRefine) {
  Ledger ledger({"mean"});
  EXPECT_EQ(games_for_precision(ledger, 0, 0), 2 * kGamesPerBlock);
  EXPECT_EQ(games_for_precision(ledger, 1, 3, Fate::kStuck), 2 * kGamesPerBlock);
  EXPECT_EQ(games_for_precision(ledger, 1, 3, Fate::kCutOff), 2 * kGamesPerBlock);
}

TEST(Precision, GivesUpOnAFairBet) {
  Ledger ledger({"mean_gold"});
  EXPECT_LT(games_for_precision(ledger, -1, 1), 1'000'000);
  EXPECT_EQ(ledger.block().status[0], Status::kNotConverged);
}

}  // namespace
}  // namespace oddsmith

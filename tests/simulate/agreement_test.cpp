#include "simulate/agreement.h"

#include <gmock/gmock.h>

#include <cmath>

#include "ledger.h"
#include "simulate/lottery.h"
#include "simulate/random.h"

namespace oddsmith {
namespace {

using testing::HasSubstr;
using testing::Optional;

/// Simulates the wait for a drop of `chance`, at 100 gold a try, and fills in the closed forms.
void wait_for_drop(Ledger& ledger, double chance, int games, std::uint64_t point) {
  RandomStream random({.point = point});
  const Geometric tries(chance);
  Tally tally(ledger.query());
  for (int game = 0; game < games; ++game) {
    const double turns = 1 + tries.failures(random.next());
    const std::array totals{turns, 100 * turns};
    tally.add({.totals = totals});
  }
  ledger.read(tally);
  const auto quantile = [&](double share) {
    return std::ceil(std::log(1 - share + kTie) / std::log1p(-chance));
  };
  ledger["mean"] = 1 / chance;
  ledger["sd"] = std::sqrt(1 - chance) / chance;
  ledger["p50"] = quantile(0.5);
  ledger["p99"] = quantile(0.99);
  ledger["p50_gold"] = 100 * quantile(0.5);
  ledger["within_1"] = chance;
}

Ledger drop_ledger() {
  return Ledger({"mean", "sd", "p50", "p99", "p50_gold", "within_1"}, Method::kBoth);
}

TEST(Agreement, RaisesNoAlarmOnRareEventsTiesOrSmallSkewedSamples) {
  constexpr std::uint64_t kPoints = 1000;
  Ledger ledger = drop_ledger();
  for (const double chance : {0.9999, 0.5, 0.1, 1e-4}) {
    for (const int games : {1, 2, 10, 300}) {
      for (std::uint64_t point = 0; point < kPoints; ++point) {
        wait_for_drop(ledger, chance, games, point);
        ASSERT_EQ(disagreement(ledger.block(), 0, ledger.query(), kPoints), std::nullopt)
            << games << " games of chance " << chance;
      }
    }
  }
}

TEST(Agreement, NamesAMetricThatIsOff) {
  Ledger ledger = drop_ledger();
  for (const auto& [metric, factor] :
       std::vector<std::pair<std::string, double>>{{"mean", 1.02},
                                                   {"sd", 0.96},
                                                   {"p50", 1.15},
                                                   {"p99", 0.9},
                                                   {"within_1", 1.2},
                                                   {"within_1", 0}}) {
    wait_for_drop(ledger, 0.01, 200'000, 0);
    ASSERT_EQ(disagreement(ledger.block(), 0, ledger.query(), 1), std::nullopt);
    ledger[metric] =
        metric[0] == 'p' ? std::round(ledger[metric] * factor) : ledger[metric] * factor;
    EXPECT_THAT(disagreement(ledger.block(), 0, ledger.query(), 1),
                Optional(HasSubstr(metric + " is")));
  }
}

TEST(Agreement, AllowsForTheNumberOfPoints) {
  Ledger ledger = drop_ledger();
  wait_for_drop(ledger, 0.01, 200'000, 0);
  ledger["mean"] = ledger["sim_mean"] + 6 * ledger["sim_mean_se"];
  EXPECT_NE(disagreement(ledger.block(), 0, ledger.query(), 1), std::nullopt);
  EXPECT_EQ(disagreement(ledger.block(), 0, ledger.query(), 1'000'000), std::nullopt);
}

TEST(Agreement, ATrapThatNoGameMetIsNoDisagreementButAFalseOneIs) {
  Ledger ledger({"mean"}, Method::kBoth);
  Tally tally(ledger.query());
  add_games(tally, 3, 1000);
  ledger.read(tally);
  ledger["mean"] = kInfinity;
  EXPECT_EQ(disagreement(ledger.block(), 0, ledger.query(), 1), std::nullopt);
  add_games(tally, 3, 1, Fate::kStuck);
  ledger.read(tally);
  ledger["mean"] = 3;
  EXPECT_NE(disagreement(ledger.block(), 0, ledger.query(), 1), std::nullopt);
}

}  // namespace
}  // namespace oddsmith

#include "models/loot/formula/wanted.h"

#include "models/loot/formula/counts.h"

namespace oddsmith::loot {
namespace {

/// A mean or a quantile takes some two thousand passes, so beyond this the work would be in vain.
constexpr double kMostPassSteps = 5e6;

}  // namespace

WantedPool::WantedPool(const Pool& pool, Ledger& ledger) : nothing(pool.nothing.value) {
  for (const Stock& stock : pool.stocks) {
    double chance = stock.chance.value;
    Amount amount = stock.amount;
    if (amount.least == 0) {
      const double empty = chance / static_cast<double>(amount.width());
      nothing += empty * (pool.rule == Pool::Rule::kApart ? 1 : static_cast<double>(stock.kinds));
      chance -= empty;
      amount.least = 1;
    }
    for (const Pile& pile : stock.piles) {
      piles.push_back({chance, static_cast<double>(pile.kinds), {pile.lack, amount, ledger}});
      pass_steps += band_steps(piles.back().needed);
      if (pass_steps > kMostPassSteps) throw TooLarge("the formula would take too long");
    }
  }
}

}  // namespace oddsmith::loot

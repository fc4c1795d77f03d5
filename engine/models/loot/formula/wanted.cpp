#include "models/loot/formula/wanted.h"

#include "models/loot/formula/counts.h"

namespace oddsmith::loot {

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
    }
  }
}

}  // namespace oddsmith::loot

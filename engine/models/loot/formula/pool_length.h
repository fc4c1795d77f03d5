#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/loot/drop_table.h"
#include "models/loot/formula/ledger.h"

namespace oddsmith::loot {

/// The distribution of the turns that complete one pool.
class PoolLength {
 public:
  virtual ~PoolLength() = default;

  /// The log of the chance of being complete. Its complement keeps its digits too.
  virtual double log_done(double turns) = 0;

  /// By stock, the chance that this turn completes the pool and one given kind of the stock.
  /// Only for pools with at most one pile a stock, and one draw a turn unless they are distinct.
  virtual void endings(double turn, std::span<double> chances) = 0;
};

/// Whether `length_of` can take the pool: a distinct one must have a small graph of its own.
bool has_formula(const Pool& pool);

/// `ledger` outlives the result. May throw TooLarge.
std::unique_ptr<PoolLength> length_of(const Pool& pool, Ledger& ledger);

/// Pools are independent, so a table's chance of being complete is the product of theirs.
class TableLength {
 public:
  TableLength(std::span<const Pool> pools, Ledger& ledger);

  double log_done(double turns);
  /// As for a pool, by pool and then by stock.
  void endings(double turn, std::span<double> chances);

 private:
  std::vector<std::unique_ptr<PoolLength>> pools_;
  std::vector<std::size_t> stock_counts_;
};

}  // namespace oddsmith::loot

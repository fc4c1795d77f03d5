#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/loot/collection.h"

namespace oddsmith::loot {

/// Kinds of one item as a draw offers them.
struct Offer {
  std::size_t item = 0;
  Term chance;  ///< Of each kind.
  Amount amount;
  std::int64_t kinds = 1;
  std::int64_t lack = 0;
};

/// How the offers of one call are drawn in a turn.
struct DrawRule {
  std::int64_t draws = 1;
  bool distinct = false;  ///< No kind drops twice in a turn. False if there is only one draw.
};

/// Sorts offers into classes and pools. No kind may be offered twice.
class PoolMaker {
 public:
  PoolMaker(Tape& tape, Merge merge) : tape_(&tape), merge_(merge) {}

  /// Each kind has its own roll.
  void add_independent(std::span<const Offer> offers, DrawRule rule);
  /// A draw gives one kind, or none with the chance `nothing`.
  void add_exclusive(std::span<const Offer> offers, Term nothing, DrawRule rule);
  void add_joint(Pool pool) { pools_.push_back(std::move(pool)); }
  void add_repeated(RepeatedPools part) { repeated_.push_back(std::move(part)); }

  /// The collection is `hopeless` unless the pools hold all of the `wanted_kinds`.
  Collection finish(std::int64_t wanted_kinds);

 private:
  std::vector<ItemClass> classes_of(std::span<const Offer> offers) const;
  void count_unwanted_as_nothing(Pool& pool);
  void add_own_rolls(ItemClass item_class, Term miss, DrawRule rule);

  Tape* tape_;
  Merge merge_;
  std::vector<Pool> pools_;
  std::vector<RepeatedPools> repeated_;
};

}  // namespace oddsmith::loot

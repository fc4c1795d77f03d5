#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "models/loot/drop_tree.h"

namespace oddsmith::loot {

/// What one outcome gives.
struct Haul {
  std::vector<std::pair<KindId, std::int64_t>> copies;  ///< By rising kind. None is 0.
  double value = 0;

  friend bool operator<(const Haul& a, const Haul& b) {
    return a.value != b.value ? a.value < b.value : a.copies < b.copies;
  }
};

struct HaulChances {
  std::map<Haul, Term> chances;

  bool is_zero() const { return chances.empty(); }
};

/// An algebra for TreeFold that lists every outcome: the joint distribution of the copies of each
/// tracked kind, as far as they are lacking, and perhaps of the value of all that drops.
class JointOutcomes {
 public:
  using Summary = HaulChances;

  /// Both outlive this. Every operation may throw TooLarge.
  JointOutcomes(const DropTables& tables, Tape& tape, bool with_values)
      : tables_(&tables), tape_(&tape), with_values_(with_values) {}

  static Summary unit() { return {{{Haul{}, Term{1}}}}; }
  Summary drop(const DropNode& node);
  Summary scaled(Summary summary, Term chance);
  Summary sum(Summary a, Summary b);
  Summary product(const Summary& a, const Summary& b);

  /// While this is off, an outcome that gives several kinds throws TooLarge.
  void allow_several_kinds(bool allowed) { allows_several_kinds_ = allowed; }

 private:
  void add(Summary& summary, Haul haul, Term chance);
  void spend(double outcomes);
  Haul both(const Haul& a, const Haul& b) const;

  const DropTables* tables_;
  Tape* tape_;
  bool with_values_;
  bool allows_several_kinds_ = true;
  double spent_ = 0;
};

/// Tracks each kind that the collection lacks.
Tracking lacking_kinds(const DropTables& tables, bool keeps_others);

}  // namespace oddsmith::loot

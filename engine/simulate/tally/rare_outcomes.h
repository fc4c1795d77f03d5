#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.h"

namespace oddsmith {

/// What a probe (simulate/rare/probe.h) learnt about the far outcomes of one point's games. One
/// block of a point holds it, so tallies still merge alike in any order.
struct RareOutcomes {
  /// A number that a game of the probe gave, and the chance that this game stands for.
  struct Outcome {
    double value = 0;
    double chance = 0;
  };
  /// What one probe found for one mean.
  struct Tail {
    std::size_t metric = 0;  ///< Its position in the query.
    std::size_t label = 0;   ///< If the metric has a dimension.
    /// The range of the probe's games that were not steered far from ordinary play.
    double usual_low = 0;
    double usual_high = 0;
    std::vector<Outcome> outcomes;  ///< Those outside that range.
    std::vector<Outcome> sought;  ///< Found by a search. A chance is rough, or 0 if it is unknown.
  };

  std::vector<Tail> tails;
  bool found_trap = false;  ///< Some game reached a state from which it cannot end.
  /// Counters whose rare payouts were replaced by their mean, which leaves only rounding of them.
  std::vector<std::uint64_t> averaged;

  void merge(const RareOutcomes& other);
  void write(ByteWriter& out) const;
  void read(ByteReader& in);
};

}  // namespace oddsmith

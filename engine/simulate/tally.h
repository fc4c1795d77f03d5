#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/ids.h"
#include "results/metric.h"
#include "simulate/game_record.h"
#include "simulate/tally/observed.h"
#include "simulate/tally/rare_outcomes.h"
#include "simulate/tally/readings.h"
#include "simulate/tally/sample.h"

namespace oddsmith {

/// What some blocks of one point's games came to. Tallies of different blocks merge to the same
/// bits in any order and grouping. It keeps only what the questions need.
class Tally {
 public:
  /// A counter's totals in the games that ended, and the least that they can be in the open ones:
  /// those that were cut off or left.
  struct Totals {
    std::size_t counter = 0;
    Sample ended;
    Sample open;
  };

  explicit Tally(const Query& query);

  /// Adds so many games that went alike.
  void add(const GameRecord& game, std::uint64_t times = 1);
  /// Makes `win` list this many seats, even if the last ones never win.
  void list_seats(std::size_t seats) { endings_.resize(std::max(endings_.size(), seats)); }
  void merge(const Tally& other);

  std::uint64_t games() const;
  std::uint64_t games(Fate fate) const { return fates_[static_cast<std::size_t>(fate)]; }
  std::uint64_t games(EndingId ending) const {
    return index(ending) < endings_.size() ? endings_[index(ending)] : 0;
  }
  /// The seats listed, or one more than the last ending that any game had.
  std::size_t ending_count() const { return endings_.size(); }
  /// Some question must be about the counter.
  const Totals& totals(std::size_t counter) const;
  /// By position in the questions' metrics: an `after_N_VAR`, a rate, a share, or an own metric
  /// with a dimension.
  const Readings& readings(std::size_t metric) const { return readings_[metric]; }
  Readings& readings(std::size_t metric) { return readings_[metric]; }
  /// By Vocabulary::own. It leaves out the games that gave NaN.
  const PowerSums& own(std::size_t number) const;
  /// Some metric must have this observation.
  const ObservedSamples& observed(const Observation& observation) const;
  /// What a probe found out about outcomes too rare for these games.
  const RareOutcomes& rare_outcomes() const { return rare_outcomes_; }
  RareOutcomes& rare_outcomes() { return rare_outcomes_; }

  /// For keeping a point's progress on disk. Equal tallies give equal bytes.
  std::string to_bytes() const;
  /// Throws Damaged if the bytes are cut short. Those of release 1.0 lack the last section.
  static Tally from_bytes(const Query& query, std::string_view bytes);

 private:
  struct Own {
    std::size_t number = 0;
    PowerSums sums;
  };

  std::array<std::uint64_t, 4> fates_{};
  std::vector<std::uint64_t> endings_;
  std::vector<Totals> totals_;
  std::vector<Readings> readings_;
  std::vector<Own> own_;
  std::vector<ObservedSamples> observed_;
  RareOutcomes rare_outcomes_;
};

}  // namespace oddsmith

#pragma once

#include <functional>
#include <map>
#include <vector>

#include "batch/parts/part.h"
#include "results/result_block.h"

namespace oddsmith {

/// The finished work of one job, wherever it is kept. Runs that shared the work out in different
/// ways may have done a piece twice; it counts once.
class Ledger {
 public:
  void add(std::vector<Extent> extents);

  /// The points that have all their answers.
  const Intervals& finished() const { return finished_; }
  /// Visits the answers of every finished point once, in order, with the number of the first.
  /// Throws Damaged.
  void read_rows(const std::function<void(std::uint64_t, const ResultBlock&)>& visit) const;

  /// The exact answers of an unfinished point, or null.
  const Extent* solved(std::uint64_t point) const;
  /// The tallies of an unfinished point: rising, and no game in two of them.
  std::vector<Extent> tallies(std::uint64_t point) const;
  /// The games of those tallies.
  Intervals played(std::uint64_t point) const;
  /// How many games are saved of the unfinished ones among `points`.
  std::uint64_t games_saved(const Intervals& points) const;
  /// The unfinished points of which something is saved, rising.
  std::vector<std::uint64_t> begun() const;

 private:
  std::vector<Extent> rows_;
  Intervals finished_;
  std::map<std::uint64_t, Extent> solved_;
  std::map<std::uint64_t, std::map<Interval, Extent>> tallies_;
};

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "batch/parts/ledger.h"
#include "evaluate/study.h"

namespace oddsmith {

inline constexpr std::uint64_t kMaxShards = 1'000'000;

/// Number `index`, from 0, of `count` runs that share a job.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

/// Reads "I/N". Throws InputError.
Shard parse_shard(std::string_view text);

/// Some games of a point that several shards play.
struct GameShare {
  std::uint64_t point = 0;
  Interval games;

  /// Whoever plays the first games also finds the point's exact answers.
  bool solves() const { return games.first == 0; }
};

/// Some of a job's work.
struct Share {
  Intervals points;  ///< Whole points.
  std::vector<GameShare> games;

  bool empty() const { return points.empty() && games.empty(); }
  /// Every point that it has a hand in.
  Intervals touched() const;
};

bool plays_games(const Study& study);

/// The work of one shard. All shards get about the same, even if cost grows along an axis.
Share share_of(const Study& study, Shard shard);

/// The part of `share` that still needs some work.
Share undone(const Share& share, const Ledger& ledger);

/// The size of `share` in points, where the games of a point add up to 1.
double size_of(const Study& study, const Share& share);

/// The same, of what `ledger` lacks.
double size_left(const Study& study, const Share& share, const Ledger& ledger);

/// The points that need more than joining their pieces.
Intervals missing_points(const Study& study, const Ledger& ledger);

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/metric.h"
#include "graph/ids.h"

namespace oddsmith {

/// How one game went.
struct GameRecord {
  enum class Fate : std::uint8_t { kEnded, kStuck, kCutOff };
  Fate fate = Fate::kEnded;
  EndingId ending{};               ///< If it ended. With several seats, the winner.
  std::span<const double> totals;  ///< By counter, so far.
  /// By Vocabulary::own, for those that are chances (0 or 1) or means. NaN if the game was cut off
  /// before the number was settled.
  std::span<const double> own;
};

/// What some blocks of one point's games came to. Tallies of different blocks merge to the same
/// bits in any order and grouping.
class Tally {
 public:
  /// `questions` outlives the tally.
  explicit Tally(const Questions& questions);
  Tally(Tally&&) noexcept;
  Tally& operator=(Tally&&) noexcept;
  ~Tally();

  void add(const GameRecord& game);
  void merge(const Tally& other);
  std::uint64_t games() const;

  /// For keeping a point's progress on disk.
  std::string to_bytes() const;
  static Tally from_bytes(const Questions& questions, std::string_view bytes);
};

}  // namespace oddsmith

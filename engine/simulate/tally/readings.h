#pragma once

#include <cstdint>
#include <map>

#include "simulate/tally/power_sums.h"

namespace oddsmith {

/// What some games gave for one `after_N_VAR`, `rate_COUNTER` or `share_VAR`.
class Readings {
 public:
  /// The most values of a variable that are told apart.
  static constexpr std::size_t kMaxValues = 200'000;

  /// Counts a game that got as far as this metric. `drift` is how far a long-run reading moved
  /// since the game's warm-up.
  void add_game(double drift = 0) { drift_.add(drift); }
  /// What that game gave for a value of the variable. A rate has the one value 0.
  void add(std::int64_t value, double amount);
  void merge(const Readings& other);

  std::uint64_t games() const { return drift_.count(); }
  bool has_too_many_values() const { return too_many_; }
  /// Without the games that gave nothing for a value.
  const std::map<std::int64_t, PowerSums>& by_value() const { return by_value_; }
  /// Whether the readings moved by more than so many standard errors.
  bool drifts(double errors) const;

  void write(ByteWriter& out) const;
  void read(ByteReader& in);

 private:
  void keep_bounded();

  PowerSums drift_;
  std::map<std::int64_t, PowerSums> by_value_;
  bool too_many_ = false;
};

}  // namespace oddsmith

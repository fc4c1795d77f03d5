#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "input/sweep/dimension.h"

namespace oddsmith::tune {

/// A point of the search: a coordinate for each Dimension.
using Coordinates = std::vector<double>;

/// All that the search may set: the names, then the start and the end of each jump.
struct Space {
  std::vector<Dimension> dimensions;
  std::size_t jump_count = 0;
  /// How many of the jumps, from the first on, must lead down. Nothing if any may go either way.
  std::optional<std::size_t> snake_count;
  /// The jumps that the config has already, as cell pairs with rising starts.
  std::vector<std::pair<double, double>> fixed_jumps;

  std::size_t size() const { return dimensions.size(); }
  std::size_t named_count() const { return size() - 2 * jump_count; }
  bool is_discrete() const { return std::ranges::all_of(dimensions, &Dimension::discrete); }
  std::vector<std::size_t> real_dimensions() const;
  /// Infinite unless every dimension is discrete.
  double place_count() const;
  /// Place number `number` of a discrete space, the last dimension running fastest.
  Coordinates place(std::uint64_t number) const;
  /// Whether the jump that starts in dimension `d` leads the way that it must.
  bool has_direction(const Coordinates& place, std::size_t d) const;
  /// Whether the jumps of `place` break no rule of placement. It saves asking the model.
  bool allows(const Coordinates& place) const;
  /// The fixed and the searched jumps together, as a config lists them.
  Value jumps_at(const Coordinates& place) const;
};

}  // namespace oddsmith::tune

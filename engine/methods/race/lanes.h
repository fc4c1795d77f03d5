#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "methods/race/safe_bounds.h"
#include "models/race/course.h"

namespace oddsmith::race {

/// Races that are played side by side. They fit in the first-level cache, and a row's size is no
/// power of two, so that rows do not compete for the same lines.
inline constexpr std::size_t kSlots = 120;
inline constexpr std::size_t kCarFields = sizeof(Car) / sizeof(double);

/// One number for each slot.
struct alignas(64) SlotRow {
  std::array<double, kSlots> at{};
};

/// Racers, each a race within a phase, field by field in the first `count` slots.
struct Lanes {
  void read(std::size_t slot, Car& car) const;
  Dice dice(std::size_t slot) const { return {dice_low[slot], dice_high[slot]}; }
  void put(std::size_t slot, const Car& car, const Dice& dice, std::uint32_t game);
  /// Gives up `slot`, into which the last racer moves.
  void remove(std::size_t slot);

  std::array<SlotRow, kCarFields> cars;
  alignas(64) std::array<std::uint64_t, kSlots> dice_low{};
  alignas(64) std::array<std::uint64_t, kSlots> dice_high{};
  std::array<std::uint32_t, kSlots> games{};
  std::size_t count = 0;
};

/// A deal that never changes, as the counts of the steps of share_of that give an energy ball, and
/// a ball in the car's path.
struct Cuts {
  Cuts(const Deal& deal, double contact);

  std::int64_t energy;
  std::int64_t touch;
};

/// All that the next ball of every slot depends on.
struct LaneRules {
  /// No expression must be evaluated between balls.
  bool is_steady() const { return safe_covers_until && !deal_varies; }

  const Course& course;
  SafeBounds safe;
  bool safe_covers_until = false;  ///< `until` does not hold within `safe`.
  bool deal_varies = false;
  bool spreads = false;
  bool keeps_band = false;
  bool keeps_swing = false;
  std::optional<Cuts> cuts;  ///< For a passive driver under steady rules.
  const SlotRow* spacing = nullptr;
  const SlotRow* spread = nullptr;
  const SlotRow* energy = nullptr;
  const SlotRow* obstacle = nullptr;
};

/// A slot that needs the scalar rules.
struct Halt {
  std::uint32_t slot = 0;
  /// Its racer has played a ball and left the SafeBounds. Otherwise its next ball is one that lanes
  /// cannot play: the driver may brake, the energy may run out, or a number is wrong.
  bool played = false;
};

/// Plays balls to the same bits as Course::draw and Course::drive: one for every racer, or many if
/// the rules are steady. `halts` come in the order of their slots.
void drive_lanes(const LaneRules& rules, Lanes& lanes, std::vector<Halt>& halts);

/// One operation on rows. kIf takes three; others take one or two and repeat the first.
struct LaneStep {
  Op op = Op::kAdd;
  std::array<const SlotRow*, 3> operands{};
  SlotRow* result = nullptr;
};

/// Computes the first `count` slots. Returns false if some step's result is not finite.
bool compute_lanes(std::span<const LaneStep> steps, std::size_t count);

/// The first `count` slots of `row` that are not 0, rising.
void find_set(const SlotRow& row, std::size_t count, std::vector<std::size_t>& slots);

}  // namespace oddsmith::race

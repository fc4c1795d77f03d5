#include "models/race/lanes.h"

#include <cstring>

namespace oddsmith::race {

Racer Lanes::get(std::size_t slot) const {
  Racer racer{.dice = {dice_low[slot], dice_high[slot]}, .game = games[slot]};
  auto* bytes = reinterpret_cast<std::byte*>(&racer.car);
#pragma GCC unroll 16
  for (std::size_t field = 0; field < kCarFields; ++field) {
    std::memcpy(bytes + field * sizeof(double), &cars[field].at[slot], sizeof(double));
  }
  return racer;
}

void Lanes::put(std::size_t slot, const Car& car, const Dice& dice, std::uint32_t game) {
  const auto* bytes = reinterpret_cast<const std::byte*>(&car);
#pragma GCC unroll 16
  for (std::size_t field = 0; field < kCarFields; ++field) {
    std::memcpy(&cars[field].at[slot], bytes + field * sizeof(double), sizeof(double));
  }
  dice_low[slot] = dice.low;
  dice_high[slot] = dice.high;
  games[slot] = game;
}

}  // namespace oddsmith::race

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "models/race/constants.h"

namespace oddsmith::race {

enum class Key : std::uint8_t { kLeft, kRight, kUp, kDown };
inline constexpr std::array<std::string_view, 4> kKeyNames{"left", "right", "up", "down"};

/// The car just after a press. It starts at (0, 0); right is +x and up is +y.
/// A number beyond the range of a double is infinite.
struct Press {
  std::int64_t number = 0;  ///< From 1.
  Key key = Key::kLeft;
  double time = 0;
  double x = 0;
  double y = 0;
  double vx = 0;
  double vy = 0;
};

/// `keys = { cycle, every, presses }`. Every function may throw InputError.
class KeyScript {
 public:
  KeyScript(const Value& keys, Scope& scope);

  std::int64_t presses(Inputs inputs) const;
  /// Follows the motion in closed form from press to press, and shows each to `visit`.
  void play(const Constants& constants, Inputs inputs,
            const std::function<void(const Press&)>& visit) const;
  std::string describe(Inputs inputs) const;

 private:
  std::vector<Key> cycle_;
  Expr every_;
  Expr presses_;
};

}  // namespace oddsmith::race

#include <cstddef>

#include "models/race/lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/race/drive_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::race::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kReals;
constexpr hn::RebindToUnsigned<decltype(kReals)> kWords;
using Real = hn::Vec<decltype(kReals)>;
using Word = hn::Vec<decltype(kWords)>;
using Mask = hn::Mask<decltype(kReals)>;

HWY_INLINE Real all(double value) { return hn::Set(kReals, value); }
HWY_INLINE Real one_if(Mask mask) { return hn::IfThenElseZero(mask, all(1)); }
HWY_INLINE Mask between(Real value, double low, double high) {
  return hn::And(value >= all(low), value <= all(high));
}

/// Dice::next and share_of.
struct LaneDice {
  Word low;
  Word high;

  HWY_INLINE Real share() {
    const Word word = hn::RotateRight<64 - 17>(low + high) + low;
    high = hn::Xor(high, low);
    low = hn::Xor(hn::Xor(hn::RotateRight<64 - 49>(low), high), hn::ShiftLeft<21>(high));
    high = hn::RotateRight<64 - 28>(high);
    return hn::Or(hn::BitCast(kReals, hn::ShiftRight<12>(word)), all(1)) - all(1);
  }
};

/// One vector's worth of cars.
struct Cars {
  Lanes& lanes;
  std::size_t slot;

  HWY_INLINE double* field(std::size_t offset) const {
    return &lanes.cars[offset / sizeof(double)].at[slot];
  }
  HWY_INLINE Real get(std::size_t offset) const { return hn::Load(kReals, field(offset)); }
  HWY_INLINE void set(std::size_t offset, Real value) const {
    hn::Store(value, kReals, field(offset));
  }
  HWY_INLINE void add(std::size_t offset, Real value) const { set(offset, get(offset) + value); }
};

/// One vector's worth of balls, and what comes of them.
struct Balls {
  Real spacing;
  Real offset;
  Mask is_energy;
  Mask touches;
  Mask steers;
  Mask aside;
};

/// A copy of the rules that the compiler knows no store to change.
struct Drive {
  explicit Drive(const LaneRules& lane_rules)
      : rules(lane_rules),
        c(rules.course.constants()),
        band(rules.course.band()),
        log_steps(rules.course.log_steps()),
        horizon(rules.course.steering().horizon()),
        keys_lag(rules.course.keys_lag()),
        deal_varies(rules.course.phases()[rules.phase].deal_varies()),
        spreads(rules.course.phases()[rules.phase].spreads()),
        skilled(rules.course.skilled()) {}

  HWY_INLINE Balls draw(std::size_t slot, LaneDice& dice) const {
    const auto load = [&](const Row* row) HWY_ATTR { return hn::Load(kReals, &row->at[slot]); };
    const Real energy = load(rules.energy);
    const Real total = energy + load(rules.obstacle);
    const Mask none = hn::FirstN(kReals, 0);
    Balls balls{load(rules.spacing), all(0), dice.share() * total < energy, none, none, none};
    if (spreads) balls.offset = dice.share() * load(rules.spread);
    balls.touches = balls.offset <= all(c.contact());
    if (deal_varies) {
      const Mask lengths = hn::And(between(balls.spacing, 1 / kLargestNumber, kLargestNumber),
                                   between(load(rules.spread), 0, kLargestNumber));
      const Mask weights = hn::And(hn::Min(energy, load(rules.obstacle)) >= all(0),
                                   hn::And(total > all(0), total < all(kInfinity)));
      balls.aside = hn::Not(hn::And(lengths, weights));
    }
    return balls;
  }

  HWY_INLINE Real shift(Real time) const {
    const Real pushed = hn::Min(time, all(c.side_time));
    return all(c.side_acceleration) * pushed * (time - pushed * all(0.5));
  }

  /// The skilled driver, where steering alone settles the matter.
  HWY_INLINE void steer(Real speed, LaneDice& dice, Balls& balls) const {
    const Mask alert = dice.share() >= all(c.slip);
    const Mask fits = hn::And(balls.offset <= all(c.screen_width / 2 - c.ball_radius),
                              balls.spacing >= all(c.ball_radius - c.car));
    const Real distance = hn::IfThenElseZero(fits, hn::Min(balls.spacing, all(horizon)));
    const Real time_left = distance / speed - all(c.reaction);
    balls.steers =
        hn::And(hn::And(alert, time_left > all(0)), hn::Xor(balls.touches, balls.is_energy));

    const Mask collects =
        hn::And(balls.is_energy, balls.offset - shift(time_left) <= all(c.contact()));
    // An obstacle is surely missed if the car is clear of it before drawing level with its rim.
    const Real time_to_rim = hn::Max(time_left - all(c.ball_radius) / speed, all(0));
    const Mask clears = balls.offset + shift(time_to_rim) > all(c.contact());
    const Mask unsure = hn::AndNot(hn::Or(balls.is_energy, clears), balls.steers);
    balls.aside = hn::Or(balls.aside, keys_lag ? balls.steers : unsure);
    balls.touches =
        hn::Or(hn::And(balls.steers, collects), hn::AndNot(balls.steers, balls.touches));
  }

  HWY_INLINE static Real effect(const Balls& balls, double energy, double obstacle, double miss) {
    return hn::IfThenElse(balls.touches,
                          hn::IfThenElse(balls.is_energy, all(energy), all(obstacle)), all(miss));
  }

  HWY_INLINE void keep_time(const Cars& cars, const Balls& balls, Real speed) const {
    const Real time = balls.spacing / speed;
    cars.add(offsetof(Car, time), time);
    if (rules.keeps_band) {
      cars.add(offsetof(Car, band_time),
               hn::IfThenElseZero(between(speed, band[0], band[1]), time));
    }
    if (!rules.keeps_swing) return;
    const Real log_speed = cars.get(offsetof(Car, log_speed));
    cars.add(offsetof(Car, swing_time), time);
    cars.add(offsetof(Car, swing_sum), time * log_speed);
    cars.add(offsetof(Car, swing_squares), time * log_speed * log_speed);
    cars.add(offsetof(Car, log_speed), effect(balls, log_steps[0], log_steps[1], 0));
  }

  LaneRules rules;
  Constants c;
  Band band;
  std::array<double, 3> log_steps;
  double horizon;
  bool keys_lag;
  bool deal_varies;
  bool spreads;
  bool skilled;
};

HWY_NOINLINE void set_aside(Mask mask, const Cars& cars, std::vector<SetAside>& aside) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(kReals, mask, bits.data());
  for (unsigned left = bits[0]; left != 0; left &= left - 1) {
    const std::size_t slot = cars.slot + static_cast<std::size_t>(std::countr_zero(left));
    if (slot < cars.lanes.count) aside.push_back({slot, cars.lanes.get(slot)});
  }
}

void drive(const LaneRules& rules, Lanes& lanes, std::vector<SetAside>& aside) {
  const Drive drive(rules);
  const std::size_t count = lanes.count;
  for (std::size_t slot = 0; slot < count; slot += hn::Lanes(kReals)) {
    const Cars cars{lanes, slot};
    LaneDice dice{hn::Load(kWords, &lanes.dice_low[slot]),
                  hn::Load(kWords, &lanes.dice_high[slot])};
    const Real speed = cars.get(offsetof(Car, speed));
    Balls balls = drive.draw(slot, dice);
    if (drive.skilled) drive.steer(speed, dice, balls);

    const Real new_speed = speed * Drive::effect(balls, 1 + drive.c.boost, 1 - drive.c.penalty, 1);
    const Real road = cars.get(offsetof(Car, road)) + balls.spacing;
    const Real passed = cars.get(offsetof(Car, balls)) + all(1);
    const Mask goes_on = hn::And(hn::And(road < cars.get(offsetof(Car, reach)) * all(1 - kTie),
                                         passed < all(drive.rules.max_balls)),
                                 between(new_speed, kSlowest, kFastest));
    const Mask played = hn::AndNot(balls.aside, goes_on);
    if (HWY_UNLIKELY(!hn::AllTrue(kReals, played))) set_aside(hn::Not(played), cars, aside);

    hn::Store(dice.low, kWords, &lanes.dice_low[slot]);
    hn::Store(dice.high, kWords, &lanes.dice_high[slot]);
    drive.keep_time(cars, balls, speed);
    cars.set(offsetof(Car, speed), new_speed);
    cars.set(offsetof(Car, road), road);
    cars.set(offsetof(Car, balls), passed);
    cars.set(offsetof(Car, top_speed), hn::Max(cars.get(offsetof(Car, top_speed)), new_speed));
    cars.add(offsetof(Car, obstacles), one_if(hn::AndNot(balls.is_energy, balls.touches)));
    if (drive.skilled) cars.add(offsetof(Car, presses), one_if(balls.steers));
  }
}

}  // namespace
}  // namespace oddsmith::race::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::race {

HWY_EXPORT(drive);

void drive_lanes(const LaneRules& rules, Lanes& lanes, std::vector<SetAside>& aside) {
  HWY_DYNAMIC_DISPATCH(drive)(rules, lanes, aside);
}

}  // namespace oddsmith::race
#endif

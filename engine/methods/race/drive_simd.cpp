#include <algorithm>
#include <cstddef>

#include "methods/race/lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/race/drive_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::race::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kReals;
constexpr hn::RebindToUnsigned<decltype(kReals)> kWords;
using Real = hn::Vec<decltype(kReals)>;
using WordVector = hn::Vec<decltype(kWords)>;
using Mask = hn::Mask<decltype(kReals)>;

constexpr int kSprint = 16;
/// The most balls of one vector between two looks at the stop token.
constexpr int kLongRun = 4096;

HWY_INLINE Real all(double value) { return hn::Set(kReals, value); }
HWY_INLINE Mask between(Real value, double low, double high) {
  return hn::And(value >= all(low), value <= all(high));
}

/// Dice::next and share_of.
struct LaneDice {
  WordVector low;
  WordVector high;

  /// The 52 bits that share_of reads.
  HWY_INLINE WordVector steps() {
    const WordVector word = low + high;
    high = hn::Xor(high, low);
    low = hn::Xor(hn::Xor(hn::RotateRight<64 - 24>(low), high), hn::ShiftLeft<16>(high));
    high = hn::RotateRight<64 - 37>(high);
    return hn::ShiftRight<12>(word);
  }
  HWY_INLINE Real share() { return hn::Or(hn::BitCast(kReals, steps()), all(1)) - all(1); }
  HWY_INLINE Mask under(std::int64_t end) {
    constexpr hn::RebindToSigned<decltype(kReals)> kWholes;
    return hn::RebindMask(kReals, hn::BitCast(kWholes, steps()) < hn::Set(kWholes, end));
  }
};

/// One vector's worth of racers, held in registers. Only a skilled driver has `presses`, and only
/// a watched race the sums over time.
template <bool kSkilled, bool kWatched>
struct Racers {
  /// Calls `move` with each register and its place on the lanes.
  template <typename Move>
  HWY_INLINE void each(Lanes& lanes, std::size_t slot, Move move) {
    const auto place = [&](std::size_t offset) {
      return &lanes.cars[offset / sizeof(double)].at[slot];
    };
    move(kWords, dice.low, &lanes.dice_low[slot]);
    move(kWords, dice.high, &lanes.dice_high[slot]);
    move(kReals, speed, place(offsetof(Car, speed)));
    move(kReals, balls, place(offsetof(Car, balls)));
    move(kReals, road, place(offsetof(Car, road)));
    move(kReals, time, place(offsetof(Car, time)));
    move(kReals, obstacles, place(offsetof(Car, obstacles)));
    move(kReals, top_speed, place(offsetof(Car, top_speed)));
    if (kSkilled) move(kReals, presses, place(offsetof(Car, presses)));
    if (!kWatched) return;
    move(kReals, band_time, place(offsetof(Car, band_time)));
    move(kReals, log_speed, place(offsetof(Car, log_speed)));
    move(kReals, swing_time, place(offsetof(Car, swing_time)));
    move(kReals, swing_sum, place(offsetof(Car, swing_sum)));
    move(kReals, swing_squares, place(offsetof(Car, swing_squares)));
  }

  LaneDice dice;
  Real speed, balls, road, time, obstacles, top_speed, presses;
  Real band_time, log_speed, swing_time, swing_sum, swing_squares;
};

struct Load {
  template <typename Tag, typename Vector, typename Number>
  HWY_INLINE void operator()(Tag tag, Vector& vector, const Number* place) const {
    vector = hn::Load(tag, place);
  }
};

/// Stores the lanes of `which`, and leaves the others as they are.
struct Store {
  template <typename Tag, typename Vector, typename Number>
  HWY_INLINE void operator()(Tag tag, Vector vector, Number* place) const {
    hn::Store(hn::IfThenElse(hn::RebindMask(tag, which), vector, hn::Load(tag, place)), tag, place);
  }
  Mask which;
};

/// One vector's worth of balls, and what comes of them.
struct Balls {
  Real spacing;
  Real offset;
  Mask is_energy;
  Mask touches;
  Mask steers;
  Mask unplayable;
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
        up(1 + c.boost),
        down(1 - c.penalty),
        contact(c.contact()) {}

  HWY_INLINE Balls draw(std::size_t slot, LaneDice& dice) const {
    const auto load = [&](const SlotRow* row) HWY_ATTR { return hn::Load(kReals, &row->at[slot]); };
    const Real energy = load(rules.energy);
    const Real total = energy + load(rules.obstacle);
    const Mask none = hn::FirstN(kReals, 0);
    Balls balls{load(rules.spacing), all(0), dice.share() * total < energy, none, none, none};
    if (rules.spreads) balls.offset = dice.share() * load(rules.spread);
    balls.touches = balls.offset <= all(contact);
    if (rules.deal_varies) {
      const Mask lengths = hn::And(between(balls.spacing, 1 / kLargestNumber, kLargestNumber),
                                   between(load(rules.spread), 0, kLargestNumber));
      const Mask weights = hn::And(hn::Min(energy, load(rules.obstacle)) >= all(0),
                                   hn::And(total > all(0), total < all(kInfinity)));
      balls.unplayable = hn::Not(hn::And(lengths, weights));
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

    const Mask collects = hn::And(balls.is_energy, balls.offset - shift(time_left) <= all(contact));
    // An obstacle is surely missed if the car is clear of it before drawing level with its rim.
    const Real time_to_rim = hn::Max(time_left - all(c.ball_radius) / speed, all(0));
    const Mask clears = balls.offset + shift(time_to_rim) > all(contact);
    const Mask unsure = hn::AndNot(hn::Or(balls.is_energy, clears), balls.steers);
    balls.unplayable = hn::Or(balls.unplayable, keys_lag ? balls.steers : unsure);
    balls.touches =
        hn::Or(hn::And(balls.steers, collects), hn::AndNot(balls.steers, balls.touches));
  }

  template <bool kMayMiss>
  HWY_INLINE static Real effect(const Balls& balls, Real energy, Real obstacle, Real miss) {
    const Real touched = hn::IfThenElse(balls.is_energy, energy, obstacle);
    return kMayMiss ? hn::IfThenElse(balls.touches, touched, miss) : touched;
  }

  /// All of a ball's effects but on the counts of balls and presses, and on the top speed.
  template <bool kMayMiss, bool kSkilled, bool kWatched>
  HWY_INLINE void pass(const Balls& balls, Racers<kSkilled, kWatched>& cars) const {
    const Real time = balls.spacing / cars.speed;
    if (kWatched && rules.keeps_band) {
      cars.band_time += hn::IfThenElseZero(between(cars.speed, band[0], band[1]), time);
    }
    if (kWatched && rules.keeps_swing) {
      cars.swing_time += time;
      cars.swing_sum += time * cars.log_speed;
      cars.swing_squares += time * cars.log_speed * cars.log_speed;
      cars.log_speed += effect<kMayMiss>(balls, all(log_steps[0]), all(log_steps[1]), all(0));
    }
    cars.time += time;
    cars.road += balls.spacing;
    cars.speed *= effect<kMayMiss>(balls, all(up), all(down), all(1));
    cars.obstacles += effect<kMayMiss>(balls, all(0), all(1), all(0));
  }

  /// For cars whose speed has been from `slowest` to `fastest`.
  template <typename Cars>
  HWY_INLINE Mask is_calm(const Cars& cars, Real slowest, Real fastest) const {
    const SafeBounds& safe = rules.safe;
    return hn::And(
        hn::And(slowest > all(safe.slowest), fastest < all(safe.ends[kSpeed])),
        hn::And(hn::And(cars.balls < all(safe.ends[kBalls]), cars.road < all(safe.ends[kRoad])),
                cars.time < all(safe.ends[kTime])));
  }

  LaneRules rules;
  Constants c;
  Band band;
  std::array<double, 3> log_steps;
  double horizon;
  bool keys_lag;
  double up;
  double down;
  double contact;
};

HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(kReals, mask, bits.data());
  return bits[0];
}

HWY_INLINE Mask live_at(const Lanes& lanes, std::size_t slot) {
  return hn::FirstN(kReals, std::min(lanes.count - slot, hn::Lanes(kReals)));
}

/// The energy surely lasts for any road under this.
HWY_INLINE Real last_road_at(const Lanes& lanes, std::size_t slot) {
  const SlotRow& reach = lanes.cars[offsetof(Car, reach) / sizeof(double)];
  return hn::Load(kReals, &reach.at[slot]) * all(1 - kTie);
}

/// Comparisons are half the cost of a passive driver's ball. So this plays kSprint balls at a time
/// without any, and keeps them only if every racer of the vector stayed calm throughout.
template <bool kMayMiss, bool kWatched>
HWY_INLINE void sprint(const Drive& drive, const Cuts& cuts, Lanes& lanes, std::size_t slot) {
  const Mask live = live_at(lanes, slot);
  Racers<false, kWatched> cars{};
  cars.each(lanes, slot, Load());
  const double furthest = hn::GetLane(hn::MaxOfLanes(kReals, hn::IfThenElseZero(live, cars.balls)));
  const double room = std::clamp<double>(drive.rules.safe.ends[kBalls] - furthest - 1, 0, kLongRun);
  Balls balls{.spacing = all(drive.rules.spacing->at[0])};
  for (int left = static_cast<int>(room); left > 0; left -= kSprint) {
    const int length = std::min(left, kSprint);
    Real slowest = all(kInfinity);
    Real fastest = all(0);
    for (int ball = 0; ball < length; ++ball) {
      balls.is_energy = cars.dice.under(cuts.energy);
      if (kMayMiss) balls.touches = cars.dice.under(cuts.touch);
      drive.pass<kMayMiss>(balls, cars);
      slowest = hn::Min(slowest, cars.speed);
      fastest = hn::Max(fastest, cars.speed);
    }
    cars.balls += all(length);
    cars.top_speed = hn::Max(cars.top_speed, fastest);
    const Mask safe =
        hn::And(drive.is_calm(cars, slowest, fastest), cars.road < last_road_at(lanes, slot));
    if (!hn::AllFalse(kReals, hn::AndNot(safe, live))) return;
    cars.each(lanes, slot, Store{live});
  }
}

template <bool kMayMiss, bool kWatched>
HWY_NOINLINE void sprint_all(const LaneRules& rules, const Cuts& cuts, Lanes& lanes) {
  const Drive drive(rules);
  for (std::size_t slot = 0; slot < lanes.count; slot += hn::Lanes(kReals)) {
    sprint<kMayMiss, kWatched>(drive, cuts, lanes, slot);
  }
}

/// Plays up to `most` balls on one vector, stopping with the first that halts one of its racers.
template <bool kSkilled, bool kWatched>
HWY_INLINE void drive_vector(const Drive& drive, int most, Lanes& lanes, std::size_t slot,
                             std::vector<Halt>& halts) {
  const Mask live = live_at(lanes, slot);
  const Real last_road = last_road_at(lanes, slot);
  Racers<kSkilled, kWatched> cars{};
  cars.each(lanes, slot, Load());
  Mask played = live;
  Mask safe = live;
  for (int ball = 0; ball < most; ++ball) {
    LaneDice dice = cars.dice;
    Balls balls = drive.draw(slot, dice);
    if (kSkilled) drive.steer(cars.speed, dice, balls);
    const Mask playable = hn::AndNot(balls.unplayable, cars.road + balls.spacing < last_road);
    if (HWY_UNLIKELY(!hn::AllFalse(kReals, hn::AndNot(playable, live)))) {
      cars.each(lanes, slot, Store{live});
      played = hn::And(live, playable);
      ball = most;
    }
    cars.dice = dice;
    drive.pass<true>(balls, cars);
    cars.balls += all(1);
    cars.top_speed = hn::Max(cars.top_speed, cars.speed);
    if (kSkilled) cars.presses += hn::IfThenElseZero(balls.steers, all(1));
    safe = drive.is_calm(cars, cars.speed, cars.speed);
    if (HWY_UNLIKELY(!hn::AllFalse(kReals, hn::AndNot(safe, live)))) break;
  }
  cars.each(lanes, slot, Store{played});
  const unsigned played_bits = bits_of(played);
  for (unsigned left = bits_of(hn::AndNot(hn::And(played, safe), live)); left != 0;
       left &= left - 1) {
    const int lane = std::countr_zero(left);
    halts.push_back({static_cast<std::uint32_t>(slot + lane), (played_bits >> lane) % 2 == 1});
  }
}

template <bool kSkilled, bool kWatched>
HWY_NOINLINE void drive_all(const LaneRules& rules, Lanes& lanes, std::vector<Halt>& halts) {
  const Drive drive(rules);
  const int most = !rules.is_steady() ? 1 : rules.cuts ? kSprint : kLongRun;
  for (std::size_t slot = 0; slot < lanes.count; slot += hn::Lanes(kReals)) {
    drive_vector<kSkilled, kWatched>(drive, most, lanes, slot, halts);
  }
}

void drive(const LaneRules& rules, Lanes& lanes, std::vector<Halt>& halts) {
  const bool watched = rules.keeps_band || rules.keeps_swing;
  if (rules.cuts) {
    const auto spread = watched ? sprint_all<true, true> : sprint_all<true, false>;
    const auto ahead = watched ? sprint_all<false, true> : sprint_all<false, false>;
    (rules.spreads ? spread : ahead)(rules, *rules.cuts, lanes);
  }
  const auto skilled = watched ? drive_all<true, true> : drive_all<true, false>;
  const auto passive = watched ? drive_all<false, true> : drive_all<false, false>;
  (rules.course.skilled() ? skilled : passive)(rules, lanes, halts);
}

}  // namespace
}  // namespace oddsmith::race::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::race {

HWY_EXPORT(drive);

void drive_lanes(const LaneRules& rules, Lanes& lanes, std::vector<Halt>& halts) {
  halts.clear();
  HWY_DYNAMIC_DISPATCH(drive)(rules, lanes, halts);
}

}  // namespace oddsmith::race
#endif

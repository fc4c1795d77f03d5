#include "program/native/loops.h"

#include <algorithm>
#include <array>
#include <deque>

namespace oddsmith::native {
namespace {

constexpr int kMaxUnrolledPasses = 256;
/// An unrolled loop looks whether any lane is left in it after so many passes, or instructions.
constexpr int kPassesBetweenLooks = 5;
constexpr std::size_t kSizeBetweenLooks = 64;
/// A loop that has more passes than this is unrolled only while it stays this small.
constexpr int kFewPasses = 16;
constexpr std::size_t kSmallLoop = 600;
/// About what it costs to leave a loop and come back, in instructions.
constexpr std::size_t kCostOfRefill = 60;

bool covers(const IrValue& assumed, const IrValue& found) {
  return found.is_within(assumed.low, assumed.high) && (found.lists & ~assumed.lists) == 0;
}

}  // namespace

LoopWriter::LoopWriter(CodePath& path, FlowWriter& flow)
    : path_(path), flow_(flow), ir_(path.ir), passes_(ir_.slot("i64")) {}

void LoopWriter::loop(const LoopPlan& plan, const Pass& pass) {
  flow_.block(plan.live_after, [&](Join& done) {
    const bool may_unroll = ir_.has_lanes() && !rolled_.contains(plan.identity);
    if (!may_unroll || !unroll(plan, pass, done)) roll(plan, pass, done);
  });
}

void LoopWriter::count_up(const void* identity, const IrValue& first, const IrValue& end,
                          const std::function<void(const IrValue&)>& body) {
  const StateKey counter = flow_.new_scratch();
  path_.state[counter] = path_.as_int(first);
  loop({.identity = identity, .unrolled_size = 2 * kSmallLoop}, [&](Join&, Join& done) {
    const IrValue is_over = path_.at_most(end, path_.state.at(counter));
    flow_.branch(is_over, nullptr, {[&] { flow_.jump(done); }}, {});
    if (!path_.is_reachable) return;
    const IrValue now = path_.as_int(path_.state.at(counter));
    body(now);
    IrValue next = now.is_constant() ? now : ir_.binary("add", now, int_constant(1));
    next.low = now.low + 1;
    next.high = std::min(now.high, end.high - 1) + 1;
    path_.state[counter] = next;
  });
  path_.state.erase(counter);
}

bool LoopWriter::unroll(const LoopPlan& plan, const Pass& pass, Join& done) {
  const FlowWriter::Savepoint start = flow_.savepoint();
  const std::size_t parkings = parkings_.size();
  const std::size_t first_size = ir_.instructions();
  // Few lanes make the last passes over a list of varying length, so those may be jumped over.
  std::deque<FlowWriter::Excursion> tails;
  std::string beyond;
  std::size_t size_at_look = first_size;
  bool is_over = false;
  for (int passes = 1; passes <= kMaxUnrolledPasses; ++passes) {
    flow_.block(plan.live_in, [&](Join& again) { pass(again, done); });
    is_over = !path_.is_reachable && parkings_.size() == parkings;
    const std::size_t limit = passes <= kFewPasses ? plan.unrolled_size : kSmallLoop;
    if (is_over || parkings_.size() > parkings || ir_.instructions() - first_size > limit) break;
    const bool is_due =
        passes % kPassesBetweenLooks == 0 || ir_.instructions() - size_at_look >= kSizeBetweenLooks;
    if (!is_due || path_.mask.is_same(start.mask)) continue;
    size_at_look = ir_.instructions();
    if (beyond.empty()) beyond = ir_.new_label();
    path_.write_back();
    const std::string tail = ir_.new_label();
    ir_.line("br i1 {}, label %{}, label %{}", ir_.any(path_.mask), tail, beyond);
    ir_.begin_block(tail);
    tails.emplace_back(flow_, false);
  }
  while (!tails.empty()) tails.pop_back();
  if (!is_over) {
    flow_.restore(start);
    parkings_.resize(parkings);
  } else if (!beyond.empty()) {
    ir_.jump_into(beyond);
  }
  return is_over;
}

void LoopWriter::roll(const LoopPlan& plan, const Pass& pass, Join& done) {
  flow_.block(plan.live_in, [](Join&) {});  // Drops what the loop does not need.
  path_.write_back();
  GameState varying;
  for (auto& [key, value] : path_.state) {
    // A test may have pinned a named value, whose register those other games will overwrite.
    if (plan.refills && value.is_constant()) value.name = 0;
    // A parked lane must keep all that it has, since other games come the same way meanwhile.
    if (plan.refills && !value.is_constant() && value.name >= first_name_of_games_) {
      varying[key] = value;
    }
  }
  // What held the last time is a good guess, and spares nested loops most of their rounds.
  for (const auto& [key, fact] : rolled_[plan.identity]) {
    const auto found = path_.state.find(key);
    if (fact.is_list) continue;
    if (found != path_.state.end()) {
      varying[key] = either_fact(found->second, fact);
    } else if (key.kind == StateKey::Kind::kList &&
               path_.state.contains({key.kind, key.index, 0})) {
      varying[key] = fact;
    }
  }
  const FlowWriter::Savepoint start = flow_.savepoint();
  const std::size_t parkings = parkings_.size();
  for (int round = 0; !try_rolling(plan, pass, done, varying, round); ++round) {
    flow_.restore(start);
    parkings_.resize(parkings);
  }
  rolled_[plan.identity] = std::move(varying);
  path_.is_reachable = false;
}

/// Gives each varying value a slot, and stores what the lanes that enter have.
LoopWriter::Slots LoopWriter::enter(const GameState& varying, const std::string& lanes,
                                    bool refills) {
  Slots slots;
  for (const auto& [key, fact] : varying) {
    const IrType type = slot_type(fact);
    const std::string& slot = slots[key] = ir_.slot(ir_.type(type));
    const auto found = path_.state.find(key);
    const IrValue value =
        found == path_.state.end() ? int_constant(0, type) : path_.as(type, found->second);
    ir_.store(refills ? path_.blend(path_.mask, value, ir_.load(type, slot)) : value, slot);
  }
  ir_.store(refills ? path_.either(path_.mask, ir_.load(IrType::kBit, lanes)) : path_.mask, lanes);
  return slots;
}

/// Returns false, with `varying` widened, if the pass does not keep to it.
bool LoopWriter::try_rolling(const LoopPlan& plan, const Pass& pass, Join& done, GameState& varying,
                             int round) {
  const std::size_t first_size = ir_.instructions();
  const std::size_t first_pass = passes_written_;
  const std::size_t parking = parkings_.size();
  const std::string lanes = ir_.slot(ir_.type(IrType::kBit));
  const std::string idle = ir_.slot("i32");
  const Slots slots = enter(varying, lanes, plan.refills);
  if (plan.refills) {
    parkings_.push_back({.lanes = lanes, .patience = ir_.slot("i32")});
    flow_.park_lanes();
    ir_.line("store i32 0, i32* {}", idle);
  }
  const std::string top = ir_.new_label();
  ir_.jump_into(top);

  const FlowWriter::Excursion excursion(flow_, true);
  for (const auto& [key, fact] : varying) path_.state[key] = load_as(ir_, fact, slots.at(key));
  if (ir_.has_lanes()) path_.mask = ir_.load(IrType::kBit, lanes);
  const GameState head = path_.state;
  flow_.block(plan.live_in, [&](Join& again) { pass(again, done); });
  if (!path_.is_reachable) path_.state.clear(), path_.mask = bit_constant(false);
  path_.write_back();
  if (ir_.has_lanes()) keep_roomy(varying);
  if (widen(varying, head, round)) return false;
  if (!path_.is_reachable && !ir_.has_lanes()) return path_.mask = bit_constant(true), true;

  for (const auto& [key, value] : path_.state) {
    const auto slot = slots.find(key);
    if (slot != slots.end()) ir_.store(path_.as(slot_type(varying.at(key)), value), slot->second);
  }
  if (passes_written_ > first_pass) check_passes();
  if (!ir_.has_lanes()) return ir_.line("br label %{}", top), true;

  const IrValue still_in = path_.still_playing();
  ir_.store(still_in, lanes);
  const std::string goes_on =
      plan.refills ? has_patience(parking, parked_lanes(parking), idle) : ir_.any(still_in);
  const std::string beyond = ir_.new_label();
  ir_.line("br i1 {}, label %{}, label %{}", goes_on, top, beyond);
  ir_.begin_block(beyond);
  if (plan.refills) parkings_[parking].size = ir_.instructions() - first_size;
  return true;
}

/// Gives up the games in which an int has passed kRoomyInt, with one test for all of a sign.
void LoopWriter::keep_roomy(const GameState& varying) {
  std::array<IrValue, 2> bits;  // Of those that may be negative, second.
  for (auto& [key, value] : path_.state) {
    const auto found = varying.find(key);
    if (found == varying.end() || value.type != IrType::kInt || value.is_constant()) continue;
    const IrValue& assumed = found->second;
    if ((assumed.high != kRoomyInt || value.high <= kRoomyInt) &&
        (assumed.low != ~kRoomyInt || value.low >= ~kRoomyInt)) {
      continue;
    }
    if (!assumed.is_within(~kRoomyInt, kRoomyInt) || value.low > kRoomyInt ||
        value.high < ~kRoomyInt)
      continue;
    const bool is_signed = value.low < 0;
    const IrValue own = is_signed ? ir_.binary("add", value, int_constant(kRoomyInt + 1)) : value;
    IrValue& all = bits.at(is_signed);
    all = all.is(0) ? own : ir_.binary("or", all, own);
    value.low = std::max(value.low, ~kRoomyInt);
    value.high = std::min(value.high, kRoomyInt);
  }
  if (!bits[1].is(0))
    bits[0] = ir_.binary("or", bits[0], ir_.binary("lshr", bits[1], int_constant(1)));
  if (!bits[0].is(0))
    path_.require(path_.negation(ir_.binary("icmp sgt", bits[0], int_constant(kRoomyInt))));
}

/// Makes `varying` cover the state at the end of a pass that began with `head`. Returns whether
/// that changed it.
bool LoopWriter::widen(GameState& varying, const GameState& head, int round) {
  bool has_changed = false;
  for (const auto& [key, value] : path_.state) {
    const auto before = head.find(key);
    const bool is_new = before == head.end();
    if (!is_new &&
        (varying.contains(key) ? covers(before->second, value) : before->second.is_same(value))) {
      continue;
    }

    varying[key] = widened(is_new ? value : before->second, value, key, round);
    has_changed = true;
  }
  return has_changed;
}

/// A bound that does not hold moves out to the next of a few steps, so that small numbers, such as
/// a seat or a cell, stay known as small.
IrValue LoopWriter::widened(const IrValue& assumed, const IrValue& found, StateKey key,
                            int round) const {
  IrValue fact = either_fact(assumed, found);
  if (fact.type != IrType::kInt && fact.type != IrType::kBit) return ir_.unknown(fact.type, 0);
  // The clock stays below its limit, which leaves room to add a turn.
  if (key == StateKey{StateKey::Kind::kCounter, 0} && assumed.high <= ir_.most_int() / 2) {
    fact.high = ir_.most_int() / 2 + 1;
    return fact;
  }
  if (fact.is_list || (round == 0 && fact.is_within(~kRoomyInt, kRoomyInt))) return fact;
  if (key.kind == StateKey::Kind::kList && key.cell == 0) {
    if (fact.low < assumed.low) fact.low = 0;
    if (fact.high > assumed.high && round > 2)
      fact.high = std::max(fact.high, path_.most_grown[key.index]);
    return fact;
  }
  constexpr int kPatientRounds = 12;
  const bool is_patient = round < kPatientRounds;
  const bool is_roomy = ir_.has_lanes() && assumed.is_within(~kRoomyInt, kRoomyInt);
  if (fact.low < assumed.low) {
    const std::int64_t least = is_roomy && assumed.low != ~kRoomyInt ? ~kRoomyInt : ir_.least_int();
    fact.low = fact.low >= 0 ? 0 : fact.low >= -1 && is_patient ? -1 : least;
  }
  if (fact.high > assumed.high) {
    const std::int64_t most = is_roomy && assumed.high != kRoomyInt ? kRoomyInt : ir_.most_int();
    const std::int64_t step = fact.high <= 3 ? 3 : 255;
    fact.high = fact.high <= step && is_patient ? step : most;
  }
  return fact;
}

/// The `i1` that tells whether to make another pass. As in the ski rental problem, the loop is left
/// once its idle lanes have cost as much as refilling them will.
std::string LoopWriter::has_patience(std::size_t parking, const IrValue& lanes,
                                     const std::string& idle) {
  const std::string idle_now = ir_.raw("sub i32 {}, {}", ir_.width(), ir_.count_of(lanes));
  const std::string sum = ir_.raw("add i32 {}, {}", ir_.raw("load i32, i32* {}", idle), idle_now);
  ir_.line("store i32 {}, i32* {}", sum, idle);
  const std::string patience = ir_.raw("load i32, i32* {}", parkings_[parking].patience);
  const std::string is_patient = ir_.raw("icmp ult i32 {}, {}", sum, patience);
  return ir_.raw("and i1 {}, {}", is_patient, ir_.any(lanes));
}

IrValue LoopWriter::parked_lanes(std::size_t first) {
  IrValue lanes = bit_constant(false);
  for (std::size_t p = first; p < parkings_.size(); ++p) {
    lanes = path_.either(lanes, ir_.load(IrType::kBit, parkings_[p].lanes));
  }
  return lanes;
}

void LoopWriter::set_patience(std::size_t room) {
  std::size_t around = ir_.instructions() + 2 * kCostOfRefill;
  ir_.fill(room, [&] {
    for (const Parking& parking : parkings_) {
      const std::size_t refill = around - std::min(around, parking.size) + kCostOfRefill;
      ir_.line("store i32 {}, i32* {}", 1 + ir_.width() * refill / parking.size, parking.patience);
      around = parking.size;
    }
  });
}

void LoopWriter::count_pass() {
  ++passes_written_;
  const std::string sum = ir_.raw("add i64 {}, 1", ir_.raw("load i64, i64* {}", passes_));
  ir_.line("store i64 {}, i64* {}", sum, passes_);
}

void LoopWriter::begin_games() {
  first_name_of_games_ = ir_.next_name();
  opening_passes_ = ir_.raw("load i64, i64* {}", passes_);
}

void LoopWriter::reset_passes() { ir_.line("store i64 {}, i64* {}", opening_passes_, passes_); }

void LoopWriter::check_passes() {
  const std::string limit = ir_.raw("load atomic i64, i64* %pass_limit monotonic, align 8");
  const std::string passes = ir_.raw("load i64, i64* {}", passes_);
  ir_.leave_if(ir_.raw("icmp sgt i64 {}, {}", passes, limit), path_.give_up_label);
}

}  // namespace oddsmith::native

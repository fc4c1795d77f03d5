#include "program/native/lane_memory.h"

#include <algorithm>
#include <bit>

#include "program/native/lane_lists.h"

namespace oddsmith::native {
namespace {

// The cells of a list in memory, after its length:
constexpr std::int64_t kRingCell = 1;
constexpr std::int64_t kStartCell = 2;
/// By field. Only its range counts: it is that of the field in all records.
constexpr std::int64_t kFirstRangeCell = 3;
/// By unit, the fields that are not written back yet.
constexpr std::int64_t kFirstHeldCell = kFirstRangeCell + kUnitsOfRing;

/// It lies in the gap after the first ring.
constexpr std::int64_t kSpareUnit = kUnitsOfRing;
/// Fewer constants than this are stored one by one.
constexpr std::size_t kFewestCopiedUnits = 4;

std::int64_t first_unit(const program::WordType& type, std::size_t field) {
  const auto before = std::span(type.fields).first(field);
  return std::ssize(before) + std::ranges::count_if(before, &program::WordType::is_real);
}

/// A power of two, so that no record wraps around its ring.
std::int64_t units_of_record(const program::WordType& type) {
  const auto used = static_cast<std::uint64_t>(first_unit(type, type.fields.size()));
  return static_cast<std::int64_t>(std::bit_ceil(used));
}

IrValue units_of(IrWriter& ir, const program::WordType& type, const IrValue& records) {
  const std::int64_t units = units_of_record(type);
  if (records.is_constant()) return int_constant(records.low * units);
  return units == 1 ? records : ir.binary("mul", records, int_constant(units));
}

/// It may wrap around, which the ring's size divides.
IrValue wrapping_sum(IrWriter& ir, const IrValue& a, const IrValue& b) {
  if (a.is_constant() && b.is_constant()) return int_constant((a.low + b.low) % kUnitsOfRing);
  return a.is(0) ? b : b.is(0) ? a : ir.binary("add", a, b);
}

}  // namespace

std::int64_t LaneMemoryWriter::capacity(const WordType& type) {
  return kUnitsOfRing / units_of_record(type);
}

void LaneMemoryWriter::create(std::int64_t number, std::uint64_t others) {
  using program::Operation;
  if (std::popcount(others) >= kRingsOfLane) throw Unsuited("it has too many long lists");
  IrValue free = int_constant(INT32_MAX);
  for (const std::int64_t other : numbers_in(others)) {
    const IrValue bit = operations_.apply(Operation::kShiftLeft, int_constant(1),
                                          path_.state.at(cell_key(other, kRingCell)));
    free = operations_.apply(Operation::kBitAnd, free,
                             operations_.apply(Operation::kBitXor, bit, int_constant(INT32_MAX)));
  }
  IrValue ring = int_constant(std::countr_zero(static_cast<std::uint32_t>(free.low)));
  if (!free.is_constant()) {
    const IrValue below = ir_.binary("and", ir_.binary("sub", free, int_constant(1)),
                                     ir_.binary("xor", free, int_constant(-1)));
    ring = ir_.intrinsic("ctpop", {below});
    ring.low = 0;
    ring.high = std::popcount(others);
  }
  path_.state[cell_key(number, kRingCell)] = ring;
  path_.state[cell_key(number, kStartCell)] = int_constant(0);
}

/// Whatever a lane holds, the place lies in that lane's own memory.
LaneMemoryWriter::RingPlace LaneMemoryWriter::place_of(const WordType& type, const IrValue& list,
                                                       const IrValue& position) {
  const auto cell_of = [&](std::int64_t cell) {
    std::optional<IrValue> found;
    for (const std::int64_t number : numbers_in(list.lists)) {
      const IrValue value = path_.state.at(cell_key(number, cell));
      found = found ? path_.select(path_.equal(list, int_constant(number)), value, *found) : value;
    }
    return path_.as_int(found.value_or(int_constant(0)));
  };
  const IrValue ring = ir_.binary("and", cell_of(kRingCell), int_constant(kRingsOfLane - 1));
  const IrValue of_lane = ir_.binary("mul", ir_.lane_numbers(), int_constant(kRingSpacing));
  const IrValue offset =
      wrapping_sum(ir_, cell_of(kStartCell), units_of(ir_, type, path_.as_int(position)));
  return {
      ir_.binary("add", ir_.binary("mul", ring, int_constant(kRingSpacing * ir_.width())), of_lane),
      ir_.binary("and", offset, int_constant(kUnitsOfRing - 1))};
}

IrValue LaneMemoryWriter::unit_of(const WordType& type, const IrValue& list,
                                  const IrValue& position, std::size_t field) {
  const RingPlace place = place_of(type, list, position);
  return ir_.binary("add", ir_.binary("add", place.ring, int_constant(first_unit(type, field))),
                    place.offset);
}

std::optional<IrValue> LaneMemoryWriter::range_of(const IrValue& list, std::size_t field) const {
  std::optional<IrValue> range;
  for (const std::int64_t number : numbers_in(list.lists)) {
    const auto cell =
        path_.state.find(cell_key(number, kFirstRangeCell + static_cast<std::int64_t>(field)));
    if (cell != path_.state.end()) range = range ? either_fact(*range, cell->second) : cell->second;
  }
  return range;
}

void LaneMemoryWriter::note_range(const IrValue& list, std::size_t field, const IrValue& value) {
  if (value.type == IrType::kReal) return;
  for (const std::int64_t number : numbers_in(list.lists)) {
    const StateKey key = cell_key(number, kFirstRangeCell + static_cast<std::int64_t>(field));
    const auto cell = path_.state.find(key);
    const bool is_first = cell == path_.state.end();
    if (!is_first && value.is_within(cell->second.low, cell->second.high)) continue;
    const IrValue range = is_first ? value : either_fact(value, cell->second);
    // It has a name of its own, so that no test of `value` narrows it.
    IrValue stand_in = ir_.effect(IrType::kInt, "freeze " + ir_.typed(int_constant(0)));
    stand_in.low = range.low;
    stand_in.high = range.high;
    path_.state[key] = stand_in;
  }
}

IrValue LaneMemoryWriter::get(const WordType& type, const IrValue& list, const IrValue& position,
                              std::size_t field) {
  if (list.is_constant() && position.is_constant() && position.is_within(0, capacity(type))) {
    const std::int64_t unit = position.low * units_of_record(type) + first_unit(type, field);
    const auto held = path_.state.find(cell_key(list.low, kFirstHeldCell + unit));
    if (held != path_.state.end()) return held->second;
  }
  write_back(type, list);
  IrValue value = ir_.gather(ir_type_of(type.fields[field]), "%memory", IrType::kInt,
                             unit_of(type, list, position, field), path_.mask);
  if (const std::optional<IrValue> range = range_of(list, field)) {
    value.low = range->low;
    value.high = range->high;
  }
  return value;
}

void LaneMemoryWriter::set(const WordType& type, const IrValue& list, const IrValue& position,
                           std::size_t field, IrValue value, const IrValue& condition) {
  if (list.lists == 0 || condition.is(0)) return;
  // A loop tests its variables for room once a pass, but cannot test what lies in memory.
  if (value.type == IrType::kInt) value = path_.require_within(value, ~kRoomyInt, kRoomyInt);
  note_range(list, field, value);
  if (list.is_constant() && position.is_constant() && position.is_within(0, capacity(type) - 1) &&
      condition.is(1)) {
    const std::int64_t unit = position.low * units_of_record(type) + first_unit(type, field);
    path_.state[cell_key(list.low, kFirstHeldCell + unit)] = value;
    return;
  }
  write_back(type, list);
  const IrValue unit = unit_of(type, list, position, field);
  ir_.scatter(path_.as_int(value), "%memory", IrType::kInt, unit, path_.both(path_.mask, condition),
              int_constant(kSpareUnit));
}

void LaneMemoryWriter::write_back(const WordType& type, const IrValue& list) {
  for (const std::int64_t number : numbers_in(list.lists)) write_back(type, number);
}

void LaneMemoryWriter::write_back(const WordType& type, std::int64_t number) {
  const auto first = path_.state.lower_bound(cell_key(number, kFirstHeldCell));
  const auto end = path_.state.lower_bound(cell_key(number + 1, 0));
  if (first == end) return;
  const GameState held(first, end);
  path_.state.erase(first, end);

  // The whole records from the first on are copied at once, as far as they are constant.
  const std::int64_t stride = units_of_record(type);
  const std::int64_t first_record = (held.begin()->first.cell - kFirstHeldCell) / stride;
  std::vector<IrValue> units;
  for (std::int64_t record = first_record;; ++record) {
    std::vector<IrValue> more;
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
      const auto cell =
          held.find(cell_key(number, kFirstHeldCell + record * stride + first_unit(type, field)));
      if (cell == held.end() || !cell->second.is_constant()) break;
      more.push_back(int_constant(cell->second.low));
      if (type.fields[field].is_real()) more.push_back(int_constant(cell->second.low >> 32));
    }
    if (std::ssize(more) < first_unit(type, type.fields.size())) break;
    more.resize(stride);
    units.insert(units.end(), more.begin(), more.end());
  }
  const IrValue list = reference_to(number);
  if (units.size() < kFewestCopiedUnits) {
    units.clear();
  } else {
    const RingPlace place = place_of(type, list, int_constant(first_record));
    const std::string address = ir_.raw("ptrtoint i32* {} to i64", ir_.constant_array(units));
    call_host(path_, HostTask::kFillRing, units.size(),
              {place.ring, place.offset, ir_.splat(IrType::kWide, address)}, {});
  }
  for (const auto& [key, value] : held) {
    const std::int64_t unit = key.cell - kFirstHeldCell;
    if (unit < first_record * stride + std::ssize(units)) continue;
    const IrValue record = unit_of(type, list, int_constant(unit / stride), 0);
    ir_.scatter(path_.as_int(value), "%memory", IrType::kInt,
                ir_.binary("add", record, int_constant(unit % stride)), path_.mask,
                int_constant(kSpareUnit));
  }
}

void LaneMemoryWriter::copy(const WordType& type, const IrValue& list, const IrValue& first,
                            const IrValue& end, const IrValue& source, const IrValue& shift) {
  write_back(type, list);
  write_back(type, source);
  for (std::size_t field = 0; field < type.fields.size(); ++field) {
    if (const std::optional<IrValue> range = range_of(source, field))
      note_range(list, field, *range);
  }
  const RingPlace to = place_of(type, list, first);
  const RingPlace from = place_of(type, source, ir_.binary("add", first, path_.as_int(shift)));
  const IrValue units = units_of(ir_, type, ir_.binary("sub", end, first));
  const IrValue mask = path_.mask;
  path_.mask = path_.both(mask, path_.less(source, int_constant(kFirstTable)));
  call_host(path_, HostTask::kCopyRing, 0, {to.ring, to.offset, from.ring, from.offset, units}, {});
  path_.mask = mask;
}

void LaneMemoryWriter::drop_front(const WordType& type, const IrValue& list, const IrValue& count) {
  write_back(type, list);
  for (const std::int64_t number : numbers_in(list.lists)) {
    const StateKey key = cell_key(number, kStartCell);
    const IrValue start = path_.as_int(path_.state.at(key));
    const IrValue moved = wrapping_sum(ir_, start, units_of(ir_, type, path_.as_int(count)));
    path_.state[key] = path_.select(path_.equal(list, int_constant(number)), moved, start);
  }
}

void LaneMemoryWriter::shuffle(const WordType& type, const IrValue& list, const IrValue& length,
                               const IrValue* kept) {
  write_back(type, list);
  const RingPlace place = place_of(type, list, int_constant(0));
  draws_.in_host(kept != nullptr ? HostTask::kSampleRing : HostTask::kShuffleRing, IrType::kWord,
                 {place.ring, place.offset, length, kept != nullptr ? *kept : length},
                 units_of_record(type));
}

void LaneMemoryWriter::keep_series(std::uint32_t series, const IrValue& game, const IrValue& list,
                                   const IrValue& length) {
  const WordType type{WordType::Kind::kList, {{WordType::Kind::kReal}}};
  write_back(type, list);
  const RingPlace place = place_of(type, list, int_constant(0));
  call_host(path_, HostTask::kKeepRingAsSeries, series, {game, place.ring, place.offset, length},
            {});
}

}  // namespace oddsmith::native

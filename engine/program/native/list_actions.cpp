#include "program/native/list_actions.h"

#include <algorithm>

#include "base/numbers.h"

namespace oddsmith::native {
namespace {

/// With what the compiler cannot see for itself: that it lies from `least` to `most`.
IrValue known_within(IrValue value, std::int64_t least, std::int64_t most) {
  if (value.high < least || value.low > most || least > most) return value;
  value.low = std::max(value.low, least);
  value.high = std::min(value.high, most);
  return value;
}

}  // namespace

IrValue ListActionWriter::position_in(const List& list, const IrValue& position) {
  IrValue from_start = path_.as_int(position);
  if (from_start.low < 0) {
    // The sum is chosen only for a position below 0, so it cannot overflow.
    const IrValue from_end = operations_.add(known_within(from_start, INT64_MIN, -1), list.length);
    from_start = path_.select(path_.less(from_start, int_constant(0)), from_end, from_start);
    path_.require(path_.at_most(int_constant(0), from_start));
  }
  path_.require(path_.less(from_start, list.length));
  return known_within(from_start, 0, list.length.high - 1);
}

std::pair<IrValue, IrValue> ListActionWriter::range_in(const List& list, const IrValue& first,
                                                       const IrValue& end) {
  path_.require(path_.at_most(int_constant(0), first));
  path_.require(path_.at_most(first, end));
  path_.require(path_.at_most(end, list.length));
  return {known_within(path_.as_int(first), 0, std::min(end.high, list.length.high)),
          known_within(path_.as_int(end), std::max<std::int64_t>(first.low, 0), list.length.high)};
}

IrValue ListActionWriter::count_of(const IrValue& first, const IrValue& end) {
  return known_within(operations_.subtract(end, first), 0, INT64_MAX);
}

IrValue ListActionWriter::get(const program::WordType& type, const IrValue& list,
                              const IrValue& position, std::size_t field) {
  return lists_.get(type, list, position_in({type, list, lists_.length(type, list)}, position),
                    field);
}

void ListActionWriter::change(const program::Statement& statement,
                              std::span<const IrValue> operands) {
  using enum program::Action;
  const program::WordType& type = statement.operands[0]->type;
  const auto list_of = [&](const IrValue& reference) {
    return List{type, reference, lists_.length(type, reference)};
  };
  const List list = list_of(operands[0]);
  switch (statement.action) {
    case kAppend:
      return insert(list, list.length, operands.subspan(1));
    case kSet:
      return lists_.set(type, list.reference, position_in(list, operands[1]), statement.index,
                        operands[2]);
    case kInsert:
      return insert(list, range_in(list, operands[1], operands[1]).first, operands.subspan(2));
    case kErase:
      return erase(list, operands[1], operands[2]);
    case kExtend:
      return extend(list, list_of(operands[1]), operands[2], operands[3]);
    case kShuffle:
      return shuffle(list, &statement);
    case kSample:
      return sample(list, range_in(list, operands[1], operands[1]).first, &statement);
    default:
      check_failed("an action that changes a list", __FILE__, __LINE__);
  }
}

void ListActionWriter::insert(const List& list, const IrValue& position,
                              std::span<const IrValue> record) {
  const IrValue one = int_constant(1);
  const IrValue length = operations_.add(list.length, one);
  lists_.lengthen(list.type, list.reference, length);
  if (!position.is_same(list.length)) {
    lists_.copy(list.type, list.reference, operations_.add(position, one), length, list.reference,
                int_constant(-1));
  }
  for (std::size_t field = 0; field < record.size(); ++field) {
    lists_.set(list.type, list.reference, position, field, record[field]);
  }
}

void ListActionWriter::erase(const List& list, const IrValue& first, const IrValue& end) {
  const auto [from, to] = range_in(list, first, end);
  const IrValue count = count_of(from, to);
  const bool is_tail = to.is_same(list.length);
  const IrValue length = is_tail ? from : count_of(count, list.length);
  if (!is_tail && from.is(0)) {
    lists_.drop_front(list.type, list.reference, count, length);
  } else if (!is_tail) {
    lists_.copy(list.type, list.reference, from, length, list.reference, count);
  }
  lists_.shorten(list.reference, length);
}

void ListActionWriter::extend(const List& list, const List& source, const IrValue& first,
                              const IrValue& end) {
  const auto [from, to] = range_in(source, first, end);
  const IrValue length = operations_.add(list.length, count_of(from, to));
  lists_.lengthen(list.type, list.reference, length);
  lists_.copy(list.type, list.reference, list.length, length, source.reference,
              operations_.subtract(from, list.length));
}

void ListActionWriter::swap(const List& list, const IrValue& a, const IrValue& b) {
  const IrValue first = known_within(a, 0, list.length.high - 1);
  const IrValue second = known_within(b, 0, list.length.high - 1);
  for (std::size_t field = 0; field < list.type.fields.size(); ++field) {
    const IrValue of_first = lists_.get(list.type, list.reference, first, field);
    const IrValue of_second = lists_.get(list.type, list.reference, second, field);
    lists_.set(list.type, list.reference, second, field, of_first);
    lists_.set(list.type, list.reference, first, field, of_second);
  }
}

void ListActionWriter::shuffle(const List& list, const void* identity) {
  if (lists_.shuffle(list.type, list.reference, nullptr)) return;
  path_.require(path_.less(list.length, int_constant(program::GameRandom::kLongList)));
  loops_.count_up(identity, int_constant(1), list.length, [&](const IrValue& step) {
    const IrValue last = known_within(operations_.subtract(list.length, step), 1, INT64_MAX);
    swap(list, last, draws_.below(operations_.add(last, int_constant(1))));
  });
}

void ListActionWriter::sample(const List& list, const IrValue& count, const void* identity) {
  if (!lists_.shuffle(list.type, list.reference, &count)) {
    loops_.count_up(identity, int_constant(0), count, [&](const IrValue& position) {
      const IrValue left = known_within(operations_.subtract(list.length, position), 1, INT64_MAX);
      swap(list, position, operations_.add(position, draws_.below(left)));
    });
  }
  lists_.shorten(list.reference, count);
}

/// The running sums of weights that are the same in every game, and will do.
std::optional<std::vector<double>> ListActionWriter::constant_sums(const List& weights) {
  if (!weights.length.is_constant() || weights.length.is(0)) return std::nullopt;
  std::vector<double> sums;
  double sum = 0;
  for (std::int64_t i = 0; i < weights.length.low; ++i) {
    const IrValue weight = lists_.get(weights.type, weights.reference, int_constant(i), 0);
    if (!weight.is_constant() || weight.real() < 0) return std::nullopt;
    sums.push_back(sum += weight.real());
  }
  return sum > 0 && sum < kInfinity ? std::optional(sums) : std::nullopt;
}

IrValue ListActionWriter::draw_weighted(const program::Statement& statement,
                                        const IrValue& weights) {
  const program::WordType& type = statement.operands[0]->type;
  const List list{type, weights, lists_.length(type, weights)};
  if (const auto sums = constant_sums(list)) return draws_.pick(*sums);

  const StateKey sum = flow_.new_scratch();
  const auto add_weight = [&](const IrValue& position) {
    const IrValue weight = lists_.get(type, weights, position, 0);
    path_.state[sum] = operations_.add(path_.state.at(sum), weight);
    return weight;
  };
  path_.state[sum] = real_constant(0);
  loops_.count_up(&statement, int_constant(0), list.length, [&](const IrValue& position) {
    path_.require(path_.at_most(real_constant(0), add_weight(position)));
  });
  const IrValue total = std::exchange(path_.state[sum], real_constant(0));
  path_.require(
      path_.both(path_.less(real_constant(0), total), path_.less(total, real_constant(kInfinity))));

  // The position is the count of the running sums, but the last, that the mark has reached.
  const IrValue mark = operations_.apply(program::Operation::kMultiply, draws_.uniform(), total);
  const StateKey passed = flow_.new_scratch();
  path_.state[passed] = int_constant(0);
  const IrValue last = operations_.subtract(list.length, int_constant(1));
  loops_.count_up(&statement.operands, int_constant(0), last, [&](const IrValue& position) {
    add_weight(position);
    const IrValue is_passed = path_.at_most(path_.state.at(sum), mark);
    path_.state[passed] =
        operations_.add(known_within(path_.state.at(passed), 0, position.high), is_passed);
  });
  path_.state.erase(sum);
  return path_.as_int(path_.state.extract(passed).mapped());
}

}  // namespace oddsmith::native

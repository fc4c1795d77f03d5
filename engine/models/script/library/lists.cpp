#include <algorithm>

#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"
#include "models/script/library/sequences.h"
#include "models/script/limits.h"

namespace oddsmith::script {
namespace {

constexpr std::size_t kFlattenedItems = 24;
/// A tuple that `*` makes is flattened up to this length.
constexpr std::int64_t kFlattenedRepeats = 8;

void append_record(Emitter& out, const Operand& container, WordList record) {
  record.insert(record.begin(), container.reference());
  out.act(Action::kAppend, std::move(record));
}

void append_all(Emitter& out, const Expression& list, const Expression& source) {
  out.act(Action::kExtend, {list, source, int_literal(0), op(Operation::kLength, source)});
}

Operand changeable_list(Emitter& out, const Operand& object) {
  const Operand list = out.expect(object, kContainerKind, "only a list or a dict can be changed");
  if (out.types[list.type].shell != Shell::kList) {
    out.fail(
        fmt::format("TypeError: {} cannot be changed in this way", out.types.describe(list.type)));
  }
  note_change(out, list);
  return out.share(list);
}

bool may_be_mapping(Emitter& out, const Operand& object) {
  return object.type.may_be(kContainerKind) && out.types[object.type].is_mapping();
}

}  // namespace

Operand new_container(Emitter& out, const PythonType& type) {
  if (!out.in_game) out.types.raise(out.types[type].shared);
  return {type, {out.produce(Action::kNewList, out.types.layout(type)[0])}};
}

Operand new_container(Emitter& out, Shell shell, std::string_view role) {
  return new_container(out, out.types.container_at(role, shell));
}

void note_change(Emitter& out, const Operand& container) {
  ++out.effects;
  Container& known = out.types[container.type];
  out.types.raise(known.varies);
  if (!out.in_game || known.changed_at) return;
  known.changed_at = out.types.site.node->at;
  out.types.note_growth();
}

Operand storable(Emitter& out, const Operand& value) {
  if (!value.transient) return value;
  if (!value.transient->range.empty()) return collected(out, value, Shell::kRange, "stored");
  if (value.transient->owner)
    out.types.refuse("a method cannot be kept; call it, or write a lambda");
  out.types.refuse(
      fmt::format("{} cannot be stored here; wrap it in `list(...)`", value.transient->what));
}

Operand nameable(Emitter& out, const Operand& value) {
  return value.transient && value.transient->range.empty() ? value : storable(out, value);
}

WordList record_of(Emitter& out, const Operand& container, const Operand& element,
                   const std::optional<Operand>& value) {
  const Operand first = storable(out, element);
  const Operand second = value ? storable(out, *value) : Operand();
  out.types.grow(out.types[container.type].element, first.type);
  out.types.grow(out.types[container.type].value, second.type);
  if (value) {
    for (const std::uint32_t key : first.type.texts)
      out.types.note_entry(container.type, key, second.type.kinds);
  }
  if (!out.writing()) return {};
  WordList record = out.convert(first, out.types[container.type].element);
  if (value)
    std::ranges::copy(out.convert(second, out.types[container.type].value),
                      std::back_inserter(record));
  if (record.empty()) record.push_back(int_literal(0));
  return record;
}

std::optional<Operand> as_table(Emitter& out, const PythonType& type,
                                const std::vector<WordList>& records) {
  const Container& known = out.types[type];
  if (!out.writing() || known.varies) return std::nullopt;
  std::vector<program::Word> words;
  for (const WordList& record : records) {
    for (const Expression& word : record) {
      const bool is_table = word->operation == Operation::kTable;
      if (word->type.is_list() ? !is_table : word->operation != Operation::kLiteral)
        return std::nullopt;
      words.push_back(word->word);
    }
  }
  return Operand{type, {out.builder().table(out.types.layout(type)[0], std::move(words))}};
}

Operand sequence_of(Emitter& out, const std::vector<Operand>& items, Shell shell,
                    std::string_view role) {
  const Operand shape{out.types.container_at(role, shell)};
  std::vector<WordList> records;
  records.reserve(items.size());
  for (const Operand& item : items) records.push_back(record_of(out, shape, item));
  if (auto table = as_table(out, shape.type, records)) return *table;
  Operand list = new_container(out, shape.type);
  for (WordList& record : records) append_record(out, list, std::move(record));
  return list;
}

Operand tuple_display(Emitter& out, std::vector<Operand> items) {
  std::size_t width = 0;
  for (Operand& item : items) {
    item = storable(out, item);
    width += item.words.size();
  }
  const bool is_long = items.size() > kFlattenedItems || width > kMaxValueWidth / 2;
  return is_long ? sequence_of(out, items, Shell::kTuple, "long display") : tuple_of(items);
}

void append(Emitter& out, const Operand& list, const Operand& item) {
  append_record(out, list, record_of(out, list, item));
}

void insert_record(Emitter& out, const Operand& container, const Expression& position,
                   WordList record) {
  record.insert(record.begin(), {container.reference(), position});
  out.act(Action::kInsert, std::move(record));
}

void insert(Emitter& out, const Operand& list, const Expression& position, const Operand& item) {
  insert_record(out, list, position, record_of(out, list, item));
}

void erase(Emitter& out, const Operand& container, const Expression& position) {
  out.act(Action::kErase, {container.reference(), position, plus(position, 1)});
}

void extend(Emitter& out, const Operand& list, const Operand& source) {
  if (out.types.is_sequence(source.type)) {
    out.types.grow(out.types[list.type].element, out.types[source.type].element);
    if (out.types[source.type].element.kinds == 0) return;
    if (same_layout(out.types[list.type].element, out.types[source.type].element)) {
      return append_all(out, list.reference(), out.share(source.reference()));
    }
  }
  iterable(out, source).each([&](const Operand& item) { append(out, list, item); }, false);
}

Operand collected(Emitter& out, const Operand& source, Shell shell, std::string_view role) {
  Operand list = new_container(out, shell, role);
  extend(out, list, source);
  return list;
}

Operand copy_of(Emitter& out, const Operand& container, std::string_view role) {
  if (out.types[container.type].is_mapping()) return copy_of_mapping(out, container, role);
  return collected(out, container, out.types[container.type].shell, role);
}

void replace_contents(Emitter& out, const Operand& container, const Operand& source) {
  if (out.types[container.type].is_mapping()) out.types.open_record(container.type);
  out.act(Action::kErase,
          {container.reference(), int_literal(0), op(Operation::kLength, container.reference())});
  if (out.types[container.type].is_mapping()) return update(out, container, source);
  extend(out, container, source);
}

Operand concatenated(Emitter& out, const Operand& a, const Operand& b, Shell shell) {
  // `path += (step,)` in a loop must not make ever longer flattened tuples.
  if (a.type.is(kTupleKind) && b.type.is(kTupleKind) && !out.in_loop()) {
    std::vector<Operand> items = items_of(a);
    std::ranges::copy(items_of(b), std::back_inserter(items));
    return tuple_display(out, items);
  }
  Operand result = collected(out, a, shell, "sum");
  extend(out, result, b);
  return result;
}

Operand repeated(Emitter& out, const Operand& sequence, const Expression& times, Shell shell) {
  const Operand held = out.hold(sequence);
  const std::optional<std::int64_t> known = int_value(times);
  if (held.type.is(kTupleKind) && held.type.items.size() == 1 && known &&
      *known <= kFlattenedRepeats) {
    return tuple_of(std::vector(static_cast<std::size_t>(std::max<std::int64_t>(*known, 0)),
                                items_of(held)[0]));
  }
  Operand result = new_container(out, shell, "repeated");
  out.count_up(int_literal(0), out.hold(times), [&](const Expression&) {
    out.act(Action::kPass);
    extend(out, result, held);
  });
  return result;
}

Operand transposed(Emitter& out, const Operand& source) {
  const Operand rows = collected(out, source, Shell::kList, "rows");
  const PythonType row_type = out.types[rows.type].element;
  const auto column = [&out, rows](const Expression& i, const std::string& role) {
    Operand items = new_container(out, Shell::kTuple, role);
    iterable(out, rows).each(
        [&](const Operand& row) { append(out, items, item_at(out, row, integer(i))); }, false);
    return items;
  };
  if (row_type.is(kTupleKind)) {
    // Each column keeps a type of its own.
    out.require(length_of(out, rows),
                "`zip(*rows)` of no tuples is not supported; test for that first");
    std::vector<Operand> columns;
    while (columns.size() < row_type.items.size()) {
      columns.push_back(
          column(int_literal(std::ssize(columns)), fmt::format("column {}", columns.size())));
    }
    return transient_operand({.what = "a `zip`",
                              .each = iterable(out, tuple_of(columns)).each,
                              .row = tuple_of(columns)});
  }
  const Expression width = out.variable(int_literal(-1));
  iterable(out, rows).each(
      [&](const Operand& row) {
        const Expression length = out.share(length_of(out, row));
        out.assign(width, op(Operation::kSelect, is_negative(width), length,
                             op(Operation::kMin, width, length)));
      },
      false);
  return transient_operand(
      with_loop(out, {.what = "a `zip`",
                      .length = op(Operation::kMax, out.hold(width), int_literal(0)),
                      .at = [column](const Expression& i) { return column(i, "column"); }}));
}

Expression partition_point(Emitter& out, const Operand& list,
                           const std::function<Expression(const Operand&)>& is_before) {
  Expression low = out.variable(int_literal(0));
  const Expression high = out.variable(op(Operation::kLength, list.reference()));
  out.loop([&](Emitter::Label found) {
    out.leave_if(op(Operation::kEqual, low, high), found);
    const Expression middle =
        out.hold(op(Operation::kShiftRight, op(Operation::kAdd, low, high), int_literal(1)));
    out.branch(
        is_before(out.element(list, middle)), [&] { out.assign(low, plus(middle, 1)); },
        [&] { out.assign(high, middle); });
  });
  return low;
}

Operand sorted_list(Emitter& out, const Operand& source, const KeyFunction& key,
                    const Expression& reverse) {
  // Python lists all the items before it works out the first key.
  const Transient items = iterable(
      out, key && source.transient ? collected(out, source, Shell::kList, "unsorted") : source);
  const Expression falling = out.hold(reverse);
  Operand result = new_container(out, Shell::kList, "sorted");
  const Operand keys = key ? new_container(out, Shell::kList, "keys") : result;
  items.each(
      [&](const Operand& each) {
        const Operand item = out.hold(each);
        const Operand own = key ? out.hold(key(item)) : item;
        const Expression position = partition_point(out, keys, [&](const Operand& other) {
          return is_zero(out.select(
                                falling, [&] { return boolean(precedes(out, other, own)); },
                                [&] { return boolean(precedes(out, own, other)); })
                             .number());
        });
        if (key) insert(out, keys, position, own);
        insert(out, result, position, item);
      },
      !key);
  return result;
}

Expression clamped(Emitter& out, const Expression& index, const Expression& length) {
  const Expression given = out.share(index);
  return out.hold(op(Operation::kSelect, is_negative(given),
                     op(Operation::kMax, op(Operation::kAdd, given, length), int_literal(0)),
                     op(Operation::kMin, given, length)));
}

void set_item(Emitter& out, const Operand& object, const Operand& index, const Operand& value) {
  if (may_be_mapping(out, object)) {
    const Operand dict = out.expect(object, kContainerKind, "only a list or a dict can be changed");
    note_change(out, dict);
    return put(out, dict, index, value);
  }
  const Operand list = changeable_list(out, object);
  Expression position = out.whole(index, "an index must be a whole number");
  WordList record = record_of(out, list, value);
  if (record.size() > 1) {
    position = out.hold(position);
    record = out.hold(Operand{.words = record}).words;
  }
  for (std::size_t field = 0; field < record.size(); ++field) {
    out.act(Action::kSet, {list.reference(), position, record[field]}, field);
  }
  if (!out.writing()) out.act(Action::kSet);
}

void delete_item(Emitter& out, const Operand& object, const Operand& index) {
  if (may_be_mapping(out, object)) {
    const Operand dict =
        out.hold(out.expect(object, kContainerKind, "only a list or a dict can be changed"));
    note_change(out, dict);
    return remove_key(out, dict, index, out.types[dict.type].shell != Shell::kCounter);
  }
  const Operand list = changeable_list(out, object);
  erase(out, list, checked_position(out, index, length_of(out, list)));
}

void set_slice(Emitter& out, const Operand& object, const SliceBounds& bounds,
               const std::optional<Operand>& source) {
  if (!bounds[2].type.is(kNoneKind))
    out.types.refuse("a slice with a step cannot be changed; use a loop");
  const Operand list = changeable_list(out, object);
  const Operand items = source ? collected(out, *source, Shell::kList, "new items") : Operand();
  const Expression length = out.hold(length_of(out, list));
  const auto within = [&](const Expression& index) { return clamped(out, index, length); };
  const Expression start = out.hold(slice_bound(out, bounds[0], int_literal(0), within));
  const Expression stop =
      out.hold(op(Operation::kMax, start, slice_bound(out, bounds[1], length, within)));
  if (!source) return out.act(Action::kErase, {list.reference(), start, stop});
  extend(out, list, items);
  out.act(Action::kExtend, {list.reference(), list.reference(), stop, length});
  out.act(Action::kErase, {list.reference(), start, length});
}

}  // namespace oddsmith::script

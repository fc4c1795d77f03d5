#include <algorithm>

#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"
#include "models/script/library/sequences.h"

namespace oddsmith::script {
namespace {

/// A tuple up to this long is read at a varying position by selects, and a longer one from a list.
constexpr std::size_t kSelectedItems = 4;
/// `in` compares with each item of a tuple up to this long, with no loop.
constexpr std::size_t kComparedItems = 16;

std::vector<Operand> character_operands(Emitter& out, const std::string& text) {
  std::vector<Operand> items;
  for (const std::string& each : characters_of(text))
    items.push_back(text_operand(out.types, each));
  return items;
}

Operand character_tuple(Emitter& out, const Operand& text) {
  return for_each_text(out, text, [&](const std::string& known) {
    return sequence_of(out, character_operands(out, known), Shell::kTuple, "characters");
  });
}

Transient over_tuple(Emitter& out, const Operand& tuple) {
  const std::vector<Operand> items = items_of(out.hold(tuple));
  if (items.size() > kSelectedItems || items.empty()) {
    const std::string role = fmt::format("items {} {}", items.size(), tuple.words.size());
    return iterable(out, sequence_of(out, items, Shell::kTuple, role));
  }
  return with_loop(out, {.length = int_literal(std::ssize(items)),
                         .at =
                             [&out, items](const Expression& i) {
                               return by_cases(out, i, items.size(),
                                               [&](std::size_t k) { return items[k]; });
                             },
                         .sized = true});
}

Transient over_list(Emitter& out, const Operand& list) {
  const auto reading = [&out, type = list.type](const Expression& reference) {
    return with_loop(out, {.length = op(Operation::kLength, reference),
                           .at =
                               [&out, type, reference](const Expression& i) {
                                 return out.get(reference, i, PythonType(out.types[type].element));
                               },
                           .sized = true});
  };
  const Expression reference = out.hold(list.reference());
  Transient result = reading(reference);
  result.each = [&out, reading, reference](const Visit& visit, bool any_order) {
    const bool unordered =
        any_order && out.types.shuffles && reference->operation != Operation::kTable;
    reading(unordered ? out.produce(Action::kAnyOrder, reference->type, {reference}) : reference)
        .each(visit, false);
  };
  return result;
}

Expression range_contains(Emitter& out, const WordList& range, const Expression& number) {
  const auto& [start, stop, step] = std::tie(range[0], range[1], range[2]);
  const Expression x = out.share(number);
  Expression within =
      op(Operation::kSelect, is_negative(step),
         op(Operation::kAnd, op(Operation::kLess, stop, x), op(Operation::kLessEqual, x, start)),
         op(Operation::kAnd, op(Operation::kLessEqual, start, x), op(Operation::kLess, x, stop)));
  if (int_value(step) == 1) return within;
  return op(Operation::kAnd, within,
            is_zero(op(Operation::kModulo, op(Operation::kSubtract, x, start), step)));
}

Expression scan_for(Emitter& out, const Operand& collection, const Operand& wanted) {
  if (collection.type.is(kTupleKind) && collection.type.items.size() <= kComparedItems) {
    Expression found = int_literal(0);
    for (const Operand& item : items_of(collection))
      found = op(Operation::kOr, found, equal(out, item, wanted));
    return found;
  }
  return search_items(out, iterable(out, collection), true,
                      [&](const Operand& item) { return equal(out, item, wanted); });
}

/// The positions that a slice takes of a sequence of this length.
Transient slice_positions(Emitter& out, const SliceBounds& bounds, const Expression& length) {
  const auto bound = [&](std::size_t i, const Expression& missing, const auto& adjust) {
    return out.hold(slice_bound(out, bounds[i], missing, adjust));
  };
  const Expression step = bound(2, int_literal(1), std::identity());
  const Expression backwards = is_negative(step);
  const Expression least = op(Operation::kNegate, backwards);
  const Expression most = op(Operation::kSubtract, length, backwards);
  const auto within = [&](const Expression& index) {
    return op(Operation::kSelect, is_negative(index),
              op(Operation::kMax, op(Operation::kAdd, index, length), least),
              op(Operation::kMin, index, most));
  };
  const Expression start = bound(0, op(Operation::kSelect, backwards, most, least), within);
  return range_of(out, start, bound(1, op(Operation::kSelect, backwards, least, most), within),
                  step);
}

Operand slice_of_one(Emitter& out, const Operand& object, const SliceBounds& bounds) {
  if (object.type.is(kTextKind)) {
    out.types.refuse(
        "building text is not supported; keep the parts in a tuple, as in `(rank, suit)`");
  }
  const bool is_container = object.type.is(kContainerKind);
  if (is_container ? !out.types[object.type].is_sequence()
                   : !object.type.is(kTupleKind) && !is_range(object)) {
    out.fail(fmt::format("TypeError: {} has no slices", out.types.describe(object.type)));
  }
  const Operand held = out.hold(object);
  const Transient positions = slice_positions(out, bounds, length_of(out, held));
  const auto count = int_value(positions.length);
  if (held.type.is(kTupleKind) && count && is_constant({.words = positions.range})) {
    std::vector<Operand> items;
    for (std::int64_t i = 0; i < *count; ++i)
      items.push_back(item_at(out, held, positions.at(int_literal(i))));
    return tuple_of(items);
  }
  const Shell shell = is_container     ? out.types[held.type].shell
                      : held.transient ? Shell::kRange
                                       : Shell::kTuple;
  Operand result = new_container(out, shell, "slice");
  if (is_container && out.types[held.type].may_be_range)
    out.types.raise(out.types[result.type].may_be_range);
  if (is_container) out.types.grow(out.types[result.type].element, out.types[held.type].element);
  // The rest of a deck stays unseen, but a hand that is cut from it is dealt card by card.
  if (is_container && int_value(positions.range[2]) == 1 && bounds[1].type.is(kNoneKind) &&
      same_layout(out.types[result.type].element, out.types[held.type].element)) {
    out.act(Action::kExtend,
            {result.reference(), held.reference(), positions.range[0], positions.range[1]});
    return result;
  }
  const Transient items = iterable(out, held);
  positions.each([&](const Operand& i) { append(out, result, items.at(i.number())); }, false);
  return result;
}

}  // namespace

std::vector<std::string> characters_of(const std::string& text) {
  std::vector<std::string> characters;
  for (const char byte : text) {
    if (characters.empty() || (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U)
      characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

Operand by_cases(Emitter& out, const Expression& position, std::size_t count,
                 const std::function<Operand(std::size_t)>& use) {
  const Expression shared = out.share(position);
  const std::function<Operand(std::size_t, std::size_t)> among = [&](std::size_t low,
                                                                     std::size_t high) {
    if (high - low == 1) return use(low);
    const std::size_t middle = (low + high) / 2;
    return out.select(
        op(Operation::kLess, shared, int_literal(static_cast<std::int64_t>(middle))),
        [&] { return among(low, middle); }, [&] { return among(middle, high); });
  };
  return among(0, count);
}

Operand for_each_text(Emitter& out, const Operand& text,
                      const std::function<Operand(const std::string&)>& use) {
  std::vector<std::uint32_t> ids(text.type.texts.begin(), text.type.texts.end());
  std::ranges::sort(ids, {}, [&](std::uint32_t id) { return out.types.rank(id); });
  const Expression rank = out.share(text.word(kTextKind));
  const std::function<Operand(std::span<const std::uint32_t>)> among = [&](auto some) {
    if (some.size() == 1) return use(out.types.text(some[0]));
    const std::size_t middle = some.size() / 2;
    return out.select(
        op(Operation::kLess, rank, int_literal(out.types.rank(some[middle]))),
        [&] { return among(some.first(middle)); }, [&] { return among(some.subspan(middle)); });
  };
  return among(ids);
}

Transient with_loop(Emitter& out, Transient indexed) {
  indexed.each = [&out, length = indexed.length, at = indexed.at](const Visit& visit, bool) {
    out.count_up(int_literal(0), length, [&](const Expression& i) {
      out.act(Action::kPass);
      visit(at(i));
    });
  };
  return indexed;
}

Transient range_of(Emitter& out, const Expression& start, const Expression& stop,
                   const Expression& step) {
  Transient range{
      .what = "a range", .sized = true, .range = {out.hold(start), out.hold(stop), out.hold(step)}};
  const Expression first = range.range[0];
  const Expression stride = range.range[2];
  out.require(stride, "ValueError: the step must not be 0");
  const bool is_plain = int_value(stride) == 1;
  const Expression steps =
      is_plain
          ? op(Operation::kSubtract, range.range[1], first)
          : op(Operation::kNegate, op(Operation::kFloorDivide,
                                      op(Operation::kSubtract, first, range.range[1]), stride));
  range.length = op(Operation::kMax, steps, int_literal(0));
  if (!is_plain) range.length = out.hold(range.length);
  range.at = [=](const Expression& i) {
    const Expression way = is_plain ? i : op(Operation::kMultiply, i, stride);
    return integer(int_value(first) == 0 ? way : op(Operation::kAdd, first, way));
  };
  if (!is_plain) return with_loop(out, std::move(range));
  range.each = [&out, first, limit = range.range[1]](const Visit& visit, bool) {
    out.count_up(first, limit, [&](const Expression& i) {
      out.act(Action::kPass);
      visit(integer(i));
    });
  };
  return range;
}

Transient iterable(Emitter& out, const Operand& value) {
  if (value.transient && value.transient->each) return *value.transient;
  const Operand checked =
      out.expect(value, kTextKind | kTupleKind | kContainerKind, "a loop needs a list or the like");
  if (checked.type.is(kTextKind)) return iterable(out, character_tuple(out, checked));
  if (checked.type.is(kTupleKind)) return over_tuple(out, checked);
  if (!checked.type.is(kContainerKind)) {
    const bool has_list =
        checked.type.may_be(kContainerKind) && out.types[checked.type].shell == Shell::kList;
    // A list is not copied, since it may change while it is read.
    return iterable(out, out.dispatch(checked, [&](const Operand& one) {
      if (has_list && one.type.is(kContainerKind)) return one;
      return collected(out, one, has_list ? Shell::kList : Shell::kTuple, "of any kind");
    }));
  }
  return out.types[checked.type].is_sequence() ? over_list(out, checked)
                                               : view_of(out, checked, DictView::kKeys);
}

Transient indexable(Emitter& out, const Operand& value, std::string_view role) {
  Transient items = iterable(out, value);
  if (items.at) return items;
  const std::size_t effects = out.effects;
  const Operand list = collected(out, value, Shell::kList, role);
  if (out.effects != effects) {
    out.types.refuse(
        fmt::format("{} that draws or changes something cannot stand here; wrap it in `list(...)`",
                    items.what));
  }
  return iterable(out, list);
}

Expression length_of(Emitter& out, const Operand& value) {
  if (value.transient && value.transient->sized) return value.transient->length;
  const auto of_one = [&](const Operand& one) {
    if (one.type.is(kTupleKind)) return integer(std::ssize(one.type.items));
    if (one.type.is(kTextKind)) {
      return for_each_text(out, one, [](const std::string& text) {
        return integer(std::ssize(characters_of(text)));
      });
    }
    const Operand container = out.expect(one, kContainerKind, "`len` needs a list or the like");
    if (const auto& keys = out.types[container.type].keys) return integer(std::ssize(*keys));
    return integer(op(Operation::kLength, container.reference()));
  };
  return out.dispatch(value, of_one).number();
}

Expression search_items(Emitter& out, const Transient& items, bool if_found,
                        const std::function<Expression(const Operand&)>& test) {
  Expression result = out.variable(int_literal(if_found ? 0 : 1));
  out.block([&](Emitter::Label done) {
    items.each(
        [&](const Operand& item) {
          out.branch(test(item), [&] {
            out.assign(result, int_literal(if_found ? 1 : 0));
            out.leave(done);
          });
        },
        true);
  });
  return result;
}

Expression contains(Emitter& out, const Operand& collection, const Operand& wanted) {
  if (is_range(collection) && wanted.type.is(kWholeKinds)) {
    return range_contains(out, collection.transient->range, wanted.number());
  }
  const Operand held = out.hold(storable(out, wanted));
  const auto of_one = [&](const Operand& one) {
    if (one.type.is(kTextKind)) {
      const Operand part = out.expect(held, kTextKind, "only text can be `in` text");
      return for_each_text(out, one, [&](const std::string& whole) {
        return for_each_text(out, part, [&](const std::string& text) {
          return known_boolean(whole.find(text) != std::string::npos);
        });
      });
    }
    return boolean(out.types.is_keyed(one.type) ? has_key(out, one, held)
                                                : scan_for(out, one, held));
  };
  return out.dispatch(collection, of_one).number();
}

Expression checked_position(Emitter& out, const Operand& index, const Expression& length) {
  const Expression given = out.share(out.whole(index, "an index must be a whole number"));
  Expression position = out.hold(
      op(Operation::kSelect, is_negative(given), op(Operation::kAdd, given, length), given));
  out.branch(op(Operation::kOr, is_negative(position), op(Operation::kLessEqual, length, position)),
             [&] { out.fail("IndexError: the index {} is out of range", integer(given)); });
  return position;
}

Operand item_at(Emitter& out, const Operand& object, const Operand& index) {
  return out.dispatch(object, [&](const Operand& one) {
    if (out.types.is_mapping(one.type)) return value_at(out, one, index);
    if (out.types.is_sequence(one.type)) {
      const PythonType element = out.types[one.type].element;
      const Expression position = out.whole(index, "an index must be a whole number");
      if (element.width() <= 1) return out.get(one.reference(), position, element);
      return out.get(out.share(one.reference()), out.share(position), element);
    }
    if (one.type.is(kTextKind)) {
      return for_each_text(out, one, [&](const std::string& text) {
        return item_at(out, tuple_of(character_operands(out, text)), index);
      });
    }
    if (!one.type.is(kTupleKind) && !is_range(one)) {
      out.fail(fmt::format("TypeError: {} has no items to index", out.types.describe(one.type)));
    }
    const Expression position = checked_position(out, index, length_of(out, one));
    if (const auto known = int_value(position); known && !one.transient) {
      return items_of(one)[static_cast<std::size_t>(*known)];
    }
    return iterable(out, one).at(position);
  });
}

Expression slice_bound(Emitter& out, const Operand& bound, const Expression& missing,
                       const std::function<Expression(const Expression&)>& adjust) {
  const auto of_one = [&](const Operand& one) {
    if (one.type.is(kNoneKind)) return integer(missing);
    return integer(adjust(out.share(out.whole(one, "a slice needs whole numbers"))));
  };
  return out.dispatch(bound, of_one).number();
}

Operand slice_of(Emitter& out, const Operand& object, const SliceBounds& bounds) {
  return out.dispatch(object, [&](const Operand& one) { return slice_of_one(out, one, bounds); });
}

}  // namespace oddsmith::script

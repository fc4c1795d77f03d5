
#include "base/text.h"
#include "models/script/library/library.h"
#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"

namespace oddsmith::script {
namespace {

Expression position_of(LibraryCall& call, const Operand& self, bool has_bounds) {
  Emitter& out = call.out;
  const std::vector<Operand> given =
      has_bounds ? call.bind({"value", "start", "stop"}, 1) : call.bind({"value"}, 1);
  const Operand wanted = out.hold(storable(out, given[0]));
  const Transient items = iterable(out, self);
  const auto bound = [&](std::size_t i, const Expression& missing) {
    return i < call.arguments.positional.size() ? clamped(out, call.whole(given[i]), items.length)
                                                : missing;
  };
  Expression position = out.variable(bound(1, int_literal(0)));
  const Expression stop = bound(2, items.length);
  out.loop([&](Emitter::Label found) {
    out.branch(op(Operation::kLessEqual, stop, position),
               [&] { out.fail("ValueError: {} is not in the list", wanted); });
    out.leave_if(equal(out, items.at(position), wanted), found);
    out.assign(position, plus(position, 1));
  });
  return position;
}

Operand count_in(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Operand wanted = out.hold(storable(out, call.only_argument()));
  const Expression count = out.variable(int_literal(0));
  iterable(out, self).each(
      [&](const Operand& item) {
        out.assign(count, op(Operation::kAdd, count, equal(out, item, wanted)));
      },
      true);
  return integer(count);
}

Operand pop_item(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Operand index = call.bind({"index"}, 0)[0];
  const Expression length = length_of(out, self);
  out.require(length, fmt::format("IndexError: `pop` from an empty {}",
                                  name_of(out.types[self.type].shell)));
  Expression position = out.types[self.type].is_sequence() ? plus(length, -1) : int_literal(0);
  if (!out.types[self.type].is_sequence()) out.note_set_order();
  if (call.arguments.positional.empty() || is_constant(index))
    out.types.raise(out.types[self.type].is_pile);
  position =
      call.arguments.positional.empty() ? out.hold(position) : checked_position(out, index, length);
  Operand item = out.hold(out.element(self, position));
  erase(out, self, position);
  return item;
}

Operand clear(LibraryCall& call, const Operand& self) {
  call.bind({}, 0);
  call.out.types.open_record(self.type);
  call.out.act(Action::kErase, {self.reference(), int_literal(0), length_of(call.out, self)});
  return none();
}

Operand shallow_copy(LibraryCall& call, const Operand& self) {
  call.bind({}, 0);
  return copy_of(call.out, self, "copy");
}

Operand index_in(LibraryCall& call, const Operand& self) {
  return integer(position_of(call, self, true));
}

const MethodTable& tuple_methods() {
  static const MethodTable table{{"count", {count_in}}, {"index", {index_in}}};
  return table;
}

Operand append_item(LibraryCall& call, const Operand& self) {
  append(call.out, self, call.only_argument());
  return none();
}

Operand extend_list(LibraryCall& call, const Operand& self) {
  extend(call.out, self, call.only_argument());
  return none();
}

Operand insert_item(LibraryCall& call, const Operand& self) {
  const std::vector<Operand> given = call.bind({"index", "object"}, 2);
  insert(call.out, self, clamped(call.out, call.whole(given[0]), length_of(call.out, self)),
         given[1]);
  return none();
}

Operand remove_item(LibraryCall& call, const Operand& self) {
  erase(call.out, self, position_of(call, self, false));
  return none();
}

Operand reverse_list(LibraryCall& call, const Operand& self) {
  call.bind({}, 0);
  replace_contents(call.out, self, slice_of(call.out, self, {none(), none(), integer(-1)}));
  return none();
}

Operand sort_list(LibraryCall& call, const Operand& self) {
  const std::vector<Operand> given = call.bind({"key", "reverse"}, 0);
  replace_contents(
      call.out, self,
      sorted_list(call.out, self, call.key_function(given[0]), truth(call.out, given[1])));
  return none();
}

const MethodTable& list_methods() {
  static const MethodTable table{{"append", {append_item, true}}, {"clear", {clear, true}},
                                 {"copy", {shallow_copy}},        {"count", {count_in}},
                                 {"extend", {extend_list, true}}, {"index", {index_in}},
                                 {"insert", {insert_item, true}}, {"pop", {pop_item, true}},
                                 {"remove", {remove_item, true}}, {"reverse", {reverse_list, true}},
                                 {"sort", {sort_list, true}}};
  return table;
}

/// `union`, `update` and their kin, of any number of iterables.
template <char kSymbol>
Operand set_algebra(LibraryCall& call, const Operand& self) {
  Operand result = copy_of(call.out, self, "so far");
  for (const Operand& other : call.arguments.positional) {
    result = combined(call.out, std::string(1, kSymbol), result, set_of(call.out, other, "other"));
  }
  if (!call.name.ends_with("update")) return result;
  replace_contents(call.out, self, result);
  return none();
}

Operand set_relation(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Operand other = set_of(out, call.only_argument(), "other");
  if (call.name == "isdisjoint")
    return boolean(is_zero(length_of(out, combined(out, "&", self, other))));
  return boolean(call.name == "issubset" ? is_subset(out, self, other)
                                         : is_subset(out, other, self));
}

Operand add_element(LibraryCall& call, const Operand& self) {
  add_to_set(call.out, self, call.only_argument());
  return none();
}

Operand remove_from_set(LibraryCall& call, const Operand& self) {
  remove_key(call.out, self, call.only_argument(), call.name == "remove");
  return none();
}

const MethodTable& set_methods() {
  static const MethodTable table{{"add", {add_element, true}},
                                 {"clear", {clear, true}},
                                 {"copy", {shallow_copy}},
                                 {"difference", {set_algebra<'-'>}},
                                 {"difference_update", {set_algebra<'-'>, true}},
                                 {"discard", {remove_from_set, true}},
                                 {"intersection", {set_algebra<'&'>}},
                                 {"intersection_update", {set_algebra<'&'>, true}},
                                 {"isdisjoint", {set_relation}},
                                 {"issubset", {set_relation}},
                                 {"issuperset", {set_relation}},
                                 {"pop", {pop_item, true}},
                                 {"remove", {remove_from_set, true}},
                                 {"symmetric_difference", {set_algebra<'^'>}},
                                 {"symmetric_difference_update", {set_algebra<'^'>, true}},
                                 {"union", {set_algebra<'|'>}},
                                 {"update", {set_algebra<'|'>, true}}};
  return table;
}

template <DictView kView>
Operand dict_view(LibraryCall& call, const Operand& self) {
  call.bind({}, 0);
  return transient_operand(view_of(call.out, self, kView));
}

/// `get`, `setdefault` and `pop`.
Operand look_up(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"key", "default"}, 1);
  const Operand key = out.share(given[0]);
  Operand fallback = out.share(storable(out, given[1]));
  Operand value = value_or(out, self, key, [&] {
    if (call.name == "pop" && call.arguments.positional.size() < 2)
      out.fail("KeyError: there is no key {}", key);
    if (call.name == "setdefault") put(out, self, key, fallback);
    return fallback;
  });
  if (call.name != "pop") return value;
  value = out.hold(value);
  remove_key(out, self, key, false);
  return value;
}

Operand update_dict(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Entries named = call.take_entries();
  call.bind({"other"}, 0);
  if (!named.empty()) call.arguments.positional.push_back(dict_of(out, named));
  for (const Operand& source : call.arguments.positional) {
    if (out.types[self.type].shell == Shell::kCounter) {
      count_into(out, self, source, call.name == "update" ? "+" : "-");
    } else {
      update(out, self, source);
    }
  }
  return none();
}

Operand pop_entry(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  call.bind({}, 0);
  out.types.open_record(self.type);
  const Transient entries = view_of(out, self, DictView::kItems);
  out.require(entries.length, "KeyError: `popitem` of an empty dict");
  const Expression last = out.hold(plus(entries.length, -1));
  Operand entry = out.hold(entries.at(last));
  erase(out, self, last);
  return entry;
}

const MethodTable& dict_methods() {
  static const MethodTable table{{"clear", {clear, true}},
                                 {"copy", {shallow_copy}},
                                 {"get", {look_up}},
                                 {"items", {dict_view<DictView::kItems>}},
                                 {"keys", {dict_view<DictView::kKeys>}},
                                 {"pop", {look_up, true}},
                                 {"popitem", {pop_entry, true}},
                                 {"setdefault", {look_up, true}},
                                 {"update", {update_dict, true}},
                                 {"values", {dict_view<DictView::kValues>}}};
  return table;
}

Operand most_common(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Operand count = out.hold(call.bind({"n"}, 0)[0]);
  Operand ranked = sorted_list(
      out, transient_operand(view_of(out, self, DictView::kItems)),
      [](const Operand& entry) { return items_of(entry)[1]; }, int_literal(1));
  if (count.type.is(kNoneKind)) return ranked;
  return slice_of(
      out, ranked,
      {none(), integer(op(Operation::kMax, call.whole(count), int_literal(0))), none()});
}

Operand counted_elements(LibraryCall& call, const Operand& self) {
  const auto each = [&out = call.out, self](const Visit& visit, bool any_order) {
    view_of(out, self, DictView::kItems)
        .each(
            [&](const Operand& entry) {
              const std::vector<Operand> parts = items_of(out.hold(entry));
              range_of(out, int_literal(0), out.whole(parts[1], "a count must be whole"),
                       int_literal(1))
                  .each([&](const Operand&) { visit(parts[0]); }, false);
            },
            any_order);
  };
  return transient_operand({.what = "`elements()`", .each = each});
}

const MethodTable& counter_methods() {
  static const MethodTable table = [] {
    MethodTable methods = dict_methods();
    methods["elements"] = {counted_elements};
    methods["most_common"] = {most_common};
    methods["subtract"] = {update_dict, true};
    methods["total"] = {[](LibraryCall& call, const Operand& self) {
      call.arguments.positional.push_back(dict_view<DictView::kValues>(call, self));
      return find_function("sum")(call);
    }};
    return methods;
  }();
  return table;
}

Operand int_method(LibraryCall& call, const Operand& self) {
  call.arguments.positional.push_back(self);
  return find_function("int." + call.name)(call);
}

const MethodTable& methods_of(Emitter& out, const Operand& self) {
  static const MethodTable number{{"bit_count", {int_method}}, {"bit_length", {int_method}}};
  static const MethodTable no_methods;
  if (self.type.is(kTextKind)) return text_methods();
  if (self.type.is(kNumberKinds)) return number;
  if (self.type.is(kTupleKind) || is_range(self)) return tuple_methods();
  if (!self.type.is(kContainerKind)) return no_methods;
  const Container& known = out.types[self.type];
  if (known.is_sequence()) return known.shell == Shell::kList ? list_methods() : tuple_methods();
  if (known.shell == Shell::kSet) return set_methods();
  return known.shell == Shell::kCounter ? counter_methods() : dict_methods();
}

}  // namespace

Operand call_method(LibraryCall& call, const Operand& owner) {
  Emitter& out = call.out;
  return out.dispatch(owner, [&](const Operand& self) {
    const MethodTable& methods = methods_of(out, self);
    const auto found = methods.find(call.name);
    if (found != methods.end()) {
      if (found->second.changes) note_change(out, self);
      LibraryCall own = call;
      return found->second.call(own, out.hold(self));
    }
    const std::string lack =
        fmt::format("{} has no method {} here", out.types.describe(self.type), ticked(call.name));
    if (self.type.is(kNoneKind) || !owner.type.is(self.type.kinds))
      out.fail("AttributeError: " + lack);
    std::vector<std::string> names;
    for (const auto& [name, method] : methods) names.push_back(name);
    out.types.refuse(self.type.is(kTextKind)
                         ? lack +
                               ", since building text is not supported; keep the parts in a tuple"
                     : names.empty() ? lack
                                     : lack + "; " + suggestion(call.name, names));
  });
}

}  // namespace oddsmith::script

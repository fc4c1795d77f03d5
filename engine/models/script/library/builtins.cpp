#include <algorithm>
#include <array>

#include "models/script/library/library.h"
#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"

namespace oddsmith::script {
namespace {

/// `min` and `max` of up to this many numbers need no loop.
constexpr std::size_t kFoldedNumbers = 8;

/// Whether every item is known to be a whole number, whose sum has the same bits in any order.
bool adds_in_any_order(const Holder& total) { return total.type->is(kWholeKinds); }

Operand sum_of(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"iterable", "start"}, 1);
  const bool is_product = call.name == "math.prod";
  const Transient items = iterable(out, given[0]);
  const Holder total = out.holder(out.types.type_at("total"));
  out.store(total,
            given[1].type.is(kNoneKind) ? integer(is_product ? 1 : 0) : storable(out, given[1]));
  // The order is settled once the total's type is.
  items.each(
      [&](const Operand& item) {
        out.store(total, binary_operation(out, is_product ? "*" : "+", out.load(total), item));
      },
      adds_in_any_order(total));
  return out.load(total);
}

Operand extreme(LibraryCall& call) {
  Emitter& out = call.out;
  const bool greatest = call.name == "max";
  const KeyFunction key = call.key_function(call.take("key").value_or(none()));
  const std::optional<Operand> fallback = call.take("default");
  std::vector<Operand>& given = call.arguments.positional;
  if (given.size() > 1) {
    for (Operand& each : given) each = storable(out, each);
    given = {tuple_of(given)};
  }
  const Operand source = call.only_argument();
  const std::vector<Operand> parts =
      source.type.is(kTupleKind) ? items_of(source) : std::vector<Operand>();
  const auto is_number = [](const Operand& part) { return part.type.is(kNumberKinds); };
  if (!key && !parts.empty() && parts.size() <= kFoldedNumbers &&
      std::ranges::all_of(parts, is_number)) {
    Operand best = parts[0];
    for (std::size_t i = 1; i < parts.size(); ++i)
      best = extreme_number(out, greatest, best, parts[i]);
    return best;
  }
  const Transient items = iterable(out, source);
  const Holder best = out.holder(out.types.type_at("best"));
  const Holder best_key = key ? out.holder(out.types.type_at("best key")) : best;
  const Expression found = out.variable(int_literal(0));
  items.each(
      [&](const Operand& each) {
        const Operand item = out.hold(storable(out, each));
        const Operand own = key ? out.hold(storable(out, key(item))) : item;
        const Operand better = out.select(
            found,
            [&] {
              const Operand record = out.load(best_key);
              return boolean(greatest ? precedes(out, record, own) : precedes(out, own, record));
            },
            [] { return known_boolean(true); });
        out.branch(better.number(), [&] {
          out.store(best, item);
          if (key) out.store(best_key, own);
          out.assign(found, int_literal(1));
        });
      },
      !key && !best.type->is_tagged());
  return out.select(
      found, [&] { return out.load(best); },
      [&] {
        if (!fallback)
          out.fail(fmt::format("ValueError: `{}` of nothing; give it a `default=`", call.name));
        return *fallback;
      });
}

Operand any_or_all(LibraryCall& call) {
  Emitter& out = call.out;
  const bool is_any = call.name == "any";
  const Transient items = iterable(out, call.only_argument());
  return boolean(search_items(out, items, is_any, [&](const Operand& item) {
    const Expression holds = truth(out, item);
    return is_any ? holds : is_zero(holds);
  }));
}

Operand first_of(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"iterator", "default"}, 1);
  if (!given[0].transient || given[0].transient->sized) {
    out.types.refuse("`next` takes a generator that is written in place; index a list instead");
  }
  const Operand fallback = out.hold(storable(out, given[1]));
  const Holder result = out.holder(out.types.type_at("first"));
  out.block([&](Emitter::Label found) {
    iterable(out, given[0])
        .each(
            [&](const Operand& item) {
              out.store(result, storable(out, item));
              out.leave(found);
            },
            false);
    if (call.arguments.positional.size() < 2) out.fail("StopIteration: `next` found nothing");
    out.store(result, fallback);
  });
  return out.load(result);
}

Operand range(LibraryCall& call) {
  WordList bounds;
  call.bind({"start", "stop", "step"}, 1);
  for (const Operand& bound : call.arguments.positional) bounds.push_back(call.whole(bound));
  if (!call.arguments.named.empty()) call.out.fail("TypeError: `range` takes no named arguments");
  if (bounds.size() == 1) bounds.insert(bounds.begin(), int_literal(0));
  bounds.resize(3, int_literal(1));
  return transient_operand(range_of(call.out, bounds[0], bounds[1], bounds[2]));
}

Operand enumerate(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"iterable", "start"}, 1);
  const Transient items = iterable(out, given[0]);
  const Expression start =
      given[1].type.is(kNoneKind) ? int_literal(0) : out.hold(call.whole(given[1]));
  const auto pair = [&out, start](const Expression& i, const Operand& item) {
    return tuple_of(
        {integer(int_value(start) == 0 ? i : op(Operation::kAdd, start, i)), storable(out, item)});
  };
  Transient result{.what = "an `enumerate`", .length = items.length};
  if (items.at) {
    result.at = [=](const Expression& i) { return pair(i, items.at(i)); };
    return transient_operand(with_loop(out, std::move(result)));
  }
  result.each = [=, &out](const Visit& visit, bool) {
    const Expression count = out.variable(int_literal(-1));
    items.each(
        [&](const Operand& item) {
          out.assign(count, plus(count, 1));
          visit(pair(count, item));
        },
        false);
  };
  return transient_operand(std::move(result));
}

/// A `zip` of which only the column `lazy` cannot be read by position, and so drives the loop.
Transient zipped_lazily(Emitter& out, const std::vector<Transient>& columns, std::size_t lazy) {
  const auto each = [&out, columns, lazy](const Visit& visit, bool) {
    const Expression i = out.variable(int_literal(0));
    out.block([&](Emitter::Label done) {
      const auto leave_at_end = [&](std::span<const Transient> some) {
        for (const Transient& column : some)
          out.leave_if(op(Operation::kLessEqual, column.length, i), done);
      };
      leave_at_end(std::span(columns).first(lazy));
      columns[lazy].each(
          [&](const Operand& item) {
            leave_at_end(std::span(columns).subspan(lazy + 1));
            std::vector<Operand> row;
            row.reserve(columns.size());
            for (const Transient& column : columns)
              row.push_back(out.hold(storable(out, column.at ? column.at(i) : item)));
            visit(tuple_of(row));
            out.assign(i, plus(i, 1));
            leave_at_end(std::span(columns).first(lazy));
          },
          false);
    });
  };
  return {.what = "a `zip`", .each = each};
}

Transient zipped(Emitter& out, std::span<const Operand> sources, bool strict) {
  std::vector<Transient> columns;
  const auto is_lazy = [](const Operand& source) {
    return source.transient && !source.transient->at;
  };
  if (!strict && std::ranges::count_if(sources, is_lazy) == 1) {
    for (const Operand& source : sources) columns.push_back(iterable(out, source));
    return zipped_lazily(
        out, columns,
        static_cast<std::size_t>(std::ranges::find_if(sources, is_lazy) - sources.begin()));
  }
  Transient result{.what = "a `zip`", .length = int_literal(0)};
  for (const Operand& source : sources) {
    const Expression length =
        columns.emplace_back(indexable(out, source, fmt::format("column {}", columns.size())))
            .length;
    if (strict)
      out.require(op(Operation::kEqual, length, columns[0].length),
                  "ValueError: the lengths in `zip` differ");
    result.length = columns.size() == 1 ? length : op(Operation::kMin, result.length, length);
  }
  result.at = [&out, columns](const Expression& i) {
    std::vector<Operand> row;
    row.reserve(columns.size());
    for (const Transient& column : columns) row.push_back(out.hold(storable(out, column.at(i))));
    return tuple_of(row);
  };
  return with_loop(out, std::move(result));
}

Operand zip(LibraryCall& call) {
  const std::optional<Operand> strict = call.take("strict");
  if (!call.arguments.named.empty()) call.bind({}, 0);
  return transient_operand(zipped(call.out, call.arguments.positional,
                                  strict && int_value(truth(call.out, *strict)) != 0));
}

Operand map_or_filter(LibraryCall& call) {
  Emitter& out = call.out;
  const std::span<const Operand> given = call.arguments.positional;
  const bool is_map = call.name == "map";
  if (!is_map || given.size() < 2 || !call.arguments.named.empty())
    call.bind({"function", "iterable"}, 2);
  const bool zips = given.size() > 2;
  const Transient items = zips ? zipped(out, given.subspan(1), false) : iterable(out, given[1]);
  const Operand function = out.hold(given[0]);
  bool& has_effects = out.types.flag_at("effects");
  const auto each = [=, &out, &has_effects, invoke = call.invoke](const Visit& visit,
                                                                  bool any_order) {
    items.each(
        [&](const Operand& unheld) {
          const Operand item = out.hold(unheld);
          const std::size_t effects = out.effects;
          const Operand result = !is_map && function.type.is(kNoneKind)
                                     ? item
                                     : invoke(function, zips ? items_of(item) : std::vector{item});
          if (out.effects != effects) out.types.raise(has_effects);
          if (is_map) return visit(result);
          out.branch(truth(out, result), [&] { visit(item); });
        },
        any_order && !has_effects);
  };
  return transient_operand({.what = fmt::format("a `{}`", call.name), .each = each});
}

Operand reversed(LibraryCall& call) {
  const Transient items = iterable(call.out, call.only_argument());
  if (!items.sized) call.out.fail("TypeError: `reversed` needs a list or the like");
  const Expression length = call.out.hold(items.length);
  const auto at = [=](const Expression& i) {
    return items.at(op(Operation::kSubtract, plus(length, -1), i));
  };
  return transient_operand(
      with_loop(call.out, {.what = "a `reversed`", .length = length, .at = at}));
}

Operand iterator(LibraryCall& call) {
  return transient_operand(
      {.what = "an iterator", .each = iterable(call.out, call.only_argument()).each});
}

Operand sorted(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"iterable", "key", "reverse"}, 1);
  return sorted_list(call.out, given[0], call.key_function(given[1]), truth(call.out, given[2]));
}

template <Shell kShell>
Operand sequence(LibraryCall& call) {
  Operand source = call.bind({"iterable"}, 0)[0];
  if (call.arguments.positional.empty()) return new_container(call.out, kShell, "empty");
  if (kShell == Shell::kTuple && source.type.is(kTupleKind)) return source;
  return kShell == Shell::kSet ? set_of(call.out, source, "made")
                               : collected(call.out, source, kShell, "made");
}

Operand dict(LibraryCall& call) {
  const Entries entries = call.take_entries();
  const Operand source = call.bind({"mapping"}, 0)[0];
  const bool is_counter = call.name != "dict";
  const bool is_empty = call.arguments.positional.empty();
  if (is_empty && !is_counter) return dict_of(call.out, entries);
  if (!is_counter && entries.empty() && source.type.is(kContainerKind) &&
      call.out.types[source.type].shell == Shell::kDict) {
    return copy_of(call.out, source, "made");
  }
  Operand result = new_container(call.out, is_counter ? Shell::kCounter : Shell::kDict, "made");
  if (!is_empty)
    is_counter ? count_into(call.out, result, source, "+") : update(call.out, result, source);
  if (is_counter && !entries.empty()) {
    count_into(call.out, result, dict_of(call.out, entries), "+");
    return result;
  }
  for (const auto& [key, value] : entries) put(call.out, result, key, value);
  return result;
}

Operand dict_from_keys(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"iterable", "value"}, 1);
  const Operand value = call.out.hold(storable(call.out, given[1]));
  Operand result = new_container(call.out, Shell::kDict, "from keys");
  iterable(call.out, given[0])
      .each([&](const Operand& key) { put(call.out, result, key, value); }, false);
  return result;
}

Operand default_dict(LibraryCall& call) {
  static constexpr std::array<std::string_view, 5> kFactories{"int", "float", "bool", "list",
                                                              "set"};
  const auto* factory = std::ranges::find(kFactories, call.library_name(call.only_argument()));
  if (factory == kFactories.end()) {
    call.out.types.refuse(
        "a defaultdict takes `int`, `float`, `bool`, `list` or `set`; use a dict and its `get`");
  }
  Operand result = new_container(call.out, Shell::kDefaultDict, "made");
  if (call.out.types[result.type]
          .factories.insert(static_cast<std::uint32_t>(factory - kFactories.begin()))
          .second) {
    call.out.types.note_growth();
  }
  return result;
}

/// `str` of anything but text would build text.
Operand as_text(LibraryCall& call) {
  Operand value = call.only_argument();
  if (!value.type.is(kTextKind))
    call.out.types.refuse("building text is not supported; keep numbers as they are, or in tuples");
  return value;
}

Expression is_instance(const LibraryCall& call, const Operand& value, const Operand& type) {
  Emitter& out = call.out;
  if (type.type.is(kTupleKind)) {
    Expression any = int_literal(0);
    for (const Operand& each : items_of(type))
      any = op(Operation::kOr, any, is_instance(call, value, each));
    return any;
  }
  const std::string name = call.library_name(type);
  if (name == "int" || name == "float")
    return has_kind(value, name == "int" ? kWholeKinds : kFloatKind);
  if (name == "str") return has_kind(value, kTextKind);
  if (name != "list" && name != "tuple" && name != "set" && name != "dict") {
    out.types.refuse("`isinstance` takes `int`, `float`, `str`, `list`, `tuple`, `set` or `dict`");
  }
  const Container* known = value.type.may_be(kContainerKind) ? &out.types[value.type] : nullptr;
  if (known != nullptr && known->may_be_range)
    out.types.refuse("this may be a range; write `list(range(...))` where it is made");
  const bool fits =
      known != nullptr && (known->is_mapping() ? "dict" : name_of(known->shell)) == name;
  return has_kind(value, (fits ? kContainerKind : 0) | (name == "tuple" ? kTupleKind : 0));
}

Operand instance_test(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"object", "type"}, 2);
  return boolean(is_instance(call, call.out.share(given[0]), given[1]));
}

}  // namespace

const FunctionTable& builtin_functions() {
  static const FunctionTable table{
      {"all", any_or_all},
      {"any", any_or_all},
      {"bool", [](LibraryCall& call) { return boolean(truth(call.out, call.bind({"x"}, 0)[0])); }},
      {"collections.Counter", dict},
      {"collections.defaultdict", default_dict},
      {"dict", dict},
      {"dict.fromkeys", dict_from_keys},
      {"enumerate", enumerate},
      {"filter", map_or_filter},
      {"isinstance", instance_test},
      {"iter", iterator},
      {"len", [](LibraryCall& call) { return integer(length_of(call.out, call.only_argument())); }},
      {"list", sequence<Shell::kList>},
      {"map", map_or_filter},
      {"math.prod", sum_of},
      {"max", extreme},
      {"min", extreme},
      {"next", first_of},
      {"print", [](LibraryCall&) { return none(); }},
      {"range", range},
      {"reversed", reversed},
      {"set", sequence<Shell::kSet>},
      {"sorted", sorted},
      {"str", as_text},
      {"sum", sum_of},
      {"tuple", sequence<Shell::kTuple>},
      {"zip", zip},
  };
  return table;
}

}  // namespace oddsmith::script

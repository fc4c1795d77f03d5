#include "models/script/library/mappings.h"

#include <algorithm>

#include "models/script/library/operators.h"
#include "models/script/library/sequences.h"

namespace oddsmith::script {
namespace {

/// A dict with more keys than this is never one record.
constexpr std::size_t kMostFields = 32;
/// A constant dict or set whose keys lie this close together is looked up by position.
constexpr std::int64_t kWidestKeySpan = 4096;

/// Where a key is, or else where it would be inserted.
struct KeyPlace {
  Expression position;
  Expression found;
};

std::size_t first_field(const Container& record, std::size_t key) {
  std::size_t words = 0;
  for (std::size_t i = 0; i < key; ++i) words += record.fields[i].width();
  return words;
}

Holder unboxed_field(Emitter& out, const Operand& dict, std::size_t key) {
  Container& record = out.types[dict.type];
  std::vector<WordList>& fields = out.unboxed[out.types.root(dict.type.container)];
  for (std::size_t i = fields.size(); i < record.fields.size(); ++i) {
    fields.push_back(
        out.holder(record.fields[i], fmt::format("['{}']", out.types.text((*record.keys)[i])))
            .words);
  }
  return {&record.fields[key], fields[key]};
}

Operand field_of(Emitter& out, const Operand& dict, std::size_t key) {
  const Container& record = out.types[dict.type];
  if (!record.keys) return out.get(dict.reference(), int_literal(0), PythonType(record.value));
  if (record.is_unboxed()) return out.load(unboxed_field(out, dict, key));
  return out.get(dict.reference(), int_literal(0), PythonType(record.fields[key]),
                 first_field(record, key));
}

/// Lets the field hold such a value too.
void widen_field(Emitter& out, const PythonType& dict, std::size_t key, const PythonType& value) {
  const auto slot = [&]() -> PythonType& {
    return out.types[dict].keys ? out.types[dict].fields[key] : out.types[dict].value;
  };
  // Joining may merge containers, and so move the field.
  const PythonType wider = out.types.join(slot(), value);
  out.types.grow(slot(), wider);
}

void set_fields(Emitter& out, const Operand& container, const Expression& position,
                std::size_t first, WordList words) {
  if (words.size() > 1) words = out.hold(Operand{.words = words}).words;
  for (const Expression& word : words)
    out.act(Action::kSet, {container.reference(), position, word}, first++);
}

void set_field(Emitter& out, const Operand& dict, std::size_t key, const Operand& value) {
  widen_field(out, dict.type, key, value.type);
  if (!out.writing()) return out.act(Action::kSet);
  const Container& record = out.types[dict.type];
  if (record.is_unboxed()) return out.store(unboxed_field(out, dict, key), value);
  set_fields(out, dict, int_literal(0), first_field(record, key),
             out.convert(value, record.fields[key]));
}

/// Gives `use` of the field that the key names.
Operand with_field(Emitter& out, const Operand& dict, const Operand& key,
                   const std::function<Operand(std::size_t)>& use,
                   const Emitter::Computation& missing) {
  const std::vector<std::uint32_t> keys = *out.types[dict.type].keys;
  return out.dispatch(key, [&](const Operand& one) {
    if (!one.type.is(kTextKind)) return missing();
    return for_each_text(out, one, [&](const std::string& text) {
      const auto found = std::ranges::find(keys, out.types.intern(text));
      return found == keys.end() ? missing() : use(static_cast<std::size_t>(found - keys.begin()));
    });
  });
}

void require_hashable(Emitter& out, const PythonType& key) {
  for (const PythonType& item : key.items) require_hashable(out, item);
  if (key.may_be(kContainerKind) && out.types[key].shell != Shell::kTuple) {
    out.types.refuse(
        fmt::format("a {} cannot be a key, nor be in a set; write `tuple(sorted(...))`",
                    name_of(out.types[key].shell)));
  }
}

/// Looks a key up in a constant table through a second table, of positions.
std::optional<KeyPlace> place_in_table(Emitter& out, const Operand& keyed, const Operand& key) {
  const Expression& list = keyed.reference();
  const PythonType& keys = out.types[keyed.type].element;
  const auto both = [&](Kinds kinds) { return keys.is(kinds) && key.type.is(kinds); };
  if (list->operation != Operation::kTable || !(both(kWholeKinds) || both(kTextKind)))
    return std::nullopt;
  const std::vector<program::Word> words =
      out.builder().program().tables[static_cast<std::size_t>(list->word)].words;
  std::map<std::int64_t, std::int64_t> positions;
  for (std::size_t i = 0; i < words.size(); i += list->type.fields.size()) {
    if (words[i] < -kWidestKeySpan || words[i] > kWidestKeySpan) return std::nullopt;
    positions.emplace(words[i], std::ssize(positions));
  }
  if (positions.empty()) return std::nullopt;
  // There is a -1 at either end, for the keys beyond.
  const std::int64_t low = positions.begin()->first - 1;
  const std::int64_t high = positions.rbegin()->first + 1;
  Expression& table = out.position_tables[list->word];
  if (!table) {
    std::vector<program::Word> by_key(static_cast<std::size_t>(high - low + 1), -1);
    for (const auto& [each, position] : positions)
      by_key[static_cast<std::size_t>(each - low)] = position;
    table = out.builder().table(program::list_type({program::int_type()}), std::move(by_key));
  }
  const Expression within =
      op(Operation::kMin, op(Operation::kMax, key.words[0], int_literal(low)), int_literal(high));
  const Expression position = out.hold(program::get(table, plus(within, -low)));
  return KeyPlace{position, is_zero(is_negative(position))};
}

KeyPlace place_of(Emitter& out, const Operand& keyed, const Operand& key) {
  require_hashable(out, key.type);
  if (auto place = place_in_table(out, keyed, key)) return *place;
  const Expression length = op(Operation::kLength, keyed.reference());
  const auto matches = [&](const Expression& i) { return equal(out, out.element(keyed, i), key); };
  if (out.types[keyed.type].ordered) {
    const Expression i = out.variable(int_literal(0));
    out.loop([&](Emitter::Label done) {
      out.leave_if(op(Operation::kEqual, i, length), done);
      out.leave_if(matches(i), done);
      out.assign(i, plus(i, 1));
    });
    return {i, op(Operation::kLess, i, length)};
  }
  const Expression i = partition_point(out, keyed, [&](const Operand& other) {
    return precedes(out, other, key, Ordering::kAsKeys);
  });
  return {i, out.and_then(op(Operation::kLess, i, length), [&] { return matches(i); })};
}

Operand value_in(Emitter& out, const Operand& dict, const Expression& position) {
  const Container& known = out.types[dict.type];
  return out.get(dict.reference(), position, PythonType(known.value), known.element.width());
}

Operand made_by_factory(Emitter& out, const Operand& dict) {
  const std::set<std::uint32_t>& factories = out.types[dict.type].factories;
  if (factories.size() != 1)
    out.types.refuse("this may be defaultdicts of different kinds; keep them apart");
  switch (static_cast<Factory>(*factories.begin())) {
    case Factory::kInt:
      return integer(0);
    case Factory::kFloat:
      return floating(real_literal(0));
    case Factory::kBool:
      return known_boolean(false);
    case Factory::kList:
      return new_container(out, Shell::kList, "default");
    case Factory::kSet:
      break;
  }
  return new_container(out, Shell::kSet, "default");
}

/// A dict or set of constants as a table, if nothing changes it and each key is one int.
std::optional<Operand> keyed_table(Emitter& out, const PythonType& type, const Entries& entries) {
  const bool has_values = out.types[type].is_mapping();
  const auto is_plain = [](const auto& entry) {
    return is_constant(entry.first) && is_constant(entry.second);
  };
  if (!out.writing() || !std::ranges::all_of(entries, is_plain)) return std::nullopt;
  if (!out.types[type].element.is(kWholeKinds) && !out.types[type].element.is(kTextKind))
    return std::nullopt;
  std::vector<WordList> records;
  std::set<program::Word> seen;
  for (const auto& [key, value] : entries) {
    if (!seen.insert(key.words[0]->word).second) return std::nullopt;
    records.push_back(
        record_of(out, {type}, key, has_values ? std::optional(value) : std::nullopt));
  }
  if (!out.types[type].ordered)
    std::ranges::sort(records, {}, [](const WordList& record) { return record[0]->word; });
  return as_table(out, type, records);
}

}  // namespace

Operand set_display(Emitter& out, const std::vector<Operand>& elements) {
  const PythonType type = out.types.container_at("display", Shell::kSet);
  Entries entries;
  for (const Operand& element : elements) entries.emplace_back(element, none());
  if (auto table = keyed_table(out, type, entries)) return *table;
  Operand set = new_container(out, type);
  for (const Operand& element : elements) add_to_set(out, set, element);
  return set;
}

Operand dict_of(Emitter& out, const Entries& entries) {
  std::vector<std::uint32_t> keys;
  for (const auto& [key, value] : entries) {
    if (const auto text = sole_text(key);
        text && std::ranges::count(keys, *text) == 0 && keys.size() < kMostFields)
      keys.push_back(*text);
  }
  const bool is_record = !entries.empty() && keys.size() == entries.size();
  const PythonType type =
      is_record ? out.types.record_at(keys) : out.types.container_at("display", Shell::kDict);
  if (!out.in_game) out.types.raise(out.types[type].shared);
  if (!out.types[type].keys) {
    if (auto table = keyed_table(out, type, entries)) return *table;
    Operand dict = new_container(out, type);
    for (const auto& [key, value] : entries) put(out, dict, key, value);
    return dict;
  }
  if (out.in_loop() || !out.made.insert(out.types.root(type.container)).second)
    out.types.raise(out.types[type].several);
  for (std::size_t i = 0; i < entries.size(); ++i)
    widen_field(out, type, i, entries[i].second.type);
  if (!out.writing()) return new_container(out, type);
  if (out.types[type].is_unboxed()) {
    Operand dict{type, {program::zero_of(out.types.layout(type)[0])}};
    for (std::size_t i = 0; i < entries.size(); ++i) set_field(out, dict, i, entries[i].second);
    return dict;
  }
  WordList record;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::ranges::copy(out.convert(entries[i].second, out.types[type].fields[i]),
                      std::back_inserter(record));
  }
  if (record.empty()) record.push_back(int_literal(0));
  if (auto table = as_table(out, type, {record})) return *table;
  Operand dict = new_container(out, type);
  insert_record(out, dict, int_literal(0), std::move(record));
  return dict;
}

Operand set_of(Emitter& out, const Operand& source, std::string_view role) {
  const Transient items = iterable(out, source);
  Operand set = new_container(out, Shell::kSet, role);
  items.each([&](const Operand& item) { add_to_set(out, set, item); }, true);
  return set;
}

Operand copy_of_mapping(Emitter& out, const Operand& dict, std::string_view role) {
  if (const auto keys = out.types[dict.type].keys) {
    Entries entries;
    for (std::size_t i = 0; i < keys->size(); ++i) {
      entries.emplace_back(text_operand(out.types, out.types.text((*keys)[i])),
                           field_of(out, dict, i));
    }
    return dict_of(out, entries);
  }
  Operand copy = new_container(out, out.types[dict.type].shell, role);
  out.types[copy.type].factories.merge(std::set(out.types[dict.type].factories));
  update(out, copy, dict);
  return copy;
}

Transient view_of(Emitter& out, const Operand& keyed, DictView view) {
  const Operand held = out.hold(keyed);
  const auto keys = out.types[held.type].keys;
  const auto entry = [view](const Emitter::Computation& key, const Emitter::Computation& value) {
    return view == DictView::kKeys     ? key()
           : view == DictView::kValues ? value()
                                       : tuple_of({key(), value()});
  };
  Transient result{.what = "a view of a dict", .length = length_of(out, held), .sized = true};
  const auto at = [&out, held, keys, entry](const Expression& i) {
    if (!keys) {
      return entry([&] { return out.element(held, i); }, [&] { return value_in(out, held, i); });
    }
    return by_cases(out, i, keys->size(), [&](std::size_t k) {
      return entry([&] { return text_operand(out.types, out.types.text((*keys)[k])); },
                   [&] { return field_of(out, held, k); });
    });
  };
  const auto note_order = [&out, held] {
    if (out.types[held.type].is_mapping())
      out.types.raise(out.types[held.type].ordered);
    else
      out.note_set_order();
  };
  result.at = [at, note_order](const Expression& i) {
    note_order();
    return at(i);
  };
  result.each = [&out, at, note_order, length = result.length](const Visit& visit, bool any_order) {
    if (!any_order) note_order();
    const Expression count = out.hold(length);
    with_loop(out, {.length = count, .at = at})
        .each(
            [&](const Operand& item) {
              const std::size_t effects = out.effects;
              visit(item);
              if (out.effects == effects) return;
              out.require(op(Operation::kEqual, count, length),
                          "RuntimeError: the dict or set changed its size in a loop over it");
            },
            false);
  };
  return result;
}

Expression has_key(Emitter& out, const Operand& keyed, const Operand& key) {
  if (!out.types[keyed.type].keys) return place_of(out, out.share(keyed), out.share(key)).found;
  return with_field(
             out, keyed, key, [](std::size_t) { return known_boolean(true); },
             [] { return known_boolean(false); })
      .number();
}

Operand value_or(Emitter& out, const Operand& dict, const Operand& key,
                 const Emitter::Computation& missing) {
  const Operand shared = out.share(dict);
  if (out.types[dict.type].keys) {
    return with_field(
        out, shared, key, [&](std::size_t k) { return field_of(out, shared, k); }, missing);
  }
  const KeyPlace place = place_of(out, shared, out.share(storable(out, key)));
  return out.select(
      place.found, [&] { return value_in(out, shared, place.position); }, missing);
}

Operand value_at(Emitter& out, const Operand& dict, const Operand& key) {
  const Operand shared = out.share(dict);
  const Operand wanted = out.share(key);
  return value_or(out, shared, wanted, [&] {
    if (out.types[dict.type].shell == Shell::kCounter) return integer(0);
    if (out.types[dict.type].shell == Shell::kDict)
      out.fail("KeyError: there is no key {}", wanted);
    Operand fresh = made_by_factory(out, shared);
    note_change(out, shared);
    put(out, shared, wanted, fresh);
    return fresh;
  });
}

void put(Emitter& out, const Operand& dict, const Operand& key, const Operand& value) {
  const Operand shared = out.share(dict);
  const Operand stored = storable(out, value);
  if (const auto keys = out.types[dict.type].keys) {
    const auto is_known = [&](std::uint32_t text) { return std::ranges::count(*keys, text) > 0; };
    if (key.type.is(kTextKind) && std::ranges::all_of(key.type.texts, is_known)) {
      const Operand once = sole_text(key) ? stored : out.share(stored);
      with_field(
          out, shared, key,
          [&](std::size_t k) {
            set_field(out, shared, k, once);
            return none();
          },
          none);
      return;
    }
    out.types.open_record(dict.type);
  }
  const Operand wanted = out.share(storable(out, key));
  const WordList record = record_of(out, shared, wanted, out.hold(stored));
  const KeyPlace place = place_of(out, shared, wanted);
  out.branch(
      place.found,
      [&] {
        if (!out.writing() || out.types[dict.type].value.width() == 0) return;
        const std::size_t first = out.types[dict.type].element.width();
        set_fields(out, shared, place.position, first,
                   WordList(record.begin() + static_cast<std::ptrdiff_t>(first), record.end()));
      },
      [&] { insert_record(out, shared, place.position, record); });
}

void update(Emitter& out, const Operand& dict, const Operand& source) {
  if (const auto keys =
          source.type.is(kContainerKind) ? out.types[source.type].keys : std::nullopt) {
    const Operand held = out.hold(source);
    for (std::size_t i = 0; i < keys->size(); ++i) {
      put(out, dict, text_operand(out.types, out.types.text((*keys)[i])), field_of(out, held, i));
    }
    return;
  }
  if (source.type.may_be(kContainerKind) && out.types[source.type].is_mapping()) {
    view_of(out, out.expect(source, kContainerKind, "this needs a dict"), DictView::kItems)
        .each([&](const Operand& entry) { put(out, dict, items_of(entry)[0], items_of(entry)[1]); },
              !out.types[dict.type].ordered);
    return;
  }
  iterable(out, source)
      .each(
          [&](const Operand& each) {
            const Operand pair = out.hold(each);
            out.require(op(Operation::kEqual, length_of(out, pair), int_literal(2)),
                        "ValueError: a dict is made of pairs");
            put(out, dict, item_at(out, pair, integer(0)), item_at(out, pair, integer(1)));
          },
          false);
}

void add_to_set(Emitter& out, const Operand& set, const Operand& element) {
  const Operand wanted = out.hold(storable(out, element));
  WordList record = record_of(out, set, wanted);
  const KeyPlace place = place_of(out, set, wanted);
  out.branch(is_zero(place.found),
             [&] { insert_record(out, set, place.position, std::move(record)); });
}

void remove_key(Emitter& out, const Operand& keyed, const Operand& key, bool must_exist) {
  out.types.open_record(keyed.type);
  const Operand wanted = out.hold(storable(out, key));
  const KeyPlace place = place_of(out, keyed, wanted);
  out.branch(
      place.found, [&] { erase(out, keyed, place.position); },
      [&] {
        if (must_exist) out.fail("KeyError: there is no key {}", wanted);
      });
}

}  // namespace oddsmith::script

#include "models/script/values/types.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "models/script/limits.h"
#include "program/builder.h"

namespace oddsmith::script {
namespace {

constexpr std::string_view kTooDeep =
    "lists and tuples are nested beyond the limit of {} levels, or hold themselves; keep them flat";

bool add_all(std::set<std::uint32_t>& into, const std::set<std::uint32_t>& others) {
  const std::size_t before = into.size();
  into.insert(others.begin(), others.end());
  return into.size() != before;
}

}  // namespace

std::size_t PythonType::offset(Kinds kind) const {
  std::size_t words = is_tagged() ? 1 : 0;
  if (kind > kNumberKinds && may_be(kNumberKinds)) ++words;
  if (kind > kTextKind && may_be(kTextKind)) ++words;
  if (kind > kFunctionKind && may_be(kFunctionKind)) ++words;
  for (std::size_t i = 0; kind > kTupleKind && i < items.size(); ++i) words += items[i].width();
  return words;
}

std::string_view name_of(Shell shell) {
  static constexpr std::array<std::string_view, 7> kNames{"list", "tuple",   "range",      "set",
                                                          "dict", "Counter", "defaultdict"};
  return kNames[static_cast<std::size_t>(shell)];
}

bool same_layout(const PythonType& a, const PythonType& b) {
  return a.tags() == b.tags() && std::ranges::equal(a.items, b.items, same_layout);
}

TypeTable::TypeTable(Location origin) : origin_(std::move(origin)) { intern(""); }

Location TypeTable::location() const {
  return site.node != nullptr ? locate(origin_, site.node->at) : origin_;
}

void TypeTable::refuse(const std::string& cause) const {
  throw InputError(location(), "{}", cause);
}

void TypeTable::begin_pass(bool writing) {
  writing_ = writing;
  grew_ = false;
  site = {};
  by_rank_.clear();
  for (const auto& [text, id] : text_ids_) {
    ranks_[id] = std::ssize(by_rank_);
    by_rank_.push_back(id);
  }
}

void TypeTable::note_growth() {
  grew_ = true;
  if (writing_) throw TypesGrew();
}

void TypeTable::raise(bool& flag) {
  if (flag) return;
  flag = true;
  note_growth();
}

std::uint32_t TypeTable::chain_at(std::uint32_t callee) {
  return chains_.try_emplace({site, callee}, chains_.size() + 1).first->second;
}

PythonType TypeTable::container_at(std::string_view role, Shell shell) {
  PythonType& type = type_at(fmt::format("{} {}", name_of(shell), role));
  if (type.kinds == 0) {
    type = {.kinds = kContainerKind, .container = static_cast<std::uint32_t>(parents_.size())};
    parents_.push_back(type.container);
    containers_.push_back({.shell = shell});
  }
  return type;
}

PythonType TypeTable::record_at(const std::vector<std::uint32_t>& keys) {
  const std::size_t known = containers_.size();
  PythonType type = container_at("record", Shell::kDict);
  if (containers_.size() > known) {
    containers_.back().keys = keys;
    containers_.back().fields.resize(keys.size());
    containers_.back().element = {.kinds = kTextKind, .texts = {keys.begin(), keys.end()}};
  }
  if ((*this)[type].keys != keys) open_record(type);
  return type;
}

std::uint32_t TypeTable::root(std::uint32_t container) const {
  while (parents_[container] != container) container = parents_[container];
  return container;
}

void TypeTable::open_record(const PythonType& dict) {
  if (!(*this)[dict].keys) return;
  const std::vector<std::uint32_t> keys = *std::exchange((*this)[dict].keys, {});
  for (std::size_t i = 0; i < keys.size(); ++i)
    (*this)[dict].kinds_by_key.emplace_back(keys[i], (*this)[dict].fields[i].kinds);
  for (const PythonType& field : std::exchange((*this)[dict].fields, {})) {
    const PythonType value = join((*this)[dict].value, field);
    (*this)[dict].value = value;
  }
  note_growth();
}

void TypeTable::note_entry(const PythonType& dict, std::uint32_t key, Kinds kinds) {
  auto& known = (*this)[dict].kinds_by_key;
  auto entry = std::ranges::find(known, key, &std::pair<std::uint32_t, Kinds>::first);
  if (entry == known.end() && known.size() > kMaxEntries) return;
  if (entry == known.end()) entry = known.emplace(entry, key, 0);
  if ((kinds & ~entry->second) == 0) return;
  entry->second |= kinds;
  note_growth();
}

PythonType TypeTable::join(PythonType a, const PythonType& b) {
  widen(a, b, 0);
  return a;
}

void TypeTable::grow(PythonType& kept, const PythonType& other) {
  // Unifying containers may move or change either type, so this works on copies.
  PythonType wider = kept;
  if (!widen(wider, PythonType(other), 0)) return;
  kept = std::move(wider);
  note_growth();
}

bool TypeTable::widen(PythonType& into, const PythonType& other, std::size_t depth) {
  if (depth > kMaxValueDepth) refuse(fmt::format(kTooDeep, kMaxValueDepth));
  const Kinds before = into.kinds;
  bool widened = add_all(into.texts, other.texts);
  widened = add_all(into.functions, other.functions) || widened;
  into.kinds |= other.kinds;
  if (other.may_be(kContainerKind)) {
    if ((before & kContainerKind) == 0) into.container = other.container;
    unify(into.container, other.container);
  }
  const bool lengths_differ =
      (before & other.kinds & kTupleKind) != 0 && into.items.size() != other.items.size();
  if (lengths_differ) {
    const PythonType tuple = container_at(fmt::format("of any length {}", depth), Shell::kTuple);
    if (!into.may_be(kContainerKind)) into.container = tuple.container;
    into.kinds |= kContainerKind;
    unify(into.container, tuple.container);
  }
  if (into.may_be(kContainerKind) && (*this)[into].shell == Shell::kTuple) {
    into.kinds &= ~kTupleKind;
    for (const PythonType& item : std::exchange(into.items, {})) grow((*this)[into].element, item);
    for (const PythonType& item : other.items) grow((*this)[into].element, item);
  } else if (other.may_be(kTupleKind)) {
    into.items.resize(other.items.size());
    for (std::size_t i = 0; i < other.items.size(); ++i) {
      widened = widen(into.items[i], other.items[i], depth + 1) || widened;
    }
  }
  return widened || into.kinds != before;
}

void TypeTable::unify(std::uint32_t a, std::uint32_t b) {
  if (root(a) == root(b)) return;
  const PythonType kept{.container = std::min(root(a), root(b))};
  const PythonType gone{.container = std::max(root(a), root(b))};
  const auto [low, high] = std::minmax({(*this)[kept].shell, (*this)[gone].shell});
  const bool is_range_or_list = low == Shell::kList && high == Shell::kRange;
  if (low != high && !is_range_or_list) {
    refuse(
        fmt::format("a variable, or the items of one list or dict, cannot be both a {0} and a {1}; "
                    "keep the two apart, or convert one with `{0}(...)`",
                    name_of(low), name_of(high)));
  }
  note_growth();
  if ((*this)[kept].keys != (*this)[gone].keys) {
    open_record(kept);
    open_record(gone);
    if (root(a) == root(b)) return;
  }
  const Container other = (*this)[gone];
  Container& merged = (*this)[kept];
  parents_[root(gone.container)] = root(kept.container);
  merged.shell = low;
  merged.may_be_range |= other.may_be_range || is_range_or_list;
  merged.several = true;
  merged.ordered |= other.ordered;
  merged.shared |= other.shared;
  merged.varies |= other.varies;
  merged.is_pile |= other.is_pile;
  add_all(merged.factories, other.factories);
  if (!merged.changed_at) merged.changed_at = other.changed_at;
  for (const auto& [key, kinds] : other.kinds_by_key) note_entry(kept, key, kinds);
  grow((*this)[kept].element, other.element);
  grow((*this)[kept].value, other.value);
  for (std::size_t i = 0; i < other.fields.size(); ++i) {
    const PythonType field =
        (*this)[kept].keys ? join((*this)[kept].fields[i], other.fields[i]) : other.fields[i];
    grow((*this)[kept].keys ? (*this)[kept].fields[i] : (*this)[kept].value, field);
  }
}

std::optional<SourcePosition> TypeTable::shared_change() const {
  for (const Container& container : containers_) {
    if (container.shared && container.changed_at) return container.changed_at;
  }
  return std::nullopt;
}

std::uint32_t TypeTable::intern(const std::string& text) {
  const auto [entry, added] = text_ids_.try_emplace(text, texts_.size());
  if (added) {
    ranks_.push_back(std::ssize(texts_));
    texts_.push_back(text);
    note_growth();
  }
  return entry->second;
}

const std::string& TypeTable::text_of_rank(std::int64_t rank) const {
  return texts_[by_rank_.at(static_cast<std::size_t>(rank))];
}

std::vector<PythonType> TypeTable::columns(const PythonType& container) const {
  const Container& known = (*this)[container];
  if (known.keys) return known.is_unboxed() ? std::vector<PythonType>() : known.fields;
  return {known.element, known.value};
}

std::vector<program::WordType> TypeTable::layout(const PythonType& type) const {
  std::vector<program::WordType> words;
  std::size_t words_left = kMaxValueWidth * kMaxValueDepth;
  lay_out(type, 0, words_left, words);
  return words;
}

void TypeTable::lay_out(const PythonType& type, std::size_t depth, std::size_t& words_left,
                        std::vector<program::WordType>& words) const {
  if (depth > kMaxValueDepth) refuse(fmt::format(kTooDeep, kMaxValueDepth));
  if (words_left-- == 0 || words.size() > kMaxValueWidth) {
    refuse(
        fmt::format("this value has more parts than the limit of {}; use lists", kMaxValueWidth));
  }
  if (type.is_tagged()) words.push_back(program::int_type());
  if (type.may_be(kNumberKinds)) {
    words.push_back(type.may_be(kFloatKind) ? program::real_type() : program::int_type());
  }
  if (type.may_be(kTextKind)) words.push_back(program::int_type());
  if (type.may_be(kFunctionKind)) words.push_back(program::int_type());
  for (const PythonType& item : type.items) lay_out(item, depth + 1, words_left, words);
  if (!type.may_be(kContainerKind)) return;
  std::vector<program::WordType> fields;
  if (writing_) {
    for (const PythonType& column : columns(type)) lay_out(column, depth + 1, words_left, fields);
  }
  if (fields.empty()) fields.push_back(program::int_type());
  words.push_back(program::list_type(std::move(fields)));
}

std::string TypeTable::describe(const PythonType& type) const {
  std::vector<std::string> names;
  if (type.may_be(kWholeKinds)) names.emplace_back(type.may_be(kIntKind) ? "an int" : "a bool");
  if (type.may_be(kFloatKind)) names.emplace_back("a float");
  if (type.may_be(kTextKind)) names.emplace_back("text");
  if (type.may_be(kFunctionKind)) names.emplace_back("a function");
  if (type.may_be(kTupleKind)) names.emplace_back("a tuple");
  if (type.may_be(kContainerKind))
    names.push_back(fmt::format("a {}", name_of((*this)[type].shell)));
  if (type.may_be(kNoneKind)) names.emplace_back("None");
  return names.empty() ? "an iterator" : oddsmith::join(names, " or ");
}

}  // namespace oddsmith::script

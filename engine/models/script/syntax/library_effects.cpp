#include "models/script/syntax/library_effects.h"

#include "base/text.h"

namespace oddsmith::script {
namespace {

using ObjectKind = AbstractObject::Kind;

constexpr std::string_view kChangingMethods =
    "|__delitem__|__iadd__|__next__|__setitem__|add|append|appendleft|clear|difference_update|"
    "discard|extend|insert|intersection_update|pop|popitem|popleft|remove|reverse|rotate|"
    "setdefault|sort|subtract|symmetric_difference_update|update|";
/// They change their first argument.
constexpr std::string_view kChangingFunctions =
    "|delattr|delitem|heapify|heappop|heappush|heappushpop|heapreplace|iadd|insort|insort_left|"
    "insort_right|next|setattr|setitem|shuffle|";
/// They give an item of an argument, or an argument itself.
constexpr std::string_view kPickers =
    "|choice|choose|get|getattr|getitem|heappop|max|min|next|pop|popleft|reduce|setdefault|";
constexpr std::string_view kListMakers = "|choices|deque|frozenset|list|sample|set|sorted|";
constexpr std::string_view kDictMakers = "|Counter|OrderedDict|defaultdict|dict|";
/// Iterators of items, and of tuples of items.
constexpr std::string_view kIterators = "|chain|cycle|filter|islice|iter|reversed|tqdm|tuple|";
constexpr std::string_view kZippers =
    "|combinations|combinations_with_replacement|enumerate|pairwise|permutations|product|zip|";
constexpr std::string_view kPlainFunctions =
    "|abs|all|any|bool|deepcopy|float|format|int|isinstance|len|print|range|repr|round|str|";
/// Their results may hold what they are given.
constexpr std::string_view kSharingModules =
    "|bisect|collections|copy|dataclasses|functools|heapq|itertools|oddsmith|operator|random|tqdm|";
/// They neither change what they are given nor keep it.
constexpr std::string_view kReadingModules =
    "|argparse|concurrent|csv|decimal|fractions|json|logging|math|matplotlib|multiprocessing|numpy|"
    "pandas|plotly|pprint|rich|scipy|seaborn|statistics|sys|tabulate|time|timeit|";

/// Keeps the keys that are text. A place in a tuple does not outlast a copy.
void copy_items(PointsTo& heap, const Objects& sources, const Objects& copies) {
  for (const ObjectId source : sources) {
    for (const auto& [key, values] : std::map(heap[source].items)) {
      const bool is_text = heap[source].kind == ObjectKind::kDict;
      heap.store(copies, is_text ? key : "", values);
    }
  }
}

LibraryEffects with_callbacks(PointsTo& heap, const AbstractArguments& arguments, Objects items) {
  LibraryEffects effects{.called = arguments.all(), .passed = std::move(items)};
  std::erase_if(effects.called,
                [&](ObjectId one) { return heap[one].kind < ObjectKind::kFunction; });
  return effects;
}

Objects made_dict(PointsTo& heap, const SyntaxNode& call, std::string_view name,
                  const AbstractArguments& arguments) {
  const ObjectId dict = heap.make(ObjectKind::kDict, call);
  if (name == "Counter") return {dict};
  for (const ObjectId source : arguments.at(name == "defaultdict" ? 1 : 0)) {
    if (heap[source].kind == ObjectKind::kDict) copy_items(heap, {source}, {dict});
    heap.store({dict}, "", heap.load(heap.iterated({source})));
  }
  for (const auto& [key, values] : arguments.by_keyword) heap.store({dict}, key, values);
  heap.store({dict}, "", arguments.unplaced);
  if (name == "defaultdict") {
    heap[dict].is_volatile = true;
    const Objects missing{heap.make(ObjectKind::kOpaque, call)};
    heap.store(either(missing, {dict}), "", missing);
  }
  return {dict};
}

Objects shared_result(PointsTo& heap, const SyntaxNode& call, std::string_view name,
                      const AbstractArguments& arguments, const Objects& items) {
  const Objects given = arguments.all();
  if (is_among(name, kDictMakers)) return made_dict(heap, call, name, arguments);
  if (name == "copy") return copy_of(heap, call, given);
  if (name == "sum")
    return copy_of(heap, call,
                   arguments.at(1).empty() ? Objects() : either(items, arguments.at(1)));
  if (is_among(name, kListMakers)) return heap.holding(ObjectKind::kList, call, items);
  if (is_among(name, kPickers)) {
    const bool is_plain = arguments.by_position.size() == 1 && arguments.unplaced.empty();
    return is_plain ? items : either(heap.load(given), given);
  }
  Objects inner = items;
  if (!is_among(name, kIterators)) {
    inner = heap.holding(ObjectKind::kTuple, call, items);
    if (!is_among(name, kZippers)) inner = either(inner, heap.within(given));
  }
  Objects iterator = heap.holding(ObjectKind::kIterator, call, name == "map" ? Objects() : inner);
  heap[*iterator.begin()].is_volatile =
      name == "map" || is_among(name, kZippers) || (is_among(name, kIterators) && name != "tuple");
  return iterator;
}

}  // namespace

Objects AbstractArguments::all() const {
  Objects objects = unplaced;
  for (const Objects& argument : by_position) objects.insert(argument.begin(), argument.end());
  for (const auto& [key, argument] : by_keyword) objects.insert(argument.begin(), argument.end());
  return objects;
}

Objects copy_of(PointsTo& heap, const SyntaxNode& node, const Objects& sources) {
  Objects copies;
  for (const ObjectId source : sources) {
    if (heap[source].kind > ObjectKind::kOpaque) continue;
    const ObjectId copy = heap.make(heap[source].kind, node);
    copy_items(heap, {source}, {copy});
    copies.insert(copy);
  }
  return copies;
}

LibraryEffects function_effects(PointsTo& heap, const SyntaxNode& call, std::string_view path,
                                const AbstractArguments& arguments) {
  const std::string_view module = path.substr(0, path.find('.'));
  const std::string_view name = path.substr(path.rfind('.') + 1);
  if (is_among(name, kPlainFunctions) && (module == name || module == "copy")) {
    if (name != "deepcopy") return {};
    const Objects copy{heap.make(ObjectKind::kOpaque, call)};
    heap.store(copy, "", copy);
    return {.result = copy};
  }
  const Objects given = arguments.all();
  if (is_among(module, "|dict|list|set|") && module != name)
    return method_effects(heap, call, name, arguments.at(0), arguments);
  const Objects items = heap.iterated(given);
  LibraryEffects effects = with_callbacks(heap, arguments, items);
  if (is_among(name, kChangingFunctions)) {
    effects.changed = arguments.at(0);
    heap.store(effects.changed, "", either(arguments.at(1), arguments.at(2)));
  }
  if (module == name || is_among(module, kSharingModules)) {
    effects.result = shared_result(heap, call, name, arguments, items);
    if (name == "map" || name == "defaultdict") effects.collector = effects.result;
    if (name == "partial") effects.passed = given;
    return effects;
  }
  effects.result = {heap.make(ObjectKind::kOpaque, call)};
  if (!is_among(module, kReadingModules)) effects.doubted = heap.within(given);
  return effects;
}

LibraryEffects method_effects(PointsTo& heap, const SyntaxNode& call, std::string_view method,
                              const Objects& owners, const AbstractArguments& arguments) {
  const Objects given = arguments.all(), items = heap.load(owners);
  LibraryEffects effects = with_callbacks(heap, arguments, either(items, heap.iterated(given)));
  if (is_among(method, kChangingMethods)) effects.changed = owners;
  if (method == "shuffle") effects.changed = arguments.at(0);
  if (method == "extend") heap.store(owners, "", heap.iterated(given));
  if (method == "update") copy_items(heap, made_dict(heap, call, "dict", arguments), owners);
  if (is_among(method, "|__setitem__|add|append|appendleft|insert|setdefault|"))
    heap.store(owners, "", given);

  if (method == "copy") {
    effects.result = copy_of(heap, call, owners);
  } else if (is_among(method, "|choice|choices|sample|")) {
    effects.result = shared_result(heap, call, method, arguments, heap.iterated(given));
  } else if (is_among(method, kPickers)) {
    effects.result = either(items, arguments.at(1));
  } else if (is_among(method, "|items|most_common|popitem|")) {
    const Objects pair{heap.make(ObjectKind::kTuple, call)};
    heap.store(pair, "1", items);
    effects.result = method == "popitem" ? pair : heap.holding(ObjectKind::kList, call, pair);
  } else if (method == "values") {
    effects.result = heap.holding(ObjectKind::kList, call, items);
  } else if (method == "fromkeys") {
    effects.result = heap.holding(ObjectKind::kDict, call, arguments.at(1));
  } else {
    effects.result = {heap.make(method == "split" ? ObjectKind::kList : ObjectKind::kOpaque, call)};
  }
  return effects;
}

}  // namespace oddsmith::script

#include "models/script/syntax/changes.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "models/script/limits.h"

namespace oddsmith::script {
namespace {

/// Functions of Python's library that change their first argument.
constexpr std::string_view kChangingFunctions =
    "|delattr|delitem|heapify|heappop|heappush|heappushpop|heapreplace|iadd|insort|insort_left|"
    "insort_right|next|setattr|setitem|shuffle|";
/// Modules whose other functions leave a list, set or dict as it is.
constexpr std::string_view kReadingModules =
    "|argparse|bisect|collections|concurrent|copy|csv|decimal|fractions|functools|heapq|itertools|"
    "json|logging|math|matplotlib|multiprocessing|numpy|oddsmith|operator|pandas|plotly|pprint|"
    "random|rich|scipy|seaborn|statistics|sys|tabulate|time|tqdm|";
/// Built-in functions that call none of their arguments.
constexpr std::string_view kReadingFunctions =
    "|Counter|abs|all|any|dict|enumerate|float|int|isinstance|len|list|print|range|reversed|round|"
    "set|str|sum|tuple|zip|";
constexpr std::string_view kVolatileResults =
    "|defaultdict|enumerate|filter|iter|map|reversed|zip|";
constexpr std::string_view kNamespaces = "|globals|locals|vars|";
constexpr std::string_view kContainerTypes = "|Counter|dict|list|set|";

/// Whether it is a method that takes its object as an argument, such as `list.append`.
bool is_unbound_method(const SyntaxNode& node) {
  return is_changing_method(node) && is_among(node[0].text, kContainerTypes);
}

bool is_volatile(const SyntaxNode& value) {
  return value.is(Syntax::kCall) ? is_among(value[0].text, kVolatileResults)
                                 : value.is(Syntax::kComprehension) && value.text == "generator";
}

void add_changes(NameChanges& changes, const NameChanges& more) {
  changes.bound.insert(more.bound.begin(), more.bound.end());
  add_all(changes.mutated, more.mutated);
  add_all(changes.doubted, more.doubted);
}

/// Whether evaluating it calls anything.
bool makes_call(const SyntaxNode& value) {
  bool found = false;
  walk(value, [&](const SyntaxNode& node) {
    found = found || node.is(Syntax::kCall);
    return !found && !node.is(Syntax::kLambda);
  });
  return found;
}

bool has_parameter(const SyntaxNode& function, const std::string& name) {
  return std::ranges::count(function[0].children, name, &SyntaxNode::text) > 0;
}

/// The names that hold nothing that could be changed in place.
Identifiers immutable_names(const SyntaxNode& module) {
  Identifiers plain;
  Identifiers others;
  for (const SyntaxNode& statement : module.children) {
    const bool is_plain =
        statement.is(Syntax::kFunction) || statement.is(Syntax::kImport) ||
        (statement.is(Syntax::kAssign) &&
         std::ranges::all_of(shared_with(statement.children.back()), [&](const std::string& name) {
           return plain.contains(name) && !others.contains(name);
         }));
    bool makes_container = false;
    walk(statement, [&](const SyntaxNode& node) {
      makes_container = makes_container || node.is(Syntax::kCall) ||
                        (is_fresh(node) && !node.is(Syntax::kBinary));
      return !is_definition(node);
    });
    (is_plain && !makes_container ? plain : others).merge(bound_names(statement));
  }
  for (const std::string& name : others) plain.erase(name);
  return plain;
}

/// The names through which a change to the parameter `name` in this call can be seen.
Owners argument_owners(const SyntaxNode& function, const std::string& name, bool deep,
                       const SyntaxNode& call, const Aliases& aliases) {
  const std::vector<SyntaxNode>& parameters = function[0].children;
  const auto parameter = std::ranges::find(parameters, name, &SyntaxNode::text);
  const auto place = static_cast<std::size_t>(parameter - parameters.begin()) + 1;
  const bool is_method = call[0].is(Syntax::kAttribute) || call[0].text != function.text;
  bool may_be_any = is_method || static_cast<Passing>(parameter->integer) >= Passing::kRest;
  Owners names = is_method ? aliases.owners(call[0], true) : Owners();
  for (std::size_t i = 1; i < call.size(); ++i) {
    may_be_any = may_be_any || call[i].is(Syntax::kStar) || call[i].is(Syntax::kDoubleStar);
    if (may_be_any || (call[i].is(Syntax::kKeyword) ? call[i].text == name : i == place))
      add_all(names, aliases.owners(call[i], deep));
  }
  return names;
}

}  // namespace

ChangeFinder::ChangeFinder(const SyntaxNode& module, Identifiers players)
    : players_(std::move(players)),
      aliases_(module, players_),
      immutable_(immutable_names(module)) {
  walk(module, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kFunction)) functions_.emplace(node.text, &node);
    if (node.is(Syntax::kAlias)) note_import(node);
    if (!node.is(Syntax::kClass)) return true;
    for (const SyntaxNode& part : node.children) {
      for (const SyntaxNode& member : part.children) {
        if (member.is(Syntax::kFunction) && member.text.starts_with("__"))
          functions_.emplace(node.text, &member);
      }
    }
    return true;
  });
  for (const SyntaxNode& statement : module.children) {
    if (!statement.is(Syntax::kAssign)) continue;
    const SyntaxNode& value = statement.children.back();
    if (is_volatile(value)) volatile_.merge(bound_names(statement));
  }
  has_indirect_changes_ = passes_changing_function(module);
  known_.clear();
  find_callables(module);
  known_.clear();
}

void ChangeFinder::find_callables(const SyntaxNode& module) {
  Identifiers called;
  walk(module, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kCall) && !node[0].is(Syntax::kAttribute))
      called.merge(shared_with(node[0]));
    return true;
  });
  walk(module, [&](const SyntaxNode& node) {
    if (!node.is(Syntax::kAssign)) return !is_definition(node);
    const SyntaxNode& value = node.children.back();
    for (const std::string& name : bound_names(node)) {
      if (called.contains(name) || !makes_call(value))
        add_changes(callables_[name], changes_in(value, aliases_));
    }
    return false;
  });
}

void ChangeFinder::note_import(const SyntaxNode& alias) {
  const std::string& path = alias[0].text;
  imported_.insert(alias.text);
  if (!is_among(path.substr(0, path.find('.')), kReadingModules) ||
      is_among(path.substr(path.rfind('.') + 1), kChangingFunctions)) {
    foreign_.insert(alias.text);
  }
}

bool ChangeFinder::passes_changing_function(const SyntaxNode& module) {
  const auto changes_arguments = [&](const SyntaxNode& function) {
    return std::ranges::any_of(changes_of(function).mutated, [&](const auto& owner) {
      return has_parameter(function, owner.first);
    });
  };
  bool found = false;
  std::set<const SyntaxNode*> callees;
  walk(module, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kCall)) callees.insert(&node[0]);
    if (node.is(Syntax::kLambda)) found = found || changes_arguments(node);
    if (callees.contains(&node) || !(node.is(Syntax::kName) || node.is(Syntax::kAttribute)))
      return !found;
    found = found || is_unbound_method(node) || is_among(node.text, kChangingFunctions);
    for (auto [entry, end] = functions_.equal_range(node.text); entry != end; ++entry)
      found = found || changes_arguments(*entry->second);
    return !found;
  });
  return found;
}

NameChanges ChangeFinder::changed_by(const SyntaxNode& statement) {
  NameChanges changes = changes_in(statement, aliases_);
  changes.bound.merge(bound_names(statement));
  for (const auto& [name, inside] : changes.mutated) {
    if (is_among(name, kNamespaces)) changes.bound.emplace(kAnyName);
  }
  const auto is_immutable = [&](const auto& owner) { return immutable_.contains(owner.first); };
  std::erase_if(changes.mutated, is_immutable);
  std::erase_if(changes.doubted, is_immutable);
  return changes;
}

NameChanges ChangeFinder::changes_in(const SyntaxNode& code, const Aliases& aliases) {
  NameChanges changes;
  walk(code, [&](const SyntaxNode& node) {
    for (std::size_t i = 0; node.is(Syntax::kAssign) && i + 1 < node.size(); ++i)
      add_target(node[i], aliases, changes);
    if (node.is(Syntax::kAugmented) || node.is(Syntax::kDelete) || node.is(Syntax::kFor))
      add_target(node[0], aliases, changes);
    const bool may_extend =
        node.is(Syntax::kAugmented) && (node.text == "*" || !node[1].is(Syntax::kInt));
    if (may_extend || is_changing_method(node)) {
      const bool is_doubtful =
          may_extend && !node[0].is(Syntax::kName) && !node[1].is(Syntax::kList);
      add_all(is_doubtful ? changes.doubted : changes.mutated, aliases.owners(node[0], false));
    }
    if (node.is(Syntax::kGlobal)) changes.bound.merge(target_names(node));
    if (node.is(Syntax::kName) && volatile_.contains(node.text)) changes.doubted[node.text] = true;
    if (node.is(Syntax::kName) || node.is(Syntax::kAttribute))
      add_use(node.text, nullptr, aliases, changes);
    if (node.is(Syntax::kCall)) {
      add_use(node[0].text, &node, aliases, changes);
      add_call(node, aliases, changes);
    }
    return !node.is(Syntax::kFunction);
  });
  return changes;
}

void ChangeFinder::add_target(const SyntaxNode& target, const Aliases& aliases,
                              NameChanges& changes) const {
  walk(target, [&](const SyntaxNode& part) {
    if (!part.is(Syntax::kIndex) && !part.is(Syntax::kAttribute)) return true;
    add_all(changes.mutated, aliases.owners(part[0], false));
    if (part.is(Syntax::kAttribute) && imported_.contains(part[0].text))
      changes.bound.insert(part[0].text);
    return false;
  });
}

/// Adds what a call may change, if the function is not the script's own or cannot be told.
void ChangeFinder::add_call(const SyntaxNode& call, const Aliases& aliases,
                            NameChanges& changes) const {
  const SyntaxNode& callee = call[0];
  if (callee.is(Syntax::kName) && callee.text == "exec") changes.bound.emplace(kAnyName);
  if (call.size() > 1 && (is_among(callee.text, kChangingFunctions) || is_unbound_method(callee)))
    add_all(changes.mutated, aliases.owners(call[1], false));
  const bool is_foreign =
      std::ranges::any_of(aliases.owners(callee, false),
                          [&](const auto& owner) { return foreign_.contains(owner.first); });
  const bool may_call_any =
      has_indirect_changes_ && !is_among(callee.text, kReadingFunctions) &&
      !(callee.is(Syntax::kAttribute) && imported_.contains(callee[0].text)) &&
      !is_changing_method(callee) && !functions_.contains(callee.text);
  for (std::size_t i = 1; i < call.size() && (is_foreign || may_call_any); ++i)
    add_all(changes.doubted, aliases.owners(call[i], true));
}

/// Adds what the script's functions of that name change outside of themselves, and of the
/// arguments of `call`.
void ChangeFinder::add_use(const std::string& function, const SyntaxNode* call,
                           const Aliases& aliases, NameChanges& changes) {
  if (const auto found = callables_.find(function); found != callables_.end())
    add_changes(changes, found->second);
  for (auto [entry, end] = functions_.equal_range(function); entry != end; ++entry) {
    const SyntaxNode& callee = *entry->second;
    const NameChanges& inner = changes_of(callee);
    changes.bound.insert(inner.bound.begin(), inner.bound.end());
    for (const auto set : {&NameChanges::mutated, &NameChanges::doubted}) {
      for (const auto& [name, deep] : inner.*set) {
        const auto parameter = std::ranges::find(callee[0].children, name, &SyntaxNode::text);
        const bool is_outer = parameter == callee[0].children.end();
        add_all(changes.*set, is_outer ? aliases.owners({.kind = Syntax::kName, .text = name}, deep)
                                       : aliases.owners((*parameter)[0], deep));
        if (!is_outer && call != nullptr)
          add_all(changes.*set, argument_owners(callee, name, deep, *call, aliases));
      }
    }
  }
}

const NameChanges& ChangeFinder::changes_of(const SyntaxNode& function) {
  const auto [known, added] = known_.try_emplace(&function);
  if (!added || depth_ == kMaxCallDepth) return known->second;
  ++depth_;
  NameChanges changes = changes_in(function[1], Aliases(function[1], players_));
  --depth_;
  for (const std::string& local : local_names(function)) {
    if (has_parameter(function, local)) continue;
    changes.mutated.erase(local);
    changes.doubted.erase(local);
  }
  return known->second = std::move(changes);
}

}  // namespace oddsmith::script

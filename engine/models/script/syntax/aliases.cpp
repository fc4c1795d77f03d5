#include "models/script/syntax/aliases.h"

#include <utility>
#include <vector>

#include "base/text.h"

namespace oddsmith::script {
namespace {

constexpr std::string_view kChangingMethods =
    "|__delitem__|__iadd__|__setitem__|add|append|clear|difference_update|discard|extend|insert|"
    "intersection_update|pop|popitem|remove|reverse|setdefault|sort|subtract|"
    "symmetric_difference_update|update|";
/// The methods whose result may share a list with their arguments.
constexpr std::string_view kSharingMethods =
    "|choice|choices|copy|fromkeys|get|pop|sample|setdefault|";
/// The functions and methods whose result shares nothing.
constexpr std::string_view kPlainResults =
    "|abs|count|deepcopy|float|index|int|join|keys|len|range|round|str|";
constexpr std::string_view kCopiers = "|Counter|copy|dict|list|set|sorted|";

/// Whether the value is just what a name stands for.
bool is_whole_name(const SyntaxNode& value) {
  return value.is(Syntax::kName) ||
         (value.is(Syntax::kCall) && value.size() == 1 && value[0].is(Syntax::kName));
}

}  // namespace

bool is_changing_method(const SyntaxNode& node) {
  return node.is(Syntax::kAttribute) && is_among(node.text, kChangingMethods);
}

bool is_fresh(const SyntaxNode& value) {
  if (value.is(Syntax::kCall)) return is_among(value[0].text, kCopiers);
  if (value.is(Syntax::kIndex)) return value[1].is(Syntax::kSlice);
  return value.is(Syntax::kList) || value.is(Syntax::kDict) || value.is(Syntax::kSet) ||
         value.is(Syntax::kComprehension) || value.is(Syntax::kBinary);
}

Identifiers shared_with(const SyntaxNode& expression) {
  Identifiers names;
  walk(expression, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kName)) names.insert(node.text);
    if (node.is(Syntax::kIndex)) {
      names.merge(shared_with(node[0]));
      return false;
    }
    if (!node.is(Syntax::kCall)) return !node.is(Syntax::kCompare) && !node.is(Syntax::kFormatted);
    if (is_among(node[0].text, kPlainResults)) return false;
    if (!node[0].is(Syntax::kAttribute) || is_among(node[0].text, kSharingMethods)) return true;
    names.merge(shared_with(node[0]));
    return false;
  });
  return names;
}

Aliases::Aliases(const SyntaxNode& code, const Identifiers& opaque) {
  walk(code, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kFor) || node.is(Syntax::kForClause))
      link(target_names(node[0]), shared_with(node[1]), Sharing::kPart);
    if (node.is(Syntax::kMatch)) link(bound_names(node), shared_with(node[0]), Sharing::kPart);
    if (node.is(Syntax::kAugmented))
      link(shared_with(node[0]), shared_with(node[1]), Sharing::kHolds);
    for (std::size_t i = 1; node.is(Syntax::kCall) && i < node.size(); ++i) {
      if (is_changing_method(node[0]))
        link(shared_with(node[0][0]), shared_with(node[i]), Sharing::kHolds);
    }
    if (node.is(Syntax::kAssign) || node.is(Syntax::kWalrus)) link_assignment(node);
    if (!is_definition(node)) return true;
    if (opaque.contains(node.text)) return false;
    if (node.is(Syntax::kFunction)) link_result(node, opaque);
    if (node.is(Syntax::kClass)) link({node.text}, free_names(node), Sharing::kHolds);
    return false;
  });
}

void Aliases::link(const Identifiers& names, const Identifiers& sources, Sharing sharing) {
  for (const std::string& name : names) {
    for (const std::string& source : sources) links_.emplace(name, Link{source, sharing});
  }
}

void Aliases::link_assignment(const SyntaxNode& assignment) {
  const std::size_t targets = assignment.size() - 1;
  const SyntaxNode& value = assignment[targets];
  for (std::size_t i = 0; i < targets; ++i) {
    const SyntaxNode& target = assignment[i];
    const bool is_name = target.is(Syntax::kName);
    link(shared_with(target), shared_with(value),
         target.is(Syntax::kIndex) || (is_name && is_fresh(value)) ? Sharing::kHolds
         : is_name && is_whole_name(value)                         ? Sharing::kSame
                                                                   : Sharing::kPart);
    if (targets > 1)
      link(target_names(target), target_names(assignment[(i + 1) % targets]), Sharing::kPart);
  }
}

void Aliases::link_result(const SyntaxNode& function, const Identifiers& opaque) {
  const Aliases inner(function[1], opaque);
  const Identifiers locals = local_names(function);
  walk(function[1], [&](const SyntaxNode& node) {
    if (!node.is(Syntax::kReturn)) return !is_definition(node);
    for (const auto& [name, inside] : inner.owners(node[0], true)) {
      if (!locals.contains(name)) link({function.text}, {name}, Sharing::kHolds);
    }
    if (is_fresh(node[0])) return false;
    for (const auto& [name, inside] : inner.owners(node[0], false)) {
      if (!locals.contains(name))
        link({function.text}, {name}, inside ? Sharing::kPart : Sharing::kSame);
    }
    return false;
  });
  for (const SyntaxNode& parameter : function[0].children)
    link({function.text}, shared_with(parameter), Sharing::kPart);
}

Owners Aliases::owners(const SyntaxNode& object, bool deep) const {
  std::vector<std::pair<std::string, bool>> pending;
  for (const std::string& name : shared_with(object))
    pending.emplace_back(name, deep || !is_whole_name(object));
  Owners found;
  while (!pending.empty()) {
    const auto [name, inside] = pending.back();
    pending.pop_back();
    const auto [known, is_new] = found.emplace(name, inside);
    if (!is_new && (known->second || !inside)) continue;
    known->second = inside;
    for (auto [entry, end] = links_.equal_range(name); entry != end; ++entry) {
      const auto& [source, sharing] = entry->second;
      if (inside || sharing != Sharing::kHolds)
        pending.emplace_back(source, inside || sharing == Sharing::kPart);
    }
  }
  return found;
}

}  // namespace oddsmith::script

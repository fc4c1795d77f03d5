#include "models/script/syntax/names.h"

namespace oddsmith::script {
namespace {

Identifiers pattern_names(const SyntaxNode& pattern) {
  Identifiers names;
  walk(pattern, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kName) && node.text != "_") names.insert(node.text);
    return !node.is(Syntax::kAttribute) && !node.is(Syntax::kCall);
  });
  return names;
}

}  // namespace

void walk(const SyntaxNode& node, const std::function<bool(const SyntaxNode&)>& visit) {
  if (!visit(node)) return;
  for (const SyntaxNode& child : node.children) walk(child, visit);
}

Identifiers target_names(const SyntaxNode& target) {
  Identifiers names;
  walk(target, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kName)) names.insert(node.text);
    return !node.is(Syntax::kIndex) && !node.is(Syntax::kAttribute);
  });
  return names;
}

Identifiers bound_names(const SyntaxNode& code) {
  Identifiers names;
  walk(code, [&](const SyntaxNode& node) {
    switch (node.kind) {
      case Syntax::kAssign:
        for (std::size_t i = 0; i + 1 < node.size(); ++i) names.merge(target_names(node[i]));
        return true;
      case Syntax::kAugmented:
      case Syntax::kFor:
      case Syntax::kWalrus:
      case Syntax::kDelete:
        names.merge(target_names(node[0]));
        return true;
      case Syntax::kCase:
        names.merge(pattern_names(node[0]));
        return true;
      case Syntax::kFunction:
      case Syntax::kClass:
      case Syntax::kAlias:
        names.insert(node.text);
        return false;
      default:
        return !node.is(Syntax::kLambda);
    }
  });
  return names;
}

Identifiers local_names(const SyntaxNode& scope) {
  Identifiers names;
  if (scope.is(Syntax::kComprehension)) {
    for (std::size_t i = 1; i < scope.size(); ++i) names.merge(target_names(scope[i][0]));
    return names;
  }
  if (scope.is(Syntax::kClass)) {
    for (const SyntaxNode& part : scope.children) names.merge(bound_names(part));
    return names;
  }
  names = bound_names(scope[1]);
  for (const SyntaxNode& parameter : scope[0].children) names.insert(parameter.text);
  walk(scope[1], [&](const SyntaxNode& node) {
    if (node.is(Syntax::kNonlocal) || node.is(Syntax::kGlobal)) {
      for (const SyntaxNode& name : node.children) names.erase(name.text);
    }
    return !is_definition(node);
  });
  return names;
}

Identifiers free_names(const SyntaxNode& code) {
  Identifiers names;
  walk(code, [&](const SyntaxNode& node) {
    if (node.is(Syntax::kName)) names.insert(node.text);
    const bool is_comprehension = node.is(Syntax::kComprehension);
    if (!is_comprehension && !node.is(Syntax::kFunction) && !node.is(Syntax::kLambda)) return true;
    // Defaults, decorators and a comprehension's first iterable belong to the scope outside.
    Identifiers inner;
    for (std::size_t i = 0; i < node.size(); ++i) {
      if (!is_comprehension || i != 1) {
        (is_comprehension || i == 1 ? inner : names).merge(free_names(node[i]));
        continue;
      }
      for (std::size_t part = 0; part < node[1].size(); ++part) {
        (part == 1 ? names : inner).merge(free_names(node[1][part]));
      }
    }
    for (const std::string& local : local_names(node)) inner.erase(local);
    names.merge(inner);
    return false;
  });
  return names;
}

}  // namespace oddsmith::script

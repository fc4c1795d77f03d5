#pragma once

#include <functional>
#include <set>
#include <string>

#include "models/script/syntax/tree.h"

namespace oddsmith::script {

using Identifiers = std::set<std::string, std::less<>>;

inline bool is_definition(const SyntaxNode& node) {
  return node.is(Syntax::kFunction) || node.is(Syntax::kClass);
}

/// Calls `visit` for the node and all below it, but not below a node for which it returns false.
void walk(const SyntaxNode& node, const std::function<bool(const SyntaxNode&)>& visit);

/// The names that the code binds in the scope in which it stands.
Identifiers bound_names(const SyntaxNode& code);
/// The names that a target of an assignment binds.
Identifiers target_names(const SyntaxNode& target);
/// The variables of a kFunction, a kLambda, a kClass or a kComprehension.
Identifiers local_names(const SyntaxNode& scope);
/// The names that the code looks up in the scope in which it stands, from within functions too.
Identifiers free_names(const SyntaxNode& code);

}  // namespace oddsmith::script

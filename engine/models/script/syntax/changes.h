#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/script/syntax/names.h"

namespace oddsmith::script {

/// As a bound name, it stands for any: after `from x import *`, `exec` or `globals()[name] = x`.
inline constexpr std::string_view kAnyName = "*";

/// What a statement of the top level may do to the names there.
struct NameChanges {
  /// Given a value.
  Identifiers bound;
  /// Their lists, sets or dicts, or any that those hold, are changed in place, first at that place.
  std::map<std::string, SourcePosition, std::less<>> mutated;
};

/// Follows the statements in their order, by their syntax alone, since driver code need not be in
/// the language that can be lowered. What `game` itself does is left out: it is judged as it is
/// lowered. Up to the first game, a list counts as changed if it goes to a module that is not
/// known. Throws InputError if that is too much work.
std::vector<NameChanges> find_changes(std::span<const SyntaxNode* const> statements,
                                      const SyntaxNode& game, const Location& origin);

}  // namespace oddsmith::script

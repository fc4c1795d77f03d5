#pragma once

#include <map>
#include <string>

#include "models/script/syntax/aliases.h"

namespace oddsmith::script {

/// As a bound name, it stands for any: after `from x import *`, `exec` or `globals()[name] = x`.
inline constexpr std::string_view kAnyName = "*";

/// What some code may do to the names of its scope.
struct NameChanges {
  /// Given a value.
  Identifiers bound;
  /// Their lists, sets or dicts, or any that those hold, are changed in place.
  Owners mutated;
  /// Likewise, but it cannot be told: they go to a module that is not known, or they are iterators
  /// or defaultdicts, which a mere look can change.
  Owners doubted;
};

/// Finds what a statement of the top level may change, from its syntax alone, since driver code
/// need not be in the language that can be lowered. In doubt a name counts as changed.
class ChangeFinder {
 public:
  /// `players` are the game's function and those that call it.
  ChangeFinder(const SyntaxNode& module, Identifiers players);

  NameChanges changed_by(const SyntaxNode& statement);

 private:
  void note_import(const SyntaxNode& alias);
  void find_callables(const SyntaxNode& module);
  bool passes_changing_function(const SyntaxNode& module);
  /// `bound` has only what is declared `global`.
  NameChanges changes_in(const SyntaxNode& code, const Aliases& aliases);
  void add_target(const SyntaxNode& target, const Aliases& aliases, NameChanges& changes) const;
  void add_call(const SyntaxNode& call, const Aliases& aliases, NameChanges& changes) const;
  void add_use(const std::string& function, const SyntaxNode* call, const Aliases& aliases,
               NameChanges& changes);
  const NameChanges& changes_of(const SyntaxNode& function);

  Identifiers players_;
  Aliases aliases_;
  Identifiers immutable_;  ///< Functions, modules, numbers and text.
  Identifiers imported_;
  Identifiers foreign_;   ///< Imported from a module that may change what it is given.
  Identifiers volatile_;  ///< Iterators and defaultdicts.
  /// At any depth. A method stands under its own name and under that of its class.
  std::multimap<std::string, const SyntaxNode*> functions_;
  /// What a call may change, by the name of a variable that holds a function, as after
  /// `add = DECK.append`.
  std::map<std::string, NameChanges> callables_;
  /// Whether a function that changes its arguments may be called by another name than its own.
  bool has_indirect_changes_ = false;
  std::map<const SyntaxNode*, NameChanges> known_;
  std::size_t depth_ = 0;
};

}  // namespace oddsmith::script

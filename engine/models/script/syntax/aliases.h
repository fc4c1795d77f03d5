#pragma once

#include <map>
#include <string>

#include "models/script/syntax/names.h"

namespace oddsmith::script {

/// Whether the node names a method that changes its list, set or dict.
bool is_changing_method(const SyntaxNode& node);
/// Whether the value is a container that the expression makes itself.
bool is_fresh(const SyntaxNode& value);
/// The names whose lists and dicts the value of an expression may be, or may hold.
Identifiers shared_with(const SyntaxNode& expression);

/// Names, each with whether the lists, sets and dicts within its value are meant too.
using Owners = std::map<std::string, bool, std::less<>>;
inline void add_all(Owners& owners, const Owners& more) {
  for (const auto& [name, inside] : more) owners[name] |= inside;
}

/// Which names of one scope may stand for the same lists, sets and dicts, in whatever order its
/// statements run. The name of a function or class stands for what a call of it gives.
class Aliases {
 public:
  /// The functions in `opaque` give nothing that is shared.
  Aliases(const SyntaxNode& code, const Identifiers& opaque);

  /// The names through which a change to `object`, or with `deep` to its items, can be seen.
  Owners owners(const SyntaxNode& object, bool deep) const;

 private:
  enum class Sharing : std::uint8_t {
    kSame,  ///< The name's value may be the source's.
    kPart,  ///< Or anything within it.
    kHolds  ///< It is a container of its own, whose items may be those.
  };
  struct Link {
    std::string source;
    Sharing sharing;
  };

  void link(const Identifiers& names, const Identifiers& sources, Sharing sharing);
  void link_assignment(const SyntaxNode& assignment);
  void link_result(const SyntaxNode& function, const Identifiers& opaque);

  std::multimap<std::string, Link> links_;
};

}  // namespace oddsmith::script

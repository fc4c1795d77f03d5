#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "models/script/syntax/names.h"

namespace oddsmith::script {

using ObjectId = std::uint32_t;
/// What a value may be. Numbers and text are no objects, since nothing can change them.
using Objects = std::set<ObjectId>;

/// All that one piece of code makes while one statement of the top level runs.
struct AbstractObject {
  enum class Kind : std::uint8_t {
    kList,  ///< Or a set.
    kDict,
    kTuple,
    kIterator,
    kOpaque,  ///< What a library or a class gives.
    kFunction,
    kClass,
    kMethod,  ///< Its items are the objects that it is bound to.
    kLibrary  ///< A module, or something in one.
  };

  Kind kind = Kind::kOpaque;
  const SyntaxNode* node = nullptr;
  std::string path;          ///< Of a kLibrary, such as "random.choice".
  std::uint32_t frame = 0;   ///< In which a kFunction was made.
  bool is_volatile = false;  ///< A mere look can change it, as it can a defaultdict.
  /// By key, where that is written as text or is a place in a tuple, and else under "".
  std::map<std::string, Objects, std::less<>> items;
  Objects holders;
  Identifiers names;  ///< The variables of the top level that have stood for it.
};

/// The objects of an analysis in the manner of Andersen, "Program analysis and specialization for
/// the C programming language" (1994): sets only grow, and code is read until none does.
class PointsTo {
 public:
  const AbstractObject& operator[](ObjectId object) const { return objects_[object]; }
  AbstractObject& operator[](ObjectId object) { return objects_[object]; }

  /// Objects that are made from now on are new ones.
  void begin_statement() { made_.clear(); }
  ObjectId make(AbstractObject::Kind kind, const SyntaxNode& node, const std::string& path = "");
  Objects holding(AbstractObject::Kind kind, const SyntaxNode& node, const Objects& items);

  void add(Objects& into, const Objects& more);
  void store(const Objects& containers, const std::string& key, const Objects& values);
  /// With the key "", all items.
  Objects load(const Objects& containers, std::string_view key = "");
  /// What a `for` gives. The keys of a dict are no objects.
  Objects iterated(const Objects& containers);
  /// These, and all within them.
  Objects within(Objects objects);
  /// The variables of the top level through which a change to the objects can be seen.
  Identifiers owners(const Objects& objects);

  bool grew = false;
  std::size_t work = 0;

 private:
  std::deque<AbstractObject> objects_;
  std::map<std::tuple<AbstractObject::Kind, const SyntaxNode*, std::string>, ObjectId> made_;
};

inline Objects either(Objects a, const Objects& b) {
  a.insert(b.begin(), b.end());
  return a;
}

}  // namespace oddsmith::script

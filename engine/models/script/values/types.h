#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "models/script/syntax/tree.h"
#include "program/program.h"

namespace oddsmith::script {

/// A set of the kinds of value.
using Kinds = std::uint32_t;
inline constexpr Kinds kNoneKind = 1;
inline constexpr Kinds kBoolKind = 2;
inline constexpr Kinds kIntKind = 4;
inline constexpr Kinds kFloatKind = 8;
inline constexpr Kinds kTextKind = 16;
inline constexpr Kinds kFunctionKind = 32;  ///< Or a module.
inline constexpr Kinds kTupleKind = 64;     ///< Of a known length, and flattened.
inline constexpr Kinds kContainerKind = 128;
inline constexpr Kinds kWholeKinds = kBoolKind | kIntKind;
inline constexpr Kinds kNumberKinds = kWholeKinds | kFloatKind;

/// All that a value may be. It takes up these words, each only if `kinds` calls for it: a tag, a
/// number, a text's rank, a function, the items of a tuple, a reference. The tag is the present
/// kind, with a bool counted as an int, and is there only if that can vary. The number is a real
/// if it may be a float. Words that the present kind does not use are 0.
struct PythonType {
  Kinds kinds = 0;  ///< None at all if no value has been seen to get here.
  std::set<std::uint32_t> texts;
  std::set<std::uint32_t> functions;
  std::vector<PythonType> items;
  std::uint32_t container = 0;

  bool may_be(Kinds some) const { return (kinds & some) != 0; }
  bool is(Kinds some) const { return kinds != 0 && (kinds & ~some) == 0; }
  /// The values that the tag can have.
  Kinds tags() const { return may_be(kBoolKind) ? (kinds & ~kBoolKind) | kIntKind : kinds; }
  bool is_tagged() const { return (tags() & (tags() - 1)) != 0; }
  /// The position of the first word for `kind`.
  std::size_t offset(Kinds kind) const;
  std::size_t width() const { return offset(kContainerKind) + (may_be(kContainerKind) ? 1 : 0); }
};

enum class Shell : std::uint8_t { kList, kTuple, kRange, kSet, kDict, kCounter, kDefaultDict };

std::string_view name_of(Shell shell);

/// What is known of all the containers that may come to stand in the same place.
///
/// Each is a list of records: an element, and in a dict its value. Sets are kept sorted, as are
/// dicts whose order nothing looks at, so that equal ones make equal states. A dict that always
/// has the same texts as keys is instead one record with a field for each.
struct Container {
  Shell shell = Shell::kList;
  PythonType element;
  PythonType value;
  std::optional<std::vector<std::uint32_t>> keys;  ///< Of a dict that is one record.
  std::vector<PythonType> fields;
  /// Of any other dict: the kinds of value under each text, in the order in which they are put.
  std::vector<std::pair<std::uint32_t, Kinds>> kinds_by_key;
  std::set<std::uint32_t> factories;  ///< Of a defaultdict.
  bool may_be_range = false;          ///< Of a list, which is then only read.
  bool several = false;  ///< A game may make more than one. If not, fields are plain variables.
  bool ordered = false;
  bool shared = false;   ///< Made before the game begins.
  bool is_pile = false;  ///< Its items are popped from an end, as cards are from a deck.
  bool varies = false;   ///< It may change or be told from its like, and so cannot be a table.
  std::optional<SourcePosition> changed_at;  ///< By the game, other than by shuffling.

  bool is_sequence() const { return shell <= Shell::kRange; }
  bool is_mapping() const { return shell >= Shell::kDict; }
  bool is_unboxed() const { return keys && !several; }
};

/// A node of the script within one chain of inlined calls.
struct Site {
  std::uint32_t chain = 0;
  const SyntaxNode* node = nullptr;

  auto operator<=>(const Site&) const = default;
};

/// Thrown if a type grows while code is being written for it.
struct TypesGrew {};

/// What inference has learnt. It only ever grows, so that passes over a script reach a fixed point.
/// Containers are merged by unification, as in Steensgaard's points-to analysis.
class TypeTable {
 public:
  explicit TypeTable(Location origin);

  /// Where the pass stands. What is asked for by a `role` belongs to this site.
  Site site;
  Location location() const;
  [[noreturn]] void refuse(const std::string& cause) const;

  void begin_pass(bool writing);
  /// How much is known, which a pass takes time in proportion to.
  std::size_t size() const { return types_.size() + texts_.size() + chains_.size(); }
  bool grew() const { return grew_; }
  void note_growth();
  /// Sets a flag that inference keeps.
  void raise(bool& flag);

  PythonType& type_at(std::string_view role) { return types_[{site, std::string(role)}]; }
  bool& flag_at(std::string_view role) { return flags_[{site, std::string(role)}]; }
  /// The chain of calls that leads through the site into `callee`.
  std::uint32_t chain_at(std::uint32_t callee);
  PythonType container_at(std::string_view role, Shell shell);
  /// A dict that begins with just these keys.
  PythonType record_at(const std::vector<std::uint32_t>& keys);

  std::uint32_t root(std::uint32_t container) const;
  Container& operator[](const PythonType& type) { return containers_[root(type.container)]; }
  const Container& operator[](const PythonType& type) const {
    return containers_[root(type.container)];
  }
  // Whether a value of the type is surely such a container. A keyed one is a mapping or a set.
  bool is_sequence(const PythonType& type) const {
    return type.is(kContainerKind) && (*this)[type].is_sequence();
  }
  bool is_mapping(const PythonType& type) const {
    return type.is(kContainerKind) && (*this)[type].is_mapping();
  }
  bool is_keyed(const PythonType& type) const {
    return type.is(kContainerKind) && !is_sequence(type);
  }

  /// Lets a dict that was one record have any keys.
  void open_record(const PythonType& dict);
  /// Adds to Container::kinds_by_key.
  void note_entry(const PythonType& dict, std::uint32_t key, Kinds kinds);

  PythonType join(PythonType a, const PythonType& b);
  /// The same, for a type that inference keeps.
  void grow(PythonType& kept, const PythonType& other);

  std::uint32_t intern(const std::string& text);
  const std::string& text(std::uint32_t id) const { return texts_[id]; }
  /// The word for a text. Ranks are ordered as the texts are, and the empty text has 0.
  std::int64_t rank(std::uint32_t id) const { return ranks_[id]; }
  const std::string& text_of_rank(std::int64_t rank) const;

  /// Unless code is being written, all references have one type.
  std::vector<program::WordType> layout(const PythonType& type) const;
  /// The types of a container's record, in order.
  std::vector<PythonType> columns(const PythonType& container) const;
  /// "a list", "an int or None"
  std::string describe(const PythonType& type) const;

  /// Where the game changes a container that was made before it began, if it does.
  std::optional<SourcePosition> shared_change() const;

  bool shuffles = false;  ///< Whether any list is shuffled.
  bool chooses = false;   ///< Whether the game has a choice.

 private:
  using Key = std::pair<Site, std::string>;

  bool widen(PythonType& into, const PythonType& other, std::size_t depth);
  void unify(std::uint32_t a, std::uint32_t b);
  void lay_out(const PythonType& type, std::size_t depth, std::size_t& words_left,
               std::vector<program::WordType>& words) const;

  Location origin_;
  bool writing_ = false;
  bool grew_ = false;
  std::map<Key, PythonType> types_;
  std::map<Key, bool> flags_;
  std::map<std::pair<Site, std::uint32_t>, std::uint32_t> chains_;
  std::deque<Container> containers_;
  std::vector<std::uint32_t> parents_;
  std::deque<std::string> texts_;
  std::map<std::string, std::uint32_t> text_ids_;
  std::vector<std::int64_t> ranks_;
  std::vector<std::uint32_t> by_rank_;
};

/// Whether the words of a value of one type are also that value in the other.
bool same_layout(const PythonType& a, const PythonType& b);

}  // namespace oddsmith::script

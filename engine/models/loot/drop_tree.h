#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <vector>

#include "models/loot/drop_table.h"

namespace oddsmith::loot {

/// A position in DropTree::nodes.
using NodeId = std::uint32_t;
/// The node that does nothing.
inline constexpr NodeId kEmptyNode = 0;

/// One kind of an item. Its kinds that are not told apart share the number kOtherKinds.
struct KindId {
  static constexpr std::int32_t kOtherKinds = -1;

  std::uint32_t item = 0;
  std::int32_t kind = kOtherKinds;

  bool is_tracked() const { return kind != kOtherKinds; }
  auto operator<=>(const KindId&) const = default;
};

/// A step of a turn. Each time that a node is played, it is independent of every other time.
struct DropNode {
  enum class Type : std::uint8_t {
    kEmpty,
    kDrop,      ///< Gives `amount` copies of `kind`, and counts as one drop.
    kChoice,    ///< Plays one of the branches, or none with the chance `nothing`.
    kSequence,  ///< Plays `first`, then `second`.
    kRepeat,    ///< Plays `first` as many times as one of `counts` says.
    kLimit,     ///< Plays `first`, and keeps its first `count` drops.
    kDistinct   ///< Makes `count` choices. A branch that is chosen leaves the later ones.
  };
  struct Branch {
    Term chance;  ///< Of each of its copies. It is above 0.
    NodeId node = kEmptyNode;
    std::int64_t copies = 1;  ///< Above 1 only under kDistinct.
  };

  Type type = Type::kEmpty;
  KindId kind;
  Amount amount;
  NodeId first = kEmptyNode;
  NodeId second = kEmptyNode;
  std::int64_t count = 0;
  Term nothing;
  std::vector<Branch> branches;
  std::vector<Face> counts;
  double most_drops = 0;
  std::uint32_t parents = 0;

  void for_each_child(const std::function<void(NodeId)>& visit) const;
};

/// What a DropTree keeps of the items.
struct Tracking {
  /// How many of an item's kinds are told apart, from the first.
  std::function<std::int64_t(std::size_t item)> kinds;
  /// Whether the other kinds drop too. They always do where they count towards a limit.
  bool keeps_others = true;
};

/// One turn at one point, in the few steps to which all keys of the tables come down. A sub-table
/// is held once however often it is referred to, and a node comes after all of its children.
struct DropTree {
  /// Throws TooLarge.
  DropTree(const DropTables& tables, const Tracking& tracking, Tape& tape);

  std::vector<DropNode> nodes;
  NodeId root = kEmptyNode;
};

}  // namespace oddsmith::loot

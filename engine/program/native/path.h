#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "program/native/ir.h"

namespace oddsmith::native {

/// On lanes, inputs and the ints that a loop carries are kept within this, so that a few of them
/// can be added with no test for overflow.
inline constexpr std::int64_t kRoomyInt = (1 << 29) - 1;

/// Where a game keeps a number.
struct StateKey {
  enum class Kind : std::uint8_t {
    kVariable,
    kCounter,
    kRandom,   ///< A word of the generator's state.
    kGame,     ///< The game's own number, its clock and its ending.
    kScratch,  ///< A temporary of the compiler.
    kList      ///< Of list `index` on lanes: its length as `cell` 0, then its records' fields.
  };

  Kind kind = Kind::kVariable;
  std::uint32_t index = 0;
  std::uint32_t cell = 0;

  bool operator==(const StateKey&) const = default;
  bool operator<(const StateKey& other) const {
    return kind != other.kind     ? kind < other.kind
           : index != other.index ? index < other.index
                                  : cell < other.cell;
  }
};

/// All that a game holds at some place of the code. What is missing will not be read.
using GameState = std::map<StateKey, IrValue>;

/// The place in the code that is being written: which lanes are there, what they hold, and what
/// the tests on the way have shown. It also writes those tests.
///
/// Native code reports no fault. It gives up the game, which a slower way then plays from its
/// start. So it is always safe to give up, as when a number outgrows a lane.
class CodePath {
 public:
  explicit CodePath(IrWriter& ir);

  IrWriter& ir;
  GameState state;
  IrValue mask = bit_constant(true);  ///< Always true in scalar code.
  bool is_reachable = true;
  /// Stores what `state` holds back of the lists in memory. Call it wherever paths part or meet.
  std::function<void()> write_back = [] {};

  /// By list on lanes: the length that it may grow to.
  std::vector<std::int64_t> most_grown;
  /// Where the code goes to give up all the games that it is playing.
  std::string give_up_label;

  /// An int from 0 to 1 has two forms; these give either.
  IrValue as_int(const IrValue& value);
  IrValue truth(const IrValue& value);
  IrValue as(IrType type, const IrValue& value);

  // Of ints or reals:
  IrValue less(const IrValue& a, const IrValue& b);
  IrValue at_most(const IrValue& a, const IrValue& b);
  IrValue equal(const IrValue& a, const IrValue& b);
  // Of bits:
  IrValue negation(const IrValue& a);
  IrValue both(const IrValue& a, const IrValue& b);
  IrValue either(const IrValue& a, const IrValue& b);
  IrValue select(const IrValue& condition, const IrValue& a, const IrValue& b);
  /// Likewise for two values of one type, with nothing known of the result.
  IrValue blend(const IrValue& condition, const IrValue& a, const IrValue& b);

  /// `values[index]`. A lane whose index is out of range gets any of them.
  IrValue lookup(std::span<const IrValue> values, const IrValue& index);
  /// The range that `lookup` would give, without writing any code.
  static IrValue fact_of(std::span<const IrValue> values, const IrValue& index);

  /// Whether the mask shows that `a < b` is false on the path.
  bool rules_out_less(const IrValue& a, const IrValue& b) const {
    return rules_out_less(mask, a, b, 0);
  }
  /// Narrows the ranges of `state`, for lanes in which `condition` has the value `is_true`.
  void assume(const IrValue& condition, bool is_true = true);
  /// Gives up the games in which `condition` is false. On lanes they run on until a loop or the
  /// end drops them, so no access to memory may rely on it.
  void require(const IrValue& condition);
  /// Requires `least <= value <= most`, and returns the value with that knowledge.
  IrValue require_within(IrValue value, std::int64_t least, std::int64_t most);

  /// The lanes of the path that have not given up.
  IrValue still_playing();

  /// The slot with the mask of the lanes that have given up.
  const std::string& given_up() const { return given_up_; }

 private:
  /// How a bit came about.
  struct Test {
    enum class Kind : std::uint8_t { kLess, kEqual, kNot, kBoth, kEither } kind;
    IrValue a;
    IrValue b;
  };

  IrValue remember(const IrValue& bit, const Test& test);
  void assume(const IrValue& condition, bool is_true, int depth);
  bool rules_out_less(const IrValue& truth, const IrValue& a, const IrValue& b, int depth) const;
  void assume_comparison(const Test& test, bool is_true);
  void narrow(const IrValue& value, std::int64_t least, std::int64_t most);
  IrValue lookup_constant(std::span<const IrValue> values, const IrValue& offset);
  IrValue permute(std::span<const IrValue> values, const IrValue& offset);

  std::string given_up_;
  std::unordered_map<std::uint32_t, Test> tests_;  ///< By the bit's name.
};

/// What is known of a value that is either `a` or `b`. It has the name of `a`.
IrValue either_fact(const IrValue& a, const IrValue& b);

}  // namespace oddsmith::native

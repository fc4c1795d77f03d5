#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "expr/tape.h"
#include "graph/ids.h"

/// A game as typed, structured code with no calls. Front ends make it with program/builder.h.
/// The Sampler plays it, the Generator lists its outcomes, and native code is compiled from it.
namespace oddsmith::program {

/// The type of a 64-bit word. A list is a reference to records that each have the same fields.
struct WordType {
  enum class Kind : std::uint8_t { kInt, kReal, kList };

  Kind kind = Kind::kInt;
  std::vector<WordType> fields;  ///< Of a list's records; at least one.

  bool is_int() const { return kind == Kind::kInt; }
  bool is_real() const { return kind == Kind::kReal; }
  bool is_list() const { return kind == Kind::kList; }
  bool operator==(const WordType& other) const;
};

/// An int64, the bits of a double, or a reference.
using Word = std::int64_t;

/// A longer list is a fault.
inline constexpr std::int64_t kMaxListLength = 1'000'000;
/// A game is cut off after `max_turns` times this many passes.
inline constexpr double kPassesPerTurn = 1000;

enum class VariableId : std::uint32_t {};
constexpr std::size_t index(VariableId id) { return static_cast<std::size_t>(id); }

/// Operands are evaluated from left to right and have no effects but faults. Both operands of
/// arithmetic have one type. An int result outside 64 bits is a fault. Reals follow IEEE 754 with
/// no fused operations, and may be infinite or NaN. Truth is an int: 0 is false, and tests give 0
/// or 1.
enum class Operation : std::uint8_t {
  kLiteral,   ///< `word`. Of a list type: a reference to no list, which reads as an empty table.
  kInput,     ///< Input `word` of the point. As an int it must be whole, or the point is invalid.
  kVariable,  ///< Variable `word`.
  kTable,     ///< A reference to Program::tables[word].
  // Ints or reals:
  kNegate,
  kAbs,
  kAdd,
  kSubtract,
  kMultiply,
  kFloorDivide,  ///< Python's `//`. A divisor of 0 is a fault.
  kModulo,       ///< Python's `%`, with the divisor's sign. A divisor of 0 is a fault.
  kPower,        ///< Faults: an int's negative exponent; finite reals whose power is not finite.
  kMin,          ///< b < a ? b : a
  kMax,          ///< a < b ? b : a
  kLess,
  kLessEqual,
  kEqual,     ///< Of lists too: whether they are the same list.
  kNotEqual,  ///< Likewise.
  // Ints:
  kBitAnd,
  kBitOr,
  kBitXor,
  kShiftLeft,   ///< A negative count is a fault, as is overflow.
  kShiftRight,  ///< Arithmetic, by any count. A negative one is a fault.
  kNot,
  kAnd,     ///< The second operand is evaluated only if the first is true. Gives 0 or 1.
  kOr,      ///< The second operand is evaluated only if the first is false. Gives 0 or 1.
  kSelect,  ///< a ? b : c, of any type. Only the chosen operand is evaluated.
  kToReal,  ///< To the nearest double.
  // Reals:
  kDivide,  ///< A divisor of 0 is a fault.
  kSqrt,    ///< Below 0 is a fault.
  kLog,     ///< 0 or less is a fault.
  kExp,     ///< A finite operand with an infinite result is a fault.
  kLog2,    ///< As kLog, and so is the next.
  kLog10,
  kSin,  ///< An infinite operand is a fault, as for the next.
  kCos,
  kTanh,
  kAtan,
  kRoundDigits,  ///< Python's round(real, int), a real.
  kRealFloor,    ///< The floor, as a real.
  // From a real to an int. NaN and results outside 64 bits are faults:
  kFloor,
  kCeil,
  kRound,  ///< Halves go to the even neighbour.
  kTruncate,
  // Lists:
  kLength,
  kGet  ///< Field `word` of a[b]. As in Python -1 is the last, and out of range is a fault.
};

constexpr bool is_comparison(Operation operation) {
  return operation >= Operation::kLess && operation <= Operation::kNotEqual;
}

/// Whether its result is always 0 or 1.
constexpr bool gives_truth(Operation operation) {
  return is_comparison(operation) || (operation >= Operation::kNot && operation <= Operation::kOr);
}

struct Node;
/// Nodes may be shared, but each use is evaluated anew.
using Expression = std::shared_ptr<const Node>;

struct Node {
  Operation operation = Operation::kLiteral;
  WordType type;
  Word word = 0;
  std::vector<Expression> operands;
  Location location;  ///< Of a fault. If it has no file, the statement's serves.
};

/// A variable's value, copied out of a game to be shown.
struct Datum {
  WordType::Kind kind = WordType::Kind::kInt;
  std::int64_t integer = 0;
  double real = 0;
  std::vector<std::vector<Datum>> records;
  /// Not known here: an unseen card of a shuffled list, or a uniform draw that is only compared.
  bool hidden = false;
};

/// `3`, `0.5`, `[1, ?, ?]`, `[(1, 2), (3, 4)]`
std::string plain_text(const Datum& datum);
/// `3` for one value, `(1, 2)` for several.
std::string plain_text(std::span<const Datum> data);

/// Words for people, made from the values of some variables. It never affects a game.
struct Caption {
  std::vector<VariableId> variables;
  /// If empty, the values are shown by `plain_text`.
  std::function<std::string(std::span<const Datum>)> format;
};

/// In the comments a, b and c are the statement's operands, which are evaluated first and in order.
/// program/game_random.h says which bits each draw takes.
enum class Action : std::uint8_t {
  kAssign,  ///< target = a
  // Control:
  kIf,        ///< `body` if a is true, else `otherwise`.
  kLoop,      ///< Repeats `body` for ever. `index` is its label.
  kBlock,     ///< `body` once. `index` is its label.
  kBreak,     ///< Leaves the enclosing loop or block with the label `index`.
  kContinue,  ///< Begins the next pass of the enclosing loop with the label `index`.
  // Lists. Only kGet looks at a record: the actions that move records leave a shuffled list unseen.
  // A table must never be changed.
  kNewList,  ///< target = a new, empty list.
  kAppend,   ///< Appends to a the record whose fields are the other operands.
  kSet,      ///< Field `index` of a[b] = c, with b as in kGet.
  kInsert,   ///< Inserts a record (operands 2 and up) before a[b]; 0 <= b <= length, or a fault.
  kErase,    ///< Removes a[b:c]; 0 <= b <= c <= length, or a fault.
  kExtend,   ///< Appends b[c:d] to a, which may be b itself; the range is as in kErase.
  /// target = the list a, for reading in a way that does not depend on its order (`in`, `sum`,
  /// `count`, `sorted`). Neither list may change while target is in use. In play it is a plain
  /// assignment; the Generator draws only which cards a holds, not their order.
  kAnyOrder,
  // Draws. The caption tells what was drawn, once target is set.
  kDrawUniform,  ///< target = a real from [0, 1).
  kDrawInt,      ///< target = an int from a to b, both included. b < a is a fault.
  /// target = a position in a, a list of reals, with chances in proportion to them. A negative
  /// weight is a fault, as is a sum that is not finite and above 0.
  kDrawWeighted,
  /// target = the position of one of the operands, which are chances. If `index` is a position,
  /// that case has whatever the others leave, and its operand is ignored. See
  /// program/case_chances.h.
  kDrawCase,
  kDrawFace,         ///< target = a roll of Program::dice[index], whose arguments are the operands.
  kDrawNormal,       ///< target = a real of mean 0 and standard deviation 1.
  kDrawExponential,  ///< target = a real of mean 1.
  kShuffle,          ///< Puts a in a random order.
  kSample,  ///< Leaves in a only b of its records, in random order; 0 <= b <= length, or a fault.
  /// target = the best of the options from 0 to a - 1, for the opponent if b is true. a < 1 is a
  /// fault. The caption names the option, once target is set. The options' own values must have
  /// been read by kGet before, if they may come from a shuffled list. The Sampler picks at random.
  kChoose,
  // The course of the game:
  /// Adds a, a real of 0 or more, to counter 0, the game's clock, and counts a pass. The game is
  /// cut off if the clock passes `max_turns`. A script begins each pass of a `while` loop with a
  /// turn of 1.
  kTurn,
  kPass,    ///< Counts a pass. Every loop that the user wrote has a kTurn or a kPass.
  kCount,   ///< Adds the real a to counter `index` > 0. A total that is not finite at the end is a
            ///< fault.
  kSeries,  ///< Series `index` of this game is a, a list of reals, as it is now.
  kNote,    ///< Adds the caption to the story of the move; if `index` is 1 it names the option.
  kFinish,  ///< Ends the game with the ending a, an int. Every path ends in this or in kFail.
  kFail     ///< A fault, with the caption as its message.
};

constexpr bool is_draw(Action action) {
  return action >= Action::kDrawUniform && action <= Action::kChoose;
}

constexpr bool sets_target(Action action) {
  return action == Action::kAssign || action == Action::kNewList || action == Action::kAnyOrder ||
         (is_draw(action) && action != Action::kShuffle && action != Action::kSample);
}

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  Action action = Action::kAssign;
  VariableId target{};
  std::uint32_t index = 0;
  std::vector<Expression> operands;
  Statements body;
  Statements otherwise;
  std::optional<Caption> caption;
  Location location;
};

/// Visits each statement, and then those within it.
template <typename Visit>
void for_each_statement(const Statements& statements, const Visit& visit) {
  for (const Statement& statement : statements) {
    visit(statement);
    for_each_statement(statement.body, visit);
    for_each_statement(statement.otherwise, visit);
  }
}

/// A list that is the same in every game and at every point.
struct ConstantTable {
  WordType type;
  /// Record after record. A field that is a list holds the position of an earlier table.
  std::vector<Word> words;
};

/// A die, by the totals that it can show.
struct FaceSource {
  /// Fills the totals and their chances, which are above 0 and add up to 1, at the tape's point.
  /// The operands of kDrawFace come as numbers. It may throw InputError, and threads call it at
  /// once.
  std::function<void(Tape&, Variables, std::vector<std::int64_t>& pips, std::vector<Term>& chances)>
      faces;
};

/// A name of the source, and the variables that hold its value.
struct SourceName {
  std::string name;
  Caption value;
};

/// Immutable once built; threads share it.
///
/// A script's `return {"gems": gems}` is a kCount for each entry and a kFinish. The Generator finds
/// for itself that `gems` is only added to, and so keeps it out of the state.
struct Program {
  /// Each starts a game as 0, 0.0 or no list.
  std::vector<WordType> variables;
  std::vector<SourceName> names;
  std::vector<ConstantTable> tables;
  std::vector<FaceSource> dice;
  Statements body;

  std::size_t counter_count = 1;
  std::size_t series_count = 0;
  std::size_t ending_count = 1;  ///< 0 for an endless game.
  std::optional<Objective> aim;  ///< Needed by the Generator if there is a kChoose.

  /// Int variables that metrics may ask about: the first numbers of every state, in this order.
  std::vector<VariableId> observed;
  /// The game is one outer loop, each pass of which is one move from a state of just the observed
  /// variables. The Generator then neither splits a move nor merges two.
  bool moves_are_passes = false;
  /// If set, the words for such a state, in place of "level = 3".
  std::function<std::string(State)> state_text;
  /// If set, it is called on a fault, with the statement and the variables' words. It may throw the
  /// error in the front end's own terms.
  std::function<void(const Statement&, Inputs, std::span<const Word>)> diagnose;
};

}  // namespace oddsmith::program

#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "program/program.h"

/// A Program as flat code on registers, with what the analyses found.
namespace oddsmith::program {

/// The program's variables come first, in their order; then constants, counters and temporaries.
using Register = std::uint32_t;
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// A kDrawInt with no more outcomes is listed face by face, even if it is only compared.
inline constexpr Word kFewFaces = 12;

/// `a` is the destination, or a jump's target. `b`, `c` and `d` are the operands.
enum class Opcode : std::uint8_t {
  kNop,
  kMove,
  // `operation` on ints. The commonest have opcodes of their own:
  kInt,
  kAddInt,
  kSubtractInt,
  kMultiplyInt,
  kFloorDivideInt,
  kModuloInt,
  kMinInt,
  kMaxInt,
  kLessInt,
  kLessEqualInt,
  kEqualInt,
  kNotEqualInt,
  kBitAnd,
  kBitOr,
  kShiftRight,
  kToReal,
  // Likewise on reals:
  kReal,
  kAddReal,
  kSubtractReal,
  kMultiplyReal,
  kDivideReal,
  kMinReal,
  kMaxReal,
  kLessReal,
  kLessEqualReal,
  // Jumps, which compare ints:
  kJump,
  kJumpIfLess,
  kJumpIfLessEqual,
  kJumpIfEqual,
  kJumpIfNotEqual,
  // The list is `b`:
  kLength,
  kGet,      ///< Field `field` of b[c].
  kSet,      ///< Field `field` of b[c] = d.
  kNewList,  ///< `field` is its class.
  kAppend,   ///< A record with the first field d.
  kInsert,   ///< The same, before b[c].
  kErase,
  kExtend,  ///< Appends b[c:d] to the list `a`.
  kAnyOrder,
  kGetCard,  ///< A kGet or kSet that may meet an unseen card.
  kSetCard,
  // Draws. kDrawCase and kDrawFace take `field` reals, from register `b` on.
  kDrawUniform,
  kDrawInt,
  kDrawWeighted,
  kDrawCase,
  kDrawFace,
  kDrawNormal,
  kDrawExponential,
  kShuffle,
  kSample,
  kChoose,
  kHead,  ///< The start of a loop at which the Generator makes states.
  kTurn,
  kPass,
  kSeries,
  kNote,
  kFinish,
  kFail,
  kOnTape  ///< Arithmetic that the Generator does itself. Bytecode::code has the real opcode.
};

constexpr bool is_jump(Opcode op) { return op >= Opcode::kJump && op <= Opcode::kJumpIfNotEqual; }
constexpr bool is_draw(Opcode op) { return op >= Opcode::kDrawUniform && op <= Opcode::kChoose; }
constexpr bool is_arithmetic(Opcode op) { return op >= Opcode::kInt && op < Opcode::kJump; }
constexpr bool is_on_reals(Opcode op) { return op >= Opcode::kReal && op < Opcode::kJump; }
constexpr bool compares_ints(Opcode op) {
  return (op >= Opcode::kLessInt && op <= Opcode::kNotEqualInt) ||
         (is_jump(op) && op != Opcode::kJump);
}
constexpr bool shuffles_list(Opcode op) { return op == Opcode::kShuffle || op == Opcode::kSample; }
constexpr bool changes_list(Opcode op) {
  return op == Opcode::kSet || (op >= Opcode::kAppend && op <= Opcode::kExtend) ||
         shuffles_list(op);
}
constexpr bool has_destination(Opcode op) {
  return op >= Opcode::kMove && op <= Opcode::kChoose && !is_jump(op) && !changes_list(op);
}

struct Instruction {
  Opcode op = Opcode::kNop;
  Operation operation = Operation::kLiteral;
  std::uint32_t a = kNone;
  Register b = kNone;
  Register c = kNone;
  Register d = kNone;
  std::uint32_t field = 0;
};

/// Where an instruction comes from.
struct Origin {
  const Statement* statement = nullptr;
  const Location* location = nullptr;
};

/// Lists that may be the same list, found as in Steensgaard, "Points-to analysis in almost linear
/// time" (1996).
struct ListClass {
  std::vector<WordType::Kind> fields;
  std::vector<std::uint32_t> field_classes;  ///< kNone for a number.
  bool has_cards =
      false;              ///< It may hold unseen cards, so each record has one more word for a tag.
  bool is_read = false;   ///< Anything but a series depends on it.
  bool is_frozen = true;  ///< Neither it nor a list within changes after the prologue.

  std::uint32_t stride() const { return static_cast<std::uint32_t>(fields.size()) + has_cards; }
};

/// A register's value times `times * multiplier / divisor` ends up in a counter. Both are
/// invariant registers, or kNone.
struct Coefficient {
  std::uint32_t counter = 0;
  std::int64_t times = 1;
  Register multiplier = kNone;
  Register divisor = kNone;

  bool operator==(const Coefficient&) const = default;
};

/// How the rest of the game depends on a register.
struct RegisterUse {
  Register source = 0;
  /// If there are any, the register is additive: it adds this to the counters on every path, and
  /// has no other effect. It can then be paid out at once and set to 0.
  std::vector<Coefficient> coefficients;

  bool is_additive() const { return !coefficients.empty(); }
  bool operator==(const RegisterUse&) const = default;
};

/// An instruction before which a game can be put aside.
struct Checkpoint {
  std::uint32_t pc = 0;
  bool is_anchor = false;         ///< A kHead or a kChoose, where the Generator ends a move.
  std::vector<RegisterUse> live;  ///< Rising. Without counters, observed variables and invariants.
};

struct InputRegister {
  Register target = 0;
  std::size_t input = 0;
  Location location;
  bool is_shape = false;  ///< An int that does more than feed counters.
};

/// Int arithmetic on an input whose result is additive.
struct InputCount {
  std::uint32_t pc = 0;
  std::vector<Coefficient> coefficients;
};

/// The prologue is what runs before the first draw or kHead. It is the same in all games of a
/// point.
struct Bytecode {
  const Program* program = nullptr;
  std::vector<Instruction> code;
  std::vector<Origin> origins;  ///< By instruction.
  /// `code` for the Generator, instruction for instruction: without what has no effect on the
  /// outcomes, and with kGetCard, kSetCard and kOnTape.
  std::vector<Instruction> generator_code;

  // By register:
  std::vector<WordType::Kind> kinds;
  std::vector<Word> initial;
  std::vector<std::uint32_t> class_of;  ///< kNone for a number.
  std::vector<bool> is_invariant;       ///< Neither it nor its list changes after the prologue.
  /// It holds a kDrawInt that is only compared, which the Generator need not list face by face.
  std::vector<bool> is_only_compared;

  Register first_counter = 0;
  std::vector<InputRegister> inputs;
  std::vector<Register> tables;  ///< By table: the register that refers to it.
  std::vector<ListClass> classes;

  std::vector<Checkpoint> checkpoints;
  std::vector<std::uint32_t> checkpoint_at;  ///< By instruction, or kNone.
  std::vector<InputCount> input_counts;      ///< Rising.
  std::vector<Register> read_before_set;     ///< The registers that are live at the start.

  const Location& location(std::size_t pc) const { return *origins[pc].location; }
  const Statement& statement(std::size_t pc) const { return *origins[pc].statement; }
  bool is_counter(Register r) const { return r - first_counter < program->counter_count; }
};

/// The code from `head` up to before `end` is a loop.
struct LoopRange {
  std::uint32_t head = 0;
  std::uint32_t end = 0;
  bool is_outermost = false;
  bool takes_turns = false;
};

/// `program` outlives the result.
Bytecode compile(const Program& program);

// The steps of `compile` after the code is written, in their order.

/// Fills `classes` and `class_of`, but for `is_frozen`. `types` is by register.
void find_list_classes(Bytecode& bytecode, std::span<const WordType> types);
/// Keeps the kHead of the loops that draw and are `while` loops or outermost.
void find_heads(Bytecode& bytecode, std::span<const LoopRange> loops);
/// Fills `is_invariant` and `is_frozen`.
void find_invariants(Bytecode& bytecode);
/// Fills `is_only_compared`.
void find_compared_draws(Bytecode& bytecode);
/// Fills the rest.
void find_uses(Bytecode& bytecode);

/// Whether each instruction can run after the prologue.
std::vector<bool> after_prologue(const Bytecode& bytecode);
/// Whether it compares a register that `is_only_compared`.
bool compares_draw(const Bytecode& bytecode, const Instruction& instruction);
/// The instructions that may follow the one at `pc`.
std::vector<std::uint32_t> successors(const Bytecode& bytecode, std::uint32_t pc);
std::vector<Register> operands_of(const Instruction& i);
/// Its operands, and the registers of its caption.
std::vector<Register> registers_read(const Bytecode& bytecode, std::uint32_t pc);
/// Whether it looks at a list that may hold unseen cards.
bool may_reveal(const Bytecode& bytecode, const Instruction& instruction);

}  // namespace oddsmith::program

#include <map>
#include <unordered_map>
#include <utility>

#include "program/builder.h"
#include "program/bytecode.h"

namespace oddsmith::program {
namespace {

Opcode opcode_of(Operation operation, bool on_reals) {
  const auto either = [&](Opcode for_ints, Opcode for_reals) {
    return on_reals ? for_reals : for_ints;
  };
  switch (operation) {
      // clang-format off
    case Operation::kAdd: return either(Opcode::kAddInt, Opcode::kAddReal);
    case Operation::kSubtract: return either(Opcode::kSubtractInt, Opcode::kSubtractReal);
    case Operation::kMultiply: return either(Opcode::kMultiplyInt, Opcode::kMultiplyReal);
    case Operation::kFloorDivide: return either(Opcode::kFloorDivideInt, Opcode::kReal);
    case Operation::kModulo: return either(Opcode::kModuloInt, Opcode::kReal);
    case Operation::kMin: return either(Opcode::kMinInt, Opcode::kMinReal);
    case Operation::kMax: return either(Opcode::kMaxInt, Opcode::kMaxReal);
    case Operation::kLess: return either(Opcode::kLessInt, Opcode::kLessReal);
    case Operation::kLessEqual: return either(Opcode::kLessEqualInt, Opcode::kLessEqualReal);
    case Operation::kEqual: return either(Opcode::kEqualInt, Opcode::kReal);
    case Operation::kNotEqual: return either(Opcode::kNotEqualInt, Opcode::kReal);
    case Operation::kBitAnd: return Opcode::kBitAnd;
    case Operation::kBitOr: return Opcode::kBitOr;
    case Operation::kShiftRight: return Opcode::kShiftRight;
    case Operation::kToReal: return Opcode::kToReal;
    case Operation::kDivide: return Opcode::kDivideReal;
    case Operation::kLength: return Opcode::kLength;
    case Operation::kGet: return Opcode::kGet;
    default: return either(Opcode::kInt, Opcode::kReal);
      // clang-format on
  }
}

/// Of an action that becomes one instruction of the same name.
Opcode opcode_of(Action action) {
  switch (action) {
      // clang-format off
    case Action::kNewList: return Opcode::kNewList;
    case Action::kSet: return Opcode::kSet;
    case Action::kErase: return Opcode::kErase;
    case Action::kAnyOrder: return Opcode::kAnyOrder;
    case Action::kDrawUniform: return Opcode::kDrawUniform;
    case Action::kDrawInt: return Opcode::kDrawInt;
    case Action::kDrawWeighted: return Opcode::kDrawWeighted;
    case Action::kDrawCase: return Opcode::kDrawCase;
    case Action::kDrawFace: return Opcode::kDrawFace;
    case Action::kDrawNormal: return Opcode::kDrawNormal;
    case Action::kDrawExponential: return Opcode::kDrawExponential;
    case Action::kShuffle: return Opcode::kShuffle;
    case Action::kSample: return Opcode::kSample;
    case Action::kChoose: return Opcode::kChoose;
    case Action::kTurn: return Opcode::kTurn;
    case Action::kPass: return Opcode::kPass;
    case Action::kSeries: return Opcode::kSeries;
    case Action::kNote: return Opcode::kNote;
    case Action::kFinish: return Opcode::kFinish;
    default: return Opcode::kFail;
      // clang-format on
  }
}

/// Writes the code. Jumps name marks until the end, when they get their targets.
class CodeWriter {
 public:
  explicit CodeWriter(const Program& program)
      : assignments_(program.variables.size()), aliases_(program.variables.size(), kNone) {
    out_.program = &program;
    for (const WordType& type : program.variables) new_register(type);
    out_.first_counter = static_cast<Register>(types_.size());
    for (std::size_t c = 0; c < program.counter_count; ++c) new_register(real_type());
    for (const ConstantTable& table : program.tables) {
      out_.tables.push_back(new_register(table.type, static_cast<Word>(out_.tables.size() + 1)));
    }
    for_each_statement(program.body, [&](const Statement& statement) {
      if (sets_target(statement.action)) ++assignments_[index(statement.target)];
    });
  }

  Bytecode write() && {
    write_all(out_.program->body);
    static const Statement kEnd{.action = Action::kFail,
                                .caption = fixed_caption("the game has no ending here")};
    write_one(kEnd);
    for (Instruction& instruction : out_.code) {
      if (is_jump(instruction.op)) instruction.a = marks_[instruction.a];
    }
    find_list_classes(out_, types_);
    find_heads(out_, loops_);
    find_invariants(out_);
    find_compared_draws(out_);
    find_uses(out_);
    return std::move(out_);
  }

 private:
  using Mark = std::uint32_t;
  struct Exits {
    Mark again = 0;
    Mark after = 0;
  };

  Register new_register(const WordType& type, Word initial = 0) {
    types_.push_back(type);
    out_.kinds.push_back(type.kind);
    out_.initial.push_back(initial);
    return static_cast<Register>(types_.size() - 1);
  }

  Register constant(const WordType& type, Word word) {
    if (type.is_list()) return new_register(type);
    const auto [known, added] = constants_.try_emplace({type.is_real(), word});
    if (added) known->second = new_register(type, word);
    return known->second;
  }

  Register input_register(const WordType& type, std::size_t input, const Location& location) {
    for (const InputRegister& known : out_.inputs) {
      if (known.input == input && types_[known.target] == type) return known.target;
    }
    out_.inputs.push_back({new_register(type), input, location});
    return out_.inputs.back().target;
  }

  std::uint32_t here() const { return static_cast<std::uint32_t>(out_.code.size()); }
  Mark new_mark() {
    marks_.push_back(0);
    return static_cast<Mark>(marks_.size() - 1);
  }
  void place(Mark mark) { marks_[mark] = here(); }

  void emit(const Instruction& instruction, const Node* node = nullptr) {
    out_.code.push_back(instruction);
    const bool has_own = node != nullptr && node->location.file;
    out_.origins.push_back({statement_, has_own ? &node->location : &statement_->location});
  }

  /// The register of a literal, an input or a table, or of a variable that is a copy of one.
  Register fixed_register(const Node& node) {
    const auto position = static_cast<std::size_t>(node.word);
    switch (node.operation) {
      case Operation::kLiteral:
        return constant(node.type, node.word);
      case Operation::kInput:
        return input_register(node.type, position,
                              node.location.file ? node.location : statement_->location);
      case Operation::kTable:
        return out_.tables[position];
      case Operation::kVariable:
        return aliases_[position];
      case Operation::kToReal:
        return real_twin(fixed_register(*node.operands[0]));
      default:
        return kNone;
    }
  }

  /// An int input is read anew as a real, so that it need not be part of the shape.
  Register real_twin(Register source) {
    for (const InputRegister& known : out_.inputs) {
      if (known.target == source) return input_register(real_type(), known.input, {});
    }
    return kNone;
  }

  Register value(const Expression& expression) {
    if (const Register fixed = fixed_register(*expression); fixed != kNone) return fixed;
    if (expression->operation == Operation::kVariable) {
      return static_cast<Register>(expression->word);
    }
    const Register result = new_register(expression->type);
    write_into(result, expression);
    return result;
  }

  /// Sets `target` only by the last instruction of each path, so the expression may read it.
  void write_into(Register target, const Expression& expression) {
    const Node& node = *expression;
    if (node.operands.empty() || fixed_register(node) != kNone) {
      return emit({.op = Opcode::kMove, .a = target, .b = value(expression)});
    }
    if (node.operation == Operation::kSelect) {
      return write_select(target, node.operands[0], node.operands[1], node.operands[2]);
    }
    if (node.operation == Operation::kAnd || node.operation == Operation::kOr) {
      return write_select(target, expression, int_literal(1), int_literal(0));
    }
    if (node.operation == Operation::kNot) {
      return emit({Opcode::kEqualInt, Operation::kEqual, target, value(node.operands[0]),
                   constant(int_type(), 0)});
    }
    const Register b = value(node.operands[0]);
    const Register c = node.operands.size() > 1 ? value(node.operands[1]) : b;
    emit({opcode_of(node.operation, types_[b].is_real()), node.operation, target, b, c, kNone,
          static_cast<std::uint32_t>(node.word)},
         &node);
  }

  void write_select(Register target, const Expression& condition, const Expression& then,
                    const Expression& otherwise) {
    const Mark second = new_mark(), after = new_mark();
    jump_if(condition, false, second);
    write_into(target, then);
    emit({.op = Opcode::kJump, .a = after});
    place(second);
    write_into(target, otherwise);
    place(after);
  }

  /// Jumps if the condition's truth is `wanted`.
  void jump_if(const Expression& condition, bool wanted, Mark mark) {
    using enum Operation;
    const Operation operation = condition->operation;
    const std::vector<Expression>& operands = condition->operands;
    if (operation == kNot) return jump_if(operands[0], !wanted, mark);
    if (operation == kAnd || operation == kOr) {
      const bool deciding = operation == kOr;
      const Mark after = new_mark();
      jump_if(operands[0], deciding, deciding == wanted ? mark : after);
      jump_if(operands[1], wanted, mark);
      return place(after);
    }
    if (!is_comparison(operation) || operands[0]->type.is_real()) {
      return jump_on(kNotEqual, value(condition), constant(int_type(), 0), wanted, mark);
    }
    const Register b = value(operands[0]);
    jump_on(operation, b, value(operands[1]), wanted, mark);
  }

  void jump_on(Operation comparison, Register b, Register c, bool wanted, Mark mark) {
    Opcode op = (comparison == Operation::kEqual) == wanted ? Opcode::kJumpIfEqual
                                                            : Opcode::kJumpIfNotEqual;
    if (comparison == Operation::kLess || comparison == Operation::kLessEqual) {
      op = (comparison == Operation::kLess) == wanted ? Opcode::kJumpIfLess
                                                      : Opcode::kJumpIfLessEqual;
      if (!wanted) std::swap(b, c);
    }
    emit({.op = op, .a = mark, .b = b, .c = c});
  }

  /// A variable whose only assignment gives it a fixed value stands for that value in the
  /// statements that follow in the same list.
  void write_all(const Statements& statements) {
    std::vector<std::size_t> aliased;
    for (const Statement& statement : statements) {
      write_one(statement);
      const std::size_t target = index(statement.target);
      if (statement.action != Action::kAssign || assignments_[target] > 1) continue;
      aliases_[target] = fixed_register(*statement.operands[0]);
      aliased.push_back(target);
    }
    for (const std::size_t target : aliased) aliases_[target] = kNone;
  }

  void write_one(const Statement& statement) {
    using enum Action;
    statement_ = &statement;
    switch (statement.action) {
        // clang-format off
      case kAssign: return write_into(static_cast<Register>(statement.target), statement.operands[0]);
      case kIf: return write_if(statement);
      case kLoop: case kBlock: return write_labelled(statement);
      case kBreak: case kContinue: return emit({.op = Opcode::kJump, .a = exit_of(statement)});
      case kDrawCase: case kDrawFace: return write_with_reals(statement);
      default: return write_plain(statement);
        // clang-format on
    }
  }

  Mark exit_of(const Statement& jump) const {
    const Exits& exits = exits_.at(jump.index);
    return jump.action == Action::kBreak ? exits.after : exits.again;
  }

  void write_if(const Statement& statement) {
    const auto only_jumps = [](const Statements& statements) {
      return statements.size() == 1 &&
             (statements[0].action == Action::kBreak || statements[0].action == Action::kContinue);
    };
    if (only_jumps(statement.body)) {
      jump_if(statement.operands[0], true, exit_of(statement.body[0]));
      return write_all(statement.otherwise);
    }
    if (only_jumps(statement.otherwise)) {
      jump_if(statement.operands[0], false, exit_of(statement.otherwise[0]));
      return write_all(statement.body);
    }
    const Mark second = new_mark(), after = new_mark();
    jump_if(statement.operands[0], false, second);
    write_all(statement.body);
    if (!statement.otherwise.empty()) emit({.op = Opcode::kJump, .a = after});
    place(second);
    write_all(statement.otherwise);
    place(after);
  }

  void write_labelled(const Statement& statement) {
    const Exits exits = exits_[statement.index] = {new_mark(), new_mark()};
    if (statement.action == Action::kLoop) {
      const std::size_t loop = loops_.size();
      const std::size_t outer = std::exchange(open_loop_, loop);
      loops_.push_back({.head = here(), .is_outermost = outer == kNone});
      place(exits.again);
      emit({.op = Opcode::kHead});
      write_all(statement.body);
      emit({.op = Opcode::kJump, .a = exits.again});
      loops_[loop].end = here();
      open_loop_ = outer;
    } else {
      write_all(statement.body);
    }
    place(exits.after);
  }

  void write_with_reals(const Statement& statement) {
    const auto first = static_cast<Register>(types_.size());
    const auto count = static_cast<std::uint32_t>(statement.operands.size());
    for (std::uint32_t i = 0; i < count; ++i) new_register(real_type());
    for (std::uint32_t i = 0; i < count; ++i) write_into(first + i, as_real(statement.operands[i]));
    emit({.op = opcode_of(statement.action),
          .a = static_cast<Register>(statement.target),
          .b = first,
          .field = count});
  }

  void write_plain(const Statement& statement) {
    std::vector<Register> operands;
    for (const Expression& operand : statement.operands) operands.push_back(value(operand));
    if (statement.action == Action::kAppend || statement.action == Action::kInsert) {
      return write_record(operands, statement.action == Action::kAppend);
    }
    operands.resize(4, kNone);
    if (statement.action == Action::kExtend) {
      return emit({Opcode::kExtend, {}, operands[0], operands[1], operands[2], operands[3]});
    }
    if (statement.action == Action::kCount) {
      CHECK(statement.index < out_.program->counter_count);
      const Register counter = out_.first_counter + statement.index;
      return emit({Opcode::kAddReal, Operation::kAdd, counter, counter, operands[0]});
    }
    const Opcode op = opcode_of(statement.action);
    emit({op,
          {},
          has_destination(op) ? static_cast<Register>(statement.target) : kNone,
          operands[0],
          operands[1],
          operands[2],
          statement.index});
    if (op == Opcode::kTurn && open_loop_ != kNone) loops_[open_loop_].takes_turns = true;
  }

  void write_record(std::span<const Register> operands, bool at_end) {
    const Register list = operands[0];
    const Register position = at_end ? constant(int_type(), -1) : operands[1];
    const std::span<const Register> fields = operands.subspan(at_end ? 1 : 2);
    emit({at_end ? Opcode::kAppend : Opcode::kInsert, {}, kNone, list, position, fields[0]});
    for (std::uint32_t field = 1; field < fields.size(); ++field) {
      emit({Opcode::kSet, {}, kNone, list, position, fields[field], field});
    }
  }

  Bytecode out_;
  std::vector<WordType> types_;  ///< By register.
  std::map<std::pair<bool, Word>, Register> constants_;
  std::vector<std::uint32_t> assignments_;  ///< By variable.
  std::vector<Register> aliases_;           ///< By variable.
  std::vector<std::uint32_t> marks_;
  std::unordered_map<std::uint32_t, Exits> exits_;  ///< By label.
  std::vector<LoopRange> loops_;
  std::size_t open_loop_ = kNone;
  const Statement* statement_ = nullptr;
};

}  // namespace

Bytecode compile(const Program& program) { return CodeWriter(program).write(); }

}  // namespace oddsmith::program

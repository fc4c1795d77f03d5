#include "program/native/pass_code.h"

#include <algorithm>
#include <cstddef>

#include "program/native/ir.h"
#include "program/native/player.h"

namespace oddsmith::native {
namespace {

using program::Instruction;
using program::kNone;
using program::Opcode;
using program::Register;

/// About half of the time to load LLVM and compile a small pass, and of what each instruction adds.
constexpr double kLeastPassSeconds = 0.025;
constexpr double kPassSecondsPerInstruction = 1e-5;
/// Optimising a pass of this length takes less time than loading LLVM.
constexpr std::size_t kInstructionsOptimized = 150;

/// Every register is an `i64`, a real by its bits. The code has no loop, since the only jumps back
/// are those to the head, where it returns.
class PassWriter {
 public:
  explicit PassWriter(const program::Bytecode& bytecode)
      : bytecode_(bytecode),
        code_(bytecode.generator_code),
        head_(static_cast<std::uint32_t>(std::ranges::find(code_, Opcode::kHead, &Instruction::op) -
                                         code_.begin())),
        slots_(bytecode.kinds.size()),
        is_constant_(bytecode.kinds.size(), true),
        paths_(code_.size() + 1) {
    if (head_ == code_.size() || !bytecode.checkpoints[bytecode.checkpoint_at[head_]].live.empty())
      throw Unsuited("its state has more than its variables");
    for (const Instruction& i : bytecode.code) {
      if (has_destination(i.op)) is_constant_[i.a] = false;
    }
    for (const program::InputRegister& input : bytecode.inputs) is_constant_[input.target] = false;
  }

  std::string write() {
    change_count_ = ir_.slot("i64");
    result_ = ir_.slot("i64");
    const std::size_t entry = ir_.reserve();
    ir_.begin_block("start");
    go_to(head_ + 1, {});
    for (pc_ = head_ + 1; pc_ < code_.size(); ++pc_) {
      if (paths_[pc_].is_reached) {
        if (path_.is_reached) go_to(pc_, path_);
        ir_.begin_block(label(pc_));
        path_ = paths_[pc_];
      }
      if (path_.is_reached) path_.is_reached = write(code_[pc_]);
    }
    write_exits();
    ir_.fill(entry, [&] { ir_.line("switch i32 %pc, label %start [{}]", resumptions_); });
    return ir_.module(
        "i64* noalias %state, i64* %registers, i64* noalias %frames, i64* noalias %changes, i32 "
        "%pc, i64 %outcome, i8** %memory");
  }

  std::size_t frame_words = 0;
  std::size_t most_changes = 0;

 private:
  /// What holds of all paths to an instruction.
  struct PathFacts {
    bool is_reached = false;
    std::size_t changes = 0;  ///< The most that any has made to the state.
  };

  std::string label(std::uint32_t pc) const {
    return pc == head_ ? "head" : fmt::format("p{}", pc);
  }
  std::string target(std::uint32_t pc, const PathFacts& path) {
    if (pc != head_ && pc < pc_) throw Unsuited("it has an inner loop");
    paths_[pc] = {true, std::max(paths_[pc].changes, path.changes)};
    most_changes = std::max(most_changes, path.changes);
    return label(pc);
  }
  void go_to(std::uint32_t pc, const PathFacts& path) {
    ir_.line("br label %{}", target(pc, path));
  }

  std::string address(std::string_view base, const auto& position) {
    return ir_.raw("getelementptr i64, i64* %{}, i64 {}", base, position);
  }
  std::string load(const std::string& from) { return ir_.raw("load i64, i64* {}", from); }
  void store(const std::string& value, const std::string& to) {
    ir_.line("store i64 {}, i64* {}", value, to);
  }
  const std::string& slot(Register r) {
    if (slots_[r].empty()) slots_[r] = ir_.slot("i64", bytecode_.is_counter(r) ? "0" : "undef");
    return slots_[r];
  }
  /// Or kNone.
  std::uint32_t column_of(Register r) const {
    const auto& observed = bytecode_.program->observed;
    const auto found = std::ranges::find(observed, program::VariableId{r});
    return found == observed.end() ? kNone : static_cast<std::uint32_t>(found - observed.begin());
  }
  bool is_given(Register r) const {
    return !bytecode_.is_counter(r) && column_of(r) == kNone && bytecode_.is_invariant[r];
  }

  /// Changes to the state are only listed, so they must come last.
  void require_unchanged_state() const {
    if (path_.changes > 0) throw Unsuited("it goes on after it has changed its state");
  }
  std::string get(Register r) {
    if (const std::uint32_t column = column_of(r); column != kNone) {
      require_unchanged_state();
      return load(address("state", column));
    }
    if (!is_given(r)) return load(slot(r));
    const bool is_literal = is_constant_[r] && bytecode_.class_of[r] == kNone;
    return is_literal ? std::to_string(bytecode_.initial[r]) : load(address("registers", r));
  }
  void set(Register r, const std::string& value) {
    const std::uint32_t column = column_of(r);
    if (column == kNone) return store(value, slot(r));
    const std::string count = load(change_count_);
    store(std::to_string(column), address("changes", count));
    store(value, address("changes", ir_.raw("add i64 {}, 1", count)));
    store(ir_.raw("add i64 {}, 2", count), change_count_);
    ++path_.changes;
  }
  std::string real(Register r) { return ir_.raw("bitcast i64 {} to double", get(r)); }
  std::string bits(const std::string& real) { return ir_.raw("bitcast double {} to i64", real); }
  std::string truth(const std::string& bit) { return ir_.raw("zext i1 {} to i64", bit); }
  std::string select(const std::string& bit, const std::string& yes, const std::string& no) {
    return ir_.raw("select i1 {}, i64 {}, i64 {}", bit, yes, no);
  }

  /// Gives whether the next instruction may follow.
  bool write(const Instruction& i) {
    using enum Opcode;
    if (i.op == kJump || i.op == kFail) {
      ir_.line("br label %{}", i.op == kJump ? target(i.a, path_) : "fault");
      return false;
    }
    if (is_jump(i.op)) {
      const std::string holds = compare_ints(i);
      ir_.line("br i1 {}, label %{}, label %{}", holds, target(i.a, path_), target(pc_ + 1, path_));
      return false;
    }
    if (i.op == kFinish || is_draw(i.op)) return write_stop(i);
    if (i.op == kMove) {
      set(i.a, get(i.b));
    } else if (i.op == kTurn) {
      const Register clock = bytecode_.first_counter;
      const std::string sum = ir_.raw("fadd double {}, {}", real(clock), real(i.b));
      ir_.leave_if(ir_.raw("fcmp uno double {}, 0.0", sum), "fault");
      set(clock, bits(sum));
    } else if (is_arithmetic(i.op)) {
      set(i.a, is_on_reals(i.op) ? on_reals(i) : on_ints(i));
    } else if (i.op == kLength || (i.op == kGet && !may_reveal(bytecode_, i))) {
      set(i.a, slow_step(i));
    } else if (i.op != kNop && i.op != kNote && i.op != kPass) {
      throw Unsuited("it changes a list, or counts an input");
    }
    return true;
  }

  bool write_stop(const Instruction& i) {
    require_unchanged_state();
    std::vector<Register> kept;
    if (i.op != Opcode::kFinish) {
      for (const program::RegisterUse& use :
           bytecode_.checkpoints[bytecode_.checkpoint_at[pc_]].live)
        kept.push_back(use.source);
      for (Register c = 0; c < bytecode_.program->counter_count; ++c)
        kept.push_back(bytecode_.first_counter + c);
    }
    for (const Register r : registers_read(bytecode_, pc_)) {
      if (!is_given(r)) store(get(r), address("registers", r));
    }
    for (std::size_t k = 0; k < kept.size(); ++k)
      store(get(kept[k]), address("frames", frame_words + k));
    ir_.line("ret i32 {}", pc_);
    if (i.op == Opcode::kFinish) return false;

    resumptions_ += fmt::format(" i32 {0}, label %after{0}", pc_);
    ir_.begin_block(fmt::format("after{}", pc_));
    for (const Register r : kept) set(r, load(address("frames", frame_words++)));
    if (has_destination(i.op)) set(i.a, "%outcome");
    return true;
  }

  void write_exits() {
    path_ = {};
    ir_.begin_block("head");
    for (Register c = 0; c < bytecode_.program->counter_count; ++c)
      store(get(bytecode_.first_counter + c), address("registers", bytecode_.first_counter + c));
    store("-1", address("changes", load(change_count_)));
    ir_.line("ret i32 {}", head_);
    ir_.begin_block("fault");
    ir_.line("ret i32 -1");
  }

  std::string compare_ints(const Instruction& i) {
    using enum Opcode;
    const std::string_view test = i.op == kLessInt || i.op == kJumpIfLess             ? "slt"
                                  : i.op == kLessEqualInt || i.op == kJumpIfLessEqual ? "sle"
                                  : i.op == kEqualInt || i.op == kJumpIfEqual         ? "eq"
                                                                                      : "ne";
    return ir_.raw("icmp {} i64 {}, {}", test, get(i.b), get(i.c));
  }

  std::string checked(std::string_view operation, const std::string& b, const std::string& c) {
    ir_.declare(fmt::format("declare {{i64, i1}} @llvm.{}.with.overflow.i64(i64, i64)", operation));
    const std::string pair =
        ir_.raw("call {{i64, i1}} @llvm.{}.with.overflow.i64(i64 {}, i64 {})", operation, b, c);
    ir_.leave_if(ir_.raw("extractvalue {{i64, i1}} {}, 1", pair), "fault");
    return ir_.raw("extractvalue {{i64, i1}} {}, 0", pair);
  }

  std::string on_ints(const Instruction& i) {
    using enum program::Operation;
    if (compares_ints(i.op)) return truth(compare_ints(i));
    const std::string b = get(i.b), c = get(i.c);
    const auto less = [&](const std::string& x, const std::string& y) {
      return ir_.raw("icmp slt i64 {}, {}", x, y);
    };
    switch (i.operation) {
        // clang-format off
      case kAdd: return checked("sadd", b, c);
      case kSubtract: return checked("ssub", b, c);
      case kMultiply: return checked("smul", b, c);
      case kNegate: return checked("ssub", "0", b);
      case kAbs: return select(less(b, "0"), checked("ssub", "0", b), b);
      case kMin: return select(less(c, b), c, b);
      case kMax: return select(less(b, c), c, b);
      case kToReal: return bits(ir_.raw("sitofp i64 {} to double", b));
        // clang-format on
      case kFloorDivide:
      case kModulo: {
        ir_.leave_if(less(c, "1"), "fault");
        const std::string rest = ir_.raw("srem i64 {}, {}", b, c);
        if (i.operation == kModulo)
          return select(less(rest, "0"), ir_.raw("add i64 {}, {}", rest, c), rest);
        const std::string quotient = ir_.raw("sdiv i64 {}, {}", b, c);
        return ir_.raw("sub i64 {}, {}", quotient, truth(less(rest, "0")));
      }
      default:
        return slow_step(i);
    }
  }

  /// A term of the tape is a NaN, so the host is asked wherever a NaN turns up.
  std::string on_reals(const Instruction& i) {
    using enum program::Operation;
    const std::string b = real(i.b), c = real(i.c);
    std::string is_slow, value;
    const auto arithmetic = [&](std::string_view name) {
      const std::string result = ir_.raw("{} double {}, {}", name, b, c);
      is_slow = ir_.raw("fcmp uno double {}, 0.0", result);
      value = bits(result);
    };
    const auto compare = [&](std::string_view test, const std::string& x, const std::string& y) {
      is_slow = ir_.raw("fcmp uno double {}, {}", b, c);
      return ir_.raw("fcmp {} double {}, {}", test, x, y);
    };
    switch (i.operation) {
        // clang-format off
      case kAdd: arithmetic("fadd"); break;
      case kSubtract: arithmetic("fsub"); break;
      case kMultiply: arithmetic("fmul"); break;
      case kLess: value = truth(compare("olt", b, c)); break;
      case kLessEqual: value = truth(compare("ole", b, c)); break;
      case kEqual: value = truth(compare("oeq", b, c)); break;
      case kNotEqual: value = truth(compare("one", b, c)); break;
      case kMin: value = select(compare("olt", c, b), get(i.c), get(i.b)); break;
      case kMax: value = select(compare("olt", b, c), get(i.c), get(i.b)); break;
        // clang-format on
      case kDivide:
        arithmetic("fdiv");
        is_slow = ir_.raw("or i1 {}, {}", is_slow, ir_.raw("fcmp oeq double {}, 0.0", c));
        break;
      default:
        return slow_step(i);
    }
    const std::string either = ir_.slot("i64", "undef");
    const std::string slow = ir_.new_label(), done = ir_.new_label();
    store(value, either);
    ir_.line("br i1 {}, label %{}, label %{}{}", is_slow, slow, done, IrWriter::kSeldomTaken);
    ir_.begin_block(slow);
    store(slow_step(i), either);
    ir_.jump_into(done);
    return load(either);
  }

  std::string slow_step(const Instruction& i) {
    const auto field = [&](std::size_t offset) {
      return ir_.raw("load i8*, i8** {}",
                     ir_.raw("getelementptr i8*, i8** %memory, i64 {}", offset / sizeof(void*)));
    };
    const std::string function = ir_.raw("bitcast i8* {} to i8 (i8*, i32, i64, i64, i64*)*",
                                         field(offsetof(PassCode::Memory, slow_step)));
    const std::string worked = ir_.raw("call i8 {}(i8* {}, i32 {}, i64 {}, i64 {}, i64* {})",
                                       function, field(offsetof(PassCode::Memory, host)), pc_,
                                       get(i.b), i.c == kNone ? "0" : get(i.c), result_);
    ir_.leave_if(ir_.raw("icmp eq i8 {}, 0", worked), "fault");
    return load(result_);
  }

  const program::Bytecode& bytecode_;
  const std::vector<Instruction>& code_;
  std::uint32_t head_;
  IrWriter ir_{1};
  std::vector<std::string> slots_;  ///< By register.
  std::vector<bool> is_constant_;   ///< By register.
  std::vector<PathFacts> paths_;    ///< By instruction.
  std::string change_count_;        ///< In words.
  std::string result_;
  std::string resumptions_;
  std::uint32_t pc_ = 0;
  PathFacts path_;
};

}  // namespace

PassCode::PassCode(const program::Bytecode& bytecode) {
  PassWriter writer(bytecode);
  const bool is_short = bytecode.code.size() <= kInstructionsOptimized;
  code_ = std::make_unique<MachineCode>(writer.write(), VectorUnit::kNone,
                                        is_short ? Optimization::kUsual : Optimization::kLeast);
  function_ = code_->entry<Function>();
  frame_words_ = writer.frame_words;
  most_changes_ = writer.most_changes;
}

const PassCode* LazyPassCode::after(double seconds, const program::Bytecode& bytecode) {
  if (was_tried_) return ready_;
  const WayToPlay way = way_asked_for();
  const double cost =
      kLeastPassSeconds + kPassSecondsPerInstruction * static_cast<double>(bytecode.code.size());
  const bool pays =
      way == WayToPlay::kAuto ? (seconds_ += seconds) > cost : way != WayToPlay::kInterpreter;
  if (!pays || was_tried_.exchange(true)) return ready_;
  try {
    code_ = std::make_unique<PassCode>(bytecode);
  } catch (const Unsuited& reason) {
    if (way != WayToPlay::kAuto)
      note_native_code_refusal(fmt::format("its moves get no native code, as {}", reason.what()));
  } catch (const NoNativeCode& reason) {
    note_native_code_refusal(reason.what());
  }
  return ready_ = code_.get();
}

}  // namespace oddsmith::native

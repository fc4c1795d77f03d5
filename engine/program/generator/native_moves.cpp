#include "program/generator/native_moves.h"

#include <cmath>

namespace oddsmith::program {
namespace {

/// A state with more is left to the MoveFinder, which knows the limits.
constexpr std::size_t kMostMovesOfState = 100'000;

}  // namespace

NativeMoves::NativeMoves(const native::PassCode& code, PausedGame& game, Slots& slots)
    : code_(code),
      game_(game),
      slots_(slots),
      forks_(game.machine, game.symbols, game.bags),
      head_(game.bytecode.checkpoints[game.format.only_head].pc),
      state_(game.format.width()),
      frames_(code.frame_words()),
      changes_(code.most_changes() + 1),
      memory_{state_.data(), nullptr, frames_.data(), changes_.data(), slow_step, this},
      costs_(slots.counter_count()) {
  for (LastMove& last : last_moves_) last.gains.resize(costs_.size());
}

[[gnu::always_inline]] inline bool NativeMoves::add_move(Term chance, LastMove& last) {
  bool is_as_before = chance.is_same(last.chance);
  const Word* counter = memory_.registers + game_.bytecode.first_counter;
  for (const Word gain : last.gains) is_as_before &= gain == *counter++;
  if (!is_as_before && !take_slot(chance, last)) return false;

  std::uint64_t* target = moves_->room_for(moves_->slots.size(), layout_->words());
  moves_->slots.push_back(last.slot);
  return layout_->change(source_, changes_.data(), target);
}

[[gnu::always_inline]] inline bool NativeMoves::follow(std::uint32_t stop, Term chance,
                                                       std::size_t depth) {
  if (stop == head_) return add_move(chance, last_moves_[depth > 0 ? 1 : 0]);
  return stop != kNone && follow_outcomes(stop, chance, depth);
}

bool NativeMoves::expand(const StateTable& states, StateId from, PackedMoves& moves) {
  layout_ = &states.layout();
  source_ = states.words_of(index(from));
  layout_->unpack(source_, state_.data());
  moves_ = &moves;
  memory_.registers = game_.machine.registers.data();
  first_move_ = moves.slots.size();
  expanded_ = {kNotEnded, false, 0};
  const std::size_t first_option = moves.option_ends.size();
  bool is_done = false;
  try {
    const std::uint32_t stop = code_.run(memory_, head_, 0);
    const Opcode op = stop == kNone ? Opcode::kFail : game_.bytecode.code[stop].op;
    is_done = op == Opcode::kFinish ||
              (op == Opcode::kChoose ? follow_options(stop) : follow(stop, {1}, 0));
    if (op == Opcode::kFinish)
      expanded_.ending = static_cast<EndingId>(memory_.registers[game_.bytecode.code[stop].b]);
    if (op != Opcode::kChoose && (op != Opcode::kFinish || !game_.bytecode.program->aim))
      end_option();
  } catch (const std::runtime_error&) {
    is_done = false;
  }
  if (is_done) {
    moves.states.push_back(expanded_);
  } else {
    moves.slots.resize(first_move_);
    moves.option_ends.resize(first_option);
  }
  return is_done;
}

void NativeMoves::end_option() {
  moves_->option_ends.push_back(static_cast<std::uint32_t>(moves_->slots.size()));
  ++expanded_.options;
}

bool NativeMoves::follow_options(std::uint32_t stop) {
  const Instruction& i = game_.bytecode.code[stop];
  const Word count = memory_.registers[i.b];
  expanded_.is_opponents = count > 1 && memory_.registers[i.c] != 0;
  for (Word option = 0; option < count; ++option) {
    if (!follow(code_.run(memory_, stop, option), {1}, 0)) return false;
    end_option();
  }
  return count > 0;
}

const Fork* NativeMoves::open_fork(std::uint32_t stop, std::size_t depth) {
  const Instruction& i = game_.bytecode.code[stop];
  if (i.op < Opcode::kDrawInt || i.op > Opcode::kDrawFace) return nullptr;
  if (depth == open_forks_.size()) open_forks_.push_back(std::make_unique<OpenFork>());
  OpenFork& open = *open_forks_[depth];
  std::optional<std::array<Word, 3>> int_draw;
  if (i.op == Opcode::kDrawInt) int_draw = {stop, memory_.registers[i.b], memory_.registers[i.c]};
  if (int_draw && int_draw == open.int_draw) return &open.fork;
  open.int_draw.reset();
  game_.machine.pc = stop;
  if (!forks_.open(open.fork) || open.fork.cause > Fork::Cause::kListed) return nullptr;
  open.int_draw = int_draw;
  return &open.fork;
}

bool NativeMoves::follow_outcomes(std::uint32_t stop, Term chance, std::size_t depth) {
  const Fork* const opened = open_fork(stop, depth);
  if (opened == nullptr || moves_->slots.size() - first_move_ + opened->count > kMostMovesOfState)
    return false;
  const Fork& fork = *opened;
  const bool is_even = fork.cause == Fork::Cause::kEven;
  Term share = chance;
  for (std::uint64_t way = 0; way < fork.count; ++way) {
    const Fork::ForkBranch& branch = fork.branches[is_even ? 0 : way];
    if (fork.count > 1 && (way == 0 || !is_even))
      share = game_.symbols.multiply(chance, branch.chance);
    const Word outcome = is_even ? branch.value + static_cast<Word>(way) : branch.value;
    if (!follow(code_.run(memory_, stop, outcome), share, depth + 1)) return false;
  }
  return true;
}

bool NativeMoves::take_slot(Term chance, LastMove& last) {
  last.chance = {kNaN};
  for (std::size_t c = 0; c < costs_.size(); ++c) {
    costs_[c] = game_.symbols.term(last.gains[c] = game_.counters()[c]);
    if (!std::isfinite(costs_[c].value)) return false;
  }
  if (chance.value <= 0) return false;
  last.slot = slots_.intern(chance, costs_);
  last.chance = chance;
  return true;
}

bool NativeMoves::slow_step(void* host, std::uint32_t pc, Word b, Word c, Word* result) noexcept {
  PausedGame& game = static_cast<NativeMoves*>(host)->game_;
  const Instruction& i = game.bytecode.code[pc];
  if (i.op == Opcode::kLength || i.op == Opcode::kGet) {
    const Heap& heap = game.machine.heap;
    *result = heap.header(b).length;
    if (i.op == Opcode::kLength) return true;
    if (c < 0 || c >= *result) return false;
    *result = heap.record(b, static_cast<std::size_t>(c))[i.field];
    return true;
  }
  try {
    const std::optional<Word> found = is_on_reals(i.op) ? game.symbols.calculate(i.operation, b, c)
                                                        : calculate(i.operation, false, b, c);
    *result = found.value_or(0);
    return found.has_value();
  } catch (const std::exception&) {
    return false;  // No exception can pass through the native code.
  }
}

}  // namespace oddsmith::program

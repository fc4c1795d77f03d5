#include "program/decision.h"

#include <cmath>

#include "base/error.h"
#include "program/comparison.h"

namespace oddsmith::program {
namespace {

constexpr std::int64_t kWorkOfAStart = 4;

struct OutOfWork : std::exception {};

bool takes_least(Opcode op) { return op == Opcode::kMinInt || op == Opcode::kMinReal; }
bool takes_greatest(Opcode op) { return op == Opcode::kMaxInt || op == Opcode::kMaxReal; }

bool multiplies(Opcode op) { return op == Opcode::kMultiplyInt || op == Opcode::kMultiplyReal; }

bool is_watched(const Bytecode& bytecode, const Instruction& i) {
  if (multiplies(i.op)) return bytecode.is_invariant[i.b] != bytecode.is_invariant[i.c];
  return compares_order(i) || takes_least(i.op) || takes_greatest(i.op) || i.op == Opcode::kGet ||
         is_draw(i.op) || i.op == Opcode::kHead;
}

void go_way(Machine& machine, Word way) {
  const Instruction& i = machine.instruction();
  if (compares_order(i)) return finish_comparison(machine, way != 0);
  const std::span<Word> r = machine.registers;
  if (multiplies(i.op)) {
    if (way == way_of(machine)) return machine.step();
    r[i.a] = way == 0 ? 0 : r[machine.bytecode->is_invariant[i.b] ? i.b : i.c];
  } else if (i.op != Opcode::kGet) {
    r[i.a] = r[way != 0 ? i.c : i.b];
  } else {
    r[i.a] = machine.heap.record(r[i.b], static_cast<std::size_t>(way))[i.field];
  }
  ++machine.pc;
}

}  // namespace

Word way_of(const Machine& machine) {
  const Instruction& i = machine.instruction();
  if (i.op == Opcode::kGet) return static_cast<Word>(machine.position());
  if (compares_order(i)) return comparison_holds(machine) ? 1 : 0;
  if (multiplies(i.op)) return gap_of(machine) != 0 ? 1 : 0;
  return sign_of_comparison(machine) == (takes_least(i.op) ? 1 : -1) ? 1 : 0;
}

double gap_of(const Machine& machine) {
  const Instruction& i = machine.instruction();
  if (i.op == Opcode::kGet) return static_cast<double>(machine.position());
  const auto number = [&](Register r) {
    return is_on_reals(i.op) ? machine.real(r) : static_cast<double>(machine.registers[r]);
  };
  if (multiplies(i.op)) return number(machine.bytecode->is_invariant[i.b] ? i.c : i.b);
  return number(i.b) - number(i.c);
}

double value_at(const Machine& machine, std::size_t position) {
  const Instruction& i = machine.instruction();
  const Word word = machine.heap.record(machine.registers[i.b], position)[i.field];
  return machine.bytecode->kinds[i.a] == WordType::Kind::kReal ? real_of(word)
                                                               : static_cast<double>(word);
}

bool WantedBranch::is_at(const Machine& machine) const {
  if (machine.pc != pc) return false;
  const Instruction& i = machine.instruction();
  if (i.op != Opcode::kGet) return keyed == kNone || machine.registers[keyed] == key;
  return way < machine.heap.header(machine.registers[i.b]).length &&
         std::abs(value_at(machine, static_cast<std::size_t>(way))) >= least_record;
}

DecisionWatcher::DecisionWatcher(const Bytecode& bytecode, std::int64_t work)
    : work_left(work),
      code_(stopping_at(bytecode, std::bind_front(is_watched, std::cref(bytecode)))),
      endings_(bytecode.program->ending_count) {}

const PlayedGame* DecisionWatcher::play(Sampler& sampler, const GameSeed& seed) {
  try {
    spend(kWorkOfAStart);
    const PlayedGame& game = sampler.play_watched(seed, *this);
    return index(game.ending) < endings_ ? &game : nullptr;
  } catch (const Fault&) {
    return nullptr;
  } catch (const InputError&) {
    return nullptr;
  } catch (const TooLarge&) {
    return nullptr;
  } catch (const OutOfWork&) {
    return nullptr;
  }
}

bool DecisionWatcher::step(Machine& machine, ChanceSource& chance) {
  spend(1);
  const Opcode op = machine.instruction().op;
  if (op == Opcode::kHead) {
    if (!begin_round(machine.pc)) return false;
    ++machine.pc;
  } else if (is_draw(op)) {
    draw(machine, chance);
    ++machine.pc;
  } else {
    go_way(machine, decide(machine, way_of(machine)));
  }
  return true;
}

void DecisionWatcher::draw(Machine& machine, ChanceSource& chance) { chance.draw(machine); }

void DecisionWatcher::spend(std::int64_t steps) {
  if ((work_left -= steps) < 0) throw OutOfWork();
}

}  // namespace oddsmith::program

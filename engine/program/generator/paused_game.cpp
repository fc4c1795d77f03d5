#include "program/generator/paused_game.h"

#include <algorithm>

#include "base/text.h"
#include "program/captions.h"

namespace oddsmith::program {
namespace {

std::vector<Instruction> code_for(const Bytecode& bytecode, bool for_fractions) {
  std::vector<Instruction> code = bytecode.generator_code;
  std::uint32_t next_real = 0;
  for (auto pc = static_cast<std::uint32_t>(code.size()); pc-- > 0;) {
    Instruction& i = code[pc];
    if (for_fractions && (is_on_reals(i.op) || i.op == Opcode::kTurn)) i.op = Opcode::kOnTape;
    if (compares_draw(bytecode, i)) i.op = Opcode::kOnTape;
    if (i.op == Opcode::kNop) {
      i = {.op = Opcode::kJump, .a = next_real};
    } else {
      next_real = pc;
    }
  }
  for (Instruction& i : code) {
    if (is_jump(i.op) && code[i.a].op == Opcode::kJump) i.a = code[i.a].a;
  }
  return code;
}

}  // namespace

PausedGame::PausedGame(const Bytecode& compiled, const StateFormat& state_format, Tape& tape,
                       SharedLists lists)
    : bytecode(compiled),
      format(state_format),
      machine(compiled, tape.inputs()),
      symbols(compiled, tape),
      bags(machine.heap),
      codec(format, machine, symbols, bags, std::move(lists)),
      code_(code_for(compiled, tape.for_fractions())),
      row_(row_width()) {}

void PausedGame::read_inputs(Inputs inputs) {
  Tape& tape = symbols.tape();
  counted_inputs_.clear();
  for (const InputRegister& input : bytecode.inputs) {
    const Term term = symbols.input(input.input);
    if (bytecode.kinds[input.target] == WordType::Kind::kReal) {
      machine.registers[input.target] = symbols.word(term);
    } else if (input.is_shape) {
      tape.pin(term);
      machine.registers[input.target] = static_cast<Word>(inputs[input.input]);
    } else {
      tape.pin(symbols.subtract(term, symbols.apply(Op::kFloor, term, {})));
      counted_inputs_.emplace_back(input.target, term);
    }
  }
}

void PausedGame::play_prologue(Inputs inputs) {
  machine = Machine(bytecode, symbols.tape().inputs());
  read_inputs(inputs);
  refuel();
  is_in_prologue_ = true;
  for (Opcode op = run(false); !is_draw(op) && op != Opcode::kHead && op != Opcode::kFinish;
       op = run(false)) {
    const Instruction& i = machine.instruction();
    if (is_on_reals(op)) {
      machine.registers[i.a] =
          symbols.calculate(i.operation, machine.registers[i.b], machine.registers[i.c]);
      ++machine.pc;
    } else {
      machine.step();
    }
  }
  is_in_prologue_ = false;
  machine.heap.collect_garbage(machine.registers, true);
}

Opcode PausedGame::run(bool stops_at_turns) {
  machine.max_turns = stops_at_turns ? -1 : kInfinity;
  machine.stops_at_notes = is_detailed && !is_in_prologue_;
  for (;;) {
    trace != nullptr ? trace->run(machine, code_, symbols) : machine.run(code_);
    const Opcode own = code_[machine.pc].op;
    if (own == Opcode::kHead || is_draw(own)) return own;
    const Opcode op = machine.instruction().op;
    if (own == Opcode::kInt || (own >= Opcode::kAppend && own <= Opcode::kExtend)) {
      machine.step();
    } else if (op == Opcode::kPass || (op == Opcode::kTurn && !stops_at_turns)) {
      make_pass();
    } else if (bytecode.generator_code[machine.pc].op == Opcode::kOnTape) {
      count_input();
    } else if (compares_ints(op) && !Symbols::is_draw(machine.registers[compared(machine)])) {
      compare_ints(machine, machine.registers[compared(machine)]);
    } else {
      return op;
    }
  }
}

void PausedGame::make_pass() {
  if (--machine.fuel < 0) {
    throw TooLarge("{}: this loop may never end: one move makes more than {} passes",
                   bytecode.location(machine.pc).text(), with_commas(kMaxPasses));
  }
  if (machine.heap.size() > machine.heap_limit) {
    is_in_prologue_ ? machine.heap.collect_garbage(machine.registers) : compact();
    // A compacted list has no room, and takes three times its size once it grows again.
    const std::size_t growth = is_in_prologue_ ? 2 : 4;
    machine.heap_limit = std::max(machine.heap_limit, growth * machine.heap.size());
  }
  if (const Instruction& i = machine.instruction(); i.op == Opcode::kTurn) {
    pay(number(i.b), std::array{Coefficient{}});
  }
  ++machine.pc;
}

void PausedGame::count_input() {
  const Instruction& i = machine.instruction();
  const std::vector<Coefficient>& coefficients =
      std::ranges::lower_bound(bytecode.input_counts, machine.pc, {}, &InputCount::pc)
          ->coefficients;
  // The prologue may yet change a factor, unless that is a constant or an input.
  const auto is_known = [&](Register r) {
    return r == kNone || bytecode.initial[r] != 0 ||
           std::ranges::count(bytecode.inputs, r, &InputRegister::target) > 0;
  };
  const bool can_pay = !is_in_prologue_ || std::ranges::all_of(coefficients, [&](const auto& c) {
    return is_known(c.multiplier) && is_known(c.divisor);
  });
  if (!can_pay) {
    for (const auto& [source, term] : counted_inputs_) {
      if (source == i.b || source == i.c) symbols.tape().pin(term);
    }
    return machine.step();
  }
  Term result = number(i.b);
  if (i.operation == Operation::kNegate) result = symbols.subtract({0}, result);
  if (i.operation == Operation::kAdd) result = symbols.add(result, number(i.c));
  if (i.operation == Operation::kSubtract) result = symbols.subtract(result, number(i.c));
  if (i.operation == Operation::kMultiply) result = symbols.multiply(result, number(i.c));
  machine.registers[i.a] = 0;
  pay(result, coefficients);
  ++machine.pc;
}

Term PausedGame::number(Register source) const {
  if (bytecode.kinds[source] == WordType::Kind::kReal)
    return symbols.term(machine.registers[source]);
  for (const auto& [input, term] : counted_inputs_) {
    if (input == source) return term;
  }
  return {static_cast<double>(machine.registers[source])};
}

void PausedGame::pay(Term amount, std::span<const Coefficient> coefficients) {
  for (const Coefficient& coefficient : coefficients) {
    Term gain = symbols.multiply(amount, {static_cast<double>(coefficient.times)});
    if (coefficient.multiplier != kNone)
      gain = symbols.multiply(gain, number(coefficient.multiplier));
    if (coefficient.divisor != kNone) gain = symbols.divide(gain, number(coefficient.divisor));
    Word& counter = counters()[coefficient.counter];
    counter = symbols.word(symbols.add(symbols.term(counter), gain));
  }
}

void PausedGame::pay_out(std::uint32_t at_checkpoint) {
  for (const RegisterUse* use : format.checkpoints[at_checkpoint].additive) {
    if (machine.registers[use->source] == 0) continue;
    pay(number(use->source), use->coefficients);
    machine.registers[use->source] = 0;
  }
}

void PausedGame::save(Snapshot& snapshot) const {
  snapshot.pc = machine.pc;
  if (is_detailed) {
    snapshot.words = machine.registers;
  } else {
    const std::vector<Register>& saved = format.checkpoints[checkpoint()].saved;
    if (snapshot.words.size() < saved.size()) snapshot.words.resize(saved.size());
    Word* word = snapshot.words.data();
    for (const Register r : saved) *word++ = machine.registers[r];
  }
  if (!snapshot.heap) snapshot.heap.emplace(machine.heap);
  snapshot.heap->reset_to(machine.heap);
  if (!symbols.draws.empty() || !snapshot.draws.empty()) snapshot.draws = symbols.draws;
}

void PausedGame::restore(const Snapshot& snapshot) {
  machine.pc = snapshot.pc;
  if (is_detailed) {
    machine.registers = snapshot.words;
  } else {
    const Word* word = snapshot.words.data();
    for (const Register r : format.checkpoints[checkpoint()].saved) machine.registers[r] = *word++;
  }
  machine.heap.reset_to(*snapshot.heap);
  if (!symbols.draws.empty() || !snapshot.draws.empty()) symbols.draws = snapshot.draws;
}

void PausedGame::write_row(const CodePosition& place, Lifetime lifetime, Word* row) {
  if (place.checkpoint != kNone) pay_out(place.checkpoint);
  codec.write(place, lifetime, row);
  row += format.width();
  for (const Word counter : counters()) *row++ = counter;
}

CodePosition PausedGame::read_state(State state, Lifetime lifetime) {
  for (Register r = 0; is_detailed && r < bytecode.first_counter; ++r) {
    if (!bytecode.is_invariant[r]) machine.registers[r] = kUnset;
  }
  return codec.read(state, lifetime);
}

CodePosition PausedGame::read_row(std::span<const Word> row, Lifetime lifetime) {
  const CodePosition place = read_state(row.first(format.width()), lifetime);
  std::ranges::copy(row.subspan(format.width()), counters().begin());
  return place;
}

void PausedGame::compact() {
  if (bytecode.program->moves_are_passes) return;
  write_row({.checkpoint = checkpoint()}, Lifetime::kScratch, row_.data());
  read_row(row_, Lifetime::kScratch);
}

std::vector<NamedValue> PausedGame::named_values(const std::function<bool(Register)>& is_shown) {
  for (Register r = 0; r < bytecode.first_counter; ++r) {
    Word& word = machine.registers[r];
    if (bytecode.is_only_compared[r] && Symbols::is_draw(word)) word = kUnset;
  }
  const auto is_shown_variable = [&](VariableId v) { return is_shown(static_cast<Register>(v)); };
  std::vector<NamedValue> values;
  for (const SourceName& name : bytecode.program->names) {
    if (std::ranges::none_of(name.value.variables, is_shown_variable)) continue;
    const std::optional<std::string> text = value_text(machine, name, symbols.real_reader());
    if (!text) continue;
    NamedValue value{name.name, *text};
    if (std::ranges::count(values, value) == 0) values.push_back(std::move(value));
  }
  return values;
}

}  // namespace oddsmith::program

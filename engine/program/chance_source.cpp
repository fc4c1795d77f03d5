#include "program/chance_source.h"

#include <algorithm>

#include "base/text.h"
#include "program/case_chances.h"
#include "program/guided_draws.h"

namespace oddsmith::program {
namespace {

/// The tables of dice are forgotten once they hold this many faces in all.
constexpr std::size_t kMaxFacesKept = 1 << 22;

}  // namespace

FaceTable face_table(const FaceSource& die, Inputs inputs, Variables arguments) {
  Tape tape(Point{.inputs = inputs});
  FaceTable table;
  std::vector<Term> chances;
  die.faces(tape, arguments, table.pips, chances);
  double sum = 0;
  for (const Term& chance : chances) table.sums.push_back(sum += chance.value);
  return table;
}

ChanceSource::ChanceSource(const Bytecode& bytecode, Inputs inputs)
    : program_(bytecode.program),
      inputs_(inputs.begin(), inputs.end()),
      faces_(program_->dice.size()) {}

void ChanceSource::follow(const Bytecode& bytecode, DrawGuide& guide) {
  guided_ = std::make_shared<GuidedDraws>(bytecode, inputs_, guide);
}

double ChanceSource::draw_guided(Machine& machine) {
  guided_->draw(machine, *this);
  return 1;
}

double ChanceSource::draw_unguided(Machine& machine) {
  using enum Opcode;
  const Instruction& i = machine.instruction();
  const std::span<Word> r = machine.registers;
  const auto set = [&](std::integral auto value, std::uint64_t ways) {
    r[i.a] = static_cast<Word>(value);
    return static_cast<double>(std::max<std::uint64_t>(ways, 1));
  };
  const auto index = [&] { return machine.bytecode->statement(machine.pc).index; };
  switch (i.op) {
    case kDrawUniform:
      return set(word_of(random.uniform()), 2);
    case kDrawNormal:
      return set(word_of(random.normal()), 1);
    case kDrawExponential:
      return set(word_of(random.exponential()), 1);
    case kDrawInt: {
      const std::uint64_t count = machine.int_count();
      return set(static_cast<std::uint64_t>(r[i.b]) + random.below(count), count);
    }
    case kChoose:
      return set(random.below(machine.option_count()), 1);
    case kDrawWeighted:
      return set(draw_weighted(machine.heap, r[i.b]), machine.heap.header(r[i.b]).length);
    case kDrawCase:
      return set(draw_case(r.subspan(i.b, i.field), index()), i.field);
    case kDrawFace: {
      const FaceTable& table = faces_of(index(), r.subspan(i.b, i.field));
      return set(table.pips[random.pick(table.sums)], table.pips.size());
    }
    case kShuffle:
      shuffle(machine.heap, r[i.b]);
      return std::max(machine.heap.header(r[i.b]).length, 1U);
    default:
      return sample(machine.heap, r[i.b], machine.sample_size());
  }
}

std::size_t ChanceSource::draw_weighted(const Heap& heap, Word weights) {
  sums_.resize(heap.header(weights).length);
  double least = 0, sum = 0;
  for (std::size_t at = 0; at < sums_.size(); ++at) {
    const double weight = real_of(*heap.record(weights, at));
    least = std::min(least, weight);
    sums_[at] = sum += weight;
  }
  check_weights(least, sum);
  return random.pick(sums_);
}

std::size_t ChanceSource::draw_case(std::span<const Word> chances, std::size_t rest) {
  const double mark = random.uniform();
  std::size_t drawn = chances.size(), last = 0;
  double sum = 0;
  for (std::size_t at = 0; at < chances.size(); ++at) {
    if (at == rest) continue;
    const double chance = real_of(chances[at]);
    if (!(chance >= -kChanceDust)) throw Fault("a chance is {}", readable(chance));
    sum += chance;
    if (chance > 0) last = at;
    if (drawn == chances.size() && sum > mark) drawn = at;
  }
  const bool has_rest = rest < chances.size();
  if (sum > 1 + kChanceSlack || (!has_rest && sum < 1 - kChanceSlack)) {
    throw Fault("the chances add up to {}, not 1", readable(sum, 12));
  }
  if (drawn < chances.size()) return drawn;
  return has_rest ? rest : last;
}

const FaceTable& ChanceSource::faces_of(std::size_t die, std::span<const Word> arguments) {
  arguments_.assign(arguments.begin(), arguments.end());
  auto known = faces_[die].find(arguments_);
  if (known == faces_[die].end()) {
    if (face_count_ > kMaxFacesKept) {
      for (auto& tables : faces_) tables.clear();
      face_count_ = 0;
    }
    std::vector<double> numbers;
    for (const Word argument : arguments) numbers.push_back(real_of(argument));
    try {
      known =
          faces_[die].emplace(arguments_, face_table(program_->dice[die], inputs_, numbers)).first;
    } catch (const InputError& error) {
      throw Fault("{}", error.cause());
    }
    face_count_ += known->second.pips.size();
  }
  return known->second;
}

void ChanceSource::shuffle(Heap& heap, Word list) {
  random.shuffle(heap.header(list).length,
                 [&](std::size_t a, std::size_t b) { heap.swap_records(list, a, b); });
}

double ChanceSource::sample(Heap& heap, Word list, std::size_t count) {
  const std::size_t length = heap.header(list).length;
  double hands = 1;
  for (std::size_t at = 0; at < count; ++at) {
    heap.swap_records(list, at, at + random.below(length - at));
    hands *= static_cast<double>(length - at) / static_cast<double>(at + 1);
  }
  heap.erase(list, count, length);
  return hands;
}

}  // namespace oddsmith::program

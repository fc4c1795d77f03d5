#include "program/generator/forks.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "program/captions.h"
#include "program/case_chances.h"
#include "program/comparison.h"

namespace oddsmith::program {
namespace {

constexpr std::size_t kMaxFacesKept = 1'000'000;

Term whole_term(Word count) { return {static_cast<double>(count)}; }

/// What an operation that rounds gives for a real between `floor` and `floor + 1`. For kRound the
/// real has been raised by a half.
Word rounded_between(Operation operation, double floor) {
  if (operation == Operation::kRealFloor) return word_of(floor);
  const bool goes_up =
      operation == Operation::kCeil || (operation == Operation::kTruncate && floor < 0);
  return static_cast<Word>(floor) + (goes_up ? 1 : 0);
}

}  // namespace

Register compared(const Machine& machine) {
  const Instruction& i = machine.instruction();
  return machine.bytecode->is_only_compared[i.b] ? i.b : i.c;
}

void compare_ints(Machine& machine, Word value) {
  const Instruction& i = machine.instruction();
  const bool is_first = compared(machine) == i.b;
  const Word b = is_first ? value : machine.registers[i.b];
  const Word c = is_first ? machine.registers[i.c] : value;
  finish_comparison(machine, holds_at_sign(i.op, b < c ? -1 : static_cast<int>(c < b)));
}

Forks::Forks(Machine& machine, Symbols& symbols, Bags& bags)
    : machine_(machine),
      symbols_(symbols),
      bags_(bags),
      last_listed_(machine.bytecode->checkpoints.size()) {}

bool Forks::open(Fork& fork) {
  using enum Opcode;
  const Instruction& i = machine_.instruction();
  fork.branches.clear();
  switch (i.op) {
    case kDrawInt:
      return open_int(fork);
    case kDrawWeighted: {
      const Word list = machine_.registers[i.b];
      const ListHeader& header = machine_.heap.header(list);
      const Word* weights = machine_.heap.record(list, 0);
      return open_listed(fork, {weights, std::size_t{header.length} * header.stride});
    }
    case kDrawCase:
    case kDrawFace:
      return open_listed(fork, {machine_.registers.data() + i.b, i.field});
    case kDrawNormal:
    case kDrawExponential:
      refuse_continuous_draw(*machine_.bytecode, machine_.pc,
                             i.op == kDrawNormal ? "is normal" : "is exponential");
    case kShuffle:
    case kSample:
      return open_shuffle(fork);
    case kAnyOrder:
      if (bags_.groups(machine_.registers[i.b]).empty()) break;
      if (const auto card = bags_.copied_card(machine_.registers[i.b], false)) {
        return open_card(fork, *card);
      }
      return open_hand(fork, machine_.registers[i.b]) ||
             finish_with(bags_.contents(machine_.registers[i.b]));
    case kGet:
    case kSet:
      return open_access(fork);
    default:
      if (is_on_reals(i.op)) return open_arithmetic(fork);
      if (compares_ints(i.op)) return open_int_comparison(fork);
  }
  machine_.step();
  return false;
}

bool Forks::finish_with(Word result) {
  machine_.registers[machine_.instruction().a] = result;
  ++machine_.pc;
  return false;
}

void Forks::check_ways(double count) const {
  if (count <= static_cast<double>(kMaxWays)) return;
  throw TooLarge(
      "{}: this draw has more outcomes than the limit of {}; use `method = \"simulate\"`",
      machine_.bytecode->location(machine_.pc).text(), with_commas(kMaxWays));
}

bool Forks::open_int(Fork& fork) {
  fork.cause = Fork::Cause::kEven;
  fork.count = machine_.int_count();
  const Instruction& i = machine_.instruction();
  if (machine_.bytecode->is_only_compared[i.a]) {
    const Term low = whole_term(machine_.registers[i.b]),
               high = whole_term(machine_.registers[i.c]);
    if (!is_whole(2 * low.value) || !is_whole(2 * high.value)) check_ways(kInfinity);
    if (fork.count > kFewFaces)
      return finish_with(symbols_.new_draw({low, {high.value + 1}, machine_.pc}));
  }
  check_ways(fork.count == 0 ? kInfinity : static_cast<double>(fork.count));
  fork.branches.push_back(
      {symbols_.divide({1}, {static_cast<double>(fork.count)}), machine_.registers[i.b]});
  return true;
}

bool Forks::open_listed(Fork& fork, std::span<const Word> operands) {
  const Opcode op = machine_.instruction().op;
  if (op == Opcode::kDrawWeighted) {
    const Word list = machine_.registers[machine_.instruction().b];
    for (const CardGroup& group : bags_.groups(list)) return open_card(fork, group.cards[0]);
  }
  Listed& last = last_listed_[machine_.bytecode->checkpoint_at[machine_.pc]];
  if (last.branches.empty() || !std::ranges::equal(operands, last.operands)) {
    for (const Word operand : operands) {
      if (Symbols::is_draw(operand)) symbols_.refuse(operand, "sets the chances of another");
    }
    last.operands.assign(operands.begin(), operands.end());
    last.branches.clear();
    if (op == Opcode::kDrawWeighted) list_weighted(last);
    if (op == Opcode::kDrawCase) list_cases(last);
    if (op == Opcode::kDrawFace) list_faces(last);
  }
  fork.cause = Fork::Cause::kListed;
  fork.branches = last.branches;
  fork.count = fork.branches.size();
  return true;
}

void Forks::list_weighted(Listed& listed) {
  const std::size_t stride =
      machine_.heap.header(machine_.registers[machine_.instruction().b]).stride;
  Term sum;
  double least = 0;
  chances_.clear();
  for (std::size_t w = 0; w < listed.operands.size(); w += stride) {
    const Term weight = chances_.emplace_back(symbols_.term(listed.operands[w]));
    sum = symbols_.add(sum, weight);
    least = std::min(least, weight.value);
  }
  check_weights(least, sum.value);
  for (std::size_t w = 0; w < chances_.size(); ++w) {
    if (symbols_.tape().sign(chances_[w]) == 0) continue;
    listed.branches.push_back({symbols_.divide(chances_[w], sum), static_cast<Word>(w)});
  }
}

void Forks::list_cases(Listed& listed) {
  chances_.clear();
  for (const Word operand : listed.operands) chances_.push_back(symbols_.term(operand));
  if (!complete_chances(symbols_.tape(), chances_,
                        machine_.bytecode->statement(machine_.pc).index)) {
    std::vector<std::string> shown;
    for (const Word operand : listed.operands) shown.push_back(readable(*symbols_.shown(operand)));
    throw Fault("the chances are {}, but must be 0 or more and add up to 1", join(shown, ", "));
  }
  for (std::size_t c = 0; c < chances_.size(); ++c) {
    if (symbols_.tape().sign(chances_[c]) == 0) continue;
    listed.branches.push_back({chances_[c], static_cast<Word>(c)});
  }
}

void Forks::list_faces(Listed& listed) {
  const std::uint32_t die = machine_.bytecode->statement(machine_.pc).index;
  if (const auto known = known_faces_.find({die, listed.operands}); known != known_faces_.end()) {
    listed.branches = known->second;
    return;
  }
  std::vector<double> arguments;
  for (const Word operand : listed.operands) {
    arguments.push_back(symbols_.tape().pin(symbols_.term(operand)));
  }
  std::vector<std::int64_t> pips;
  chances_.clear();
  try {
    machine_.bytecode->program->dice[die].faces(symbols_.tape(), arguments, pips, chances_);
  } catch (const InputError& error) {
    throw Fault("{}", error.cause());
  }
  for (std::size_t f = 0; f < pips.size(); ++f) listed.branches.push_back({chances_[f], pips[f]});
  if ((faces_kept_ += pips.size()) > kMaxFacesKept) return;
  known_faces_[{die, listed.operands}] = listed.branches;
}

bool Forks::open_arithmetic(Fork& fork) {
  using enum Operation;
  const Instruction& i = machine_.instruction();
  const Word a = machine_.registers[i.b], b = machine_.registers[i.c];
  if (Symbols::is_draw(a) || Symbols::is_draw(b)) {
    if (i.operation == kAbs) return open_comparison(fork, a, word_of(0));
    if (i.operation >= kMin && i.operation <= kNotEqual) return open_comparison(fork, a, b);
    if (i.operation >= kRealFloor) return open_rounding(fork, a);
  }
  return finish_with(symbols_.calculate(i.operation, a, b));
}

bool Forks::open_comparison(Fork& fork, Word a, Word b) {
  using enum Operation;
  const Operation operation = machine_.instruction().operation;
  Tape& tape = symbols_.tape();
  const auto result_if = [&](int sign) -> Word {  // That of a - b.
    if (operation == kAbs) return sign < 0 ? symbols_.calculate(kNegate, a, a) : a;
    if (operation == kMin) return sign > 0 ? b : a;
    if (operation == kMax) return sign < 0 ? b : a;
    return *calculate(operation, false, sign, 0);
  };

  // The draw is compared with `bound`, and a - b rises with it if `rise` is 1.
  Word drawn = Symbols::is_draw(a) ? a : b;
  Term bound;
  int rise = Symbols::is_draw(a) ? 1 : -1;
  if (Symbols::is_draw(a) && Symbols::is_draw(b)) {
    drawn = symbols_.calculate(kSubtract, a, b);
    if (!Symbols::is_draw(drawn)) return finish_with(result_if(tape.sign(symbols_.term(drawn))));
  } else {
    bound = symbols_.term(Symbols::is_draw(a) ? b : a);
    if (std::isnan(bound.value)) symbols_.refuse(drawn, "is compared with NaN");
  }
  if (operation == kEqual || operation == kNotEqual) return finish_with(result_if(1));
  const ScaledDraw scaled = symbols_.scaled(drawn);
  rise *= tape.sign(scaled.slope);
  if (!scaled.offset.is_same({0})) bound = symbols_.subtract(bound, scaled.offset);
  if (!scaled.slope.is_same({1})) bound = symbols_.divide(bound, scaled.slope);

  const UniformDraw range = symbols_.draws[scaled.draw];
  if (!tape.less(range.low, bound)) return finish_with(result_if(rise));
  if (!tape.less(bound, range.high)) return finish_with(result_if(-rise));
  fork.subject = static_cast<Word>(scaled.draw);
  add_range(fork, range.low, bound, result_if(-rise));
  add_range(fork, bound, range.high, result_if(rise));
  return true;
}

bool Forks::open_int_comparison(Fork& fork) {
  using enum Opcode;
  const Instruction& i = machine_.instruction();
  const bool is_first = compared(machine_) == i.b;
  const std::size_t draw = symbols_.scaled(machine_.registers[compared(machine_)]).draw;
  const UniformDraw range = symbols_.draws[draw];
  const auto bound = static_cast<double>(machine_.registers[is_first ? i.c : i.b]);
  const bool is_strict = i.op == kLessInt || i.op == kJumpIfLess;
  const bool is_order = is_strict || i.op == kLessEqualInt || i.op == kJumpIfLessEqual;

  // The answer changes just before `bound`, just after it, or both.
  fork.subject = static_cast<Word>(draw);
  Term low = range.low;
  for (const double cut : {bound, bound + 1}) {
    if (is_order && (cut == bound) != (is_strict == is_first)) continue;
    if (low.value < cut && cut < range.high.value)
      add_range(fork, std::exchange(low, {cut}), {cut}, 0);
  }
  if (fork.branches.empty()) {
    compare_ints(machine_, static_cast<Word>(low.value));
    return false;
  }
  add_range(fork, low, range.high, 0);
  fork.cause = Fork::Cause::kPart;
  return true;
}

bool Forks::open_rounding(Fork& fork, Word scaled_draw) {
  const Operation operation = machine_.instruction().operation;
  Tape& tape = symbols_.tape();
  ScaledDraw scaled = symbols_.scaled(scaled_draw);
  if (operation == Operation::kRound) scaled.offset = symbols_.add(scaled.offset, {0.5});
  const UniformDraw range = symbols_.draws[scaled.draw];
  const double slope = tape.pin(scaled.slope), offset = tape.pin(scaled.offset);
  const double first = std::floor(slope * tape.pin(range.low) + offset);
  const double last = std::floor(slope * tape.pin(range.high) + offset);
  check_ways(is_whole(first) && is_whole(last) ? std::abs(last - first) : kInfinity);

  fork.subject = static_cast<Word>(scaled.draw);
  Term low = range.low;
  const double step = slope > 0 ? 1 : -1;
  for (Word passed = 0; low.value < range.high.value; ++passed) {
    const double floor = first + step * static_cast<double>(passed);
    const Term edge{slope > 0 ? floor + 1 : floor};
    Term high = symbols_.divide(symbols_.subtract(edge, scaled.offset), scaled.slope);
    if (high.value >= range.high.value) high = range.high;
    if (high.value <= low.value) continue;
    add_range(fork, std::exchange(low, high), high, rounded_between(operation, floor));
  }
  return true;
}

void Forks::add_range(Fork& fork, Term low, Term high, Word value) {
  const auto length = [&](Term from, Term to) {
    return from.is_same({0}) ? to : symbols_.subtract(to, from);
  };
  const UniformDraw& range = symbols_.draws[static_cast<std::size_t>(fork.subject)];
  const Term part = length(low, high), whole = length(range.low, range.high);
  fork.branches.push_back(
      {whole.is_same({1}) ? part : symbols_.divide(part, whole), value, low, high});
  fork.cause = Fork::Cause::kRange;
  fork.count = fork.branches.size();
}

bool Forks::open_access(Fork& fork) {
  const Instruction& i = machine_.instruction();
  const Word list = machine_.registers[i.b];
  const std::size_t position = machine_.position();
  const ListClass& layout = machine_.heap.class_of(list);
  if (Word& tag = tag_of(machine_.heap, list, position); layout.has_cards && is_card(tag)) {
    if (i.op == Opcode::kGet || layout.fields.size() > 1) return open_card(fork, tag);
    tag = 0;
  }
  machine_.step();
  return false;
}

bool Forks::open_card(Fork& fork, Word card) {
  const std::vector<Word> counts = bags_.counts(bag_of(card));
  const Term all = whole_term(std::reduce(counts.begin(), counts.end()));
  for (std::size_t c = 0; c < counts.size(); ++c) {
    fork.branches.push_back({symbols_.divide(whole_term(counts[c]), all), static_cast<Word>(c)});
  }
  fork.cause = Fork::Cause::kCard;
  fork.count = counts.size();
  fork.subject = card;
  return true;
}

bool Forks::open_hand(Fork& fork, Word list) {
  for (CardGroup& group : bags_.groups(list)) {
    if (bags_.is_whole_bag(group)) continue;
    const double count =
        fork.hands.emplace(bags_.counts(group.bag), std::ssize(group.cards)).count();
    check_ways(count);
    fork.cause = Fork::Cause::kHand;
    fork.count = static_cast<std::uint64_t>(count);
    fork.group = std::move(group);
    return true;
  }
  return false;
}

bool Forks::open_shuffle(Fork& fork) {
  const Instruction& i = machine_.instruction();
  const Word list = machine_.registers[i.b];
  const std::size_t length = machine_.heap.header(list).length;
  const std::size_t kept = i.op == Opcode::kSample ? machine_.sample_size() : length;
  if (length > 1) {
    // A copy of a card must keep its value, wherever the card itself goes.
    if (const auto card = bags_.copied_card(list, true)) return open_card(fork, *card);
    const std::vector<CardGroup> groups = bags_.groups(list);
    if (groups.size() != 1 || groups[0].cards.size() < length) {
      if (open_hand(fork, list)) return true;
      bags_.shuffle(list);
    }
  }
  machine_.heap.erase(list, kept, length);
  ++machine_.pc;
  return false;
}

// The multivariate hypergeometric law, a factor for each card so that nothing overflows.
Term Forks::hand_chance(const Hands& hands) {
  const Word all = std::reduce(hands.piles().begin(), hands.piles().end());
  Term chance{1};
  Word drawn = 0;
  for (std::size_t p = 0; p < hands.piles().size(); ++p) {
    for (Word k = 0; k < hands.taken()[p]; ++k, ++drawn) {
      chance = symbols_.multiply(chance,
                                 symbols_.divide(whole_term((hands.piles()[p] - k) * (drawn + 1)),
                                                 whole_term((all - drawn) * (k + 1))));
    }
  }
  return chance;
}

Term Forks::take(Fork& fork, std::uint64_t way, std::string* story) {
  using enum Fork::Cause;
  if (fork.cause == kHand) {
    if (way > 0) fork.hands->advance();
    if (story != nullptr) *story = told(fork, way);
    bags_.split(fork.group, fork.hands->taken());
    return hand_chance(*fork.hands);
  }
  const Fork::ForkBranch& branch = fork.branches[fork.cause == kEven ? 0 : way];
  if (fork.cause != kCard && fork.cause != kPart) {
    machine_.registers[machine_.instruction().a] =
        fork.cause == kEven ? branch.value + static_cast<Word>(way) : branch.value;
  }
  if (story != nullptr) *story = told(fork, way);
  if (fork.cause == kCard) {
    bags_.reveal(fork.subject, static_cast<std::size_t>(branch.value));
    return branch.chance;
  }
  if (fork.cause == kRange || fork.cause == kPart) {
    UniformDraw& draw = symbols_.draws[static_cast<std::size_t>(fork.subject)];
    draw = {branch.low, branch.high, draw.pc};
  }
  if (fork.cause != kPart) ++machine_.pc;
  return branch.chance;
}

std::string Forks::told(const Fork& fork, std::uint64_t way) const {
  const Bytecode& bytecode = *machine_.bytecode;
  const RealReader read_real = symbols_.real_reader();
  if (fork.cause == Fork::Cause::kEven || fork.cause == Fork::Cause::kListed) {
    return bytecode.program->moves_are_passes ? statement_text(machine_, read_real)
                                              : draw_text(machine_, read_real);
  }
  const std::uint32_t line = bytecode.location(machine_.pc).line;
  if (fork.cause == Fork::Cause::kCard || fork.cause == Fork::Cause::kHand) {
    return fmt::format("line {}: {}", line,
                       fork.cause == Fork::Cause::kCard ? "a shuffled item is seen"
                                                        : "some shuffled items are seen");
  }
  const double low = fork.branches[way].low.value, high = fork.branches[way].high.value;
  if (fork.cause == Fork::Cause::kPart) {
    return fmt::format("line {}: a draw of {}{}", line, readable(low),
                       high - low > 1 ? " to " + readable(high - 1) : "");
  }
  if (low == 0) return fmt::format("line {}: random below {}", line, readable(high));
  if (high == 1) return fmt::format("line {}: random above {}", line, readable(low));
  return fmt::format("line {}: random from {} to {}", line, readable(low), readable(high));
}

}  // namespace oddsmith::program

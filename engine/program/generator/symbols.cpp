#include "program/generator/symbols.h"

#include "program/generator.h"
#include "program/machine.h"

namespace oddsmith::program {
namespace {

/// A longer tape would fill the memory, and replaying it saves little beside solving such a game.
constexpr std::size_t kMaxTapeSteps = 1'000'000;

/// The step of the tape that means the same, if there is one.
std::optional<Op> tape_op(Operation operation) {
  switch (operation) {
      // clang-format off
    case Operation::kNegate: return Op::kNegate;
    case Operation::kAbs: return Op::kAbs;
    case Operation::kAdd: return Op::kAdd;
    case Operation::kSubtract: return Op::kSubtract;
    case Operation::kMultiply: return Op::kMultiply;
    case Operation::kDivide: return Op::kDivide;
    case Operation::kModulo: return Op::kMod;
    case Operation::kPower: return Op::kPower;
    case Operation::kMin: return Op::kMin;
    case Operation::kMax: return Op::kMax;
    case Operation::kLess: return Op::kLess;
    case Operation::kLessEqual: return Op::kLessEqual;
    case Operation::kEqual: return Op::kEqual;
    case Operation::kNotEqual: return Op::kNotEqual;
    case Operation::kSqrt: return Op::kSqrt;
    case Operation::kLog: return Op::kLog;
    case Operation::kExp: return Op::kExp;
    case Operation::kRealFloor: case Operation::kFloor: return Op::kFloor;
    case Operation::kCeil: return Op::kCeil;
    default: return std::nullopt;
      // clang-format on
  }
}

}  // namespace

void refuse_continuous_draw(const Bytecode& bytecode, std::uint32_t pc, std::string_view use) {
  throw OnlySimulated(
      "{}: this continuous draw {}, so its outcomes cannot be listed; {}",
      bytecode.location(pc).text(), use,
      bytecode.program->aim
          ? "best play needs them, so draw with `randint`, or compare the draw at once"
          : "use `method = \"simulate\"`");
}

void Symbols::refuse(Word scaled_draw, std::string_view use) const {
  refuse_continuous_draw(bytecode_, draws[scaled(scaled_draw).draw].pc, use);
}

std::optional<double> Symbols::shown(Word word) const {
  return is_draw(word) ? std::nullopt : std::optional(term(word).value);
}

Term Symbols::input(std::size_t index) { return tape_.term(Expr::input(index)); }

Word Symbols::symbol_for(Term term) {
  if (!is_frozen_ && tape_.steps().size() > kMaxTapeSteps && !tape_.for_fractions()) {
    // The shape now serves this point alone, and every term reads as its value.
    is_frozen_ = true;
    for (Term& known : terms_) known = {tape_.pin(known)};
  }
  if (is_frozen_) return word_of(tape_.pin(term));
  if (term.step >= terms_.size()) terms_.resize(2 * std::size_t{term.step} + 1);
  terms_[term.step] = term;
  return kTermTag << kPayloadBits | term.step;
}

Word Symbols::in_state(Word word) {
  const Term own = term(word);
  if (pins_states_ || !std::isfinite(own.value)) return word_of(tape_.pin(own));
  const Word first = in_states_.try_emplace(word_of(own.value), word).first->second;
  if (first != word) tape_.pin(tape_.apply(Op::kEqual, own, term(first)));
  return first;
}

Word Symbols::new_draw(const UniformDraw& draw) {
  draws.push_back(draw);
  return word(ScaledDraw{.draw = draws.size() - 1});
}

Word Symbols::word(const ScaledDraw& scaled) {
  scaled_.push_back(scaled);
  return draw_word(scaled_.size() - 1);
}

Word Symbols::calculate(Operation operation, Word a, Word b) {
  const bool takes_digits = operation == Operation::kRoundDigits;
  if (is_draw(a) || (is_draw(b) && !takes_digits)) return calculate_on_draw(operation, a, b);
  const Term x = term(a), y = takes_digits ? Term{} : term(b);
  const Word plain_b = takes_digits ? b : word_of(y.value);
  const std::optional<Word> result = program::calculate(operation, true, word_of(x.value), plain_b);
  if (!result) throw Fault("{}", arithmetic_fault(operation, true, word_of(x.value), plain_b));

  // A point at which the operation faults has no finite result, and so does not fit the tape.
  const std::optional<Op> op = tape_op(operation);
  const bool gives_int = is_comparison(operation) || operation >= Operation::kFloor;
  if (op && gives_int) {
    if (!x.is_literal() || !y.is_literal()) tape_.pin(tape_.apply(*op, x, y));
  } else if (op && std::isfinite(real_of(*result)) && std::isfinite(x.value - y.value)) {
    return word(apply(*op, x, y));
  } else {
    tape_.pin(x);
    tape_.pin(y);
  }
  return *result;
}

Word Symbols::calculate_on_draw(Operation operation, Word a, Word b) {
  using enum Operation;
  const Word drawn = is_draw(a) ? a : b;
  const auto as_scaled = [&](Word word) {
    if (is_draw(word)) return scaled(word);
    if (!std::isfinite(term(word).value)) refuse(drawn, "meets a number that is not finite");
    return ScaledDraw{{0}, term(word), scaled(drawn).draw};
  };
  const bool scales = operation == kDivide ? !is_draw(b) : !is_draw(a) || !is_draw(b);
  if (operation != kNegate && operation != kAdd && operation != kSubtract &&
      !(scales && (operation == kMultiply || operation == kDivide))) {
    refuse(drawn, "is used for more than scaling, shifting and comparing");
  }
  ScaledDraw x = as_scaled(a), y = as_scaled(b);
  if (x.draw != y.draw) refuse(drawn, "is combined or compared with another one");
  if (operation == kNegate) {
    x = {subtract({0}, x.slope), subtract({0}, x.offset), x.draw};
  } else if (operation == kAdd || operation == kSubtract) {
    const Op op = operation == kAdd ? Op::kAdd : Op::kSubtract;
    x = {apply(op, x.slope, y.slope), apply(op, x.offset, y.offset), x.draw};
  } else {
    if (!is_draw(a)) std::swap(x, y);
    if (operation == kDivide && tape_.sign(y.offset) == 0) {
      throw Fault("{}", arithmetic_fault(kDivide, true, word_of(1), 0));
    }
    const Op op = operation == kMultiply ? Op::kMultiply : Op::kDivide;
    x = {apply(op, x.slope, y.offset), apply(op, x.offset, y.offset), x.draw};
  }
  if (!std::isfinite(x.slope.value - x.offset.value)) refuse(drawn, "grows beyond every bound");
  return tape_.sign(x.slope) == 0 ? word(x.offset) : word(x);
}

}  // namespace oddsmith::program

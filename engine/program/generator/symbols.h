#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "program/arithmetic.h"
#include "program/bytecode.h"
#include "program/captions.h"

namespace oddsmith::program {

/// What is known of a uniform draw, real or whole: it lies from `low` up to before `high`.
struct UniformDraw {
  Term low{0};
  Term high{1};
  std::uint32_t pc = 0;
};

/// `slope * u + offset`, where u is the uniform draw of this number. The slope is not 0.
struct ScaledDraw {
  Term slope{1};
  Term offset{0};
  std::size_t draw = 0;
};

/// Reals that are no plain numbers: terms of the tape, and scaled uniform draws. Each is a NaN with
/// a payload, so the Machine moves them like any word, and stops at arithmetic on them.
class Symbols {
 public:
  Symbols(const Bytecode& bytecode, Tape& tape) : bytecode_(bytecode), tape_(tape) {}

  static bool is_term(Word word) { return word >> kPayloadBits == kTermTag; }
  static bool is_draw(Word word) { return word >> kPayloadBits == kDrawTag; }
  static std::size_t payload(Word word) {
    return static_cast<std::size_t>(word & ((Word{1} << kPayloadBits) - 1));
  }
  static Word draw_word(std::size_t payload) {
    return kDrawTag << kPayloadBits | static_cast<Word>(payload);
  }

  Tape& tape() { return tape_; }

  /// Throws OnlySimulated for a scaled draw.
  Term term(Word word) const {
    if (is_term(word)) return terms_[payload(word)];
    if (is_draw(word)) refuse(word, "is counted");
    return {real_of(word)};
  }
  Word word(Term term) { return term.is_literal() ? word_of(term.value) : symbol_for(term); }
  /// The value at the tape's point; nothing for a scaled draw.
  std::optional<double> shown(Word word) const;
  /// `shown`, for captions.
  RealReader real_reader() const {
    return [this](Word word) { return shown(word); };
  }
  /// A point's input, which is a term if it varies.
  Term input(std::size_t index);

  /// As Tape::apply, but quick on plain numbers, and whole numbers stay off the tape.
  Term apply(Op op, Term a, Term b) {
    if (!a.is_literal() || !b.is_literal()) return tape_.apply(op, a, b);
    const double value = compute(op, a.value, b.value);
    const bool is_plain = !tape_.for_fractions() || (is_whole(a.value) && is_whole(b.value) &&
                                                     is_whole(2 * value) && is_whole(value));
    return is_plain ? Term{value} : tape_.apply(op, a, b);
  }
  Term add(Term a, Term b) { return apply(Op::kAdd, a, b); }
  Term subtract(Term a, Term b) { return apply(Op::kSubtract, a, b); }
  Term multiply(Term a, Term b) { return apply(Op::kMultiply, a, b); }
  Term divide(Term a, Term b) { return apply(Op::kDivide, a, b); }

  /// The word that stands for a term in a state. Terms of one value get one word, and the tape
  /// then demands that they be equal.
  Word in_state(Word term);
  /// Whether every state so far means the same on another tape.
  bool states_are_portable() const { return in_states_.empty() && !tape_.for_fractions(); }
  /// Keeps them so: a term in a state is pinned from now on.
  void keep_states_portable() { pins_states_ = true; }

  Word new_draw(const UniformDraw& draw);
  Word word(const ScaledDraw& scaled);
  const ScaledDraw& scaled(Word word) const { return scaled_[payload(word)]; }
  /// Forgets the scaled draws, which no register may hold any longer.
  void forget_draws() {
    scaled_.clear();
    draws.clear();
  }

  /// Any operation on reals but one that splits a draw's range. Throws Fault and OnlySimulated.
  Word calculate(Operation operation, Word a, Word b);
  /// Throws OnlySimulated: "the continuous draw on this line `use`".
  [[noreturn]] void refuse(Word scaled_draw, std::string_view use) const;

  /// By number. They narrow as a game goes on, so they are saved and restored with its registers.
  std::vector<UniformDraw> draws;

 private:
  static constexpr int kPayloadBits = 48;
  static constexpr Word kTermTag = 0x7ffa;
  static constexpr Word kDrawTag = 0x7ffc;

  Word symbol_for(Term term);
  Word calculate_on_draw(Operation operation, Word a, Word b);

  const Bytecode& bytecode_;
  Tape& tape_;
  std::vector<Term> terms_;  ///< By step.
  std::vector<ScaledDraw> scaled_;
  std::unordered_map<Word, Word> in_states_;  ///< By the bits of the value.
  bool pins_states_ = false;
  bool is_frozen_ = false;
};

/// Throws OnlySimulated about the draw at `pc`.
[[noreturn]] void refuse_continuous_draw(const Bytecode& bytecode, std::uint32_t pc,
                                         std::string_view use);

}  // namespace oddsmith::program

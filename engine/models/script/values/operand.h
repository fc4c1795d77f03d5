#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/script/values/types.h"
#include "program/builder.h"

namespace oddsmith::script {

using program::Action;
using program::as_real;
using program::Expression;
using program::int_literal;
using program::int_value;
using program::Operation;
using program::real_literal;
using WordList = std::vector<Expression>;

struct Transient;

/// A Python value, as expressions for its words. They are evaluated where they are used, so an
/// operand that must outlast a change to a variable or a list has to be held first.
struct Operand {
  PythonType type;
  WordList words;
  /// If set, the value has no type and no words.
  std::shared_ptr<const Transient> transient;

  /// The word for one of the kinds that take up a single word.
  const Expression& word(Kinds kind) const { return words[type.offset(kind)]; }
  const Expression& number() const { return word(kIntKind); }
  const Expression& reference() const { return word(kContainerKind); }
};

using Visit = std::function<void(const Operand&)>;

/// A value that leaves nothing in the program but the code that uses it: a generator, a `range`,
/// a `zip`, a view of a dict, or a method that is about to be called.
struct Transient {
  std::string what;
  /// Writes a loop around the code that `visit` writes. With `any_order`, the caller's result does
  /// not depend on the order.
  std::function<void(const Visit& visit, bool any_order)> each;
  /// Set if it can be read by position. The length is evaluated anew before each read.
  Expression length;
  std::function<Operand(const Expression&)> at;
  bool sized = false;            ///< Whether Python gives it a `len`.
  WordList range;                ///< Start, stop and step.
  std::optional<Operand> row;    ///< All its items as a tuple, if their number is known.
  std::optional<Operand> owner;  ///< Of a method, whose name is `what`.
};

inline bool is_range(const Operand& value) {
  return value.transient && !value.transient->range.empty();
}

template <typename... Operands>
Expression op(Operation operation, Operands... operands) {
  return program::operate(operation, {std::move(operands)...});
}
inline Expression plus(Expression a, std::int64_t b) {
  return b == 0 ? a : op(Operation::kAdd, std::move(a), int_literal(b));
}
inline Expression is_zero(Expression a) { return op(Operation::kNot, std::move(a)); }
inline Expression is_negative(Expression a) {
  return op(Operation::kLess, std::move(a), int_literal(0));
}

inline Operand none() { return {{kNoneKind}}; }
/// `truth` is 0 or 1.
inline Operand boolean(Expression truth) { return {{kBoolKind}, {std::move(truth)}}; }
inline Operand known_boolean(bool truth) { return boolean(int_literal(truth ? 1 : 0)); }
inline Operand integer(Expression word) { return {{kIntKind}, {std::move(word)}}; }
inline Operand integer(std::int64_t value) { return integer(int_literal(value)); }
inline Operand floating(Expression word) { return {{kFloatKind}, {std::move(word)}}; }
Operand text_operand(TypeTable& types, const std::string& text);
Operand tuple_of(const std::vector<Operand>& items);
Operand transient_operand(Transient transient);

/// The items of an operand that is a flattened tuple.
std::vector<Operand> items_of(const Operand& tuple);
/// Whether the value is now of one of these kinds. A bool counts as an int.
Expression has_kind(const Operand& value, Kinds kinds);
/// The value, given that it is of one of these kinds.
Operand narrowed(const Operand& value, Kinds kinds);
/// Whether the words are small expressions of literals alone.
bool is_constant(const Operand& value);
/// The text, if the value can be no other.
std::optional<std::uint32_t> sole_text(const Operand& value);

}  // namespace oddsmith::script

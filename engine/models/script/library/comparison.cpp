#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"
#include "models/script/library/sequences.h"

namespace oddsmith::script {
namespace {

using PairTest = std::function<Expression(const Operand&, const Operand&)>;

/// Applies `test` to each pair of kinds that the two may have.
Expression for_kinds(Emitter& out, const Operand& a, const Operand& b, const PairTest& test) {
  if (a.transient || b.transient) {
    out.types.refuse(fmt::format("{} cannot be compared; wrap it in `list(...)`",
                                 (a.transient ? a : b).transient->what));
  }
  const auto level = out.descend();
  const auto of_left = [&](const Operand& left) {
    return out.dispatch(b, [&](const Operand& right) { return boolean(test(left, right)); });
  };
  return out.dispatch(a, of_left).number();
}

Expression on_words(Operation operation, const Operand& a, const Operand& b) {
  const Expression& x = a.words.back();
  const Expression& y = b.words.back();
  return x->type == y->type ? op(operation, x, y) : op(operation, as_real(x), as_real(y));
}

bool both(const Operand& a, const Operand& b, Kinds kinds) {
  return a.type.is(kinds) && b.type.is(kinds);
}

std::optional<Shell> shell_of(Emitter& out, const Operand& value) {
  if (value.type.is(kContainerKind) && out.types[value.type].may_be_range) {
    out.types.refuse(
        "this may be a range or a list, which compare differently; write `list(range(...))` where "
        "it is made");
  }
  if (value.type.is(kTupleKind)) return Shell::kTuple;
  return value.type.is(kContainerKind) ? std::optional(out.types[value.type].shell) : std::nullopt;
}

/// Gives `differing` of the first items that differ, or else `on_lengths` of the lengths.
Expression lexicographic(Emitter& out, const Operand& a, const Operand& b,
                         const PairTest& differing, Operation on_lengths) {
  if (both(a, b, kTupleKind)) {
    const std::vector<Operand> x = items_of(out.share(a));
    const std::vector<Operand> y = items_of(out.share(b));
    const std::function<Operand(std::size_t)> from = [&](std::size_t i) {
      if (i == x.size() || i == y.size()) {
        return boolean(op(on_lengths, int_literal(std::ssize(x)), int_literal(std::ssize(y))));
      }
      return out.select(
          equal(out, x[i], y[i]), [&] { return from(i + 1); },
          [&] { return boolean(differing(x[i], y[i])); });
    };
    return from(0).number();
  }
  const Transient x = iterable(out, a);
  const Transient y = iterable(out, b);
  Expression result = out.variable(op(on_lengths, x.length, y.length));
  out.block([&](Emitter::Label done) {
    out.count_up(int_literal(0), op(Operation::kMin, x.length, y.length), [&](const Expression& i) {
      const Operand left = out.share(x.at(i));
      const Operand right = out.share(y.at(i));
      out.branch(is_zero(equal(out, left, right)), [&] {
        out.assign(result, differing(left, right));
        out.leave(done);
      });
    });
  });
  return result;
}

Expression identical(Emitter& out, const Operand& a, const Operand& b) {
  if (b.type.is(kNoneKind)) return has_kind(a, kNoneKind);
  if (a.type.is(kNoneKind)) return has_kind(b, kNoneKind);
  return for_kinds(out, a, b, [&](const Operand& x, const Operand& y) {
    if (both(x, y, kBoolKind) || both(x, y, kFunctionKind))
      return on_words(Operation::kEqual, x, y);
    if (both(x, y, kNoneKind)) return int_literal(1);
    if (both(x, y, kContainerKind) && shell_of(out, x) == shell_of(out, y) &&
        shell_of(out, x) != Shell::kTuple) {
      // Tables and unboxed dicts have no identity of their own.
      const PythonType type = out.types.join(x.type, y.type);
      out.types.raise(out.types[type].several);
      out.types.raise(out.types[type].varies);
      return on_words(Operation::kEqual, x, y);
    }
    if ((x.type.kinds & y.type.kinds) != 0 ||
        (shell_of(out, x) && shell_of(out, x) == shell_of(out, y))) {
      out.types.refuse("`is` has no fixed meaning for numbers, text and tuples; write `==`");
    }
    return int_literal(0);
  });
}

}  // namespace

Expression equal(Emitter& out, const Operand& a, const Operand& b) {
  return for_kinds(out, a, b, [&](const Operand& x, const Operand& y) {
    if (both(x, y, kNumberKinds) || both(x, y, kTextKind) || both(x, y, kFunctionKind)) {
      return on_words(Operation::kEqual, x, y);
    }
    if (both(x, y, kNoneKind)) return int_literal(1);
    const std::optional<Shell> left = shell_of(out, x);
    const std::optional<Shell> right = shell_of(out, y);
    if (left >= Shell::kDict && right >= Shell::kDict) return equal_mappings(out, x, y);
    if (!left || left != right) return int_literal(0);
    return lexicographic(
        out, x, y, [](auto&&...) { return int_literal(0); }, Operation::kEqual);
  });
}

Expression precedes(Emitter& out, const Operand& a, const Operand& b, Ordering ordering) {
  const Operation operation =
      ordering == Ordering::kLessOrEqual ? Operation::kLessEqual : Operation::kLess;
  return for_kinds(out, a, b, [&](const Operand& x, const Operand& y) {
    if (both(x, y, kNumberKinds) || both(x, y, kTextKind)) return on_words(operation, x, y);
    const std::optional<Shell> shell = shell_of(out, x);
    if (shell == shell_of(out, y) && (shell == Shell::kList || shell == Shell::kTuple)) {
      return lexicographic(
          out, x, y,
          [&](const Operand& p, const Operand& q) { return precedes(out, p, q, ordering); },
          operation);
    }
    if (ordering == Ordering::kAsKeys) {
      return both(x, y, kFunctionKind) ? on_words(operation, x, y)
                                       : int_literal(x.type.tags() < y.type.tags() ? 1 : 0);
    }
    if (shell == shell_of(out, y) && shell == Shell::kSet) {
      const Operand small = out.hold(x);
      const Operand large = out.hold(y);
      return op(Operation::kAnd, is_subset(out, small, large),
                op(operation, length_of(out, small), length_of(out, large)));
    }
    if (shell == Shell::kCounter)
      out.types.refuse("Counters have no order here; compare their counts with `all`");
    out.fail(fmt::format("TypeError: {} and {} have no order", out.types.describe(x.type),
                         out.types.describe(y.type)));
  });
}

Expression comparison(Emitter& out, std::string_view symbol, const Operand& a, const Operand& b) {
  if (symbol == "==") return equal(out, a, b);
  if (symbol == "!=") return is_zero(equal(out, a, b));
  if (symbol == "is") return identical(out, a, b);
  if (symbol == "is not") return is_zero(identical(out, a, b));
  if (symbol == "in") return contains(out, b, a);
  if (symbol == "not in") return is_zero(contains(out, b, a));
  const Ordering ordering = symbol.size() == 2 ? Ordering::kLessOrEqual : Ordering::kLess;
  return symbol[0] == '<' ? precedes(out, a, b, ordering) : precedes(out, b, a, ordering);
}

}  // namespace oddsmith::script

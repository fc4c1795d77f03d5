#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"
#include "models/script/library/sequences.h"

namespace oddsmith::script {
namespace {

Operand combined_counters(Emitter& out, std::string_view symbol, const Operand& a,
                          const Operand& b) {
  const Operand all = copy_of(out, a, "all counts");
  if (symbol == "+" || symbol == "-") {
    count_into(out, all, b, symbol);
  } else {
    view_of(out, symbol == "|" ? b : a, DictView::kKeys)
        .each(
            [&](const Operand& each) {
              const Operand key = out.hold(each);
              const auto count = [&](const Operand& counter) {
                return out.hold(out.expect(value_at(out, counter, key), kNumberKinds,
                                           "a count must be a number"));
              };
              const Operand left = count(a);
              put(out, all, key, extreme_number(out, symbol == "|", left, count(b)));
            },
            !out.types[all.type].ordered);
  }
  Operand result = new_container(out, Shell::kCounter, "positive counts");
  view_of(out, all, DictView::kItems)
      .each(
          [&](const Operand& entry) {
            const std::vector<Operand> parts = items_of(entry);
            out.branch(precedes(out, integer(0), parts[1]),
                       [&] { put(out, result, parts[0], parts[1]); });
          },
          !out.types[result.type].ordered);
  return result;
}

/// Whether `test` holds for every item.
Expression for_all(Emitter& out, const Transient& items,
                   const std::function<Expression(const Operand&)>& test) {
  Expression result = out.variable(int_literal(1));
  items.each(
      [&](const Operand& item) {
        out.branch(is_zero(test(item)), [&] { out.assign(result, int_literal(0)); });
      },
      true);
  return result;
}

}  // namespace

void count_into(Emitter& out, const Operand& counter, const Operand& source,
                std::string_view symbol) {
  const bool has_counts = out.types.is_mapping(source.type);
  (has_counts ? view_of(out, source, DictView::kItems) : iterable(out, source))
      .each(
          [&](const Operand& each) {
            const Operand item = out.hold(each);
            const Operand key = has_counts ? items_of(item)[0] : item;
            put(out, counter, key,
                binary_operation(out, symbol, value_at(out, counter, key),
                                 has_counts ? items_of(item)[1] : integer(1)));
          },
          !out.types[counter.type].ordered);
}

Operand combined(Emitter& out, std::string_view symbol, const Operand& a, const Operand& b) {
  const Shell left = out.types[a.type].shell;
  const Shell right = out.types[b.type].shell;
  const Operand x = out.hold(a);
  const Operand y = out.hold(b);
  if (left == Shell::kCounter && right == Shell::kCounter &&
      std::string_view("+-|&").find(symbol) != std::string_view::npos) {
    return combined_counters(out, symbol, x, y);
  }
  if (left == Shell::kDict && right == Shell::kDict && symbol == "|") {
    Operand result = copy_of(out, x, "union");
    update(out, result, y);
    return result;
  }
  if (left != Shell::kSet || right != Shell::kSet ||
      std::string_view("|&-^").find(symbol) == std::string_view::npos) {
    out.types.refuse(fmt::format("`{}` of a {} and a {} is not supported; use a comprehension",
                                 symbol, name_of(left), name_of(right)));
  }
  Operand result = new_container(out, Shell::kSet, "combined");
  const auto take = [&](const Operand& from, const Operand& other, std::optional<bool> in_other) {
    iterable(out, from).each(
        [&](const Operand& item) {
          const Expression wanted = in_other ? op(Operation::kEqual, has_key(out, other, item),
                                                  int_literal(*in_other ? 1 : 0))
                                             : int_literal(1);
          out.branch(wanted, [&] { add_to_set(out, result, item); });
        },
        true);
  };
  take(x, y, symbol == "|" ? std::nullopt : std::optional(symbol == "&"));
  if (symbol == "|" || symbol == "^") take(y, x, false);
  return result;
}

Expression is_subset(Emitter& out, const Operand& small, const Operand& large) {
  return for_all(out, iterable(out, small),
                 [&](const Operand& item) { return has_key(out, large, item); });
}

Expression equal_mappings(Emitter& out, const Operand& a, const Operand& b) {
  // Between two Counters, a missing key is a count of 0.
  const bool counters =
      out.types[a.type].shell == Shell::kCounter && out.types[b.type].shell == Shell::kCounter;
  const auto agrees = [&](const Operand& one, const Operand& other) {
    return for_all(out, view_of(out, one, DictView::kItems), [&](const Operand& entry) {
      const std::vector<Operand> parts = items_of(out.hold(entry));
      return out.and_then(counters ? int_literal(1) : has_key(out, other, parts[0]), [&] {
        return equal(out, parts[1], value_or(out, other, parts[0], [] { return integer(0); }));
      });
    });
  };
  const Expression forwards = agrees(a, b);
  return op(Operation::kAnd, forwards, agrees(b, a));
}

}  // namespace oddsmith::script

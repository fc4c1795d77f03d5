#include <algorithm>
#include <array>

#include "base/text.h"
#include "models/script/library/mappings.h"
#include "models/script/library/operators.h"
#include "models/script/lowering/lowering.h"

namespace oddsmith::script {
namespace {

/// Stands for the callee in the chain of a comprehension, which no function has.
constexpr std::uint32_t kComprehensionScope = 0xffffffff;

/// Python's own functions that no game may call, and what to write instead.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kUnsupportedBuiltins{
    {{"chr", "building text is not supported; keep numbers as they are"},
     {"input", "a game cannot ask; make the answer an argument, or use `oddsmith.choose`"},
     {"open", "a game can reach no file; give the values in `[params]`"},
     {"eval", "a script is not run as Python; write the expression out"},
     {"type", "write `isinstance(x, int)` or `x is None`"},
     {"frozenset", "write `tuple(sorted(...))`"},

     {"bin", "read a bit with `x >> i & 1`, and count them with `x.bit_count()`"},
     {"exit", "`return` instead"}}};

constexpr std::array<std::string_view, 14> kTextMakers{
    "str",        "repr",   "format", "join",  "upper", "lower", "title",
    "capitalize", "center", "ljust",  "rjust", "zfill", "strip", "replace"};

bool makes_text(const SyntaxNode& node) {
  if (node.is(Syntax::kText) || node.is(Syntax::kFormatted)) return true;
  if (node.is(Syntax::kCall)) return std::ranges::count(kTextMakers, node[0].text) > 0;
  return (node.is(Syntax::kBinary) || node.is(Syntax::kConditional)) &&
         std::ranges::any_of(node.children, makes_text);
}

}  // namespace

Operand LoweringPass::evaluate(const SyntaxNode& node) {
  const auto site = standing_at(node);
  const auto level = out_.descend();
  switch (node.kind) {
    case Syntax::kAbsent:
    case Syntax::kNone:
      return none();
    case Syntax::kBool:
      return boolean(int_literal(node.integer));
    case Syntax::kInt:
      return integer(node.integer);
    case Syntax::kFloat:
      return floating(real_literal(node.real));
    case Syntax::kText:
      return text_operand(types_, node.text);
    case Syntax::kName:
      return look_up(node.text);
    case Syntax::kTuple:
    case Syntax::kList:
    case Syntax::kSet:
      return display(node);
    case Syntax::kDict:
      return dict_display(node);
    case Syntax::kUnary:
      return node.text == "not" ? boolean(is_zero(test(node[0])))
                                : unary_operation(out_, node.text, evaluate(node[0]));
    case Syntax::kBinary: {
      std::vector<Operand> operands{evaluate(node[0])};
      evaluate_next(operands, node[1]);
      return binary_operation(out_, node.text, operands[0], operands[1]);
    }
    case Syntax::kAnd:
    case Syntax::kOr:
      return logical(node);
    case Syntax::kCompare:
      return boolean(compare_from(node, 1, evaluate(node[0])));
    case Syntax::kConditional:
      return conditional(node);
    case Syntax::kWalrus: {
      Operand value = out_.hold(storable(out_, evaluate(node[1])));
      ++out_.effects;
      bind_name(known_.variables.function_scope(types_.site.chain), node[0].text, value);
      return value;
    }
    case Syntax::kCall:
      return evaluate_call(node);
    case Syntax::kAttribute:
      return attribute(out_.hold(evaluate(node[0])), node.text);
    case Syntax::kIndex:
      return subscript(node);
    case Syntax::kComprehension:
      return comprehension(node);
    case Syntax::kLambda:
      return define(node);
    case Syntax::kFormatted:
      types_.refuse(
          "building text is not supported, but for `print`; keep the parts in a tuple, as in "
          "`(rank, suit)`");
    case Syntax::kUnsupported:
      types_.refuse(node.text);
    default:
      types_.refuse("this cannot stand here");
  }
}

void LoweringPass::evaluate_next(std::vector<Operand>& operands, const SyntaxNode& node) {
  Operand value;
  out_.add(out_.collect([&] { value = evaluate(node); }), operands);
  operands.push_back(std::move(value));
}

Expression LoweringPass::test(const SyntaxNode& node) {
  const auto site = standing_at(node);
  if (!node.is(Syntax::kAnd) && !node.is(Syntax::kOr)) return truth(out_, evaluate(node));
  const auto level = out_.descend();
  const Emitter::Computation right = [&] { return boolean(test(node[1])); };
  const Emitter::Computation decided = [&] { return known_boolean(node.is(Syntax::kOr)); };
  return out_
      .select(test(node[0]), node.is(Syntax::kAnd) ? right : decided,
              node.is(Syntax::kAnd) ? decided : right)
      .number();
}

void LoweringPass::evaluate_for_effects(const SyntaxNode& node) {
  const auto site = standing_at(node);
  const auto level = out_.descend();
  if (node.is(Syntax::kConditional)) {
    out_.branch(
        test(node[0]), [&] { evaluate_for_effects(node[1]); },
        [&] { evaluate_for_effects(node[2]); });
  } else if (node.is(Syntax::kComprehension) && node.text != "dict") {
    generator(node, true).each([](const Operand&) {}, false);
  } else if (node.is(Syntax::kCall) &&
             (makes_text(node) ||
              (node[0].text == "map" && node.size() == 3 && node[1].text == "str"))) {
    if (node[0].is(Syntax::kAttribute)) evaluate_for_effects(node[0][0]);
    for (std::size_t i = makes_text(node) ? 1 : 2; i < node.size(); ++i)
      evaluate_for_effects(node[i]);
  } else if (makes_text(node) || node.is(Syntax::kKeyword) || node.is(Syntax::kStar) ||
             node.is(Syntax::kTuple)) {
    for (const SyntaxNode& part : node.children) evaluate_for_effects(part);
  } else if (const Operand value = out_.hold(evaluate(node));
             value.transient && !value.transient->at && value.transient->each) {
    types_.refuse(
        fmt::format("{} cannot be printed; wrap it in `list(...)`", value.transient->what));
  }
}

Operand LoweringPass::look_up(const std::string& name) {
  const std::uint32_t owner = known_.variables.owner(types_.site.chain, name);
  if (std::optional<Operand> value = known_.variables.read(out_, owner, name))
    return *std::move(value);
  if (owner != 0) out_.fail(fmt::format("UnboundLocalError: {} has no value yet", ticked(name)));
  for (auto module = starred_modules_.rbegin(); module != starred_modules_.rend(); ++module) {
    if (function_names(*module).empty()) library_value(*module + name);
    if (find_function(*module + name) != nullptr || library_constant(*module + name))
      return library_value(*module + name);
  }
  if (find_function(name) != nullptr) return function_operand({.library_name = name});
  for (const auto& [builtin, advice] : kUnsupportedBuiltins) {
    if (name == builtin) types_.refuse(fmt::format("`{}` is not supported: {}", name, advice));
  }
  if (!function_names(name + ".").empty())
    types_.refuse(fmt::format("`{0}` is not defined; add `import {0}` at the top", name));
  for (const std::string_view module : {"random", "math", "oddsmith", "collections"}) {
    if (find_function(fmt::format("{}.{}", module, name)) == nullptr) continue;
    types_.refuse(
        fmt::format("`{0}` is not defined; add `from {1} import {0}` at the top", name, module));
  }
  if (source_.top_names().contains(name))
    out_.fail(fmt::format("NameError: {} has no value yet", ticked(name)));
  std::vector<std::string> names = known_.variables.visible_names(types_.site.chain);
  std::ranges::copy(source_.top_names(), std::back_inserter(names));
  std::ranges::copy(function_names(""), std::back_inserter(names));
  types_.refuse(fmt::format("{} is not defined; {}", ticked(name), suggestion(name, names)));
}

Operand LoweringPass::conditional(const SyntaxNode& node) {
  const Expression condition = test(node[0]);
  if (const auto known = int_value(condition)) return evaluate(node[*known != 0 ? 1 : 2]);
  bool& has_iterator = types_.flag_at("iterator");
  const auto value_of = [&](std::size_t side) {
    Operand value = nameable(out_, evaluate(node[side]));
    if (!value.transient) return value;
    types_.raise(has_iterator);
    throw DeadEnd();
  };
  if (!has_iterator)
    return out_.select(
        condition, [&] { return value_of(1); }, [&] { return value_of(2); });

  // No variable can hold an iterator, so the loop that reads it is written once for each side.
  const Expression taken = out_.hold(condition);
  std::array<Transient, 2> sides;
  out_.branch(
      taken, [&] { sides[0] = iterable(out_, evaluate(node[1])); },
      [&] { sides[1] = iterable(out_, evaluate(node[2])); });
  const auto each = [this, taken, sides](const Visit& visit, bool any_order) {
    const auto read = [&](const Transient& side) {
      if (side.each) side.each(visit, any_order);
    };
    out_.branch(
        taken, [&] { read(sides[0]); }, [&] { read(sides[1]); });
  };
  return transient_operand({.what = "an iterator", .each = each});
}

Operand LoweringPass::logical(const SyntaxNode& node) {
  const Operand value = storable(out_, evaluate(node[0]));
  const bool is_bool = value.type.is(kBoolKind);
  const Operand left = is_bool ? value : out_.share(value);
  const bool is_or = node.is(Syntax::kOr);
  const Emitter::Computation right = [&] { return evaluate(node[1]); };
  const Emitter::Computation decided = [&] {
    if (is_bool) return known_boolean(is_or);
    return is_or && !left.type.is(kNoneKind) ? narrowed(left, ~kNoneKind) : left;
  };
  return out_.select(truth(out_, left), is_or ? decided : right, is_or ? right : decided);
}

Expression LoweringPass::compare_from(const SyntaxNode& chain, std::size_t link, Operand left) {
  const auto site = standing_at(chain[link]);
  const SyntaxNode& right = chain[link][0];
  std::vector<Operand> operands{std::move(left)};
  const bool is_last = link + 1 == chain.size();
  const bool is_listed = right.is(Syntax::kList) || right.is(Syntax::kSet);
  if (is_last && chain[link].text.ends_with("in") && is_listed && !right.has_child(Syntax::kStar)) {
    // `x in [a, b]` needs no list.
    for (const SyntaxNode& item : right.children) evaluate_next(operands, item);
    return comparison(out_, chain[link].text, operands[0],
                      tuple_display(out_, {operands.begin() + 1, operands.end()}));
  }
  evaluate_next(operands, right);
  if (is_last) return comparison(out_, chain[link].text, operands[0], operands[1]);
  const Operand middle = out_.share(operands[1]);
  return out_.and_then(comparison(out_, chain[link].text, operands[0], middle),
                       [&] { return compare_from(chain, link + 1, middle); });
}

Operand LoweringPass::display(const SyntaxNode& node) {
  const Shell shell = node.is(Syntax::kList) ? Shell::kList : Shell::kTuple;
  if (node.has_child(Syntax::kStar)) {
    Operand list = new_container(out_, shell, "display");
    for (const SyntaxNode& item : node.children) {
      item.is(Syntax::kStar) ? extend(out_, list, evaluate(item[0]))
                             : append(out_, list, evaluate(item));
    }
    return node.is(Syntax::kSet) ? set_of(out_, list, "display") : list;
  }
  std::vector<Operand> items;
  for (const SyntaxNode& item : node.children) evaluate_next(items, item);
  if (node.is(Syntax::kSet)) return set_display(out_, items);
  return node.is(Syntax::kList) ? sequence_of(out_, items, shell, "display")
                                : tuple_display(out_, items);
}

Operand LoweringPass::dict_display(const SyntaxNode& node) {
  if (node.has_child(Syntax::kDoubleStar)) {
    Operand dict = new_container(out_, Shell::kDict, "display");
    for (const SyntaxNode& entry : node.children) {
      std::vector<Operand> parts;
      for (const SyntaxNode& part : entry.children) evaluate_next(parts, part);
      parts.size() == 1 ? update(out_, dict, parts[0]) : put(out_, dict, parts[0], parts[1]);
    }
    return dict;
  }
  std::vector<Operand> parts;
  for (const SyntaxNode& entry : node.children) {
    for (const SyntaxNode& part : entry.children) evaluate_next(parts, part);
  }
  Entries entries;
  for (std::size_t i = 0; i < parts.size(); i += 2)
    entries.emplace_back(parts[i], storable(out_, parts[i + 1]));
  return dict_of(out_, entries);
}

void LoweringPass::evaluate_index(std::vector<Operand>& operands, const SyntaxNode& index) {
  if (!index.is(Syntax::kSlice)) return evaluate_next(operands, index);
  for (const SyntaxNode& bound : index.children) evaluate_next(operands, bound);
}

Operand LoweringPass::subscript(const SyntaxNode& node) {
  const bool takes_first =
      node[0].is(Syntax::kCall) && node[1].is(Syntax::kInt) && node[1].integer == 0;
  std::vector<Operand> operands{takes_first ? evaluate_call(node[0], true) : evaluate(node[0])};
  evaluate_index(operands, node[1]);
  if (operands.size() == 2) return item_at(out_, operands[0], operands[1]);
  return slice_of(out_, operands[0], {operands[1], operands[2], operands[3]});
}

void LoweringPass::generate(const SyntaxNode& node, std::size_t clause, const Transient& items,
                            bool any_order, const Emitter::Code& element) {
  const SyntaxNode& own = node[clause];
  const auto site = standing_at(own);
  const std::function<void(std::size_t)> from_condition = [&](std::size_t condition) {
    if (condition < own.size())
      return out_.branch(test(own[condition]), [&] { from_condition(condition + 1); });
    if (clause + 1 == node.size()) return element();
    const auto inner = standing_at(node[clause + 1][1]);
    generate(node, clause + 1, iterable(out_, evaluate(node[clause + 1][1])), any_order, element);
  };
  items.each(
      [&](const Operand& item) {
        assign(own[0], item);
        from_condition(2);
      },
      any_order);
}

Transient LoweringPass::generator(const SyntaxNode& node, bool for_effects) {
  const Transient first = [&] {
    const auto site = standing_at(node[1][1]);
    return iterable(out_, evaluate(node[1][1]));
  }();
  const std::uint32_t parent = types_.site.chain;
  const std::uint32_t scope = types_.chain_at(kComprehensionScope);
  bool& has_effects = types_.flag_at("effects");
  const auto each = [=, this, &node, &has_effects](const Visit& visit, bool any_order) {
    const Site consumer = types_.site;
    const Override<Site> own(types_.site, {scope, &node});
    known_.variables.enter(out_, scope, node, parent);
    std::size_t expected_effects = out_.effects;
    generate(node, 1, first, any_order && !has_effects, [&] {
      if (for_effects) return evaluate_for_effects(node[0]);
      std::vector<Operand> parts;
      for (const SyntaxNode& part :
           node[0].is(Syntax::kPair) ? std::span(node[0].children) : std::span(&node[0], 1))
        evaluate_next(parts, part);
      if (out_.effects != expected_effects) types_.raise(has_effects);
      const Override<Site> outside(types_.site, consumer);
      visit(parts.size() == 1 ? parts[0] : tuple_display(out_, parts));
      expected_effects = out_.effects;
    });
  };
  return {.what = "a generator", .each = each};
}

Operand LoweringPass::comprehension(const SyntaxNode& node) {
  Operand items = transient_operand(generator(node));
  if (node.text == "generator") return items;
  if (node.text == "list") return collected(out_, items, Shell::kList, "made");
  if (node.text == "set") return set_of(out_, items, "made");
  Operand dict = new_container(out_, Shell::kDict, "made");
  update(out_, dict, items);
  return dict;
}

}  // namespace oddsmith::script

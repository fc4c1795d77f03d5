#include <algorithm>
#include <bit>

#include "base/text.h"
#include "models/script/library/operators.h"
#include "models/script/lowering/lowering.h"

namespace oddsmith::script {
namespace {

std::optional<double> known_number(const Operand& value) {
  if (!value.type.is(kIntKind | kFloatKind) || value.number()->operation != Operation::kLiteral)
    return std::nullopt;
  const program::Word word = value.number()->word;
  return value.type.may_be(kFloatKind) ? std::bit_cast<double>(word) : static_cast<double>(word);
}

}  // namespace

void LoweringPass::run() {
  known_.variables.begin_pass();
  try {
    for (const SyntaxNode* statement : source_.setup()) execute(*statement);
    known_.variables.leave(out_, 0);
    out_.in_game = true;
    play_game();
  } catch (const DeadEnd&) {
    // Every path has ended the game, or failed.
  }
}

void LoweringPass::execute(const SyntaxNode& node) {
  const auto site = standing_at(node);
  const auto level = out_.descend();
  switch (node.kind) {
    case Syntax::kBlock:
      for (const SyntaxNode& statement : node.children) execute(statement);
      return;
    case Syntax::kAssign: {
      Operand value = evaluate(node.children.back());
      if (node.size() > 2) value = out_.hold(storable(out_, value));
      for (std::size_t i = 0; i + 1 < node.size(); ++i) assign(node[i], value);
      return;
    }
    case Syntax::kAugmented:
      return execute_augmented(node);
    case Syntax::kIf:
      return out_.branch(
          test(node[0]), [&] { execute(node[1]); }, [&] { execute(node[2]); });
    case Syntax::kWhile:
      return execute_while(node);
    case Syntax::kFor:
      return execute_for(node);
    case Syntax::kMatch:
      return execute_match(node);
    case Syntax::kBreak:
      out_.leave(loop_.done);
    case Syntax::kContinue:
      out_.leave(loop_.next);
    case Syntax::kReturn:
      return execute_return(node);
    case Syntax::kAssert:
      return out_.require(
          test(node[0]),
          "AssertionError" + (node[1].is(Syntax::kText) ? ": " + printable(node[1].text) : ""));
    case Syntax::kDelete:
      return execute_delete(node[0]);
    case Syntax::kFunction:
      return bind_name(types_.site.chain, node.text, define(node));
    case Syntax::kImport:
      return execute_import(node);
    case Syntax::kGlobal:
      types_.refuse(
          "`global` is not supported, since it would carry over from one game to the next; keep "
          "the "
          "variable in the game's function, and pass it to helpers or use `nonlocal`");
    case Syntax::kClass:
      types_.refuse(
          "classes are not supported; keep the fields in variables or in a dict, and make the "
          "methods functions");
    case Syntax::kNonlocal:
      for (const SyntaxNode& name : node.children) {
        if (known_.variables.owner(types_.site.chain, name.text) == 0)
          types_.refuse("no function around this one has " + ticked(name.text));
      }
      return;
    case Syntax::kPass:
    case Syntax::kText:
      return;
    default:
      out_.hold(evaluate(node));
  }
}

void LoweringPass::execute_return(const SyntaxNode& node) {
  if (activation_->caller != nullptr) return activation_->give_back(evaluate(node[0]));
  // A dict that is made only once needs no list, which lets its entries be counters.
  const auto once = out_.leaving_loops();
  activation_->give_back(evaluate(node[0]));
}

void LoweringPass::execute_pass(const SyntaxNode& body, Emitter::Label done) {
  out_.block([&](Emitter::Label next) {
    const Override<LoopLabels> labels(loop_, {done, next});
    execute(body);
  });
}

void LoweringPass::execute_while(const SyntaxNode& node) {
  const bool has_else = node[2].size() > 0;
  out_.block([&](Emitter::Label after_else) {
    out_.loop([&](Emitter::Label exhausted) {
      out_.leave_if(is_zero(test(node[0])), exhausted);
      out_.act(out_.in_game ? Action::kTurn : Action::kPass,
               out_.in_game ? WordList{real_literal(1)} : WordList{});
      execute_pass(node[1], has_else ? after_else : exhausted);
    });
    execute(node[2]);
  });
}

void LoweringPass::execute_for(const SyntaxNode& node) {
  const Operand source = evaluate(node[1]);
  const Transient items = [&] {
    const auto site = standing_at(node[1]);
    return iterable(out_, source);
  }();
  out_.block([&](Emitter::Label done) {
    items.each(
        [&](const Operand& item) {
          assign(node[0], item);
          execute_pass(node[2], done);
        },
        false);
    execute(node[3]);
  });
}

void LoweringPass::execute_match(const SyntaxNode& node) {
  const Operand subject = out_.hold(storable(out_, evaluate(node[0])));
  out_.block([&](Emitter::Label done) {
    for (const SyntaxNode& branch : std::span(node.children).subspan(1)) {
      out_.branch(matches(branch[0], subject), [&] {
        out_.branch(branch[1].is(Syntax::kAbsent) ? int_literal(1) : test(branch[1]), [&] {
          execute(branch[2]);
          out_.leave(done);
        });
      });
    }
  });
}

Expression LoweringPass::matches(const SyntaxNode& pattern, const Operand& subject) {
  const auto site = standing_at(pattern);
  switch (pattern.kind) {
    case Syntax::kName:
      if (pattern.text != "_") assign(pattern, subject);
      return int_literal(1);
    case Syntax::kNone:
    case Syntax::kBool:
      return comparison(out_, "is", subject, evaluate(pattern));
    case Syntax::kInt:
    case Syntax::kFloat:
    case Syntax::kText:
    case Syntax::kUnary:
      return equal(out_, subject, evaluate(pattern));
    default:
      break;
  }
  const bool is_tuple =
      (pattern.is(Syntax::kTuple) || pattern.is(Syntax::kList)) && subject.type.is(kTupleKind);
  const bool binds = std::ranges::any_of(target_names(pattern),
                                         [](const std::string& name) { return name != "_"; });
  const bool has_star = pattern.has_child(Syntax::kStar);
  if (binds || has_star || (!is_tuple && pattern.text != "|")) {
    types_.refuse(
        "a `case` may be a constant, a name, or tuples and `|` of constants; write this one with "
        "`if`");
  }
  if (is_tuple && pattern.size() != subject.type.items.size()) return int_literal(0);
  Expression result = int_literal(is_tuple ? 1 : 0);
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    result = op(is_tuple ? Operation::kAnd : Operation::kOr, result,
                matches(pattern[i], is_tuple ? items_of(subject)[i] : subject));
  }
  return result;
}

void LoweringPass::execute_augmented(const SyntaxNode& node) {
  const SyntaxNode& target = node[0];
  std::vector<Operand> operands;
  if (!target.is(Syntax::kIndex)) {
    evaluate_next(operands, target);
    evaluate_next(operands, node[1]);
    return assign(target, augmented_operation(out_, node.text, operands[0], operands[1]));
  }
  if (target[1].is(Syntax::kSlice))
    types_.refuse(fmt::format("`{}=` cannot change a slice; write it out with `=`", node.text));
  evaluate_next(operands, target[0]);
  evaluate_next(operands, target[1]);
  for (Operand& operand : operands) operand = out_.share(operand);
  operands.push_back(item_at(out_, operands[0], operands[1]));
  evaluate_next(operands, node[1]);
  set_item(out_, operands[0], operands[1],
           augmented_operation(out_, node.text, operands[2], operands[3]));
}

void LoweringPass::execute_delete(const SyntaxNode& target) {
  const auto site = standing_at(target);
  if (target.is(Syntax::kTuple) || target.is(Syntax::kList)) {
    for (const SyntaxNode& part : target.children) execute_delete(part);
  } else if (target.is(Syntax::kName)) {
    look_up(target.text);
    known_.variables.unbind(out_, known_.variables.owner(types_.site.chain, target.text),
                            target.text);
  } else if (target.is(Syntax::kIndex)) {
    std::vector<Operand> operands{evaluate(target[0])};
    evaluate_index(operands, target[1]);
    if (operands.size() == 2) return delete_item(out_, operands[0], operands[1]);
    set_slice(out_, operands[0], {operands[1], operands[2], operands[3]}, std::nullopt);
  } else {
    types_.refuse("only names and items can be deleted");
  }
}

void LoweringPass::execute_import(const SyntaxNode& node) {
  for (const SyntaxNode& alias : node.children) {
    const auto site = standing_at(alias);
    const std::string& meaning = alias[0].text;
    if (alias.text == "*") {
      starred_modules_.push_back(meaning.substr(0, meaning.size() - 1));
    } else {
      const Operand value =
          library_constant(meaning).value_or(function_operand({.library_name = meaning}));
      bind_name(types_.site.chain, alias.text, value);
    }
  }
}

void LoweringPass::bind_name(std::uint32_t scope, const std::string& name, const Operand& value) {
  known_.variables.write(out_, known_.variables.owner(scope, name), name, nameable(out_, value));
}

std::optional<Operand> LoweringPass::parameter(const std::string& name,
                                               const std::optional<Operand>& usual) {
  const auto function_named = [&](const Value& given) {
    if (std::optional<Operand> found = known_.variables.read(out_, 0, given.text)) return *found;
    throw InputError(given.location, "{} takes a function, but the script defines no {} above it",
                     ticked(name), ticked(given.text));
  };
  const std::optional<Operand> given =
      parameters_.value(out_, name, usual ? usual->type : PythonType(), fractions_, function_named);
  std::optional<Operand> value = given ? given : usual;
  if (value && library_name(*value).empty()) {
    settable_.push_back({name, types_.describe(value->type), known_number(*value)});
  }
  return value;
}

void LoweringPass::assign(const SyntaxNode& target, const Operand& value) {
  const auto site = standing_at(target);
  const auto level = out_.descend();
  if (target.is(Syntax::kName)) {
    const bool is_settable = types_.site.chain == 0 &&
                             !(value.transient && value.transient->range.empty()) &&
                             source_.constants().contains(target.text);
    return bind_name(types_.site.chain, target.text,
                     is_settable ? *parameter(target.text, storable(out_, value)) : value);
  }
  if (target.is(Syntax::kAttribute)) {
    types_.refuse(fmt::format(
        "attributes cannot be set; keep the value in a dict, as in `player[\"{}\"]`", target.text));
  }
  if (!target.is(Syntax::kIndex)) return unpack(target, value);
  const bool is_slice = target[1].is(Syntax::kSlice);
  std::vector<Operand> operands{is_slice ? value : storable(out_, value)};
  evaluate_next(operands, target[0]);
  evaluate_index(operands, target[1]);
  if (!is_slice) return set_item(out_, operands[1], operands[2], operands[0]);
  set_slice(out_, operands[1], {operands[2], operands[3], operands[4]}, operands[0]);
}

void LoweringPass::unpack(const SyntaxNode& targets, const Operand& value) {
  if (value.transient && value.transient->row) return unpack(targets, *value.transient->row);
  const auto star = std::ranges::find(targets.children, Syntax::kStar, &SyntaxNode::kind);
  const std::int64_t before = star - targets.children.begin();
  const bool has_star = star != targets.children.end();
  const std::int64_t count = std::ssize(targets.children);
  Operand source = out_.expect(
      value.transient ? collected(out_, value, Shell::kList, "unpacked") : value,
      kTupleKind | kContainerKind | kTextKind, "only a tuple or the like can be unpacked");
  if (types_.is_keyed(source.type)) source = collected(out_, source, Shell::kList, "keys");
  source = out_.hold(source);
  out_.require(op(has_star ? Operation::kLessEqual : Operation::kEqual,
                  int_literal(has_star ? count - 1 : count), length_of(out_, source)),
               fmt::format("ValueError: this unpacks {}, but there are more or fewer",
                           counted(targets.size(), "value")));
  std::vector<Operand> items;
  for (std::int64_t i = 0; i < count; ++i) {
    if (i != before) {
      items.push_back(out_.hold(item_at(out_, source, integer(i < before ? i : i - count))));
      continue;
    }
    const Operand rest = slice_of(
        out_, source, {integer(i), i + 1 < count ? integer(i + 1 - count) : none(), none()});
    items.push_back(collected(out_, rest, Shell::kList, "rest"));
  }
  for (std::size_t i = 0; i < items.size(); ++i)
    assign(targets[i].is(Syntax::kStar) ? targets[i][0] : targets[i], items[i]);
}

}  // namespace oddsmith::script

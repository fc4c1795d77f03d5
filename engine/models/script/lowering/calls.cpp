#include <algorithm>
#include <array>

#include "base/text.h"
#include "models/script/limits.h"
#include "models/script/lowering/lowering.h"

namespace oddsmith::script {
namespace {

/// Stands for the callee in the chain of a library function, which no function of a script has.
constexpr std::uint32_t kCalledByLibrary = 0xfffffffd;

/// The hidden variable that holds a default from when the function is defined.
std::string default_name(const SyntaxNode& parameter) {
  return fmt::format("{}:{}", parameter.at.line, parameter.at.column);
}

Passing passing_of(const SyntaxNode& parameter) { return static_cast<Passing>(parameter.integer); }

/// Whether the call is `bin(x).count("1")`, the one use of `bin` that needs no text.
bool counts_binary_ones(const SyntaxNode& call) {
  if (!call[0].is(Syntax::kAttribute) || call[0].text != "count" || call.size() != 2) return false;
  const SyntaxNode& digits = call[0][0];
  return call[1].is(Syntax::kText) && call[1].text == "1" && digits.is(Syntax::kCall) &&
         digits.size() == 2 && digits[0].is(Syntax::kName) && digits[0].text == "bin";
}

/// What to write instead of a name from a module, by how that name begins.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kModuleAdvice{
    {{"collections.deque", "use a list, with `pop(0)` and `insert(0, x)`"},
     {"collections.namedtuple", "use a plain tuple or a dict"},
     {"copy", "write `list(items)`, or `[list(row) for row in rows]`"},
     {"fractions", "write `1 / 3`; `explain --rational` gives exact fractions"},
     {"itertools", "write a comprehension with a `for` for each place"},
     {"numpy.random", "draw with `random.random()`, `random.randint(a, b)` or `random.choices`"},
     {"numpy", "use lists, `sum`, `min` and `max`"},
     {"operator", "write a lambda"},
     {"secrets", "draw with `random`"},
     {"statistics", "write `sum(items) / len(items)`"}}};

}  // namespace

Operand LoweringPass::function_operand(const FunctionValue& function) {
  const auto [entry, added] = known_.function_ids.try_emplace(function, known_.functions.size());
  if (added) known_.functions.push_back(function);
  return {{.kinds = kFunctionKind, .functions = {entry->second}}, {int_literal(entry->second)}};
}

std::string LoweringPass::library_name(const Operand& function) const {
  if (!function.type.may_be(kFunctionKind) || function.type.functions.size() != 1) return "";
  return known_.functions[*function.type.functions.begin()].library_name;
}

Operand LoweringPass::library_value(const std::string& name) {
  if (std::optional<Operand> constant = library_constant(name)) return *constant;
  if (find_function(name) != nullptr || name == "random.Random")
    return function_operand({.library_name = name});
  for (const auto& [start, advice] : kModuleAdvice) {
    if (name.starts_with(start))
      types_.refuse(fmt::format("{} is not supported; {}", ticked(name), advice));
  }
  const std::string module = name.substr(0, name.find('.'));
  const std::vector<std::string> names = function_names(module + ".");
  if (names.empty()) {
    types_.refuse(
        fmt::format("the module {} is not supported; a game can use `random`, `math`, "
                    "`collections` and `oddsmith`, with lists and loops",
                    ticked(module)));
  }
  types_.refuse(fmt::format("{} is not supported; {}", ticked(name),
                            suggestion(name.substr(name.rfind('.') + 1), names)));
}

Operand LoweringPass::define(const SyntaxNode& code) {
  if (code.size() > 2) {
    const auto site = standing_at(code[2]);
    types_.refuse(code[2].is(Syntax::kUnsupported)
                      ? code[2].text
                      : "decorators are not supported; leave this one out");
  }
  for (const SyntaxNode& parameter : code[0].children) {
    if (parameter[0].is(Syntax::kAbsent)) continue;
    const auto site = standing_at(parameter);
    const Operand value = storable(out_, evaluate(parameter[0]));
    if (out_.in_loop() && !is_constant(value))
      types_.refuse("a default within a loop must be a constant; pass the argument instead");
    known_.variables.write(out_, types_.site.chain, default_name(parameter), value);
  }
  return function_operand({&code, types_.site.chain});
}

Operand LoweringPass::attribute(const Operand& object, const std::string& name) {
  if (const std::string module = library_name(object); !module.empty()) {
    out_.expect(object, kFunctionKind, "this needs a module");
    return library_value(module + "." + name);
  }
  return transient_operand({.what = name, .owner = object});
}

Operand LoweringPass::evaluate_call(const SyntaxNode& node, bool first_item_only) {
  const auto site = standing_at(node);
  if (counts_binary_ones(node) && !source_.top_names().contains("bin")) {
    return call_library("int.bit_count", {{evaluate(node[0][0][1])}}, false);
  }
  // A method's owner is one of the operands, so that it is held only if the arguments change it.
  const bool has_owner = node[0].is(Syntax::kAttribute);
  std::vector<Operand> operands{evaluate(has_owner ? node[0][0] : node[0])};
  const auto given = std::span(node.children).subspan(1);
  if (!has_owner && library_name(operands[0]) == "print") {
    for (const SyntaxNode& argument : given) evaluate_for_effects(argument);
    return none();
  }
  const bool is_of_module = has_owner && !library_name(operands[0]).empty();
  const Operand callee = is_of_module ? attribute(operands[0], node[0].text) : operands[0];
  if (library_name(callee) == "oddsmith.roll" && !given.empty() &&
      given[0].is(Syntax::kFormatted)) {
    types_.refuse(
        "building text is not supported; for a number of dice that varies, write `sum(dice(count, "
        "sides))`");
  }
  for (const SyntaxNode& argument : given) {
    if (argument.is(Syntax::kDoubleStar))
      types_.refuse("`**` in a call is not supported; name the arguments");
    evaluate_next(operands, argument.is(Syntax::kKeyword) || argument.is(Syntax::kStar)
                                ? argument[0]
                                : argument);
  }
  ArgumentList arguments;
  for (std::size_t i = 1; i < node.size(); ++i) {
    if (node[i].is(Syntax::kKeyword)) {
      arguments.named.emplace_back(node[i].text, operands[i]);
    } else if (!node[i].is(Syntax::kStar)) {
      arguments.positional.push_back(operands[i]);
    } else if (operands[i].type.is(kTupleKind)) {
      std::ranges::copy(items_of(operands[i]), std::back_inserter(arguments.positional));
    } else if (node.size() == 2 && !has_owner && library_name(operands[0]) == "zip") {
      return transposed(out_, operands[1]);
    } else if (node.size() == 2 && !has_owner &&
               (library_name(operands[0]) == "min" || library_name(operands[0]) == "max")) {
      arguments.positional.push_back(operands[1]);
    } else {
      std::ranges::copy(spread(has_owner ? attribute(operands[0], node[0].text) : operands[0],
                               operands[i], node.size() - 2),
                        std::back_inserter(arguments.positional));
    }
  }
  return call(has_owner ? attribute(operands[0], node[0].text) : operands[0], arguments,
              first_item_only);
}

std::vector<Operand> LoweringPass::spread(const Operand& function, const Operand& items,
                                          std::size_t others) {
  if (items.transient && items.transient->row) return items_of(*items.transient->row);
  std::optional<std::size_t> count;
  const std::string name = library_name(function);
  if (name == "random.randint" || name == "random.uniform" || name == "oddsmith.dice") count = 2;
  if (name.empty() && function.type.functions.size() == 1) {
    const SyntaxNode& parameters = (*known_.functions[*function.type.functions.begin()].code)[0];
    const auto is_needed = [](const SyntaxNode& each) {
      return passing_of(each) < Passing::kRest && each[0].is(Syntax::kAbsent);
    };
    if (std::ranges::all_of(parameters.children, is_needed)) count = parameters.size();
  }
  if (!count || *count < others) {
    types_.refuse(
        "`*` takes a list only if the function has a fixed number of arguments; pass the list "
        "itself");
  }
  const Operand list = collected(out_, items, Shell::kList, "spread");
  out_.require(op(Operation::kEqual, length_of(out_, list),
                  int_literal(static_cast<std::int64_t>(*count - others))),
               "TypeError: `*` gives too many arguments, or too few");
  std::vector<Operand> arguments;
  while (arguments.size() + others < *count)
    arguments.push_back(item_at(out_, list, integer(std::ssize(arguments))));
  return arguments;
}

Operand LoweringPass::call(const Operand& function, const ArgumentList& arguments,
                           bool first_item_only) {
  if (function.transient && function.transient->owner) {
    LibraryCall method = library_call(function.transient->what, arguments);
    return call_method(method, *function.transient->owner);
  }
  const Operand callee =
      out_.share(out_.expect(function, kFunctionKind, "only a function can be called"));
  const std::vector<std::uint32_t> ids(callee.type.functions.begin(), callee.type.functions.end());
  const std::function<Operand(std::size_t)> from = [&](std::size_t i) {
    const auto call_this = [&] {
      const std::string name = known_.functions[ids[i]].library_name;
      return name.empty() ? inline_call(ids[i], arguments)
                          : call_library(name, arguments, first_item_only);
    };
    if (i + 1 == ids.size()) return call_this();
    return out_.select(op(Operation::kEqual, callee.words[0], int_literal(ids[i])), call_this,
                       [&] { return from(i + 1); });
  };
  return from(0);
}

LibraryCall LoweringPass::library_call(const std::string& name, const ArgumentList& arguments) {
  // What the library calls gets a chain of its own, so that it shares no types with its caller.
  const Site inner{types_.chain_at(kCalledByLibrary), types_.site.node};
  return {.out = out_,
          .name = name,
          .arguments = arguments,
          .invoke =
              [this, inner](const Operand& function, std::vector<Operand> given) {
                const Override<Site> site(types_.site, inner);
                return call(function, {std::move(given)});
              },
          .library_name = [this](const Operand& function) { return library_name(function); }};
}

Operand LoweringPass::call_library(const std::string& name, const ArgumentList& arguments,
                                   bool first_item_only) {
  // Seeds are ignored, so a generator of one's own is as good as the module's.
  if (name == "random.Random") return function_operand({.library_name = "random"});
  if (!function_names(name + ".").empty() && find_function(name) == nullptr) {
    types_.refuse(fmt::format("`{0}` is a module; call one of its functions, as in `{0}.{1}(...)`",
                              name, name == "random" ? name : function_names(name + ".")[0]));
  }
  library_value(name);
  LibraryCall own = library_call(name, arguments);
  own.first_item_only = first_item_only;
  return find_function(name)(own);
}

std::optional<Operand> LoweringPass::default_of(const FunctionValue& function,
                                                const SyntaxNode& parameter) {
  if (parameter[0].is(Syntax::kAbsent)) return std::nullopt;
  return known_.variables.read(out_, function.scope, default_name(parameter));
}

std::vector<Operand> LoweringPass::match_arguments(const FunctionValue& function,
                                                   const ArgumentList& arguments) {
  const SyntaxNode& code = *function.code;
  const auto mismatch = [&](const std::string& how) {
    out_.fail(fmt::format("TypeError: {} {}", ticked(code.text), how));
  };
  std::span<const Operand> rest = arguments.positional;
  std::map<std::string, Operand> named(arguments.named.begin(), arguments.named.end());
  std::vector<Operand> values;
  for (const SyntaxNode& parameter : code[0].children) {
    const Passing passing = passing_of(parameter);
    if (passing == Passing::kRestByKeyword)
      types_.refuse(fmt::format("`**{}` is not supported; name the arguments", parameter.text));
    if (passing == Passing::kRest) {
      values.push_back(tuple_display(out_, {rest.begin(), rest.end()}));
      rest = {};
    } else if (passing != Passing::kByKeyword && !rest.empty()) {
      values.push_back(rest.front());
      rest = rest.subspan(1);
    } else if (passing != Passing::kByPosition && named.contains(parameter.text)) {
      values.push_back(named.extract(parameter.text).mapped());
    } else if (const std::optional<Operand> usual = default_of(function, parameter)) {
      values.push_back(*usual);
    } else {
      mismatch("needs the argument " + ticked(parameter.text));
    }
  }
  if (!rest.empty()) mismatch("is given too many arguments");
  if (!named.empty())
    mismatch(fmt::format("takes no {}, or is given it twice", ticked(named.begin()->first)));
  return values;
}

void LoweringPass::inline_body(std::uint32_t function, const std::vector<Operand>& arguments,
                               const std::function<void(const Operand&)>& give_back) {
  const FunctionValue callee = known_.functions[function];
  const SyntaxNode& code = *callee.code;
  for (const Activation* active = activation_; active != nullptr; active = active->caller) {
    if (active->code != &code) continue;
    types_.refuse(
        fmt::format("{} calls itself, and recursion is not supported; write it as a `while` loop",
                    ticked(code.text)));
  }
  const Activation own{&code, give_back, activation_,
                       activation_ != nullptr ? activation_->depth + 1 : 0};
  if (own.depth > kMaxCallDepth)
    types_.refuse(fmt::format("calls are nested beyond the limit of {} levels", kMaxCallDepth));
  const Override<const Activation*> current(activation_, &own);
  const Override<Site> site(types_.site, {types_.chain_at(function), &code});
  known_.variables.enter(out_, types_.site.chain, code, callee.scope);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto place = standing_at(code[0][i]);
    bind_name(types_.site.chain, code[0][i].text, arguments[i]);
  }
  execute(code[1]);
  give_back(none());
}

Operand LoweringPass::inline_call(std::uint32_t function, const ArgumentList& arguments) {
  std::vector<Operand> values =
      match_arguments(FunctionValue(known_.functions[function]), arguments);
  for (Operand& value : values) value = nameable(out_, value);
  const std::uint32_t scope = types_.chain_at(function);
  const SyntaxNode& body = (*known_.functions[function].code)[1];
  const Holder result = out_.holder(types_.type_at(fmt::format("result {}", function)));
  // A function whose only `return` is its last line gives its value with no variable between.
  std::size_t returns = 0;
  walk(body,
       [&](const SyntaxNode& node) { return (returns += node.is(Syntax::kReturn) ? 1 : 0) < 2; });
  const bool is_straight =
      returns == 0 || (returns == 1 && body.children.back().is(Syntax::kReturn));
  std::optional<Operand> direct;
  out_.block([&](Emitter::Label returned) {
    inline_body(function, values, [&](const Operand& value) {
      if (!is_straight) {
        out_.store(result, storable(out_, value));
        out_.leave(returned);
      }
      if (!direct)
        direct = out_.hold(value.transient && value.transient->at ? nameable(out_, value)
                                                                  : storable(out_, value));
    });
  });
  known_.variables.leave(out_, scope);
  return direct ? *direct : out_.hold(out_.load(result));
}

void LoweringPass::play_game() {
  const SyntaxNode& code = source_.game();
  const auto site = standing_at(code);
  const FunctionValue game{&code, 0};
  const Operand defined = function_operand(game);
  if (look_up(code.text).type.functions != defined.type.functions)
    types_.refuse(ticked(code.text) + " is given another value further down; rename one of them");
  std::vector<Operand> arguments;
  for (const SyntaxNode& each : code[0].children) {
    const auto place = standing_at(each);
    if (passing_of(each) >= Passing::kRest)
      types_.refuse("the game's arguments are its parameters, and each needs a name of its own");
    std::optional<Operand> value = parameter(each.text, default_of(game, each));
    if (!value && each.text == "rng") value = function_operand({.library_name = "random"});
    if (!value)
      types_.refuse(
          fmt::format("`{0}` has no value; give it a default, or set it with `--set {0}=...`, "
                      "`[params]` or `[sweep]`",
                      each.text));
    arguments.push_back(*value);
  }
  inline_body(*defined.type.functions.begin(), arguments,
              [&](const Operand& value) { finish_game(out_, code, value, known_.measured); });
}

}  // namespace oddsmith::script

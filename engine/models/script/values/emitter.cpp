#include "models/script/values/emitter.h"

#include <algorithm>
#include <array>

#include "models/script/limits.h"
#include "models/script/values/representation.h"

namespace oddsmith::script {
namespace {

program::VariableId id_of(const Expression& variable) {
  return static_cast<program::VariableId>(variable->word);
}

Expression placeholder(const program::WordType& type, program::Word number) {
  return std::make_shared<const program::Node>(program::Node{Operation::kVariable, type, number});
}

/// What some statements may change.
class Changes {
 public:
  explicit Changes(const program::Statements& statements) { add(statements); }

  bool affect(const program::Node& node) const {
    if (node.operation == Operation::kVariable) return assigned_.contains(node.word);
    if (lists_ && (node.operation == Operation::kGet || node.operation == Operation::kLength))
      return true;
    return std::ranges::any_of(node.operands,
                               [&](const Expression& operand) { return affect(*operand); });
  }

 private:
  void add(const program::Statements& statements) {
    for (const program::Statement& statement : statements) {
      const Action action = statement.action;
      if (action == Action::kAssign) assigned_.insert(static_cast<program::Word>(statement.target));
      lists_ = lists_ || (action >= Action::kAppend && action <= Action::kExtend) ||
               action == Action::kShuffle;
      add(statement.body);
      add(statement.otherwise);
    }
  }

  std::set<program::Word> assigned_;
  bool lists_ = false;
};

}  // namespace

void Emitter::spend(std::size_t work) {
  work_ += work;
  if (work_ <= kMaxInlinedNodes) return;
  types.refuse(
      fmt::format("with every call written out, the script is beyond the limit of {} "
                  "steps; call helpers from a loop rather than from many places",
                  kMaxInlinedNodes));
}

Override<std::size_t> Emitter::descend() {
  spend();
  if (depth_ == kMaxInlinedDepth) {
    types.refuse(
        fmt::format("with every call written out, this is nested beyond the limit of {} "
                    "levels",
                    kMaxInlinedDepth));
  }
  return {depth_, depth_ + 1};
}

void Emitter::add(program::Statement statement) {
  ++added_;
  spend();
  if (!writing_) return;
  if (!statement.location.file) statement.location = types.location();
  const bool sets_int = statement.action == Action::kAssign || statement.action == Action::kDrawInt;
  if (sets_int && has_minus_sign(*statement.operands[0]))
    signed_.insert(static_cast<program::Word>(statement.target));
  builder_.add(std::move(statement));
}

bool Emitter::has_minus_sign(const program::Node& value) const {
  if (!value.type.is_int() || value.operation == Operation::kModulo ||
      value.operation == Operation::kAbs)
    return false;
  if (value.operation == Operation::kLiteral) return value.word < 0;
  if (value.operation == Operation::kVariable) return signed_.contains(value.word);
  return value.operation == Operation::kNegate ||
         std::ranges::any_of(value.operands,
                             [&](const Expression& operand) { return has_minus_sign(*operand); });
}

void Emitter::fail(const std::string& message) {
  add({.action = Action::kFail, .caption = program::fixed_caption(message)});
  throw DeadEnd();
}

void Emitter::fail(const std::string& message, const Operand& shown) {
  add({.action = Action::kFail, .caption = caption(message, shown)});
  throw DeadEnd();
}

void Emitter::require(const Expression& condition, const std::string& message) {
  branch(is_zero(condition), [&] { fail(message); });
}

program::Caption Emitter::caption(const std::string& message, const Operand& shown) {
  program::Caption caption;
  for (const Expression& word : shown.words) {
    caption.variables.push_back(
        id_of(word->operation == Operation::kVariable ? word : variable(word)));
  }
  // The table outlives the program: see CompiledScript.
  caption.format = [message, type = shown.type,
                    table = &types](std::span<const program::Datum> data) {
    return std::string(message).replace(message.rfind("{}"), 2, representation(*table, type, data));
  };
  return caption;
}

Expression Emitter::variable(const program::WordType& type) {
  return writing_ ? builder_.read(builder_.variable(type)) : placeholder(type, placeholders_++);
}

Expression Emitter::variable(const Expression& first_value) {
  Expression made_now = variable(first_value->type);
  assign(made_now, first_value);
  return made_now;
}

void Emitter::assign(const Expression& variable, const Expression& value) {
  add({.action = Action::kAssign, .target = id_of(variable), .operands = {value}});
}

Expression Emitter::hold(const Expression& word) {
  const bool is_variable = word->operation == Operation::kVariable;
  if (is_variable ? held_.contains(word->word) : word->operands.empty()) return word;
  if (is_constant({.words = {word}})) return word;
  Expression held = variable(word);
  held_.insert(held->word);
  return held;
}

Operand Emitter::hold(Operand value) {
  for (Expression& word : value.words) word = hold(word);
  return value;
}

Expression Emitter::share(const Expression& word) {
  return word->operands.empty() ? word : hold(word);
}

Operand Emitter::share(Operand value) {
  for (Expression& word : value.words) word = share(word);
  return value;
}

void Emitter::act(Action action, WordList operands, std::size_t index) {
  add({.action = action,
       .index = static_cast<std::uint32_t>(index),
       .operands = std::move(operands)});
}

Expression Emitter::produce(Action action, const program::WordType& type, WordList operands,
                            std::size_t index,
                            const std::function<program::Caption(const Expression&)>& tell) {
  Expression target = variable(type);
  held_.insert(target->word);
  add({.action = action,
       .target = id_of(target),
       .index = static_cast<std::uint32_t>(index),
       .operands = std::move(operands),
       .caption = tell ? std::optional(tell(target)) : std::nullopt});
  return target;
}

Operand Emitter::get(const Expression& list, const Expression& position, const PythonType& type,
                     std::size_t first) {
  if (type.kinds == 0) fail("IndexError: the list is empty");
  Operand value{type};
  for (const program::WordType& word : types.layout(type)) {
    value.words.push_back(writing_ ? program::get(list, position, first++, types.location())
                                   : placeholder(word, placeholders_++));
  }
  if (value.words.empty() && writing_) hold(program::get(list, position, 0, types.location()));
  return value;
}

Operand Emitter::element(const Operand& container, const Expression& position) {
  return get(container.reference(), position, PythonType(types[container.type].element));
}

bool Emitter::run(const Code& code) {
  try {
    if (code) code();
  } catch (const DeadEnd&) {
    flow = nullptr;
  }
  return flow != nullptr;
}

Emitter::Fragment Emitter::collect(const Code& code) {
  const auto level = descend();
  const Override<std::size_t> count(added_, 0);
  program::Statements statements = builder_.collect([&] { run(code); });
  return {std::move(statements), added_ == 0};
}

void Emitter::add(Fragment fragment) {
  if (!fragment.is_empty) ++added_;
  for (program::Statement& statement : fragment.statements) builder_.add(std::move(statement));
  if (!flow) throw DeadEnd();
}

void Emitter::add(Fragment fragment, std::span<Operand> earlier) {
  if (!fragment.is_empty) spend(earlier.size() / 16);
  if (!fragment.statements.empty() && !earlier.empty()) {
    const Changes changes(fragment.statements);
    for (Operand& operand : earlier) {
      for (Expression& word : operand.words) word = changes.affect(*word) ? hold(word) : word;
    }
  }
  add(std::move(fragment));
}

void Emitter::branch(const Expression& condition, const Code& then, const Code& otherwise) {
  if (const auto known = int_value(condition)) {
    if (const Code& taken = *known != 0 ? then : otherwise) taken();
    return;
  }
  const BindingsAt before = flow;
  Fragment first = collect(then);
  const BindingsAt after_first = std::exchange(flow, before);
  Fragment second = collect(otherwise);
  flow = merged(after_first, flow);
  add({.action = Action::kIf,
       .operands = {condition},
       .body = std::move(first.statements),
       .otherwise = std::move(second.statements)});
  if (!flow) throw DeadEnd();
}

void Emitter::block(const std::function<void(Label)>& body) {
  const Label label = builder_.new_label();
  Fragment inside = collect([&] { body(label); });
  const auto exit = exits_.extract(label);
  if (exit.empty()) return add(std::move(inside));
  flow = merged(flow, exit.mapped());
  add({.action = Action::kBlock, .index = label, .body = std::move(inside.statements)});
}

void Emitter::loop(const std::function<void(Label)>& body) {
  const Label label = builder_.new_label();
  const Override<std::size_t> deeper(loops_, loops_ + 1);
  BackEdges& back = back_edges_[types.site];
  const BindingsAt head = flow = at_loop_head(flow, back);
  Fragment inside = collect([&] { body(label); });
  if (flow && add_back_edge(back, *head, *flow)) types.note_growth();
  add({.action = Action::kLoop, .index = label, .body = std::move(inside.statements)});
  const auto exit = exits_.extract(label);
  if (exit.empty()) throw DeadEnd();
  flow = exit.mapped();
}

void Emitter::count_up(const Expression& first, const Expression& limit,
                       const std::function<void(const Expression&)>& body) {
  const Expression counter = variable(first);
  held_.insert(counter->word);
  loop([&](Label done) {
    leave_if(is_zero(op(Operation::kLess, counter, limit)), done);
    body(counter);
    assign(counter, plus(counter, 1));
  });
}

void Emitter::leave(Label label) {
  exits_[label] = merged(exits_[label], flow);
  act(Action::kBreak, {}, label);
  throw DeadEnd();
}

void Emitter::leave_if(const Expression& condition, Label label) {
  branch(condition, [&] { leave(label); });
}

Operand Emitter::select(const Expression& condition, const Computation& a, const Computation& b) {
  if (const auto known = int_value(condition)) return *known != 0 ? a() : b();
  const BindingsAt before = flow;
  std::array<Operand, 2> values;
  std::array<Fragment, 2> sides;
  std::array<BindingsAt, 2> ends;
  PythonType type;
  for (std::size_t i = 0; i < 2; ++i) {
    flow = before;
    sides[i] = collect([&] { values[i] = i == 0 ? a() : b(); });
    ends[i] = flow;
    if (values[i].transient) {
      types.refuse(
          fmt::format("{} cannot stand here; wrap it in `list(...)`", values[i].transient->what));
    }
    type = types.join(type, values[i].type);
  }
  Operand result{type};
  if (sides[0].is_empty && sides[1].is_empty && ends[0] && ends[1]) {
    flow = merged(ends[0], ends[1]);
    std::array<WordList, 2> words;
    const Fragment conversion = collect([&] {
      words = {convert(values[0], type), convert(values[1], type)};
    });
    if (conversion.is_empty) {
      if (type.is(kBoolKind) && int_value(words[1][0]) == 0)
        return boolean(op(Operation::kAnd, condition, words[0][0]));
      if (type.is(kBoolKind) && int_value(words[0][0]) == 1)
        return boolean(op(Operation::kOr, condition, words[1][0]));
      const Expression test = words[0].size() == 1 ? condition : hold(condition);
      for (std::size_t i = 0; i < words[0].size(); ++i) {
        result.words.push_back(op(Operation::kSelect, test, words[0][i], words[1][i]));
      }
      return result;
    }
  }
  for (const program::WordType& word : types.layout(type)) {
    held_.insert(result.words.emplace_back(variable(word))->word);
  }
  const auto side = [&](std::size_t i) {
    flow = ends[i];
    add(std::move(sides[i]));
    const WordList words = convert(values[i], type);
    for (std::size_t w = 0; w < words.size(); ++w) assign(result.words[w], words[w]);
  };
  flow = before;
  branch(
      condition, [&] { side(0); }, [&] { side(1); });
  return result;
}

Expression Emitter::and_then(const Expression& condition,
                             const std::function<Expression()>& second) {
  const Computation if_true = [&] { return boolean(second()); };
  return select(condition, if_true, [] { return known_boolean(false); }).number();
}

Operand Emitter::dispatch(const Operand& value, const std::function<Operand(const Operand&)>& use) {
  for (const Kinds kinds : {kNumberKinds, kTextKind, kFunctionKind, kTupleKind, kContainerKind}) {
    if (!value.type.may_be(kinds) || value.type.is(kinds)) continue;
    const Operand shared = share(value);
    return select(
        has_kind(shared, kinds), [&] { return use(narrowed(shared, kinds)); },
        [&] { return dispatch(narrowed(shared, ~kinds), use); });
  }
  return use(value);
}

}  // namespace oddsmith::script

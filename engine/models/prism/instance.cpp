#include "models/prism/instance.h"

#include <algorithm>
#include <set>

#include "base/numbers.h"
#include "base/text.h"

namespace oddsmith::prism {
namespace {

constexpr std::size_t kMaxNodesBound = 4'000'000;
constexpr std::size_t kMaxVariables = 2000;
constexpr std::size_t kMaxInitialValuesTried = 200'000'000;

const std::string& renamed(const std::string& name, const Renaming& renaming) {
  const auto found = renaming.find(name);
  return found != renaming.end() ? found->second : name;
}

const ModuleDeclaration& source_of(const ModuleDeclaration& module, const ModelFile& file) {
  if (module.copy_of.empty()) return module;
  const auto source = std::ranges::find(file.modules, module.copy_of, &ModuleDeclaration::name);
  if (source != file.modules.end() && source->copy_of.empty()) return *source;
  throw InputError(module.location, "{} is no module that is written out, so it cannot be copied",
                   ticked(module.copy_of));
}

/// Calls `visit` with each variable, its renaming and its module, in the order of a state.
template <typename Visit>
void for_each_variable(const ModelFile& file, Visit visit) {
  for (const VariableDeclaration& variable : file.globals)
    visit(variable, Renaming(), file.modules.size());
  for (std::size_t m = 0; m < file.modules.size(); ++m) {
    for (const VariableDeclaration& variable : source_of(file.modules[m], file).variables)
      visit(variable, file.modules[m].renaming, m);
  }
}

/// One more than the position of the last variable that it reads.
std::size_t variables_needed(const StateExpr& bound) {
  std::size_t needed =
      bound->op == Operator::kVariable ? static_cast<std::size_t>(bound->value) + 1 : 0;
  for (const StateExpr& operand : bound->operands)
    needed = std::max(needed, variables_needed(operand));
  return needed;
}

/// Synchronised commands update a state together, so they must not write the same global.
void check_no_shared_update(const Synchronisation& together,
                            std::span<const BoundVariable> variables) {
  std::map<double, const void*> writers;
  for (const auto& part : together.parts) {
    for (const GuardedCommand& command : part) {
      for (const WeightedUpdate& outcome : command.outcomes) {
        for (const VariableUpdate& update : outcome.updates) {
          if (writers.emplace(update.variable->value, &part).first->second == &part) continue;
          throw InputError(command.location, "two modules update {} under the action {}",
                           ticked(variables[static_cast<std::size_t>(update.variable->value)].name),
                           ticked(together.action));
        }
      }
    }
  }
}

}  // namespace

/// Binds names under one renaming. As in PRISM, a formula is expanded first and then renamed.
class Instance::NameBinder {
 public:
  NameBinder(const Instance& instance, const Renaming& renaming, std::size_t depth = 0)
      : instance_(instance), renaming_(renaming), depth_(depth) {}

  StateExpr bind(const StateExpr& parsed, ValueType type) {
    StateExpr bound = bind(parsed);
    if (bound->type != type) require_type(at(*bound, parsed->location), type);
    return bound;
  }

  StateExpr bind(const StateExpr& parsed) {
    if (++instance_.nodes_bound_ > kMaxNodesBound) {
      throw InputError(parsed->location,
                       "with its formulas written out, the model passes the limit of {} terms",
                       with_commas(kMaxNodesBound));
    }
    if (++depth_ > kMaxExprDepth + 1)
      throw InputError(parsed->location, "this is defined by itself, or nested too deeply");
    StateExpr bound = parsed;
    if (parsed->op == Operator::kName) {
      bound = at(*name(*parsed), parsed->location);
    } else if (parsed->op == Operator::kLabel) {
      bound = label(*parsed);
    } else if (parsed->op != Operator::kLiteral) {
      std::vector<StateExpr> operands;
      for (const StateExpr& operand : parsed->operands) operands.push_back(bind(operand));
      bound = typed_node(parsed->op, std::move(operands), parsed->location);
    }
    --depth_;
    return bound;
  }

  double constant(const StateExpr& parsed, ValueType type) {
    const StateExpr bound = bind(parsed, type);
    if (variables_needed(bound) > 0)
      throw InputError(parsed->location, "this must be constant, but reads a variable");
    return value_of(*bound);
  }

 private:
  static StateExpr at(StateExprNode node, const Location& location) {
    node.location = location;
    return std::make_shared<StateExprNode>(std::move(node));
  }

  StateExpr name(const StateExprNode& use) {
    const auto& definitions = instance_.file_.definitions;
    const auto formula = definitions.find(use.name);
    if (formula != definitions.end() && !formula->second.is_constant)
      return bind(formula->second.value);
    const std::string& name = renamed(use.name, renaming_);
    const auto variable = instance_.positions_.find(name);
    if (variable != instance_.positions_.end()) return instance_.variables_[variable->second].read;
    const auto found = definitions.find(name);
    if (found == definitions.end()) {
      std::vector<std::string> known = variable_names(instance_.file_);
      for (const auto& definition : definitions) known.push_back(definition.first);
      throw InputError(use.location, "there is no variable, constant or formula {}; {}",
                       ticked(name), suggestion(name, known));
    }
    const Definition& definition = found->second;
    const Renaming none;
    NameBinder outside(instance_, none, depth_);
    if (!definition.is_constant) return outside.bind(definition.value);
    return literal_of(definition.type, definition.value
                                           ? outside.constant(definition.value, definition.type)
                                           : given(name, definition));
  }

  double given(const std::string& name, const Definition& definition) const {
    const auto found = instance_.constants_.find(name);
    if (found == instance_.constants_.end()) {
      throw InputError(
          definition.location,
          "the constant {} has no value; give it one in `[params]`, `[sweep]` or `--set`",
          ticked(name));
    }
    const double value = found->second;
    const bool is_int = definition.type == ValueType::kInt;
    if (definition.type == ValueType::kDouble ||
        (is_int ? is_whole(value) : value == 0 || value == 1))
      return value;
    throw InputError(definition.location, "the constant {} is {}, but is given {}", ticked(name),
                     is_int ? "an int" : "a bool", readable(value));
  }

  StateExpr label(const StateExprNode& use) {
    if (use.name == "init") return join_all(Operator::kAnd, instance_.initial_);
    if (use.name == "deadlock") return deadlock();
    const auto found = instance_.file_.labels.find(use.name);
    if (found == instance_.file_.labels.end())
      throw InputError(use.location, "there is no label {}", ticked(use.name));
    return bind(found->second.value, ValueType::kBool);
  }

  StateExpr deadlock() const {
    std::vector<StateExpr> enabled;
    for (const Synchronisation& together : instance_.synchronisations_) {
      std::vector<StateExpr> parts;
      for (const auto& part : together.parts) {
        std::vector<StateExpr> guards(part.size());
        std::ranges::transform(part, guards.begin(), &GuardedCommand::guard);
        parts.push_back(join_all(Operator::kOr, guards));
      }
      enabled.push_back(join_all(Operator::kAnd, parts));
    }
    return typed_node(Operator::kNot, {join_all(Operator::kOr, enabled)}, {});
  }

  const Instance& instance_;
  const Renaming& renaming_;
  std::size_t depth_;
};

std::vector<std::string> variable_names(const ModelFile& file) {
  std::vector<std::string> names;
  for_each_variable(
      file, [&](const VariableDeclaration& variable, const Renaming& renaming, std::size_t) {
        if (names.size() == kMaxVariables)
          throw InputError(variable.location, "the model passes the limit of {} variables",
                           with_commas(kMaxVariables));
        names.push_back(renamed(variable.name, renaming));
      });
  return names;
}

Instance::Instance(const ModelFile& file, ConstantValues constants)
    : file_(file), constants_(std::move(constants)) {
  for_each_variable(file, [&](const auto&... variable) { declare(variable...); });
  auto next = variables_.begin();
  for_each_variable(file, [&](const VariableDeclaration& written, const Renaming& renaming,
                              std::size_t) { set_bounds(written, renaming, *next++); });
  if (file.initial) initial_ = conjuncts_of(bind(file.initial, ValueType::kBool));
  for (std::size_t m = 0; m < file.modules.size(); ++m)
    add_commands(source_of(file.modules[m], file), file.modules[m].renaming, m);
  for (const Synchronisation& together : synchronisations_)
    check_no_shared_update(together, variables_);
}

StateExpr Instance::bind(const StateExpr& parsed, ValueType type) const {
  return NameBinder(*this, {}).bind(parsed, type);
}

double Instance::constant(const StateExpr& parsed, ValueType type) const {
  return NameBinder(*this, {}).constant(parsed, type);
}

RewardStructure Instance::rewards(std::size_t structure) const {
  RewardStructure rewards = file_.rewards[structure];
  for (RewardItem& item : rewards.items) {
    if (!item.action.empty() &&
        std::ranges::count(synchronisations_, item.action, &Synchronisation::action) == 0) {
      throw InputError(item.guard->location, "no command has the action {}", ticked(item.action));
    }
    item.guard = bind(item.guard, ValueType::kBool);
    item.value = bind(item.value, ValueType::kDouble);
  }
  return rewards;
}

void Instance::declare(const VariableDeclaration& variable, const Renaming& renaming,
                       std::size_t module) {
  const std::string& name = renamed(variable.name, renaming);
  if (file_.definitions.contains(name) || !positions_.emplace(name, variables_.size()).second) {
    throw InputError(renaming.empty() ? variable.location : file_.modules[module].location,
                     "the name {} is declared twice", ticked(name));
  }
  const StateExprNode read{.op = Operator::kVariable,
                           .type = variable.type,
                           .value = static_cast<double>(variables_.size())};
  variables_.push_back(
      {.name = name, .read = std::make_shared<StateExprNode>(read), .module = module});
}

void Instance::set_bounds(const VariableDeclaration& written, const Renaming& renaming,
                          BoundVariable& variable) {
  NameBinder binder(*this, renaming);
  const bool is_bool = written.type == ValueType::kBool;
  variable.low = is_bool ? 0 : -kInfinity;
  variable.high = is_bool ? 1 : kInfinity;
  if (written.low) variable.low = binder.constant(written.low, ValueType::kInt);
  if (written.high) variable.high = binder.constant(written.high, ValueType::kInt);
  if (file_.initial && (written.initial || std::isinf(variable.low))) {
    throw InputError(
        written.location,
        "beside `init ... endinit`, a variable needs a range and no `init` of its own");
  }
  const double initial = written.initial ? binder.constant(written.initial, written.type)
                         : written.low   ? variable.low
                                         : 0;
  if (initial < variable.low || initial > variable.high) {
    throw InputError(written.location, "{} starts at {}, outside its range from {} to {}",
                     ticked(variable.name), initial, variable.low, variable.high);
  }
  initial_.push_back(typed_node(
      Operator::kEqual, {variable.read, literal_of(written.type, initial)}, written.location));
}

GuardedCommand Instance::bind_command(GuardedCommand command, const Renaming& renaming,
                                      std::size_t module) const {
  NameBinder binder(*this, renaming);
  command.action = renamed(command.action, renaming);
  command.guard = binder.bind(command.guard, ValueType::kBool);
  for (WeightedUpdate& outcome : command.outcomes) {
    outcome.probability = binder.bind(outcome.probability, ValueType::kDouble);
    std::set<double> written;
    for (VariableUpdate& update : outcome.updates) {
      const std::string name = ticked(renamed(update.variable->name, renaming));
      update.variable = binder.bind(update.variable);
      const StateExprNode& target = *update.variable;
      if (target.op != Operator::kVariable)
        throw InputError(target.location, "{} is no variable", name);
      const std::size_t owner = variables_[static_cast<std::size_t>(target.value)].module;
      if (owner != module && owner < file_.modules.size())
        throw InputError(target.location, "only its own module may update {}", name);
      if (!written.insert(target.value).second)
        throw InputError(target.location, "{} is updated twice", name);
      update.value = binder.bind(update.value, target.type);
    }
  }
  return command;
}

void Instance::add_commands(const ModuleDeclaration& source, const Renaming& renaming,
                            std::size_t module) {
  std::map<std::string, std::size_t> joined;  // By action: the synchronisation.
  for (const GuardedCommand& written : source.commands) {
    GuardedCommand command = bind_command(written, renaming, module);
    const std::string action = command.action;
    if (!joined.contains(action)) {
      const auto known =
          action.empty() ? synchronisations_.end()
                         : std::ranges::find(synchronisations_, action, &Synchronisation::action);
      joined[action] = static_cast<std::size_t>(known - synchronisations_.begin());
      if (known == synchronisations_.end()) synchronisations_.push_back({action});
      synchronisations_[joined[action]].parts.emplace_back();
    }
    synchronisations_[joined[action]].parts.back().push_back(std::move(command));
  }
}

std::vector<std::vector<std::int64_t>> Instance::initial_states(std::size_t most) const {
  // Backtracking over the variables: each condition is tested as soon as its own are set, and
  // `x = 3` leaves just one value to try.
  std::vector<std::vector<StateExpr>> tests(variables_.size() + 1);
  std::vector<std::pair<double, double>> ranges;
  for (const BoundVariable& variable : variables_) ranges.emplace_back(variable.low, variable.high);
  for (const StateExpr& condition : initial_) {
    tests[variables_needed(condition)].push_back(condition);
    const auto& sides = condition->operands;
    if (condition->op != Operator::kEqual || sides[0]->op != Operator::kVariable ||
        sides[1]->op != Operator::kLiteral)
      continue;
    auto& [low, high] = ranges[static_cast<std::size_t>(sides[0]->value)];
    low = std::max(low, std::ceil(sides[1]->value));
    high = std::min(high, sides[1]->value);
  }
  std::vector<std::vector<std::int64_t>> states;
  std::vector<std::int64_t> state;
  std::size_t tried = 0;
  const auto extend = [&](const auto& self) -> void {
    if (++tried > kMaxInitialValuesTried || states.size() > most)
      throw TooLarge("`init ... endinit` spans too many states");
    if (std::ranges::any_of(tests[state.size()],
                            [&](const StateExpr& test) { return value_of(*test, state) == 0; }))
      return;
    if (state.size() == variables_.size()) return states.push_back(state);
    const auto [low, high] = ranges[state.size()];
    if (!(low <= high)) return;
    for (state.push_back(static_cast<std::int64_t>(low)); static_cast<double>(state.back()) <= high;
         ++state.back())
      self(self);
    state.pop_back();
  };
  extend(extend);
  if (states.empty()) throw InputError(file_.initial->location, "no state meets this `init`");
  return states;
}

}  // namespace oddsmith::prism

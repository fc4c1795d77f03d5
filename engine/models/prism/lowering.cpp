#include "models/prism/lowering.h"

#include <algorithm>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "program/builder.h"

namespace oddsmith::prism {
namespace {

using program::Action;
using program::as_real;
using program::Expression;
using program::int_literal;
using program::operate;
using program::Operation;
using program::real_literal;
using program::VariableId;

/// The operators that are one operation of a program.
const std::map<Operator, Operation> kSameOperation{{Operator::kIf, Operation::kSelect},
                                                   {Operator::kAnd, Operation::kAnd},
                                                   {Operator::kOr, Operation::kOr},
                                                   {Operator::kNot, Operation::kNot},
                                                   {Operator::kIff, Operation::kEqual},
                                                   {Operator::kEqual, Operation::kEqual},
                                                   {Operator::kLess, Operation::kLess},
                                                   {Operator::kLessEqual, Operation::kLessEqual},
                                                   {Operator::kAdd, Operation::kAdd},
                                                   {Operator::kSubtract, Operation::kSubtract},
                                                   {Operator::kMultiply, Operation::kMultiply},
                                                   {Operator::kNegate, Operation::kNegate},
                                                   {Operator::kPower, Operation::kPower},
                                                   {Operator::kMin, Operation::kMin},
                                                   {Operator::kMax, Operation::kMax},
                                                   {Operator::kFloor, Operation::kFloor},
                                                   {Operator::kCeil, Operation::kCeil}};

/// A command, with the parts of its guard that are still to be tested.
struct Candidate {
  const GuardedCommand* command;
  std::vector<StateExpr> tests;
};
using Candidates = std::vector<Candidate>;

/// The variable and the value of a test such as `x = 3`.
std::optional<std::pair<std::size_t, std::int64_t>> pinned_by(const StateExpr& test) {
  const auto& sides = test->operands;
  if (test->op != Operator::kEqual || sides[0]->op != Operator::kVariable ||
      sides[1]->op != Operator::kLiteral || sides[1]->type == ValueType::kDouble)
    return std::nullopt;
  return {{static_cast<std::size_t>(sides[0]->value), static_cast<std::int64_t>(sides[1]->value)}};
}

/// The variable that most guards begin by pinning, if several do.
std::optional<std::size_t> best_index(const Candidates& candidates) {
  std::map<std::size_t, std::size_t> uses;
  for (const Candidate& candidate : candidates) {
    for (const StateExpr& test : candidate.tests) {
      if (const auto pin = pinned_by(test)) ++uses[pin->first];
    }
  }
  const auto best = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; });
  return best != uses.end() && best->second > 1 ? std::optional(best->first) : std::nullopt;
}

class StepWriter {
 public:
  StepWriter(const Instance& instance, std::span<const RewardStructure> rewards)
      : instance_(instance), rewards_(rewards) {
    for (const BoundVariable& variable : instance.variables()) {
      now_.push_back(code_.variable(program::int_type(), variable.name));
      next_.push_back(code_.variable(program::int_type()));
    }
  }

  std::shared_ptr<const program::Program> write(State start,
                                                const std::optional<Stopping>& stopping,
                                                const StateExpr& absorbing) && {
    program::Program& whole = code_.program();
    whole.counter_count = 1 + rewards_.size();
    whole.ending_count = stopping ? 2 : 0;
    whole.observed = now_;
    whole.moves_are_passes = !stopping;
    if (instance_.file().is_mdp) whole.aim = Objective{};
    code_.locate(instance_.file().location);
    for (std::size_t v = 0; v < now_.size(); ++v) code_.assign(now_[v], int_literal(start[v]));
    code_.loop([&](Label pass) {
      if (stopping) stop_if_over(*stopping);
      code_.act(Action::kTurn, {real_literal(1)});
      if (absorbing)
        code_.branch(lowered(absorbing), [&] { code_.act(Action::kContinue, {}, pass); });
      add_rewards([](const RewardItem& item) { return !item.of_transition; });
      step(pass);
      if (stopping && std::isinf(stopping->last_step)) finish(kMissed);
    });
    return std::move(code_).finish();
  }

 private:
  using Label = program::ProgramBuilder::Label;
  using Visit = std::function<void(const GuardedCommand&)>;
  using Branches = std::vector<std::pair<std::int64_t, std::function<void()>>>;

  VariableId new_int(std::int64_t value) {
    const VariableId variable = code_.variable(program::int_type());
    code_.assign(variable, int_literal(value));
    return variable;
  }
  void change(VariableId variable, Operation operation, const Expression& by) {
    code_.assign(variable, operate(operation, {code_.read(variable), by}));
  }
  void finish(EndingId ending) {
    code_.act(Action::kFinish, {int_literal(static_cast<std::int64_t>(index(ending)))});
  }

  void stop_if_over(const Stopping& stopping) {
    code_.branch(lowered(stopping.target), [&] { finish(kReached); });
    code_.branch(
        lowered(stopping.holding), [] {}, [&] { finish(kMissed); });
    if (std::isinf(stopping.last_step)) return;
    const VariableId steps = code_.variable(program::int_type());
    const Expression last = int_literal(static_cast<std::int64_t>(stopping.last_step));
    code_.branch(operate(Operation::kLessEqual, {last, code_.read(steps)}),
                 [&] { finish(kMissed); });
    change(steps, Operation::kAdd, int_literal(1));
  }

  /// Goes on with the next pass, unless no command is enabled.
  void step(Label pass) {
    const VariableId total = new_int(0);
    std::vector<VariableId> ways;
    for (const Synchronisation& together : instance_.synchronisations()) {
      ways.push_back(count_ways(together));
      change(total, Operation::kAdd, code_.read(ways.back()));
    }
    const VariableId pick = new_int(0);
    code_.branch(operate(Operation::kLess, {int_literal(1), code_.read(total)}), [&] {
      const Expression last = operate(Operation::kSubtract, {code_.read(total), int_literal(1)});
      code_.assign(
          pick, instance_.file().is_mdp
                    ? code_.produce(Action::kChoose, program::int_type(),
                                    {code_.read(total), int_literal(0)})
                    : code_.produce(Action::kDrawInt, program::int_type(), {int_literal(0), last}));
    });
    for (std::size_t s = 0; s < ways.size(); ++s) {
      code_.branch(code_.read(ways[s]), [&] {
        code_.branch(operate(Operation::kLess, {code_.read(pick), code_.read(ways[s])}), [&] {
          take(instance_.synchronisations()[s], pick);
          code_.act(Action::kContinue, {}, pass);
        });
        change(pick, Operation::kSubtract, code_.read(ways[s]));
      });
    }
  }

  VariableId count_enabled(const std::vector<GuardedCommand>& commands) {
    const VariableId count = new_int(0);
    for_each_enabled(
        commands, [&](const GuardedCommand&) { change(count, Operation::kAdd, int_literal(1)); });
    return count;
  }

  /// The product of the modules' counts of enabled commands.
  VariableId count_ways(const Synchronisation& together) {
    const VariableId ways = count_enabled(together.parts[0]);
    for (const auto& part : std::span(together.parts).subspan(1)) {
      code_.branch(code_.read(ways),
                   [&] { change(ways, Operation::kMultiply, code_.read(count_enabled(part))); });
    }
    return ways;
  }

  /// Applies combination number `pick`, whose digits are the modules' commands.
  void take(const Synchronisation& together, VariableId pick) {
    add_rewards([&](const RewardItem& item) {
      return item.of_transition && item.action == together.action;
    });
    const bool is_alone = together.parts.size() == 1;
    const std::set<std::size_t> written = is_alone ? std::set<std::size_t>() : written_by(together);
    for (const std::size_t v : written) code_.assign(next_[v], code_.read(now_[v]));
    for (std::size_t m = 0; m < together.parts.size(); ++m) {
      const VariableId skipped = is_alone ? pick : new_int(0);
      if (!is_alone) {
        code_.branch(code_.read(pick), [&] {
          const Expression enabled = code_.read(count_enabled(together.parts[m]));
          code_.assign(skipped, operate(Operation::kModulo, {code_.read(pick), enabled}));
          change(pick, Operation::kFloorDivide, enabled);
        });
      }
      code_.block([&](Label done) {
        for_each_enabled(together.parts[m], [&](const GuardedCommand& command) {
          code_.branch(
              code_.read(skipped), [&] { change(skipped, Operation::kSubtract, int_literal(1)); },
              [&] {
                apply(command, is_alone);
                code_.act(Action::kBreak, {}, done);
              });
        });
      });
    }
    for (const std::size_t v : written) code_.assign(now_[v], code_.read(next_[v]));
  }

  static std::set<std::size_t> written_by(const Synchronisation& together) {
    std::set<std::size_t> written;
    for (const auto& part : together.parts) {
      for (const GuardedCommand& command : part) {
        for (const WeightedUpdate& outcome : command.outcomes) {
          for (const VariableUpdate& update : outcome.updates)
            written.insert(static_cast<std::size_t>(update.variable->value));
        }
      }
    }
    return written;
  }

  /// Leaves the new values in `next_`, and if `at_once` in `now_` too.
  void apply(const GuardedCommand& command, bool at_once) {
    code_.locate(command.location);
    code_.add({.action = Action::kNote,
               .caption = program::fixed_caption(
                   fmt::format("[{}] on line {}", command.action, command.location.line))});
    std::vector<Expression> chances;
    for (const WeightedUpdate& outcome : command.outcomes)
      chances.push_back(as_real(lowered(outcome.probability)));
    const auto write_outcome = [&](std::size_t number) {
      const std::vector<VariableUpdate>& updates = command.outcomes[number].updates;
      for (const VariableUpdate& update : updates) assign_in_range(update);
      if (!at_once) return;
      for (const VariableUpdate& update : updates) {
        const auto v = static_cast<std::size_t>(update.variable->value);
        code_.assign(now_[v], code_.read(next_[v]));
      }
    };
    const StateExprNode& first = *command.outcomes[0].probability;
    if (chances.size() == 1 && first.op == Operator::kLiteral && first.value == 1)
      return write_outcome(0);
    code_.dispatch(code_.produce(Action::kDrawCase, program::int_type(), chances, chances.size()),
                   chances.size(), write_outcome);
  }

  void assign_in_range(const VariableUpdate& update) {
    const auto v = static_cast<std::size_t>(update.variable->value);
    const BoundVariable& variable = instance_.variables()[v];
    code_.locate(update.variable->location);
    const Expression value = lowered(update.value);
    code_.assign(next_[v], value);
    if (update.value->type == ValueType::kBool || std::isinf(variable.low)) return;
    const Expression tested = program::int_value(value) ? value : code_.read(next_[v]);
    const Expression outside = operate(
        Operation::kOr,
        {operate(Operation::kLess, {tested, int_literal(static_cast<std::int64_t>(variable.low))}),
         operate(Operation::kLess,
                 {int_literal(static_cast<std::int64_t>(variable.high)), tested})});
    const std::string range = fmt::format("{} has the range from {} to {}, but would become ",
                                          ticked(variable.name), variable.low, variable.high);
    code_.branch(outside, [&] {
      code_.fail({{next_[v]}, [range](std::span<const program::Datum> values) {
                    return range + program::plain_text(values[0]);
                  }});
    });
  }

  template <typename Applies>
  void add_rewards(Applies applies) {
    for (std::size_t r = 0; r < rewards_.size(); ++r) {
      for (const RewardItem& item : rewards_[r].items) {
        if (!applies(item)) continue;
        code_.locate(item.value->location);
        code_.branch(lowered(item.guard), [&] {
          const Expression amount = code_.hold(as_real(lowered(item.value)));
          if (item.value->op != Operator::kLiteral || item.value->value < 0) {
            code_.branch(operate(Operation::kLess, {amount, real_literal(0)}), [&] {
              code_.fail(program::fixed_caption("a reward must not be negative"));
            });
          }
          code_.act(Action::kCount, {amount}, r + 1);
        });
      }
    }
  }

  void for_each_enabled(const std::vector<GuardedCommand>& commands, const Visit& visit) {
    Candidates candidates;
    for (const GuardedCommand& command : commands)
      candidates.push_back({&command, conjuncts_of(command.guard)});
    test_guards(std::move(candidates), visit);
  }

  /// A decision tree on the tests `variable = constant`, so that most guards are never looked at.
  void test_guards(Candidates candidates, const Visit& visit) {
    while (const std::optional<std::size_t> variable = best_index(candidates)) {
      std::map<std::int64_t, Candidates> by_value;
      for (Candidate& candidate : std::exchange(candidates, {})) {
        const auto test = std::ranges::find_if(candidate.tests, [&](const StateExpr& one) {
          const auto pin = pinned_by(one);
          return pin && pin->first == variable;
        });
        const bool is_pinned = test != candidate.tests.end();
        Candidates& group = is_pinned
                                ? by_value[static_cast<std::int64_t>((*test)->operands[1]->value)]
                                : candidates;
        if (is_pinned) candidate.tests.erase(test);
        group.push_back(std::move(candidate));
      }
      const Expression key = code_.read(now_[*variable]);
      Branches branches;
      for (auto& entry : by_value) {
        branches.emplace_back(entry.first, [&] {
          code_.branch(operate(Operation::kEqual, {key, int_literal(entry.first)}),
                       [&] { test_guards(std::move(entry.second), visit); });
        });
      }
      search(key, branches);
    }
    for (const Candidate& candidate : candidates) {
      code_.branch(lowered(join_all(Operator::kAnd, candidate.tests)),
                   [&] { visit(*candidate.command); });
    }
  }

  /// Binary search for the last branch whose value is at most `key`, or else the first.
  void search(const Expression& key, std::span<const Branches::value_type> branches) {
    if (branches.size() == 1) return branches[0].second();
    const std::size_t half = branches.size() / 2;
    code_.branch(
        operate(Operation::kLess, {key, int_literal(branches[half].first)}),
        [&] { search(key, branches.first(half)); }, [&] { search(key, branches.subspan(half)); });
  }

  Expression lowered(const StateExpr& bound) const {
    if (bound->op == Operator::kVariable)
      return code_.read(now_[static_cast<std::size_t>(bound->value)]);
    if (bound->op == Operator::kLiteral) {
      return bound->type == ValueType::kDouble
                 ? real_literal(bound->value)
                 : int_literal(static_cast<std::int64_t>(bound->value));
    }
    const auto is_double = [](const StateExpr& one) { return one->type == ValueType::kDouble; };
    const bool in_reals = is_double(bound) || bound->op >= Operator::kFloor ||
                          std::ranges::any_of(bound->operands, is_double);
    std::vector<Expression> operands;
    for (const StateExpr& operand : bound->operands) {
      operands.push_back(in_reals && operand->type != ValueType::kBool ? as_real(lowered(operand))
                                                                       : lowered(operand));
    }
    return computed(*bound, operands);
  }

  static Expression computed(const StateExprNode& node, const std::vector<Expression>& operands) {
    const auto of = [&](Operation operation, std::vector<Expression> arguments) {
      return operate(operation, std::move(arguments), node.location);
    };
    switch (node.op) {
      case Operator::kDivide: {
        Expression quotient = of(Operation::kDivide, operands);
        if (node.operands[1]->op == Operator::kLiteral && node.operands[1]->value != 0)
          return quotient;
        // PRISM divides by 0 as IEEE 754 does.
        return of(Operation::kSelect,
                  {of(Operation::kEqual, {operands[1], real_literal(0)}),
                   of(Operation::kMultiply, {operands[0], real_literal(kInfinity)}), quotient});
      }
      case Operator::kLog:
        return of(Operation::kDivide,
                  {of(Operation::kLog, {operands[0]}), of(Operation::kLog, {operands[1]})});
      case Operator::kRound:
        return of(Operation::kFloor, {of(Operation::kAdd, {operands[0], real_literal(0.5)})});
      // A negative modulus is as much a fault as 0.
      case Operator::kMod:
        return of(Operation::kModulo,
                  {operands[0], of(Operation::kMax, {operands[1], int_literal(0)})});
      default:
        return of(kSameOperation.at(node.op), operands);
    }
  }

  const Instance& instance_;
  std::span<const RewardStructure> rewards_;
  program::ProgramBuilder code_;
  std::vector<VariableId> now_;
  std::vector<VariableId> next_;  ///< Updates all read the state as it was.
};

}  // namespace

std::shared_ptr<const program::Program> lower(const Instance& instance, State start,
                                              std::span<const RewardStructure> rewards,
                                              const std::optional<Stopping>& stopping,
                                              const StateExpr& absorbing) {
  return StepWriter(instance, rewards).write(start, stopping, absorbing);
}

}  // namespace oddsmith::prism

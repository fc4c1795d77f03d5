#include "models/rules/rules_program.h"

#include <algorithm>

#include "base/text.h"
#include "models/rules/rule_faults.h"
#include "program/lowering.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

using program::Action;
using program::Expression;
using program::int_literal;
using program::operate;
using program::Operation;
using program::VariableId;

Expression position_literal(std::size_t position) {
  return int_literal(static_cast<std::int64_t>(position));
}

VariableId variable_of(const Expression& read) { return static_cast<VariableId>(read->word); }

/// The lowest and the highest total, if every one between them is as likely.
std::optional<std::pair<std::int64_t, std::int64_t>> even_range(const Die& die) {
  const DiceTotals* totals = die.totals();
  if (totals == nullptr || totals->endless_above || totals->endless_below) return std::nullopt;
  if (std::ranges::count(totals->chances, totals->chances[0]) != std::ssize(totals->chances))
    return std::nullopt;
  return std::pair(totals->lowest, totals->highest());
}

/// "d = 3, outcome 2"
program::Caption move_caption(const Rule& rule, std::size_t outcome, std::vector<VariableId> dice) {
  std::string name = rule.effects[outcome].name;
  if (name.empty() && rule.outcomes.size() > 1) name = fmt::format("outcome {}", outcome + 1);
  return {std::move(dice), [&rule, name](std::span<const program::Datum> rolls) {
            std::vector<std::string> parts;
            for (const program::Datum& roll : rolls) {
              parts.push_back(fmt::format("{} = {}", rule.dice[parts.size()].name, roll.integer));
            }
            if (!name.empty()) parts.push_back(name);
            return join(parts, ", ");
          }};
}

class RulesWriter {
 public:
  explicit RulesWriter(const Rulebook& book) : book_(book), lowering_(out_) {}

  program::ProgramBuilder write() && {
    program::Program& program = out_.program();
    program.counter_count = book_.counters.size();
    program.ending_count = book_.endings.size();
    program.aim = book_.aim;
    program.moves_are_passes = true;
    for (const std::string& name : book_.variables) {
      program.observed.push_back(out_.variable(program::int_type(), name));
      lowering_.bind(program.observed.size() - 1,
                     {out_.read(program.observed.back()), kMaxWhole - 1});
    }
    program::Statements game = out_.collect([&] {
      for (std::size_t v = 0; v < book_.start.size(); ++v) {
        out_.assign(program.observed[v], lowering_.whole(book_.start[v]));
      }
      out_.loop([&](auto) { write_pass(); });
    });
    for (program::Statement& statement : lowering_.take_prologue()) out_.add(std::move(statement));
    for (program::Statement& statement : game) out_.add(std::move(statement));
    return std::move(out_);
  }

 private:
  void write_pass() {
    for (std::size_t ending = 0; ending < book_.endings.size(); ++ending) {
      out_.branch(lowering_.truth(book_.conditions[ending]),
                  [&] { out_.act(Action::kFinish, {position_literal(ending)}); });
    }
    const Expression rule = book_.aim ? chosen_rule() : only_rule();
    out_.dispatch(rule, book_.rules.size(), [&](std::size_t number) {
      lowering_.within([&] { write_rule(book_.rules[number]); });
    });
  }

  Expression only_rule() {
    if (book_.rules.size() == 1) {
      lowering_.fail_if(operate(Operation::kNot, {lowering_.truth(book_.rules[0].when)}));
      return int_literal(0);
    }
    const VariableId found = out_.variable(program::int_type());
    out_.assign(found, int_literal(-1));
    for (std::size_t number = 0; number < book_.rules.size(); ++number) {
      out_.branch(lowering_.truth(book_.rules[number].when), [&] {
        lowering_.fail_if(operate(Operation::kLessEqual, {int_literal(0), out_.read(found)}));
        out_.assign(found, position_literal(number));
      });
    }
    lowering_.fail_if(operate(Operation::kLess, {out_.read(found), int_literal(0)}));
    return out_.read(found);
  }

  /// The rule of option n is the one before which n others apply.
  Expression chosen_rule() {
    std::vector<Expression> applying;  // By rule: those up to it.
    const VariableId count = out_.variable(program::int_type());
    out_.assign(count, int_literal(0));
    for (const Rule& rule : book_.rules) {
      out_.branch(lowering_.truth(rule.when), [&] {
        out_.assign(count, operate(Operation::kAdd, {out_.read(count), int_literal(1)}));
      });
      applying.push_back(out_.hold(out_.read(count)));
    }
    const Expression option =
        draw(Action::kChoose, {out_.read(count), lowering_.truth(book_.opponent)});
    return out_.hold(rule_of(option, applying, 0));
  }

  static Expression rule_of(const Expression& option, std::span<const Expression> applying,
                            std::size_t first) {
    if (applying.size() == 1) return position_literal(first);
    const std::size_t half = applying.size() / 2;
    return operate(Operation::kSelect, {operate(Operation::kLess, {option, applying[half - 1]}),
                                        rule_of(option, applying.first(half), first),
                                        rule_of(option, applying.subspan(half), first + half)});
  }

  /// The notes tell what was drawn, so the draw itself says nothing.
  Expression draw(Action action, std::vector<Expression> operands, std::size_t index = 0) {
    return out_.produce(action, program::int_type(), std::move(operands), index,
                        program::fixed_caption(""));
  }

  void write_rule(const Rule& rule) {
    out_.locate(rule.location);
    out_.add({.action = Action::kNote, .index = 1, .caption = program::fixed_caption(rule.name)});
    std::vector<VariableId> variables = out_.program().observed, dice;
    for (const NamedDie& named : rule.dice) {
      const program::BoundedNumber roll = rolled(named.die, variables);
      lowering_.bind(variables.size(), roll);
      variables.push_back(variable_of(roll.value));
      dice.push_back(variables.back());
    }
    out_.dispatch(drawn_outcome(rule), rule.outcomes.size(), [&](std::size_t outcome) {
      out_.add({.action = Action::kNote, .caption = move_caption(rule, outcome, dice)});
      lowering_.within([&] {
        write_costs(rule.outcomes[outcome]);
        write_effect(rule.effects[outcome]);
      });
    });
  }

  program::BoundedNumber rolled(const Die& die, std::span<const VariableId> variables) {
    if (const auto even = even_range(die)) {
      const auto [low, high] = *even;
      return {draw(Action::kDrawInt, {int_literal(low), int_literal(high)}),
              static_cast<double>(std::max(-low, high))};
    }
    std::vector<std::size_t> read;
    std::vector<Expression> arguments;
    for (std::size_t v = 0; v < variables.size(); ++v) {
      if (!die.reads_variable(v)) continue;
      read.push_back(v);
      arguments.push_back(out_.read(variables[v]));
    }
    std::vector<program::FaceSource>& dice = out_.program().dice;
    dice.push_back({[&die, read](Tape& tape, Variables given, std::vector<std::int64_t>& pips,
                                 std::vector<Term>& chances) {
      std::vector<double> values(read.empty() ? 0 : read.back() + 1);
      for (std::size_t i = 0; i < read.size(); ++i) values[read[i]] = given[i];
      std::vector<Face> faces;
      die.faces(tape, faces, values);
      for (const Face& face : faces) {
        pips.push_back(face.pips);
        chances.push_back(face.chance);
      }
    }});
    return {draw(Action::kDrawFace, std::move(arguments), dice.size() - 1), kMaxWhole};
  }

  Expression drawn_outcome(const Rule& rule) {
    if (rule.outcomes.size() == 1 && !rule.outcomes[0].chance) return int_literal(0);
    std::vector<Expression> chances;
    std::size_t rest = rule.outcomes.size();
    for (const Outcome& outcome : rule.outcomes) {
      if (!outcome.chance) rest = chances.size();
      chances.push_back(outcome.chance ? chance_of(*outcome.chance) : program::real_literal(0));
    }
    out_.locate(rule.outcomes_location);
    return draw(Action::kDrawCase, std::move(chances), rest);
  }

  Expression chance_of(const Expr& chance) {
    Expression value = program::as_real(lowering_.number(chance).value);
    if (!is_remainder(chance)) return value;
    if (const std::optional<double> constant = chance.constant()) {
      return std::abs(*constant) < kRemainderDust ? program::real_literal(0) : value;
    }
    value = out_.hold(value);
    const Expression is_dust = operate(Operation::kLess, {operate(Operation::kAbs, {value}),
                                                          program::real_literal(kRemainderDust)});
    return operate(Operation::kSelect, {is_dust, program::real_literal(0), value});
  }

  void write_costs(const Outcome& outcome) {
    std::map<std::size_t, Expr> totals;
    for (const auto& [counter, amount] : outcome.costs) {
      const auto [total, is_first] = totals.emplace(counter, amount);
      if (is_first) continue;
      total->second = Expr::apply(Op::kAdd, std::array{total->second, amount}, amount.location());
    }
    for (const auto& [counter, amount] : totals) {
      write_cost(counter, lowering_.finite_real(amount), lowering_, out_);
    }
  }

  /// Every new value is found before any is set.
  void write_effect(const Effect& effect) {
    std::vector<Expression> values;
    for (const Assignment& assignment : effect.assignments)
      values.push_back(lowering_.whole(assignment.value));
    for (std::size_t i = 0; i < values.size(); ++i) {
      out_.assign(out_.program().observed[effect.assignments[i].variable], values[i]);
    }
  }

  const Rulebook& book_;
  program::ProgramBuilder out_;
  program::Lowering lowering_;
};

}  // namespace

std::shared_ptr<const program::Program> program_of(const std::shared_ptr<const Rulebook>& book) {
  program::ProgramBuilder builder = RulesWriter(*book).write();
  // This also keeps the book alive, which captions and dice refer to.
  builder.program().diagnose = [book](const program::Statement&, Inputs inputs,
                                      std::span<const program::Word> words) {
    throw_fault_of(*book, inputs, words.first(book->variables.size()));
  };
  return std::move(builder).finish();
}

}  // namespace oddsmith

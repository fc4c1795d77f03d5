#include "program/history.h"

#include <map>

#include "base/numbers.h"
#include "program/arithmetic.h"
#include "program/builder.h"

namespace oddsmith::program {
namespace {

/// A program cannot read its counters, so each that is needed gets a variable that follows it.
class HistoryWriter {
 public:
  HistoryWriter(const Program& source, const HistoryPlan& plan) : source_(source), plan_(plan) {
    out_.program() = source;
    out_.program().body.clear();
    out_.program().series_count = 1;
    out_.program().ending_count += 2;
    // New labels must differ from those of the source.
    for_each_statement(source.body, [&](const Statement& statement) {
      const bool has_label =
          statement.action == Action::kLoop || statement.action == Action::kBlock;
      while (has_label && out_.new_label() < statement.index) {
      }
    });
    totals_[0] = out_.variable(real_type());
    for (const std::size_t counter : plan.counters)
      totals_.try_emplace(counter, out_.variable(real_type()));
  }

  std::shared_ptr<const Program> write() && {
    CHECK(source_.moves_are_passes && source_.body.back().action == Action::kLoop);
    for (const Statement& statement : std::span(source_.body).first(source_.body.size() - 1))
      out_.add(statement);
    Statement loop = source_.body.back();
    out_.locate(loop.location);
    history_ = out_.produce(Action::kNewList, list_type({real_type()}));
    loop.body = out_.collect([&] {
      begin_pass();
      copy(source_.body.back().body);
    });
    out_.add(std::move(loop));
    return std::move(out_).finish();
  }

 private:
  void add_to(VariableId variable, Expression amount) {
    out_.assign(variable, operate(Operation::kAdd, {out_.read(variable), std::move(amount)}));
  }

  void finish(Expression ending) {
    out_.act(Action::kSeries, {history_});
    out_.act(Action::kFinish, {std::move(ending)});
  }

  /// Adds the rows that the last move has passed, from the values that were kept before it.
  void begin_pass() {
    std::vector<std::pair<VariableId, Expression>> columns;
    const auto add_column = [&](VariableId source) {
      columns.emplace_back(out_.variable(out_.read(source)->type), out_.read(source));
    };
    for (const std::size_t counter : plan_.counters) add_column(totals_.at(counter));
    for (const std::size_t variable : plan_.variables) add_column(source_.observed[variable]);
    std::vector<Word> turns;
    for (const double turn : plan_.turns) turns.push_back(word_of(turn));
    turns.push_back(word_of(kInfinity));
    const Expression table = out_.table(list_type({real_type()}), std::move(turns));

    const VariableId rows = out_.variable(int_type()), moves = out_.variable(int_type());
    out_.loop([&](ProgramBuilder::Label adding) {
      out_.branch(
          operate(Operation::kLess, {get(table, out_.read(rows)), out_.read(totals_.at(0))}), [] {},
          [&] { out_.act(Action::kBreak, {}, adding); });
      for (const auto& [kept, value] : columns)
        out_.act(Action::kAppend, {history_, as_real(out_.read(kept))});
      add_to(rows, int_literal(1));
    });
    for (const auto& [kept, value] : columns) out_.assign(kept, value);

    const auto finish_at = [&](VariableId count, std::int64_t limit, std::size_t ending) {
      out_.branch(operate(Operation::kLessEqual, {int_literal(limit), out_.read(count)}),
                  [&] { finish(int_literal(static_cast<std::int64_t>(ending))); });
    };
    if (plan_.leaves_early) finish_at(rows, std::ssize(plan_.turns), source_.ending_count);
    finish_at(moves, plan_.most_moves, source_.ending_count + 1);
    add_to(moves, int_literal(1));
  }

  void copy(const Statements& statements) {
    for (Statement statement : statements) {
      const bool counts = statement.action == Action::kTurn || statement.action == Action::kCount;
      const std::size_t counter = statement.action == Action::kTurn ? 0 : statement.index;
      if (counts && totals_.contains(counter)) add_to(totals_.at(counter), statement.operands[0]);
      if (statement.action == Action::kFinish) {
        finish(statement.operands[0]);
        continue;
      }
      statement.body = out_.collect([&] { copy(statement.body); });
      statement.otherwise = out_.collect([&] { copy(statement.otherwise); });
      out_.add(std::move(statement));
    }
  }

  const Program& source_;
  const HistoryPlan& plan_;
  ProgramBuilder out_;
  std::map<std::size_t, VariableId> totals_;  ///< By counter.
  Expression history_;
};

}  // namespace

std::shared_ptr<const Program> with_history(const Program& source, const HistoryPlan& plan) {
  return HistoryWriter(source, plan).write();
}

}  // namespace oddsmith::program

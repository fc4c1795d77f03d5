#pragma once

#include <functional>
#include <string>
#include <vector>

#include "program/program.h"

namespace oddsmith::program {

inline WordType int_type() { return {WordType::Kind::kInt, {}}; }
inline WordType real_type() { return {WordType::Kind::kReal, {}}; }
inline WordType list_type(std::vector<WordType> fields) {
  return {WordType::Kind::kList, std::move(fields)};
}

Expression int_literal(std::int64_t value);
Expression real_literal(double value);
/// 0, 0.0 or no list.
Expression zero_of(const WordType& type);
Expression input(std::size_t index, const WordType& type, Location location = {});

/// Any operation from kNegate to kLength; the operands' types are checked. Ints, truth and kSelect
/// are folded where the operands are literals. Arithmetic on reals never is, so that `1 / 3` stays
/// exact in fractions: leave it unfolded in a front end too, where a chance may come of it.
Expression operate(Operation operation, std::vector<Expression> operands, Location location = {});
Expression get(Expression list, Expression position, std::size_t field = 0, Location location = {});
/// The operand if it is a real, and else kToReal of it.
Expression as_real(Expression number);
std::optional<std::int64_t> int_value(const Expression& expression);

/// Says just `text`.
Caption fixed_caption(std::string text);

/// Writes a Program statement by statement.
class ProgramBuilder {
 public:
  using Label = std::uint32_t;

  /// For the names, dice, counts and aim.
  Program& program() { return program_; }

  /// With a name, it is shown plainly in states and errors. Otherwise see Program::names.
  VariableId variable(WordType type, std::string name = "");
  Expression read(VariableId variable) const;
  Expression table(WordType type, std::vector<Word> words);

  /// The location of the statements that follow.
  void locate(Location location) { location_ = std::move(location); }
  const Location& location() const { return location_; }

  /// Appends any statement, after checking its types. It gets the present location if it has none.
  void add(Statement statement);
  /// The statements that `write` adds, which are then not part of the program.
  Statements collect(const std::function<void()>& write);
  Label new_label() { return labels_++; }

  void assign(VariableId target, Expression value);
  /// A new variable that holds the value as it is now. A literal is given back as it is.
  Expression hold(Expression value);
  /// An action with no target.
  void act(Action action, std::vector<Expression> operands = {}, std::size_t index = 0);
  /// An action whose target is a new variable of `type`, which is given back.
  Expression produce(Action action, WordType type, std::vector<Expression> operands = {},
                     std::size_t index = 0, std::optional<Caption> caption = {});
  void fail(Caption message);

  /// With a literal condition, only one side is written.
  void branch(Expression condition, const std::function<void()>& then,
              const std::function<void()>& otherwise = {});
  /// Runs `write(i)` for the i from 0 to `count` - 1 that the int `position` is. It is read more
  /// than once.
  void dispatch(const Expression& position, std::size_t count,
                const std::function<void(std::size_t)>& write);
  void loop(const std::function<void(Label)>& body);
  void block(const std::function<void(Label)>& body);

  std::shared_ptr<const Program> finish() &&;

 private:
  Program program_;
  Statements statements_;
  Location location_;
  Label labels_ = 0;
};

}  // namespace oddsmith::program

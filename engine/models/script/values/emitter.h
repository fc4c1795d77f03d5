#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/override.h"
#include "models/script/values/flow.h"
#include "models/script/values/operand.h"

namespace oddsmith::script {

/// Unwinds the lowering of code that play cannot reach, up to the nearest branch, loop or block.
struct DeadEnd {};

/// Variables for a value whose type is whatever inference has seen stored there.
struct Holder {
  PythonType* type = nullptr;
  WordList words;
};

/// Writes the code of one pass over a script, and follows which assignments reach each place.
///
/// While types are still growing, code would be ill-typed. A pass that is not `writing` therefore
/// takes the same steps with placeholders for variables, and keeps no statements.
class Emitter {
 public:
  using Label = program::ProgramBuilder::Label;
  using Code = std::function<void()>;
  using Computation = std::function<Operand()>;

  /// Statements that are not yet part of the program.
  struct Fragment {
    program::Statements statements;
    bool is_empty = true;
  };

  Emitter(TypeTable& table, std::map<Site, BackEdges>& back_edges, bool writing)
      : types(table), back_edges_(back_edges), writing_(writing) {}

  TypeTable& types;
  BindingsAt flow = std::make_shared<const Bindings>();
  bool in_game = false;     ///< Or else at the top level.
  std::size_t effects = 0;  ///< Draws and changes that the script could notice, so far.

  bool writing() const { return writing_; }
  /// Whether the present place may be reached more than once in a game.
  bool in_loop() const { return loops_ > loops_left_; }
  /// While the result lives, the code is known to leave all the loops that are now open.
  Override<std::size_t> leaving_loops() { return {loops_left_, loops_}; }
  std::size_t loop_depth() const { return loops_; }
  program::ProgramBuilder& builder() { return builder_; }
  /// Counts towards the limit on a script's size once inlined.
  void spend(std::size_t work = 1);
  std::size_t work() const { return work_; }
  /// Counts a level of the lowering's own recursion.
  Override<std::size_t> descend();

  /// An error in play, as Python would raise one here.
  [[noreturn]] void fail(const std::string& message);
  /// The same, with the value in place of `{}`.
  [[noreturn]] void fail(const std::string& message, const Operand& shown);
  void require(const Expression& condition, const std::string& message);
  /// `message` with the value in place of `{}`.
  program::Caption caption(const std::string& message, const Operand& shown);

  /// Whether a minus sign went into the value, as far as the code written so far shows.
  bool has_minus_sign(const program::Node& value) const;

  Expression variable(const program::WordType& type);
  Expression variable(const Expression& first_value);
  void assign(const Expression& variable, const Expression& value);
  /// The value as it is now, whatever changes later.
  Expression hold(const Expression& word);
  Operand hold(Operand value);
  /// The value in a form that costs nothing to use again, as long as nothing changes.
  Expression share(const Expression& word);
  Operand share(Operand value);

  void act(Action action, WordList operands = {}, std::size_t index = 0);
  /// An action with a target, which is given back. `tell` makes the caption from it.
  Expression produce(Action action, const program::WordType& type, WordList operands = {},
                     std::size_t index = 0,
                     const std::function<program::Caption(const Expression&)>& tell = {});
  /// A value that lies in a record from the field `first` on.
  Operand get(const Expression& list, const Expression& position, const PythonType& type,
              std::size_t first = 0);

  /// The element at `position` of a list, set or dict.
  Operand element(const Operand& container, const Expression& position);

  Fragment collect(const Code& code);
  void add(Fragment fragment);
  /// Adds the fragment, after holding whatever of `earlier` it could change.
  void add(Fragment fragment, std::span<Operand> earlier);
  void branch(const Expression& condition, const Code& then, const Code& otherwise = {});
  void block(const std::function<void(Label)>& body);
  void loop(const std::function<void(Label)>& body);
  /// `limit` is evaluated before each pass.
  void count_up(const Expression& first, const Expression& limit,
                const std::function<void(const Expression&)>& body);
  [[noreturn]] void leave(Label label);
  void leave_if(const Expression& condition, Label label);

  /// `a() if condition else b()`
  Operand select(const Expression& condition, const Computation& a, const Computation& b);
  /// `condition and second()`, of truths that are 0 or 1.
  Expression and_then(const Expression& condition, const std::function<Expression()>& second);
  /// Calls `use` for each kind that the value may have, with all numbers as one.
  Operand dispatch(const Operand& value, const std::function<Operand(const Operand&)>& use);

  /// Fails in play unless the value is of one of `kinds`. `needs` is "`abs` needs a number".
  Operand expect(const Operand& value, Kinds kinds, std::string_view needs);
  Expression whole(const Operand& value, std::string_view needs);
  Expression real(const Operand& value, std::string_view needs);

  /// The words of `value` in a type that includes its own.
  WordList convert(const Operand& value, const PythonType& type);
  Holder holder(PythonType& type, const std::string& name = "");
  void store(const Holder& holder, const Operand& value);
  Operand load(const Holder& holder);

  /// The variables that stand for the fields of dicts that need no list, by container.
  std::map<std::uint32_t, std::vector<WordList>> unboxed;
  /// The containers that this pass has made so far.
  std::set<std::uint32_t> made;
  /// Tables that give the position of each key of another table, by that table.
  std::map<program::Word, Expression> position_tables;
  /// The lines on which the order of a set can matter.
  std::set<std::uint32_t> set_orders;
  std::optional<Location> first_choice;
  void note_set_order() { set_orders.insert(types.location().line); }

 private:
  void add(program::Statement statement);
  /// Whether play can get to the end of `code`.
  bool run(const Code& code);
  Expression boxed_tuple(const std::vector<Operand>& items, const PythonType& type);

  std::map<Site, BackEdges>& back_edges_;
  bool writing_;
  program::ProgramBuilder builder_;
  std::map<Label, BindingsAt> exits_;
  std::set<program::Word> held_;
  std::set<program::Word> signed_;  ///< The variables of `has_minus_sign`.
  program::Word placeholders_ = 0;
  std::size_t added_ = 0;
  std::size_t loops_ = 0;
  std::size_t loops_left_ = 0;
  std::size_t depth_ = 0;
  std::size_t work_ = 0;
};

}  // namespace oddsmith::script

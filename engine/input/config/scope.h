#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "expr/expr.h"
#include "input/config/files.h"
#include "input/config/value.h"

namespace oddsmith {

/// What a number of a model decides, and so whether points that differ in it can share a graph.
enum class Use : std::uint8_t {
  kShape,  ///< Which states and moves there are. Each value needs a graph of its own.
  kSlot    ///< Only chances and costs. The model must evaluate it through its Tape.
};

/// Names that a kind of model adds to the parameters, such as state variables. They hide
/// parameters.
struct Locals {
  std::vector<std::string> variables;  ///< In the order of Variables.
  const Value* definitions = nullptr;  ///< A table of named expressions, compiled where used.
};

/// Turns the numbers of a config into expressions, and notes which names they read.
class Scope {
 public:
  /// `inputs` are names whose values differ between points; they hide entries of `params`.
  /// A parameter such as `{ table = "stars.csv", column = "up" }` becomes the list of those cells.
  Scope(Value params, std::vector<std::string> inputs, Files& files);

  /// A number, a boolean, or text that holds an expression.
  Expr number(const Value& value, Use use, const Locals& locals = {});
  /// The entry `key` of `table`, or `fallback` if there is none.
  Expr number_or(const Value& table, std::string_view key, double fallback, Use use,
                 const Locals& locals = {});
  /// A list of numbers, or the name of an array parameter.
  std::vector<Expr> numbers(const Value& value, Use use, const Locals& locals = {});
  /// A number that must be the same at every point.
  double constant(const Value& value);
  /// The same, for a whole number from `low` to `high`. `what` names it in errors.
  std::int64_t whole_constant(const Value& value, std::string_view what, std::int64_t low,
                              std::int64_t high);
  /// The array parameter that `value` names, or else `value` itself.
  const Value& resolve(const Value& value);

  /// The entry `name` of the parameters, or null. It does not count as read.
  const Value* parameter(std::string_view name) const;
  /// The same, for a kind that reads the value in its own way. Null if an input hides the entry.
  const Value* take_parameter(const std::string& name);
  /// Whether `name` is a parameter or an input.
  bool declares(std::string_view name) const;

  /// Compiles the parameters that nothing has read, to find their mistakes too.
  void check_unread_parameters();

  Files& files() const { return *files_; }
  /// Adds a line that `check` prints, such as what was read from a table file and what skipped.
  void note(std::string line) { notes_.push_back(std::move(line)); }
  const std::vector<std::string>& notes() const { return notes_; }

  /// The parameters and inputs that some number has read.
  const std::set<std::string, std::less<>>& names_read() const { return read_; }
  /// The inputs that some number of Use::kShape depends on.
  const InputSet& shape_inputs() const { return shape_inputs_; }
  void add_shape_inputs(const InputSet& inputs) { shape_inputs_ |= inputs; }

 private:
  /// Definitions that have been compiled, by name.
  using Compiled = std::map<std::string, Expr, std::less<>>;

  bool is_input(std::string_view name) const { return std::ranges::count(inputs_, name) > 0; }
  Expr compile(const Value& value, const Locals& locals, Compiled& lets);
  Expr lookup(std::string_view name, const Location& location, const Locals& locals,
              Compiled& lets);
  Expr define(const Value& definition, const Locals& locals, Compiled& lets, Compiled& cache);

  Value params_;
  std::map<std::string, std::size_t, std::less<>> param_index_;
  std::vector<std::string> inputs_;
  Files* files_;
  Compiled compiled_;
  std::vector<const Value*> defining_;
  std::set<std::string, std::less<>> read_;
  InputSet shape_inputs_;
  std::vector<std::string> notes_;
};

}  // namespace oddsmith

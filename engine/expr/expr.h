#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "expr/op.h"

namespace oddsmith {

/// The numbers that tell one point from another: swept or tuned parameters and model keys.
using Inputs = std::span<const double>;
inline constexpr std::size_t kMaxInputs = 256;
using InputSet = std::bitset<kMaxInputs>;

/// The numbers that change within a game: state variables, dice, a race's speed.
using Variables = std::span<const double>;

/// An immutable expression tree. Named parameters are already replaced by their definitions.
struct ExprNode {
  Op op = Op::kLiteral;
  bool constant = false;  ///< If so, `value` is its value.
  bool reads_variables = false;
  std::uint32_t index = 0;  ///< Of an input or a variable.
  double value = 0;
  std::vector<std::shared_ptr<const ExprNode>> operands;
  InputSet inputs;
  std::uint32_t depth = 1;
  std::uint64_t cost = 1;  ///< Most nodes that one evaluation visits.
  std::string name;        ///< Of an array.
};

/// A number of a model, parsed once and evaluated for many points and states.
class Expr {
 public:
  /// The number 0.
  Expr() : Expr(literal(0)) {}
  static Expr literal(double value, Location location = {});
  static Expr input(std::size_t index, Location location = {});
  static Expr variable(std::size_t index);
  static Expr array(std::string name, std::span<const Expr> elements, Location location);
  /// Throws InputError if the tree would be too deep or too costly.
  static Expr apply(Op op, std::span<const Expr> operands, Location location);

  /// Always finite. Throws InputError on a division by zero, an index out of range and the like.
  double operator()(Inputs inputs, Variables variables = {}) const;

  /// The value, which must be a whole number from `low` to `high`. `what` names it in the error.
  std::int64_t whole(Inputs inputs, std::string_view what, std::int64_t low,
                     std::int64_t high) const;

  /// The value, if it is the same for every point and state.
  std::optional<double> constant() const;
  const InputSet& inputs() const { return root_->inputs; }
  bool reads_variables() const { return root_->reads_variables; }
  bool reads_variable(std::size_t index) const;
  bool is_array() const { return root_->op == Op::kArray; }

  const ExprNode& root() const { return *root_; }
  const Location& location() const { return location_; }
  Expr at(Location location) const { return {root_, std::move(location)}; }

 private:
  Expr(std::shared_ptr<const ExprNode> root, Location location)
      : root_(std::move(root)), location_(std::move(location)) {}

  static std::vector<std::shared_ptr<const ExprNode>> roots_of(std::span<const Expr> exprs);

  std::shared_ptr<const ExprNode> root_;
  Location location_;
};

/// The value of a part of an expression, whose errors are reported at `location`.
double evaluate(const ExprNode& node, Inputs inputs, Variables variables, const Location& location);

/// The element that `index` picks of `array`. Throws InputError if there is none.
const ExprNode& element_of(const ExprNode& array, double index, const Location& location);

/// Says that `array` stands where a number belongs.
[[noreturn]] void throw_array_error(const ExprNode& array, const Location& location);

/// Says why `compute(op, a, b)` is not finite.
[[noreturn]] void throw_arithmetic_error(Op op, double a, double b, const Location& location);

/// Gives the meaning of a name that is used at a place, or throws InputError.
using NameLookup = std::function<Expr(std::string_view name, const Location& location)>;

/// The result may be an array.
/// A name may hold a dot before a digit, as the metric `p97.5` does.
Expr parse_expression(std::string_view text, const Location& location, const NameLookup& lookup);

/// Whether expressions can refer to something called `text`.
bool is_name(std::string_view text);

/// Every run of `text` that could be a name.
std::vector<std::string_view> words_in(std::string_view text);

}  // namespace oddsmith

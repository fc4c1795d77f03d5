#include "models/race/phase.h"

#include <array>
#include <unordered_map>

#include "base/text.h"

namespace oddsmith::race {
namespace {

/// Rewrites expressions for one point.
class Binding {
 public:
  Binding(Inputs inputs, const Constants& constants, Location location)
      : inputs_(inputs), constants_(constants), location_(std::move(location)) {}

  Expr operator()(const ExprNode& node) {
    if (const auto known = bound_.find(&node); known != bound_.end()) return known->second;
    return bound_.emplace(&node, rebuild(node)).first->second;
  }

 private:
  Expr number(double value) const { return Expr::literal(value, location_); }
  Expr apply(Op op, std::initializer_list<Expr> operands) const {
    return Expr::apply(op, operands, location_);
  }

  Expr rebuild(const ExprNode& node) {
    if (node.op == Op::kLiteral) return number(node.value);
    if (node.op == Op::kInput) return number(inputs_[node.index]);
    if (node.op == Op::kVariable) {
      Expr variable = Expr::variable(node.index);
      if (node.index != kRoad) return variable;
      return apply(Op::kMultiply, {variable, number(constants_.km_per_pixel())});
    }
    std::vector<Expr> operands;
    operands.reserve(node.operands.size());
    for (const auto& operand : node.operands) operands.push_back((*this)(*operand));
    if (node.op == Op::kArray) return Expr::array(node.name, operands, location_);
    if (is_comparison(node.op) && (is_rounded(operands[0]) || is_rounded(operands[1]))) {
      return compare(node.op, operands[0], operands[1]);
    }
    return Expr::apply(node.op, operands, location_);
  }

  static bool is_comparison(Op op) {
    return op == Op::kLess || op == Op::kLessEqual || op == Op::kEqual || op == Op::kNotEqual;
  }
  static bool is_rounded(const Expr& expr) {
    return expr.reads_variable(kSpeed) || expr.reads_variable(kRoad) || expr.reads_variable(kTime);
  }

  /// Numbers that tie compare as equal. Otherwise `speed >= 133.1` would hold or fail by the order
  /// in which the balls came.
  Expr compare(Op op, const Expr& a, const Expr& b) const {
    const bool move_a = a.constant().has_value();
    const Expr slack = apply(Op::kMultiply, {apply(Op::kAbs, {move_a ? a : b}), number(kTie)});
    if (op == Op::kEqual || op == Op::kNotEqual) {
      const Expr apart = apply(Op::kAbs, {apply(Op::kSubtract, {a, b})});
      return op == Op::kEqual ? apply(Op::kLessEqual, {apart, slack})
                              : apply(Op::kLess, {slack, apart});
    }
    const Op move = (op == Op::kLess) == move_a ? Op::kAdd : Op::kSubtract;
    return move_a ? apply(op, {apply(move, {a, slack}), b})
                  : apply(op, {a, apply(move, {b, slack})});
  }

  Inputs inputs_;
  const Constants& constants_;
  Location location_;
  std::unordered_map<const ExprNode*, Expr> bound_;
};

std::string moment_of(const Car& car) {
  return fmt::format(" at speed {}, after {}", readable(car.speed),
                     counted(static_cast<std::uint64_t>(car.balls), "ball"));
}

double length_at(const Expr& expr, const Car& car, Bounds bounds, std::string_view key) {
  const double value = value_at(expr, car);
  if (is_within(value, bounds)) return value;
  refuse_number(value, bounds, key, expr.location(), expr.constant() ? "" : moment_of(car));
}

double weight_at(const Expr& expr, const Car& car, std::string_view key) {
  const double value = value_at(expr, car);
  if (value >= 0) return value;
  if (expr.constant()) refuse_number(value, Bounds::kNotNegative, key, expr.location());
  throw InputError(expr.location(),
                   "the weight `{}` is {}{}, but must be 0 or more; max(0, ...) keeps it so", key,
                   readable(value), moment_of(car));
}

void check_total(const Phase& phase, double total, const Car& car) {
  if (total > 0 && total < kInfinity) return;
  const bool fixed = phase.energy.constant() && phase.obstacle.constant();
  throw InputError(phase.location, "the weights `energy` and `obstacle` are {}{}; {}",
                   total > 0 ? "too large to add" : "all 0", fixed ? "" : moment_of(car),
                   total > 0 ? "scale both down" : "at least one must be above 0");
}

std::string amount(const Expr& expr) {
  const std::optional<double> value = expr.constant();
  return value ? readable(*value) + " p" : "varies";
}

}  // namespace

double value_at(const Expr& expr, const Car& car) {
  if (expr.root().constant) return expr.root().value;
  try {
    return expr({}, std::array{car.speed, car.balls, car.road, car.time});
  } catch (const InputError& error) {
    throw InputError(error.location(), "{} (in a race{})", error.cause(), moment_of(car));
  }
}

Phase::Phase(const Value& table, Scope& scope) : location(table.location) {
  table.allow_only({"until", "spacing", "spread", "energy", "obstacle"});
  const Locals locals{.variables = {"speed", "balls", "km", "time"}};
  const auto number = [&](std::string_view key) {
    return scope.number_or(table, key, 0, Use::kShape, locals);
  };
  until = number("until");
  spacing = scope.number(table.require("spacing", "800"), Use::kShape, locals);
  spread = number("spread");
  energy = number("energy");
  obstacle = number("obstacle");
  if (const Value* value = table.find("until")) {
    until_text = value->type == Value::Type::kText ? value->text : readable(value->number);
    if (const double fixed = until.constant().value_or(0); fixed != 0 && fixed != 1) {
      throw InputError(value->location,
                       "`until` is the number {0}, but must be a condition, such as \"balls >= "
                       "{0}\" or \"speed >= {0}\"",
                       readable(fixed));
    }
  }
  for (const std::string_view key : {"obstacle", "energy"}) {
    if (const Value* weight = table.find(key)) location = weight->location;
  }
}

Phase Phase::at(Inputs inputs, const Constants& constants) const {
  Phase bound = *this;
  for (Expr* expr : {&bound.until, &bound.spacing, &bound.spread, &bound.energy, &bound.obstacle}) {
    const Location place = expr->location();
    *expr = expr->reads_variables() ? Binding(inputs, constants, place)(expr->root()).at(place)
                                    : Expr::literal((*expr)(inputs), place);
  }
  const Car any;
  if (bound.spacing.constant()) length_at(bound.spacing, any, Bounds::kPositive, "spacing");
  if (bound.spread.constant()) length_at(bound.spread, any, Bounds::kNotNegative, "spread");
  const double fixed_energy = bound.energy.constant() ? weight_at(bound.energy, any, "energy") : 1;
  const double fixed_obstacle =
      bound.obstacle.constant() ? weight_at(bound.obstacle, any, "obstacle") : 1;
  check_total(bound, fixed_energy + fixed_obstacle, any);
  return bound;
}

Deal Phase::deal(const Car& car) const {
  const Deal deal{.spacing = length_at(spacing, car, Bounds::kPositive, "spacing"),
                  .spread = length_at(spread, car, Bounds::kNotNegative, "spread"),
                  .energy = weight_at(energy, car, "energy"),
                  .obstacle = weight_at(obstacle, car, "obstacle")};
  check_total(*this, deal.energy + deal.obstacle, car);
  return deal;
}

bool Phase::is_over(const Car& car) const { return value_at(until, car) != 0; }

bool Phase::deal_varies() const {
  return !(spacing.constant() && spread.constant() && energy.constant() && obstacle.constant());
}

bool Phase::reads(Variable variable) const {
  for (const Expr* expr : {&until, &spacing, &spread, &energy, &obstacle}) {
    if (expr->reads_variable(variable)) return true;
  }
  return false;
}

std::string Phase::describe() const {
  std::string balls = "weights that vary during the race";
  const std::optional<double> good = energy.constant();
  const std::optional<double> bad = obstacle.constant();
  if (good && bad) {
    balls = fmt::format("{}% energy balls, {}% obstacles", readable(*good / (*good + *bad) * 100),
                        readable(*bad / (*good + *bad) * 100));
  }
  return fmt::format("until {}; spacing {}, spread {}; {}",
                     until_text.empty() ? "the energy is spent" : ticked(until_text),
                     amount(spacing), amount(spread), balls);
}

}  // namespace oddsmith::race

#include "input/config/scope.h"

#include "base/text.h"
#include "expr/percent_sign.h"
#include "expr/sharing.h"
#include "input/table/table.h"

namespace oddsmith {
namespace {

/// Definitions that wait for each other. Each may be nested too, and all share one stack.
constexpr std::size_t kMaxDefinitionDepth = 50;

}  // namespace

Scope::Scope(Value params, std::vector<std::string> inputs, Files& files)
    : params_(std::move(params)), inputs_(std::move(inputs)), files_(&files) {
  for (const Value& param : params_.as_table()) {
    if (!is_name(param.key)) {
      throw InputError(param.key_location,
                       "expressions could not refer to {}; a name is letters, digits and `_`, "
                       "begins with a letter, and is no keyword",
                       ticked(param.key));
    }
    param_index_.emplace(param.key, param_index_.size());
  }
  for (Value& param : params_.items) {
    if (param.type != Value::Type::kTable || !names_table_file(param)) continue;
    const auto read = read_;
    param = read_table_column(param, *this);
    read_ = read;
  }
}

const Value* Scope::parameter(std::string_view name) const {
  const auto found = param_index_.find(name);
  return found != param_index_.end() ? &params_.items[found->second] : nullptr;
}

const Value* Scope::take_parameter(const std::string& name) {
  const Value* found = is_input(name) ? nullptr : parameter(name);
  if (found != nullptr) read_.insert(name);
  return found;
}

Expr Scope::number(const Value& value, Use use, const Locals& locals) {
  if (value.type == Value::Type::kList) value.refuse("a number or an expression");
  defining_.clear();
  Compiled lets;
  Expr expr = compile(value, locals, lets);
  if (expr.is_array()) throw_array_error(expr.root(), value.location);
  if (locals.definitions == nullptr) check_cost(expr);
  if (use == Use::kShape) shape_inputs_ |= expr.inputs();
  return expr;
}

Expr Scope::number_or(const Value& table, std::string_view key, double fallback, Use use,
                      const Locals& locals) {
  const Value* value = table.find(key);
  return value != nullptr ? number(*value, use, locals) : Expr::literal(fallback, table.location);
}

std::vector<Expr> Scope::numbers(const Value& value, Use use, const Locals& locals) {
  const Value& list = resolve(value);
  if (list.type != Value::Type::kList) list.refuse("a list of numbers");
  std::vector<Expr> exprs;
  exprs.reserve(list.items.size());
  for (const Value& item : list.items) {
    exprs.push_back(number(item, use, &list == &value ? locals : Locals{}));
  }
  return exprs;
}

double Scope::constant(const Value& value) {
  const Expr expr = number(value, Use::kSlot);
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (!expr.inputs()[i]) continue;
    throw InputError(value.location, "{} must be the same at every point, but {} is swept",
                     ticked(value.key), ticked(inputs_[i]));
  }
  return expr({});
}

std::int64_t Scope::whole_constant(const Value& value, std::string_view what, std::int64_t low,
                                   std::int64_t high) {
  return Expr::literal(constant(value), value.location).whole({}, what, low, high);
}

const Value& Scope::resolve(const Value& value) {
  const Value* param = value.type == Value::Type::kText ? parameter(value.text) : nullptr;
  if (param == nullptr || param->type != Value::Type::kList || is_input(value.text)) return value;
  read_.insert(value.text);
  return *param;
}

bool Scope::declares(std::string_view name) const {
  return param_index_.contains(name) || is_input(name);
}

void Scope::check_unread_parameters() {
  const auto read = read_;
  for (const Value& param : params_.items) {
    if (read.contains(param.key)) continue;
    defining_.clear();
    Compiled lets;
    lookup(param.key, param.location, {}, lets);
  }
  read_ = read;
}

Expr Scope::compile(const Value& value, const Locals& locals, Compiled& lets) {
  switch (value.type) {
    case Value::Type::kBoolean:
    case Value::Type::kNumber:
      return Expr::literal(value.number, value.location);
    case Value::Type::kInput:
      read_.insert(inputs_[static_cast<std::size_t>(value.number)]);
      return Expr::input(static_cast<std::size_t>(value.number), value.location);
    case Value::Type::kText:
      if (const auto warning = remainder_warning(value.text)) {
        note(fmt::format("{}: warning: {}", value.location.text(), *warning));
      }
      return parse_expression(value.text, value.location,
                              [&](std::string_view name, const Location& location) {
                                return lookup(name, location, locals, lets);
                              });
    case Value::Type::kList: {
      std::vector<Expr> elements;
      elements.reserve(value.items.size());
      for (const Value& item : value.items) elements.push_back(compile(item, locals, lets));
      return Expr::array(value.key, elements, value.location);
    }
    case Value::Type::kTable:
      break;
  }
  value.refuse("a number or an expression");
}

Expr Scope::lookup(std::string_view name, const Location& location, const Locals& locals,
                   Compiled& lets) {
  const auto variable = std::ranges::find(locals.variables, name);
  if (variable != locals.variables.end()) {
    return Expr::variable(static_cast<std::size_t>(variable - locals.variables.begin()));
  }
  const Value* let = locals.definitions != nullptr ? locals.definitions->find(name) : nullptr;
  if (let != nullptr) return define(*let, locals, lets, lets);

  if (declares(name)) read_.emplace(name);
  const auto input = std::ranges::find(inputs_, name);
  if (input != inputs_.end()) {
    return Expr::input(static_cast<std::size_t>(input - inputs_.begin()), location);
  }
  if (const Value* param = parameter(name)) return define(*param, {}, lets, compiled_);

  std::vector<std::string> known = locals.variables;
  known.insert(known.end(), inputs_.begin(), inputs_.end());
  for (const Value& entry : params_.items) {
    if (!is_input(entry.key)) known.push_back(entry.key);
  }
  if (locals.definitions != nullptr) {
    for (const Value& entry : locals.definitions->items) known.push_back(entry.key);
  }
  throw InputError(location, "unknown name {}; {}", ticked(name),
                   known.empty()
                       ? "give it a value in `[params]` or `[sweep]`"
                       : "it is not in `[params]` or `[sweep]`: " + suggestion(name, known));
}

Expr Scope::define(const Value& definition, const Locals& locals, Compiled& lets, Compiled& cache) {
  const auto known = cache.find(definition.key);
  if (known != cache.end()) return known->second;
  const auto begun = std::ranges::find(defining_, &definition);
  if (begun != defining_.end()) {
    std::string circle;
    for (auto link = begun; link != defining_.end(); ++link)
      circle += ticked((*link)->key) + " -> ";
    throw InputError(definition.location,
                     "circular definition: {}{}; give one of them a plain value", circle,
                     ticked(definition.key));
  }
  if (defining_.size() == kMaxDefinitionDepth) {
    throw InputError(definition.location,
                     "names refer to other names beyond the limit of {} levels",
                     kMaxDefinitionDepth);
  }
  defining_.push_back(&definition);
  Expr expr = compile(definition, locals, lets);
  defining_.pop_back();
  if (&cache != &lets) check_cost(expr);
  return cache.emplace(definition.key, std::move(expr)).first->second;
}

}  // namespace oddsmith

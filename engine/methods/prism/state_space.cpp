#include "methods/prism/state_space.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/large_vector.h"
#include "base/parallel.h"
#include "models/prism/lowering.h"
#include "program/generator.h"
#include "results/metric.h"

namespace oddsmith::prism {
namespace {

/// Up to this size a model is explored in full, so that its errors are found wherever they lie.
constexpr std::size_t kStatesExploredInFull = 50'000;
/// Most models are this small, and so are explored only once. A large one loses little by the try.
constexpr std::size_t kStatesTriedFirst = 4000;

/// Whether it may come to a value that a property can have but a program cannot, as `log(0, 2)`.
bool may_fault(const StateExpr& bound) {
  const bool divides = bound->op == Operator::kDivide || bound->op == Operator::kMod;
  return bound->op == Operator::kLog || bound->op == Operator::kPower ||
         (divides &&
          (bound->operands[1]->op != Operator::kLiteral || bound->operands[1]->value <= 0)) ||
         std::ranges::any_of(bound->operands, may_fault);
}

/// Where nothing that follows can change any of the properties. Null if the future always counts.
StateExpr where_decided(const Instance& instance, std::span<const Property* const> properties) {
  std::vector<StateExpr> conditions;
  for (const Property* property : properties) {
    if (property->measure > Property::Measure::kReward || property->first_step || property->filter)
      return nullptr;
    StateExpr decided = instance.bind(property->target, ValueType::kBool);
    if (property->holding) {
      const StateExpr failed = typed_node(
          Operator::kNot, {instance.bind(property->holding, ValueType::kBool)}, property->location);
      decided = typed_node(Operator::kOr, {decided, failed}, property->location);
    }
    if (may_fault(decided)) return nullptr;
    conditions.push_back(decided);
  }
  return conditions.empty() ? nullptr : join_all(Operator::kAnd, conditions);
}

/// A table of just `start`, packed for the declared ranges, so that it is never packed anew.
StateTable table_for_ranges(const Instance& instance, std::vector<std::int64_t> start) {
  StateTable table(start.size());
  const StateId first = table.insert(start);
  for (const auto bound : {&BoundVariable::low, &BoundVariable::high}) {
    for (std::size_t v = 0; v < instance.variables().size(); ++v) {
      const double value = instance.variables()[v].*bound;
      if (std::isfinite(value)) start[v] = static_cast<std::int64_t>(value);
    }
    table.insert(start);
  }
  return table.only({&first, 1});
}

void mark_variables(const StateExprNode& bound, std::vector<std::size_t>& read) {
  const auto variable = static_cast<std::size_t>(bound.op == Operator::kVariable ? bound.value : 0);
  if (bound.op == Operator::kVariable && std::ranges::count(read, variable) == 0)
    read.push_back(variable);
  for (const StateExpr& operand : bound.operands) mark_variables(*operand, read);
}

// These two fill in `stopped`, which has its endings, from the states of `graph` that go on.

void copy_live_edges(const StateGraph& graph, StateGraph& stopped) {
  std::vector<Edge> edges;
  reserve_more(edges, graph.edges.size());
  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    if (stopped.has_ended(state_id(s))) continue;
    for (const Edge& edge : graph.edges_of(state_id(s))) edges.push_back(edge);
  }
  stopped.edges = std::move(edges);
}

void number_live_options(const StateGraph& graph, StateGraph& stopped) {
  std::vector<std::uint32_t> first_option(graph.has_choices() ? 1 : 0), first_edge(1);
  reserve_more(first_option, graph.first_option.size());
  reserve_more(first_edge, graph.first_edge.size());
  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    const StateId state = state_id(s);
    const bool ended = stopped.has_ended(state);
    for (std::size_t option = 0; !ended && option < graph.option_count(state); ++option)
      first_edge.push_back(first_edge.back() + graph.option_edges(state, option).size());
    if (graph.has_choices()) {
      first_option.push_back(first_edge.size() - 1);
    } else if (ended) {
      first_edge.push_back(first_edge.back());
    }
  }
  stopped.first_option = std::move(first_option);
  stopped.first_edge = std::move(first_edge);
}

}  // namespace

StateSpace::StateSpace(const Instance& bound, std::span<const Property* const> properties,
                       const ExploreOptions& limits)
    : instance(bound) {
  std::vector<RewardStructure> rewards;
  std::map<std::size_t, std::size_t> counted;  // By reward structure.
  for (const Property* property : properties) {
    if (property->measure == Property::Measure::kSteadyState) {
      rewards.push_back({.items = {{.guard = instance.bind(property->target, ValueType::kBool),
                                    .value = literal_of(ValueType::kInt, 1)}}});
      counters_[property] = rewards.size();
    } else if (property->rewards) {
      const auto [entry, is_new] = counted.emplace(*property->rewards, rewards.size() + 1);
      if (is_new) rewards.push_back(instance.rewards(entry->first));
      counters_[property] = entry->second;
    }
  }
  const auto starts = instance.initial_states(limits.max_states);
  const StateExpr decided = where_decided(instance, properties);
  const auto fits_in_full = [&](std::size_t states) {
    ExploreOptions in_full = limits;
    in_full.max_states = std::min(limits.max_states, states);
    try {
      explore_from(starts, rewards, nullptr, in_full);
      return true;
    } catch (const TooLarge&) {
      return false;
    }
  };
  if (decided && fits_in_full(kStatesTriedFirst)) return;
  explore_from(starts, rewards, decided, limits);
  if (decided && graph.state_count() <= kStatesExploredInFull) fits_in_full(kStatesExploredInFull);
}

void StateSpace::explore_from(std::span<const std::vector<std::int64_t>> starts,
                              std::span<const RewardStructure> rewards, const StateExpr& decided,
                              const ExploreOptions& limits) {
  const program::Executable executable(lower(instance, starts[0], rewards, {}, decided));
  const std::unique_ptr<Rules> rules = program::make_generator(executable, {});
  StateGraph found{.traits = rules->traits(),
                   .first_edge = {0},
                   .states = table_for_ranges(instance, rules->start())};
  if (found.traits.aim) found.first_option = {0};
  explore_new_states(found, *rules, limits);
  std::vector<std::int64_t> state = rules->start();
  std::vector<StateId> numbers;
  for (const std::vector<std::int64_t>& start : starts) {
    std::ranges::copy(start, state.begin());
    numbers.push_back(found.states.insert(state));
  }
  explore_new_states(found, *rules, limits);
  found.states.drop_index();
  graph = std::move(found);
  initial = std::move(numbers);
  weights = rules->slots().own_weights();
}

StateMask StateSpace::where(const StateExpr& condition) const {
  StateMask mask(graph.state_count(), 1);
  if (!condition) return mask;
  const StateExpr bound = instance.bind(condition, ValueType::kBool);
  std::vector<std::size_t> read;
  mark_variables(*bound, read);
  parallel_for_ranges(mask.size(), kStatesInRange, [&](std::size_t first, std::size_t last) {
    std::vector<std::int64_t> state(graph.states.width());
    for (std::size_t s = first; s < last; ++s) {
      bool is_as_before = s > first;
      for (const std::size_t v : read) {
        const std::int64_t value = graph.states.value(state_id(s), v);
        is_as_before &= std::exchange(state[v], value) == value;
      }
      mask[s] = is_as_before ? mask[s - 1] : value_of(*bound, state) != 0 ? 1 : 0;
    }
  });
  return mask;
}

std::size_t StateSpace::counter_of(const Property& property) const {
  const auto found = counters_.find(&property);
  return found != counters_.end() ? found->second : kLength;
}

StateGraph StateSpace::stopped_at(const StateMask& reached, const StateMask& missed) const {
  StateGraph stopped{.traits = graph.traits, .start = graph.start, .opponents = graph.opponents};
  stopped.traits.ending_count = 2;
  stopped.endings.resize(graph.state_count());
  for (std::size_t s = 0; s < graph.state_count(); ++s)
    stopped.endings[s] = reached[s] != 0 ? kReached : missed[s] != 0 ? kMissed : kNotEnded;
  parallel_for(2, [&](std::size_t item, std::size_t /*worker*/) {
    item == 0 ? copy_live_edges(graph, stopped) : number_live_options(graph, stopped);
  });
  return stopped;
}

double steps_of(const StateExpr& bound, const Instance& instance, double otherwise) {
  if (!bound) return otherwise;
  const double steps = instance.constant(bound, ValueType::kInt);
  if (steps < 0) throw InputError(bound->location, "this bound leaves no step");
  return steps;
}

}  // namespace oddsmith::prism

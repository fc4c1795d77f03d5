#include "evaluate/method_choice.h"
#include "program/overflow.h"

#include <algorithm>

namespace oddsmith {
namespace {

/// Beyond this, walking the rules is quicker than exploring them first. A game with no exact method
/// seldom fits, and gets a shorter try; a graph is still worth it, since it knows when games are
/// stuck.
constexpr std::size_t kMaxStatesToSimulate = std::size_t{1} << 21;

}  // namespace

MethodChoice::MethodChoice(const Analysis& analysis, ShapeCache& shapes,
                           const std::stop_token& stop, PointProgress* progress)
    : options_(analysis.options(stop)), shapes_(shapes) {
  options_.exact.progress = options_.limits.progress = progress;
}

bool MethodChoice::solve_without_graph(const Variant& variant, Inputs inputs,
                                       const ResultRow& row) {
  tried_.clear();
  for (const ExactMethod& method : variant.exact_methods) {
    if (record(method.name, method.solve({inputs, variant.query, options_}, row))) return true;
  }
  record("the graph", {});
  return false;
}

std::unique_ptr<Walker> MethodChoice::walker(const std::shared_ptr<const Variant>& variant,
                                             Inputs inputs, const ResultRow& row) {
  tried_.clear();
  std::unique_ptr<Walker> found;
  for (const SimulationMethod& method : variant->simulation_methods) {
    if (record(method.name, method.prepare({inputs, variant->query, options_}, found)))
      return found;
  }
  return variant->choose_play ? program_walker(variant, inputs, row)
                              : general_walker(variant, inputs, row);
}

std::unique_ptr<Walker> MethodChoice::program_walker(const std::shared_ptr<const Variant>& variant,
                                                     Inputs inputs, const ResultRow& row) {
  PlayChoice choice =
      variant->choose_play({inputs, variant->query, options_}, [&](std::size_t states) {
        CachedShape* known = nullptr;
        try {
          known = shape_within(variant, inputs, states);
        } catch (const InputError& error) {
          if (!program::is_overflow(error)) throw;
        }
        return known != nullptr ? walker_on(*known, inputs, row) : nullptr;
      });
  if (choice.needs_whole_graph) return best_play_walker(variant, inputs, row);
  if (!choice.not_on_graph.empty()) {
    record("the graph", choice.not_on_graph);
    record("the program", {});
  }
  if (!choice.given_up.empty()) row.mark(Status::kNotConverged, choice.given_up);
  return std::move(choice.walker);
}

std::unique_ptr<Walker> MethodChoice::general_walker(const std::shared_ptr<const Variant>& variant,
                                                     Inputs inputs, const ResultRow& row) {
  const bool is_vast = variant->lacks_exact_method(inputs, variant->query).has_value();
  if (CachedShape* known =
          shape_within(variant, inputs, kMaxStatesToSimulate / (is_vast ? 32 : 1))) {
    return walker_on(*known, inputs, row);
  }
  auto make_rules = [variant, kept = std::vector(inputs.begin(), inputs.end())] {
    return variant->model->rules({.inputs = kept});
  };
  if (make_rules()->traits().aim) return best_play_walker(variant, inputs, row);
  record("the graph", "it is large");
  record("the rules", {});
  return rules_walker(make_rules, variant->query, options_.simulation);
}

std::unique_ptr<Walker> MethodChoice::best_play_walker(
    const std::shared_ptr<const Variant>& variant, Inputs inputs, const ResultRow& row) {
  CachedShape& known = shapes_.find(variant, inputs, options_.limits);
  shapes_.keep();
  if (known.too_large) {
    throw TooLarge("best play needs the whole graph, even to be simulated, and {}",
                   *known.too_large);
  }
  return walker_on(known, inputs, row);
}

CachedShape* MethodChoice::shape_within(const std::shared_ptr<const Variant>& variant,
                                        Inputs inputs, std::size_t max_states) {
  ExploreOptions limits = options_.limits;
  limits.max_states = std::min(limits.max_states, max_states);
  CachedShape& known = shapes_.find(variant, inputs, limits);
  shapes_.keep();
  // An exact solve may have left a larger graph here. It must not change how games are drawn.
  return known.too_large || known.shape.graph.state_count() > limits.max_states ? nullptr : &known;
}

std::unique_ptr<Walker> MethodChoice::walker_on(CachedShape& known, Inputs inputs,
                                                const ResultRow& row) {
  record("the graph", {});
  known.shape.slots.weigh({&inputs, 1}, weights_);
  const StateGraph* graph = &known.shape.graph;
  if (graph->has_choices()) graph = played_graph(known, inputs, weights_, row);
  return graph != nullptr
             ? graph_walker(*graph, weights_, known.variant->query, options_.simulation)
             : nullptr;
}

const StateGraph* MethodChoice::played_graph(CachedShape& known, Inputs inputs,
                                             const Weights& weights, const ResultRow& row) const {
  const bool is_fixed = known.shape.slots.is_fixed();
  if (!known.played || !(is_fixed || std::ranges::equal(known.played->inputs, inputs))) {
    known.played.reset();
    BestPlay best = find_best_play(known.shape.graph, weights, options_.exact);
    std::vector<double>().swap(best.values);
    known.played = {{inputs.begin(), inputs.end()}, {}, best.accuracy};
    if (best.accuracy.converged)
      known.played->graph = follow_from_start(known.shape.graph, std::move(best.policy));
    if (is_fixed) shapes_.drop_unplayed_moves(known);
  }
  if (known.played->accuracy.converged) return &known.played->graph;
  row.mark(Status::kNotConverged,
           known.shape.graph.traits.aim.value_or(Objective{}).per_turn
               ? "best play for the long run could not be established: either play can go round "
                 "for ever while no turns pass, or its choices are too close to be told apart"
               : "best play could not be established, as the game is too long for its choices to "
                 "be told apart. An ending after so many rounds mends that");
  return nullptr;
}

bool MethodChoice::record(std::string_view method, Declined declined) {
  tried_.emplace_back(method, declined);
  return declined.empty();
}

std::string MethodChoice::reason() const {
  if (tried_.empty()) return "";
  std::string text = fmt::format("by {}", tried_.back().first);
  for (const auto& [method, declined] : tried_) {
    if (!declined.empty()) text += fmt::format("; not by {}, as {}", method, declined);
  }
  return text;
}

}  // namespace oddsmith

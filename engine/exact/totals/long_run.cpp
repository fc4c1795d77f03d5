#include "exact/totals/long_run.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/error.h"
#include "base/numbers.h"
#include "exact/linear/elimination.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

StateId random_successor(const StateGraph& graph, const Weights& weights, StateId state,
                         std::minstd_rand& random) {
  double left = static_cast<double>(random()) / std::minstd_rand::max();
  for (const Edge& edge : graph.edges_of(state)) {
    if ((left -= weights.chance(edge.slot)) <= 0) return edge.to;
  }
  return state;
}

Accuracy both(const Accuracy& a, const Accuracy& b) {
  return {std::max(a.solver, b.solver), a.error + b.error, a.converged && b.converged,
          a.iterations + b.iterations};
}

}  // namespace

LongRun::LongRun(const StateGraph& graph, const Reachability& reachability,
                 const ExactOptions& options)
    : graph_(graph),
      reachability_(reachability),
      options_(options),
      classes_(find_classes(graph, reachability)),
      anchors_(first_anchors()),
      between_anchors_(cut_open(anchors_)) {
  if (classes_.members.size() > 1) {
    on_the_way_.emplace(graph, classes_.transient, std::span<const std::uint8_t>(), options);
  }
}

LongRun::Classes LongRun::find_classes(const StateGraph& graph, const Reachability& reachability) {
  Classes classes{.transient = reachability.reachable};
  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    if (graph.has_ended(state_id(s))) classes.transient[s] = 0;
  }
  if (reachability.surely_ends) return classes;
  const Components components = find_components(graph, classes.transient);
  for (std::size_t c = 0; c < components.size(); ++c) {
    if (!is_closed(graph, components, c)) continue;
    classes.members.emplace_back(components[c].begin(), components[c].end());
    for (const StateId state : components[c]) classes.transient[index(state)] = 0;
  }
  return classes;
}

// The state found first is often the one to which play is reset.
std::vector<StateId> LongRun::first_anchors() const {
  std::vector<StateId> anchors;
  for (const auto& members : classes_.members) anchors.push_back(std::ranges::min(members));
  return anchors;
}

// Wherever a long walk stops is a state that play often returns to.
std::vector<StateId> LongRun::busy_anchors(const Weights& weights) const {
  std::vector<StateId> anchors = anchors_;
  std::minstd_rand random;
  for (std::size_t c = 0; c < anchors.size(); ++c) {
    for (std::size_t step = 0; step < 200 * classes_.members[c].size(); ++step) {
      throw_if_stopped(options_.stop);
      anchors[c] = random_successor(graph_, weights, anchors[c], random);
    }
  }
  return anchors;
}

LinearSystem LongRun::cut_open(std::span<const StateId> anchors) const {
  if (reachability_.surely_ends) return {graph_, classes_.transient, {}, options_};
  StateMask unknown(graph_.state_count());
  for (const auto& members : classes_.members) {
    for (const StateId state : members) unknown[index(state)] = 1;
  }
  for (const StateId anchor : anchors) unknown[index(anchor)] = 0;
  return {graph_, unknown, {}, options_};
}

void LongRun::count_visits(LinearSystem& system, std::span<const StateId> anchors,
                           const Weights& weights, std::vector<double>& visits) const {
  const std::size_t lanes = weights.lanes();
  const auto visit_once = [&](StateId state) {
    std::fill_n(&visits[index(state) * lanes], lanes, 1);
  };
  visits.assign(graph_.state_count() * lanes, 0);
  if (reachability_.surely_ends) visit_once(graph_.start);
  for (const StateId anchor : anchors) {
    for (const Edge& edge : graph_.edges_of(anchor)) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        visits[index(edge.to) * lanes + lane] += weights.chance(edge.slot, lane);
      }
    }
    visit_once(anchor);
  }
  system.factor(weights);
  system.solve_transposed(visits);
}

void LongRun::take(const Weights& weights) {
  weights_ = &weights;
  count_visits(between_anchors_, anchors_, weights, visits_);
  if (on_the_way_) {
    arrivals_.assign(visits_.size(), 0);
    std::fill_n(&arrivals_[index(graph_.start) * weights.lanes()], weights.lanes(), 1);
    on_the_way_->factor(weights);
    on_the_way_->solve_transposed(arrivals_);
  }
  accuracies_.resize(weights.points());
  for (std::size_t lane = 0; lane < weights.points(); ++lane) {
    accuracies_[lane] = between_anchors_.accuracy(lane);
    if (!accuracies_[lane].converged && !anchors_.empty()) retry_with_busy_anchors(lane);
    if (on_the_way_) accuracies_[lane] = both(accuracies_[lane], on_the_way_->accuracy(lane));
    weigh_classes(lane);
  }
}

// An anchor may be so rare that the visits between two returns overflow.
void LongRun::retry_with_busy_anchors(std::size_t lane) {
  const Weights weights = weights_->only(lane);
  const std::vector<StateId> anchors = busy_anchors(weights);
  if (anchors == anchors_) return;
  LinearSystem system = cut_open(anchors);
  std::vector<double> visits;
  count_visits(system, anchors, weights, visits);
  accuracies_[lane] = system.accuracy(0);
  for (std::size_t s = 0; s < visits.size(); ++s) visits_[s * weights_->lanes() + lane] = visits[s];
}

double LongRun::mean_cost(StateId state, std::size_t counter, std::size_t lane) const {
  double sum = 0;
  for (const Edge& edge : graph_.edges_of(state)) {
    sum += weights_->chance(edge.slot, lane) * weights_->cost(counter, edge.slot, lane);
  }
  return sum;
}

void LongRun::weigh_classes(std::size_t lane) {
  if (classes_.members.size() == 1) return scale_to_turns(classes_.members[0], 1, lane);
  const std::vector<StateId> transient = marked_states(classes_.transient);
  if (reachability_.surely_ends) return scale_to_turns(transient, 1, lane);

  const auto arrivals = [&](StateId state) -> double& {
    return arrivals_[index(state) * weights_->lanes() + lane];
  };
  for (const StateId state : transient) {
    for (const Edge& edge : graph_.edges_of(state)) {
      if (classes_.transient[index(edge.to)] != 0) continue;
      arrivals(edge.to) += arrivals(state) * weights_->chance(edge.slot, lane);
    }
  }
  std::vector<double> chances;
  double caught = 0;
  for (const auto& members : classes_.members) {
    double& chance = chances.emplace_back(0);
    for (const StateId state : members) chance += arrivals(state);
    caught += chance;
  }
  if (caught < kLeastPivot) accuracies_[lane].converged = false;
  for (std::size_t c = 0; c < chances.size(); ++c) {
    scale_to_turns(classes_.members[c], chances[c] / caught, lane);
  }
}

void LongRun::scale_to_turns(std::span<const StateId> states, double share, std::size_t lane) {
  const auto visits = [&](StateId state) -> double& {
    return visits_[index(state) * weights_->lanes() + lane];
  };
  long double turns = 0;
  for (const StateId state : states) turns += visits(state) * mean_cost(state, kLength, lane);
  for (const StateId state : states)
    visits(state) = static_cast<double>(visits(state) * share / turns);
}

double LongRun::rate(std::size_t counter, std::size_t lane) const {
  if (!accuracies_[lane].converged || graph_.has_ended(graph_.start)) return kNaN;
  long double rate = 0;
  for (std::size_t s = 0; s < graph_.state_count(); ++s) {
    const double visits = visits_[s * weights_->lanes() + lane];
    if (visits != 0) rate += visits * mean_cost(state_id(s), counter, lane);
  }
  return counter == kLength && std::isfinite(rate) ? 1 : static_cast<double>(rate);
}

Series LongRun::share(std::size_t variable, std::size_t lane) {
  if (!std::isfinite(rate(kLength, lane))) return {};
  const Labels& labels = labels_of(variable);
  Series series{labels.values, std::vector<double>(labels.values.size())};
  for (std::size_t s = 0; s < graph_.state_count(); ++s) {
    const double visits = visits_[s * weights_->lanes() + lane];
    if (visits != 0)
      series.values[labels.of_state[s]] += visits * mean_cost(state_id(s), kLength, lane);
  }
  return series;
}

const LongRun::Labels& LongRun::labels_of(std::size_t variable) {
  labels_.resize(graph_.states.width());
  Labels& labels = labels_.at(variable);
  if (!labels.values.empty()) return labels;
  const auto value = [&](std::size_t s) { return graph_.states.value(state_id(s), variable); };
  for (std::size_t s = 0; s < graph_.state_count(); ++s) {
    if (reachability_.reachable[s] != 0) labels.values.push_back(value(s));
  }
  std::ranges::sort(labels.values);
  labels.values.erase(std::unique(labels.values.begin(), labels.values.end()), labels.values.end());
  labels.values.shrink_to_fit();
  for (std::size_t s = 0; s < graph_.state_count(); ++s) {
    labels.of_state.push_back(std::ranges::lower_bound(labels.values, value(s)) -
                              labels.values.begin());
  }
  return labels;
}

}  // namespace oddsmith

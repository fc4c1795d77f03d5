#include "simulate/walk/alias_graph.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "graph/reach.h"
#include "simulate/rare/steering.h"
#include "simulate/simulation_plan.h"

namespace oddsmith::walk {
namespace {

class AliasGraphToken final : public Token {
 public:
  explicit AliasGraphToken(std::shared_ptr<const AliasGraph> track) : track_(std::move(track)) {}

  Place restart() override {
    next_ = track_->start();
    leaving_ = false;
    return take_step();
  }

  void draw(RandomStream& random, Step& step) override {
    if (const Loop* loop = track_->loop(state_); loop != nullptr && !leaving_) {
      step = loop->draw(track_->costs(track_->edge(state_, loop->branch()).slot), random);
      leaving_ = step.moves > 0;
      if (leaving_) return;
    }
    const Edge edge = track_->edge(
        state_, steering_ != nullptr ? steering_->pick(0, track_->exits(state_))
                                     : draw_outcome(track_->columns(state_), random.next()));
    next_ = edge.to;
    leaving_ = false;
    step = {track_->costs(edge.slot)};
  }

  Place take_step() override {
    state_ = next_;
    return track_->place(state_);
  }

  bool steer(DrawSteering& steering) override {
    steering_ = &steering;
    return true;
  }

  std::int64_t value(std::size_t variable) const override {
    return track_->value(state_, variable);
  }
  bool can_lower(std::size_t counter) const override { return track_->can_lower(counter); }

 private:
  std::shared_ptr<const AliasGraph> track_;
  DrawSteering* steering_ = nullptr;
  StateId state_{};
  StateId next_{};
  bool leaving_ = false;  ///< The run in the state's loop has been drawn.
};

/// All that a lottery needs to know of an edge.
std::uint64_t signature(StateId from, Edge edge) {
  return 2 * index(edge.slot) + (edge.to == from ? 1 : 0);
}

bool have_same_lottery(const StateGraph& graph, StateId a, StateId b) {
  return std::ranges::equal(graph.edges_of(a), graph.edges_of(b), [&](Edge of_a, Edge of_b) {
    return signature(a, of_a) == signature(b, of_b);
  });
}

}  // namespace

AliasGraph::AliasGraph(const StateGraph& graph, const Weights& weights, const Query& query)
    : start_(graph.start),
      counter_count_(weights.counter_count()),
      nodes_(graph.state_count()),
      edges_(graph.edges) {
  for (std::size_t s = 0; s < nodes_.size(); ++s) {
    nodes_[s].first_edge = graph.first_edge[s];
    nodes_[s].place.ending = graph.endings[s];
  }
  copy_costs(weights);
  copy_values(graph.states, query);
  share_lotteries(graph, weights);
  mark_stuck(graph);
  if (std::ranges::any_of(query.metrics, is_long_run)) mark_transient(graph);
}

bool AliasGraph::has_long_stays() const {
  return std::ranges::any_of(
      nodes_, [](const Node& node) { return node.lottery.loop != kNoLoop && !node.place.stuck; });
}

void AliasGraph::copy_costs(const Weights& weights) {
  can_lower_.resize(counter_count_);
  for (std::size_t slot = 0; slot < weights.slot_count(); ++slot) {
    for (std::size_t counter = 0; counter < counter_count_; ++counter) {
      costs_.push_back(weights.cost(counter, slot_id(slot)));
      if (costs_.back() < 0) can_lower_[counter] = true;
    }
  }
}

void AliasGraph::copy_values(const StateTable& states, const Query& query) {
  values_.resize(query.vocabulary.variables.size());
  for (const Metric& metric : query.metrics) {
    const std::optional<std::size_t> variable = variable_asked(metric);
    if (!variable) continue;
    std::vector<std::int64_t>& values = values_[*variable];
    while (values.size() < nodes_.size()) {
      values.push_back(states.value(state_id(values.size()), *variable));
    }
  }
}

void AliasGraph::share_lotteries(const StateGraph& graph, const Weights& weights) {
  std::unordered_map<std::uint64_t, StateId> first_with_hash;
  for (std::size_t s = 0; s < nodes_.size(); ++s) {
    const StateId state = state_id(s);
    if (graph.edges_of(state).empty()) continue;
    std::uint64_t hash = 0;
    for (const Edge edge : graph.edges_of(state)) {
      hash = (hash + signature(state, edge) + 1) * 0x9e3779b97f4a7c15;
    }
    const StateId first = first_with_hash.try_emplace(hash, state).first->second;
    const bool shares = first != state && have_same_lottery(graph, first, state);
    nodes_[s].lottery = shares ? nodes_[index(first)].lottery : add_lottery(graph, weights, state);
  }
}

AliasGraph::Lottery AliasGraph::add_lottery(const StateGraph& graph, const Weights& weights,
                                            StateId state) {
  std::vector<Branch> branches;
  for (const Edge edge : graph.edges_of(state)) {
    branches.push_back(
        {weights.chance(edge.slot), edge.to == state, {costs(edge.slot), counter_count_}});
  }
  Lottery lottery{.first_column = static_cast<std::uint32_t>(columns_.size())};
  std::vector<double> exits;
  if (const std::optional<Loop> loop = Loop::find(branches, exits)) {
    lottery.loop = static_cast<std::uint32_t>(loops_.size());
    loops_.push_back(*loop);
    if (!loop->can_be_left()) return lottery;
  }
  exits.resize(std::bit_ceil(std::max<std::size_t>(exits.size(), 2)));
  lottery.size = static_cast<std::uint32_t>(exits.size());
  std::ranges::copy(alias_columns(exits), std::back_inserter(columns_));
  exits_.insert(exits_.end(), exits.begin(), exits.end());
  return lottery;
}

void AliasGraph::mark_stuck(const StateGraph& graph) {
  StateMask goes_on = states_that_can_end(graph);
  if (std::ranges::count(goes_on, 0) == 0) return;
  for (std::size_t s = 0; s < nodes_.size(); ++s) {
    nodes_[s].place.stuck = goes_on[s] == 0;
    for (const Edge edge : graph.edges_of(state_id(s))) {
      if (costs(edge.slot)[kLength] > 0) goes_on[s] = 1;
    }
  }
  goes_on = states_reaching(graph, std::move(goes_on));
  for (std::size_t s = 0; s < nodes_.size(); ++s) nodes_[s].place.frozen = goes_on[s] == 0;
}

void AliasGraph::mark_transient(const StateGraph& graph) {
  const Components components = find_components(graph, reachable_states(graph));
  // A game that surely ends is played again and again, and so comes back to every state.
  if (std::ranges::none_of(components.states, [&](StateId state) { return place(state).stuck; }))
    return;
  for (std::size_t c = 0; c < components.size(); ++c) {
    if (is_closed(graph, components, c)) continue;
    for (const StateId state : components[c]) nodes_[index(state)].place.transient = true;
  }
}

TokenMaker tokens_on(std::shared_ptr<const AliasGraph> track) {
  return [track = std::move(track)] { return std::make_unique<AliasGraphToken>(track); };
}

}  // namespace oddsmith::walk

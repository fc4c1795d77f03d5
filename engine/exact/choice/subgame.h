#pragma once

#include <span>
#include <vector>

#include "exact/choice/cost_model.h"
#include "graph/component_search.h"

namespace oddsmith {

/// About 34 digits, for games so long that a choice's worth in one move is lost in a double.
#ifdef __SIZEOF_FLOAT128__
using Quad = __float128;
#else
using Quad = long double;
#endif

template <typename Real>
Real magnitude(Real x) {
  return x < 0 ? -x : x;
}

/// One component as a game of its own, with its states numbered from 0. An option that may stay in
/// its state is repeated until it moves, so a rare chance counts in full and not as a tiny step.
template <typename Real>
class Subgame {
 public:
  struct Link {
    std::uint32_t to;
    Real chance;
  };
  struct Option {
    std::uint32_t source = kNoOption;  ///< In the arena. None for stopping.
    std::uint32_t first_link = 0;
    std::uint32_t last_link = 0;
    Real constant = 0;  ///< What it costs, with the values of the states outside.
    Real exit = 0;      ///< The chance of leaving the component.
    Real moving = 0;    ///< The chance that one try moves.
  };

  void read(const CostModel& cost_model, const Component& component) {
    component_ = component;
    first_option_.assign(1, 0);
    options_.clear();
    links_.clear();
    for (const StateId state : component.states) {
      if (cost_model.may_stop) options_.push_back({.exit = 1, .moving = 1});
      for (const std::uint32_t option : cost_model.arena.options(index(state))) {
        if (cost_model.allows(option)) add_option(cost_model, state, option);
      }
      first_option_.push_back(options_.size());
    }
  }

  std::size_t size() const { return component_.size(); }
  std::size_t link_count() const { return links_.size(); }
  /// The state's number in the arena.
  std::size_t source(std::size_t state) const { return index(component_.states[state]); }
  /// The number here of a state of the arena, or `size()` if it is outside.
  std::uint32_t place_of(StateId state) const { return component_.place_of(state); }

  OptionRange options(std::size_t state) const {
    return {first_option_[state], first_option_[state + 1]};
  }
  const Option& option(std::size_t option) const { return options_[option]; }
  std::span<const Link> links(std::size_t option) const {
    return {links_.data() + options_[option].first_link,
            links_.data() + options_[option].last_link};
  }

 private:
  void add_option(const CostModel& cost_model, StateId from, std::uint32_t source) {
    const auto first_link = static_cast<std::uint32_t>(links_.size());
    Real constant = 0, exit = 0, moving = 0;
    for (const Edge& edge : cost_model.arena.edges(source)) {
      const Real chance = cost_model.weights.chance(edge.slot);
      constant += chance * cost_model.costs[index(edge.slot)];
      if (edge.to == from) continue;
      moving += chance;
      if (const std::uint32_t to = place_of(edge.to); to < size()) {
        links_.push_back({to, chance});
      } else {
        exit += chance;
        constant += chance * cost_model.values[index(edge.to)];
      }
    }
    if (moving == 0 && (cost_model.hurry == 0 || constant == 0)) return;
    moving += cost_model.hurry;
    for (Link& link : std::span(links_).subspan(first_link)) link.chance /= moving;
    options_.emplace_back() = {source,
                               first_link,
                               static_cast<std::uint32_t>(links_.size()),
                               constant / moving,
                               (exit + cost_model.hurry) / moving,
                               moving};
  }

  Component component_;
  std::vector<std::uint32_t> first_option_;
  std::vector<Option> options_;
  std::vector<Link> links_;
};

}  // namespace oddsmith

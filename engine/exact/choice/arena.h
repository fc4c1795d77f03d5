#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <utility>
#include <vector>

#include "base/error.h"
#include "graph/reach.h"
#include "graph/state_graph.h"

namespace oddsmith {

/// A yes or no for each option of an Arena.
using OptionMask = std::vector<std::uint8_t>;

inline constexpr std::uint32_t kNoOption = ~std::uint32_t{0};

/// By state: the option taken there, numbered as in the Arena, or kNoOption.
using Strategy = std::vector<std::uint32_t>;

/// The numbers of one state's options, from `first` to just before `last`.
struct OptionRange {
  struct Iterator {
    std::uint32_t option;

    std::uint32_t operator*() const { return option; }
    void operator++() { ++option; }
    bool operator==(const Iterator&) const = default;
  };

  std::uint32_t first;
  std::uint32_t last;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }
  std::size_t size() const { return last - first; }

  /// The first option that is `wanted`. There must be one.
  template <typename Test>
  std::uint32_t find(Test wanted) const {
    std::uint32_t option = first;
    while (option < last && !wanted(option)) ++option;
    CHECK(option < last);
    return option;
  }
};

/// A graph whose options are numbered across all states.
class NumberedOptions {
 public:
  /// `graph` outlives this.
  NumberedOptions(const StateGraph& graph, std::stop_token stop)
      : graph_(&graph), stop_(std::move(stop)) {}

  const StateGraph& graph() const { return *graph_; }
  std::size_t state_count() const { return graph_->state_count(); }
  std::size_t option_count() const { return graph_->first_edge.size() - 1; }
  void check_stop() const { throw_if_stopped(stop_); }

  OptionRange options(std::size_t state) const {
    const auto first =
        graph_->has_choices() ? graph_->first_option[state] : static_cast<std::uint32_t>(state);
    return {first, first + static_cast<std::uint32_t>(graph_->option_count(state_id(state)))};
  }
  std::span<const Edge> edges(std::size_t option) const {
    return {graph_->edges.data() + graph_->first_edge[option],
            graph_->edges.data() + graph_->first_edge[option + 1]};
  }

  StateMask ended() const { return ended_states(*graph_); }
  OptionMask all_options() const;
  OptionMask options_of(const Strategy& strategy) const;
  /// The graph with the edges of `kept` alone, as if each state had one option.
  StateGraph keeping(const OptionMask& kept) const;

 private:
  const StateGraph* graph_;
  std::stop_token stop_;
};

/// Numbered options that can be followed backwards, at 4 bytes an edge and 4 an option.
class Arena : public NumberedOptions {
 public:
  Arena(const StateGraph& graph, std::stop_token stop);

  std::uint32_t owner(std::size_t option) const { return owners_[option]; }
  /// The options that may lead to `state`, once for each edge.
  std::span<const std::uint32_t> entering(std::size_t state) const {
    return {entering_.data() + first_entering_[state],
            entering_.data() + first_entering_[state + 1]};
  }

 private:
  std::vector<std::uint32_t> owners_;
  std::vector<std::uint32_t> first_entering_;
  std::vector<std::uint32_t> entering_;
};

}  // namespace oddsmith

#include "exact/choice/arena.h"

#include <numeric>

#include "base/large_vector.h"

namespace oddsmith {

Arena::Arena(const StateGraph& graph, std::stop_token stop)
    : NumberedOptions(graph, std::move(stop)),
      owners_(large_vector<std::uint32_t>(graph.first_edge.size() - 1)),
      first_entering_(large_vector<std::uint32_t>(graph.state_count() + 1)),
      entering_(large_vector<std::uint32_t>(graph.edges.size())) {
  for (const Edge& edge : graph.edges) ++first_entering_[index(edge.to)];
  std::partial_sum(first_entering_.begin(), first_entering_.end(), first_entering_.begin());
  for (std::size_t state = 0; state < state_count(); ++state) {
    for (const std::uint32_t option : options(state)) owners_[option] = state;
  }
  // Filled from the back, so that each state's list rises.
  for (std::size_t option = option_count(); option-- > 0;) {
    for (const Edge& edge : edges(option)) entering_[--first_entering_[index(edge.to)]] = option;
  }
}

OptionMask NumberedOptions::all_options() const {
  OptionMask all(option_count());
  for (std::size_t option = 0; option < all.size(); ++option) all[option] = !edges(option).empty();
  return all;
}

OptionMask NumberedOptions::options_of(const Strategy& strategy) const {
  OptionMask taken(option_count());
  for (const std::uint32_t option : strategy) {
    if (option != kNoOption) taken[option] = 1;
  }
  return taken;
}

StateGraph NumberedOptions::keeping(const OptionMask& kept) const {
  StateGraph graph;
  graph.start = graph_->start;
  graph.endings = graph_->endings;
  graph.first_edge = {0};
  for (std::size_t state = 0; state < state_count(); ++state) {
    for (const std::uint32_t option : options(state)) {
      if (!kept[option]) continue;
      graph.edges.insert(graph.edges.end(), edges(option).begin(), edges(option).end());
    }
    graph.first_edge.push_back(graph.edges.size());
  }
  return graph;
}

}  // namespace oddsmith

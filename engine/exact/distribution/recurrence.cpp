#include "exact/distribution/recurrence.h"

namespace oddsmith::distribution {
namespace {

bool are_rows_alike(const FreeMoves& free, const Costs& costs) {
  if (free.exist() || costs.largest() > 1) return false;
  const std::span<const Edge> first = free.graph().edges_of(free.order().front());
  return first.size() <= kMostAlikeTerms && std::ranges::all_of(free.order(), [&](StateId state) {
           return std::ranges::equal(free.graph().edges_of(state), first, {}, &Edge::slot,
                                     &Edge::slot);
         });
}

}  // namespace

StepTable make_step_table(FreeMoves& free, const Costs& costs) {
  const StateGraph& graph = free.graph();
  StepTable table{.layers = static_cast<std::size_t>(std::max(costs.largest(), 1.0)) + 1,
                  .cells = graph.state_count() + 1,
                  .first_term = {0}};
  const bool alike = are_rows_alike(free, costs);
  for (const StateId state : free.order()) {
    for (const Edge& edge : graph.edges_of(state)) {
      const auto slot = static_cast<std::uint32_t>(edge.slot);
      const std::size_t cell = graph.has_ended(edge.to) ? table.cells - 1 : index(edge.to);
      if (alike) {
        if (table.targets.empty()) table.alike_slots.push_back(slot);
        table.alike_cells.push_back(static_cast<std::uint32_t>(cell));
      } else if (!(free.cycles() && free.is_free(edge.slot) && free.is_moving(edge.to))) {
        const double back = costs[edge.slot] * static_cast<double>(table.cells);
        table.terms.push_back({static_cast<std::int32_t>(static_cast<double>(cell) - back), slot});
      }
    }
    table.targets.push_back(static_cast<std::uint32_t>(state));
    if (!alike) table.first_term.push_back(static_cast<std::uint32_t>(table.terms.size()));
  }
  return table;
}

StepTable make_forward_table(const StateGraph& graph, std::size_t slot_count) {
  StepTable table{.layers = 2, .cells = graph.state_count() + 1, .first_term = {0}};
  std::vector<std::vector<StepTable::Term>> incoming(graph.state_count());
  for (std::size_t s = 0; s < incoming.size(); ++s) {
    const auto cell = static_cast<std::int32_t>(s - table.cells);
    if (graph.has_ended(state_id(s))) {
      incoming[s].push_back({cell, static_cast<std::uint32_t>(slot_count)});
    }
    for (const Edge& edge : graph.edges_of(state_id(s))) {
      incoming[index(edge.to)].push_back({cell, static_cast<std::uint32_t>(edge.slot)});
    }
  }
  for (const std::vector<StepTable::Term>& terms : incoming) {
    table.targets.push_back(static_cast<std::uint32_t>(table.targets.size()));
    table.terms.insert(table.terms.end(), terms.begin(), terms.end());
    table.first_term.push_back(static_cast<std::uint32_t>(table.terms.size()));
  }
  return table;
}

}  // namespace oddsmith::distribution

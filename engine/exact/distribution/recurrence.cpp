#include "exact/distribution/recurrence.h"

#include <numeric>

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

/// A stencil writes over the cells of states that do not move, so none of those may be read.
void add_stencil(const FreeMoves& free, StepTable& table) {
  const StateGraph& graph = free.graph();
  const auto ended = static_cast<std::uint32_t>(table.cells - 1);
  const auto is_stuck = [&](std::uint32_t cell) {
    return cell != ended && !free.is_moving(state_id(cell));
  };
  if (std::ranges::any_of(table.alike_cells, is_stuck)) return;
  Stencil stencil(graph, free.order());
  if (stencil.work(graph.state_count()) > static_cast<double>(table.alike_cells.size())) return;
  const auto cell_of = [&](StateId state) {
    return graph.has_ended(state) ? ended : static_cast<std::uint32_t>(state);
  };
  for (Stencil::Detour& detour : stencil.detours) detour.to = cell_of(state_id(detour.to));
  table.irregular_cells.reserve(stencil.irregular.size() * stencil.taps.size());
  for (const std::uint32_t state : stencil.irregular) {
    for (const Edge& edge : graph.edges_of(state_id(state)))
      table.irregular_cells.push_back(cell_of(edge.to));
  }
  table.stencil = std::move(stencil);
}

void fill_alike_rows(const FreeMoves& free, StepTable& table) {
  const StateGraph& graph = free.graph();
  for (const Edge& edge : graph.edges_of(free.order().front())) {
    table.alike_slots.push_back(static_cast<std::uint32_t>(edge.slot));
  }
  table.alike_cells.resize(free.order().size() * table.alike_slots.size());
  table.alike_offsets.resize(table.alike_cells.size());
  std::uint32_t* cell = table.alike_cells.data();
  std::uint32_t* offset = table.alike_offsets.data();
  const auto ended = static_cast<std::uint32_t>(table.cells - 1);
  for (const StateId state : free.order()) {
    for (const Edge& edge : graph.edges_of(state)) {
      *cell = graph.has_ended(edge.to) ? ended : static_cast<std::uint32_t>(edge.to);
      *offset++ = *cell++ * kLanes;
    }
  }
  add_stencil(free, table);
}

}  // namespace

StepTable make_step_table(FreeMoves& free, const Costs& costs) {
  const StateGraph& graph = free.graph();
  StepTable table{.layers = static_cast<std::size_t>(std::max(costs.largest(), 1.0)) + 1,
                  .cells = graph.state_count() + 1,
                  .first_term = {0}};
  table.targets.resize(free.order().size());
  std::ranges::transform(free.order(), table.targets.begin(),
                         [](StateId state) { return static_cast<std::uint32_t>(state); });
  if (are_rows_alike(free, costs)) {
    fill_alike_rows(free, table);
    return table;
  }
  for (const StateId state : free.order()) {
    for (const Edge& edge : graph.edges_of(state)) {
      if (free.cycles() && free.is_free(edge.slot) && free.is_moving(edge.to)) continue;
      const std::size_t cell = graph.has_ended(edge.to) ? table.cells - 1 : index(edge.to);
      const double back = costs[edge.slot] * static_cast<double>(table.cells);
      table.terms.push_back({static_cast<std::int32_t>(static_cast<double>(cell) - back),
                             static_cast<std::uint32_t>(edge.slot)});
    }
    table.first_term.push_back(static_cast<std::uint32_t>(table.terms.size()));
  }
  return table;
}

StepTable make_forward_table(const StateGraph& graph, std::size_t slot_count) {
  const std::size_t states = graph.state_count();
  const auto for_each_edge = [&](const auto& visit) {
    for (std::size_t s = 0; s < states; ++s) {
      if (graph.has_ended(state_id(s))) visit(s, Edge{state_id(s), slot_id(slot_count)});
      for (const Edge& edge : graph.edges_of(state_id(s))) visit(s, edge);
    }
  };
  StepTable table{.layers = 2, .cells = states + 1};
  table.targets.resize(states);
  std::iota(table.targets.begin(), table.targets.end(), 0);
  std::vector<std::uint32_t> next(states + 1);
  for_each_edge([&](std::size_t /*from*/, Edge edge) { ++next[index(edge.to) + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  table.first_term = next;
  table.terms.resize(next.back());
  for_each_edge([&](std::size_t from, Edge edge) {
    table.terms[next[index(edge.to)]++] = {static_cast<std::int32_t>(from - table.cells),
                                           static_cast<std::uint32_t>(edge.slot)};
  });
  return table;
}

}  // namespace oddsmith::distribution

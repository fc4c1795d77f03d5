#include "exact/linear/equations.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace oddsmith {
namespace {

using Entry = std::pair<int, double>;

void add_row(Equations& equations, std::vector<Entry>& entries) {
  const int row = equations.size();
  std::ranges::sort(entries);
  int previous = -1;
  for (const auto& [column, value] : entries) {
    if (column == std::exchange(previous, column)) {
      equations.entries.back() += value;
      ++equations.merged;
      continue;
    }
    if (column == row) equations.diagonal.push_back(static_cast<int>(equations.columns.size()));
    equations.columns.push_back(column);
    equations.entries.push_back(value);
  }
  equations.first.push_back(static_cast<int>(equations.columns.size()));
}

void complete_diagonal(Equations& equations, long double exit, std::size_t edge_count) {
  const int row = equations.size() - 1;
  long double leaving = exit;
  for (int at = equations.first[row]; at < equations.first[row + 1]; ++at) {
    leaving -= equations.entries[at];
  }
  equations.entries[equations.diagonal[row]] = static_cast<double>(leaving);
  equations.leaving.push_back(leaving);
  equations.leaving_terms.push_back(static_cast<int>(edge_count));
}

Equations mirrored(Equations from) {
  const int last = from.size() - 1;
  Equations to{.first = std::vector<int>(from.first.size()),
               .columns = std::vector<int>(from.columns.size()),
               .entries = std::vector<double>(from.entries.size()),
               .diagonal = std::vector<int>(from.diagonal.size()),
               .leaving = std::move(from.leaving),
               .leaving_terms = std::move(from.leaving_terms),
               .merged = from.merged};
  std::ranges::reverse(to.leaving);
  std::ranges::reverse(to.leaving_terms);
  for (const int column : from.columns) ++to.first[last - column + 1];
  std::partial_sum(to.first.begin(), to.first.end(), to.first.begin());
  std::vector<int> next = to.first;
  for (int row = last; row >= 0; --row) {
    for (int at = from.first[row]; at < from.first[row + 1]; ++at) {
      const int place = next[last - from.columns[at]]++;
      to.columns[place] = last - row;
      to.entries[place] = from.entries[at];
      if (from.columns[at] == row) to.diagonal[last - row] = place;
    }
  }
  return to;
}

}  // namespace

Equations make_equations(const Schedule& schedule, const Block& block, const Weights& weights,
                         std::size_t lane, Direction direction) {
  Equations equations;
  std::size_t most_entries = block.size();
  for (auto at = block.first; at < block.last; ++at) most_entries += schedule.edges_at(at).size();
  equations.columns.reserve(most_entries);
  equations.entries.reserve(most_entries);

  std::vector<Entry> entries;
  for (std::uint32_t row = 0; row < block.size(); ++row) {
    const std::span<const Edge> edges = schedule.edges_at(block.first + row);
    entries.assign(1, {row, 0});
    long double exit = 0;
    for (const Edge& edge : edges) {
      const std::uint32_t column = schedule.target(edge) - block.first;
      if (column >= block.size()) {
        exit += weights.chance(edge.slot, lane);
      } else if (column != row) {
        entries.emplace_back(column, -weights.chance(edge.slot, lane));
      }
    }
    add_row(equations, entries);
    complete_diagonal(equations, exit, edges.size());
  }
  if (direction == Direction::kTransposed) return mirrored(std::move(equations));
  return equations;
}

}  // namespace oddsmith

#include "exact/linear/minimum_degree.h"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

namespace oddsmith {
namespace {

Eigen::SparseMatrix<float> pattern_of(const Schedule& schedule, const Block& block) {
  std::vector<Eigen::Triplet<float>> entries;
  for (std::uint32_t row = 0; row < block.size(); ++row) {
    entries.emplace_back(row, row, 1);
    for (const Edge& edge : schedule.edges_at(block.first + row)) {
      const std::uint32_t column = schedule.target(edge) - block.first;
      if (column < block.size()) entries.emplace_back(row, column, 1);
    }
  }
  Eigen::SparseMatrix<float> pattern(block.size(), block.size());
  pattern.setFromTriplets(entries.begin(), entries.end());
  return pattern;
}

}  // namespace

std::vector<StateId> minimum_degree_order(const Schedule& schedule, const Block& block) {
  Eigen::AMDOrdering<int>::PermutationType pivots;
  Eigen::AMDOrdering<int>()(pattern_of(schedule, block), pivots);
  std::vector<StateId> order;
  order.reserve(block.size());
  for (const int row : pivots.indices()) order.push_back(schedule.order[block.first + row]);
  return order;
}

}  // namespace oddsmith

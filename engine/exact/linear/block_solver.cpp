#include "exact/linear/block_solver.h"

#include <algorithm>

#include "base/error.h"

namespace oddsmith {
namespace {

/// Checked blocks beyond so many are factored anew for each solve, to save memory.
std::uint32_t blocks_kept(Solver solver) { return solver == Solver::kDense ? 4 : 1024; }

}  // namespace

BlockSolver::BlockSolver(Schedule schedule, ExactOptions options, Effort effort)
    : schedule_(std::move(schedule)), options_(std::move(options)), effort_(effort) {}

void BlockSolver::factor(const Weights& weights) {
  weights_ = &weights;
  ++factorings_;
  proven_errors_ = {};
  failed_ = {};
  iterations_ = {};
  eliminate(schedule_, weights, factors_, options_.stop);
}

void BlockSolver::solve(Direction direction, std::span<double> values) {
  std::span<const Block> left = schedule_.blocks;
  if (schedule_.checked_count == 0) {
    return substitute(schedule_, left, *weights_, factors_, direction, values);
  }
  ByLane errors{};
  const bool along = direction == Direction::kAlongEdges;
  while (!left.empty()) {
    const std::span<const Block> next = along ? left.first(1) : left.last(1);
    left = along ? left.subspan(1) : left.first(left.size() - 1);
    if (next[0].kind != Block::Kind::kChecked) {
      substitute(schedule_, next, *weights_, factors_, direction, values);
      continue;
    }
    for (std::size_t lane = 0; lane < weights_->points(); ++lane) {
      errors[lane] += solve_checked(next[0], lane, direction, values);
      failed_[lane] = errors[lane] == kInfinity;
    }
  }
  for (std::size_t lane = 0; lane < weights_->points(); ++lane) {
    if (!failed_[lane]) proven_errors_[lane] = std::max(proven_errors_[lane], errors[lane]);
  }
}

Accuracy BlockSolver::accuracy(std::size_t lane) const {
  lane = std::min(lane, weights_->points() - 1);
  const Solver chosen = schedule_.checked_count > 0 ? Solver::kBicgstab : Solver::kElimination;
  const double rounding = schedule_.roundings * kEpsilon / 2;
  return {.solver = options_.solver == Solver::kAuto ? chosen : options_.solver,
          .error = rounding + proven_errors_[lane],
          .converged = factors_.faults[lane] == 0 && !failed_[lane],
          .iterations = iterations_[lane]};
}

std::unique_ptr<RoughSolver> BlockSolver::make_rough_solver() const {
  if (options_.solver == Solver::kDense) return make_dense_lu();
  if (options_.solver == Solver::kLu) return make_sparse_lu();
  if (options_.solver == Solver::kGaussSeidel) return make_gauss_seidel(effort_, options_.stop);
  return make_bicgstab(effort_, options_.stop);
}

double BlockSolver::solve_checked(const Block& block, std::size_t lane, Direction direction,
                                  std::span<double> values) {
  throw_if_stopped(options_.stop);
  const bool along = direction == Direction::kAlongEdges;
  std::vector<double> x(block.size());
  const auto own = [&](std::uint32_t at) -> double& {
    return x[along ? at - block.first : block.last - 1 - at];
  };
  const auto value = [&](StateId state) -> double& {
    return values[index(state) * weights_->lanes() + lane];
  };
  const auto for_edges_to_earlier_blocks = [&](const auto& act) {
    if (block.first == 0) return;
    for (std::uint32_t at = block.first; at < block.last; ++at) {
      for (const Edge& edge : schedule_.edges_at(at)) {
        if (schedule_.target(edge) >= block.first) continue;
        act(own(at), weights_->chance(edge.slot, lane), value(edge.to));
      }
    }
  };

  for (auto at = block.first; at < block.last; ++at) own(at) = value(schedule_.order[at]);
  if (along) for_edges_to_earlier_blocks([](double& b, double p, double to) { b += p * to; });
  const double error = solve_gathered(block, lane, direction, x);
  if (error == kInfinity) std::ranges::fill(x, kNaN);
  for (auto at = block.first; at < block.last; ++at) value(schedule_.order[at]) = own(at);
  if (!along) for_edges_to_earlier_blocks([](double from, double p, double& b) { b += p * from; });
  return error;
}

double BlockSolver::solve_gathered(const Block& block, std::size_t lane, Direction direction,
                                   std::span<double> b) {
  if (failed_[lane]) return kInfinity;
  auto found = kept_.find({block.number, lane, direction});
  if (found == kept_.end()) {
    // BiCGSTAB may break down, as on a periodic chain. Sweeps are slower, but always converge.
    KeptSolver fresh{CheckedSolver(
        make_rough_solver(),
        options_.solver == Solver::kAuto ? make_gauss_seidel(effort_, options_.stop) : nullptr)};
    found = kept_.emplace(std::tuple(block.number, lane, direction), std::move(fresh)).first;
  }
  KeptSolver& kept = found->second;
  if (kept.factoring != factorings_) {
    kept.solver.factor(make_equations(schedule_, block, *weights_, lane, direction));
    kept.factoring = factorings_;
  }
  const double error = kept.solver.solve(b, iterations_[lane]);
  if (block.number >= blocks_kept(options_.solver)) kept_.erase(found);
  return error <= kMaxProvenError ? error : kInfinity;
}

}  // namespace oddsmith

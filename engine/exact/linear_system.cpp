#include "exact/linear_system.h"

#include <algorithm>
#include <optional>

#include "exact/linear/block_solver.h"

namespace oddsmith {
namespace {

ExactOptions with_linear_solver(ExactOptions options) {
  if (options.solver < Solver::kElimination) options.solver = Solver::kAuto;
  return options;
}

Effort first_effort(const ExactOptions& options) {
  return options.solver == Solver::kAuto ? Effort::kQuick : Effort::kThorough;
}

}  // namespace

/// `auto` first iterates briefly on the components that are dear to eliminate. For the points where
/// that proves nothing, it plans again with a far larger budget. Every point gets the same tries in
/// the same order, so its answer does not depend on the points before it.
struct LinearSystem::Parts {
  Parts(const StateGraph& graph, const StateMask& unknown, std::span<const std::uint8_t> followed,
        ExactOptions chosen)
      : options(std::move(chosen)),
        first(make_schedule(graph, unknown, followed, options, first_effort(options)), options,
              first_effort(options)) {}

  bool may_retry() const {
    return options.solver == Solver::kAuto && first.schedule().checked_count > 0;
  }
  bool is_retried(std::size_t lane) const {
    return second_is_factored && !first.accuracy(lane).converged;
  }

  void solve(Direction direction, std::span<double> values) {
    if (!may_retry()) return first.solve(direction, values);
    std::vector<double> again(values.begin(), values.end());
    first.solve(direction, values);
    const std::size_t lanes = weights->lanes();
    bool failed = false;
    for (std::size_t lane = 0; lane < lanes; ++lane) failed |= !first.accuracy(lane).converged;
    if (!failed) return;

    prepare_second();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (is_retried(lane)) continue;
      for (std::size_t at = lane; at < again.size(); at += lanes) again[at] = 0;
    }
    second->solve(direction, again);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!is_retried(lane)) continue;
      for (std::size_t at = lane; at < again.size(); at += lanes) values[at] = again[at];
    }
  }

  void prepare_second() {
    if (!second) {
      const Schedule& quick = first.schedule();
      StateMask unknown(quick.position.size());
      for (const StateId state : quick.order) unknown[index(state)] = 1;
      second.emplace(
          make_schedule(*quick.graph, unknown, quick.followed, options, Effort::kThorough), options,
          Effort::kThorough);
    }
    if (!second_is_factored) second->factor(*weights);
    second_is_factored = true;
  }

  ExactOptions options;
  BlockSolver first;
  std::optional<BlockSolver> second;
  bool second_is_factored = false;
  const Weights* weights = nullptr;
};

LinearSystem::LinearSystem(const StateGraph& graph, const StateMask& unknown,
                           std::span<const std::uint8_t> followed, const ExactOptions& options)
    : parts_(std::make_unique<Parts>(graph, unknown, followed, with_linear_solver(options))) {}

LinearSystem::LinearSystem(LinearSystem&&) noexcept = default;
LinearSystem::~LinearSystem() = default;

void LinearSystem::factor(const Weights& weights) {
  parts_->weights = &weights;
  parts_->second_is_factored = false;
  parts_->first.factor(weights);
}

void LinearSystem::solve(std::span<double> values) {
  parts_->solve(Direction::kAlongEdges, values);
}

void LinearSystem::solve_transposed(std::span<double> values) {
  parts_->solve(Direction::kTransposed, values);
}

Accuracy LinearSystem::accuracy(std::size_t lane) const {
  if (!parts_->is_retried(lane)) return parts_->first.accuracy(lane);
  const Accuracy first = parts_->first.accuracy(lane);
  Accuracy second = parts_->second->accuracy(lane);
  second.iterations += first.iterations;
  second.error = std::max(second.error, first.error);
  return second;
}

std::size_t LinearSystem::numbers_per_lane() const {
  const Schedule& schedule = parts_->first.schedule();
  std::size_t numbers = schedule.fill.columns.size() + schedule.fill.rows();
  for (const Block& block : schedule.blocks) {
    if (block.kind == Block::Kind::kChecked) numbers += std::size_t{block.size()} * block.size();
  }
  return numbers;
}

}  // namespace oddsmith

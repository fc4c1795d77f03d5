#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>

#include "exact/linear/checked_solver.h"
#include "exact/linear/elimination.h"
#include "exact/linear_system.h"

namespace oddsmith {

/// Works through one Schedule. It has the contract of a LinearSystem, without the second try that
/// `auto` makes where iteration fails.
class BlockSolver {
 public:
  BlockSolver(Schedule schedule, ExactOptions options, Effort effort);

  const Schedule& schedule() const { return schedule_; }
  void factor(const Weights& weights);
  /// A lane that has failed since `factor` is not iterated again.
  void solve(Direction direction, std::span<double> values);
  Accuracy accuracy(std::size_t lane) const;

 private:
  struct KeptSolver {
    CheckedSolver solver;
    std::uint64_t factoring = 0;  ///< The call of `factor` whose chances it holds.
  };

  std::unique_ptr<RoughSolver> make_rough_solver() const;
  double solve_checked(const Block& block, std::size_t lane, Direction direction,
                       std::span<double> values);
  double solve_gathered(const Block& block, std::size_t lane, Direction direction,
                        std::span<double> b);

  Schedule schedule_;
  ExactOptions options_;
  Effort effort_;
  const Weights* weights_ = nullptr;
  Factors factors_;
  std::uint64_t factorings_ = 0;
  /// By block, lane and direction.
  std::map<std::tuple<std::uint32_t, std::size_t, Direction>, KeptSolver> kept_;
  ByLane proven_errors_{};  ///< Of the checked blocks, in the worst solve that succeeded.
  std::array<bool, kLanes> failed_{};
  std::array<std::uint64_t, kLanes> iterations_{};
};

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "exact/linear/rough_solver.h"

namespace oddsmith {

/// The largest proven relative error with which a component counts as solved.
inline constexpr double kMaxProvenError = 1e-9;

/// Refines the answers of a RoughSolver in extended precision, and proves how good they are.
///
/// N, the inverse of I - P, has no negative entry, so an answer with residual r is off by at most
/// N|r|. If |r| <= a b, that is at most a x. Otherwise one more solve bounds N|r|.
class CheckedSolver {
 public:
  /// `reserve`, if there is one, takes over until the next `factor` once `first` proves nothing.
  CheckedSolver(std::unique_ptr<RoughSolver> first, std::unique_ptr<RoughSolver> reserve)
      : first_(std::move(first)), reserve_(std::move(reserve)) {}

  void factor(Equations equations);

  /// Turns b into x, and returns a bound on each entry's error relative to the solution for |b|.
  /// The bound is infinite if there is none.
  double solve(std::span<double> values, std::uint64_t& iterations);

 private:
  struct Refined {
    std::vector<long double> x;
    std::vector<double> residual_bound;  ///< With the rounding of the residual itself.
    double error = kInfinity;            ///< The `a` above.
  };

  double solve_by_either(std::span<double> values, std::uint64_t& iterations);
  double solve_positive(std::span<double> values, std::uint64_t& iterations);
  Refined refine(std::span<const double> b, double goal, std::uint64_t& iterations);
  void find_residual(std::span<const double> b, Refined& refined, std::span<double> residual) const;

  std::unique_ptr<RoughSolver> first_;
  std::unique_ptr<RoughSolver> reserve_;
  RoughSolver* rough_ = nullptr;  ///< The one in use.
  Equations equations_;
};

}  // namespace oddsmith

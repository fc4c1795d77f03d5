#include <Eigen/LU>
#include <Eigen/SparseLU>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "exact/linear/eigen_view.h"
#include "exact/linear/rough_solver.h"

namespace oddsmith {
namespace {

// Eigen cuts its products to the caches that it finds, which would change the order of its sums
// from one machine to the next.
void fix_cache_sizes() {
  static std::once_flag once;
  std::call_once(once, [] { Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 4 << 20); });
}

class DenseLu final : public RoughSolver {
 public:
  void factor(const Equations& equations) override {
    if (equations.size() > kMaxDenseStates) {
      throw TooLarge(
          "{} states all lead to each other, and solver = \"dense\" takes {} at most; use \"auto\"",
          with_commas(equations.size()), with_commas(kMaxDenseStates));
    }
    lu_.compute(Eigen::MatrixXd(eigen_view(equations)));
  }

  Outcome solve(std::span<double> values) override {
    eigen_view(values) = Eigen::VectorXd(lu_.solve(Eigen::VectorXd(eigen_view(values))));
    return {};
  }

 private:
  Eigen::PartialPivLU<Eigen::MatrixXd> lu_;
};

class SparseLu final : public RoughSolver {
 public:
  void factor(const Equations& equations) override {
    const Eigen::SparseMatrix<double> matrix = eigen_view(equations);
    if (!std::exchange(analysed_, true)) lu_.analyzePattern(matrix);
    lu_.factorize(matrix);
  }

  Outcome solve(std::span<double> values) override {
    if (lu_.info() != Eigen::Success) return {.settled = false};
    eigen_view(values) = Eigen::VectorXd(lu_.solve(Eigen::VectorXd(eigen_view(values))));
    return {};
  }

 private:
  Eigen::SparseLU<Eigen::SparseMatrix<double>> lu_;
  bool analysed_ = false;
};

}  // namespace

std::unique_ptr<RoughSolver> make_dense_lu() {
  fix_cache_sizes();
  return std::make_unique<DenseLu>();
}

std::unique_ptr<RoughSolver> make_sparse_lu() {
  fix_cache_sizes();
  return std::make_unique<SparseLu>();
}

}  // namespace oddsmith

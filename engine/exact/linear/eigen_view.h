#pragma once

#include <Eigen/SparseCore>
#include <span>

#include "exact/linear/equations.h"

namespace oddsmith {

using RowMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

inline Eigen::Map<const RowMatrix> eigen_view(const Equations& equations) {
  return {equations.size(),       equations.size(),         equations.first.back(),
          equations.first.data(), equations.columns.data(), equations.entries.data()};
}

inline Eigen::Map<Eigen::VectorXd> eigen_view(std::span<double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

}  // namespace oddsmith

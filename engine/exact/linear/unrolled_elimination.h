#pragma once

#include <cstdint>
#include <vector>

#include "exact/linear/schedule.h"

namespace oddsmith {

/// A small elimination written out: each number is a sum of products of earlier ones, so it can be
/// added up in registers and stored once. The terms stand in the order in which elimination by
/// rows adds them, which gives the same bits.
///
/// The numbers lie in one pool: the entries of the FillPattern, each row's chance of leaving its
/// block, a 1, and the chances of the slots.
struct UnrolledElimination {
  struct Product {
    std::uint32_t left;
    std::uint32_t right;
  };

  /// Whether unrolling would take no more than a few megabytes.
  static bool suits(const Schedule& schedule) { return schedule.roundings < 1e6; }
  explicit UnrolledElimination(const Schedule& schedule);

  std::uint32_t first_exit = 0;
  std::uint32_t one = 0;
  std::vector<Product> products;
  /// Where each sum's products end. A row has its entries of L, its exit, and its entries of U.
  std::vector<std::uint32_t> ends;
};

}  // namespace oddsmith

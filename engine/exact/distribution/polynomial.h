#pragma once

#include <cstddef>
#include <vector>

namespace oddsmith::distribution {

/// Chances of whole totals, as coefficients: a product gives the chances of a sum.
struct Polynomial {
  std::size_t lowest = 0;  ///< The total of the first chance.
  std::vector<double> chances;

  static Polynomial one() { return {0, {1.0}}; }

  bool empty() const { return chances.empty(); }
  void add(std::size_t total, double chance);
  void add(const Polynomial& other);
  /// Drops the chances under `floor` from both ends.
  void trim(double floor);

 private:
  void cover(std::size_t first, std::size_t count);
};

/// Trimmed to `floor`.
Polynomial product(const Polynomial& left, const Polynomial& right, double floor);

}  // namespace oddsmith::distribution

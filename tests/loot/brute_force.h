#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oddsmith {

/// A small loot table, which can be written as a config and played out in full.
struct SmallTable {
  struct Row {
    double share = 0;
    int need = 1;
    int have = 0;
    int kinds = 1;
    int least = 1;
    int most = 1;
    int group = 0;  ///< 0 for none.
  };
  std::string drops;
  bool weighted = false;
  int draws = 1;
  bool distinct = false;
  std::vector<Row> rows;

  /// One that can be completed, with every option drawn at random.
  static SmallTable random(std::uint32_t seed);
  std::string model() const;
};

/// Found by following every kind on its own through every outcome of every draw.
struct Truth {
  std::vector<double> pmf;  ///< Until less than 1e-15 is left.
  double mean = 0;
  double sd = 0;
  bool bounded = false;
  std::vector<double> last_missing;  ///< By row, for its first kind.
  std::vector<double> spare_copies;

  double within(std::size_t turns) const;
  double quantile(double share) const;
};

Truth brute_force(const SmallTable& table);

}  // namespace oddsmith

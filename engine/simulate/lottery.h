#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace oddsmith {

// Each draw here takes one random word. It honours a chance to about 2^-64, which is a millionth
// of 5e-14, and gives the same outcome on every machine.

/// How many of the 2^64 words stand for `share`: at least one if it is above 0.
std::uint64_t words_for(double share);

/// One of a lottery's equally likely columns. It holds its own outcome and one other.
struct AliasColumn {
  std::uint64_t threshold = 0;  ///< The column's own outcome has this share of 2^64.
  std::uint32_t alias = 0;
};

/// A column for each of `weights`, of which some must be above 0. They need not add up to 1.
/// Vose, "A linear algorithm for generating random numbers with a given distribution" (1991).
std::vector<AliasColumn> alias_columns(std::span<const double> weights);

/// An outcome of the lottery, in constant time.
inline std::uint32_t draw_outcome(std::span<const AliasColumn> columns, std::uint64_t word) {
  // The high word of the product is the column, and the low word a place within it.
  const auto own =
      static_cast<std::uint32_t>(static_cast<__uint128_t>(word) * columns.size() >> 64);
  const AliasColumn& column = columns[own];
  // A mask rather than a branch, which could not be predicted.
  const std::uint32_t keep = 0U - (word * columns.size() < column.threshold);
  return (own & keep) | (column.alias & ~keep);
}

/// An outcome of a lottery that is drawn too seldom to be worth a table.
std::size_t draw_once(std::span<const double> weights, std::uint64_t word);

/// Draws how many tries fail before one succeeds.
class Geometric {
 public:
  /// With a chance of 0, every draw is infinite.
  explicit Geometric(double chance);

  double failures(std::uint64_t word) const;

 private:
  double hazard_;
};

}  // namespace oddsmith

#pragma once

#include <deque>
#include <stop_token>
#include <vector>

#include "exact/distribution/front.h"

namespace oddsmith::distribution {

/// A game as a chain whose every step costs one unit. Its nodes are the states in which games
/// rest, and "so many units before arriving in a state". Costs are whole and not negative.
class UnitChain {
 public:
  struct Node {
    StateId state;
    std::size_t wait;  ///< 0 for a game at rest.
  };

  /// With `merged`, one state stands for all that have ended, and one for all others at rest.
  UnitChain(const FreeMoves& free, const Costs& costs, bool merged);

  /// What one squaring of its matrix costs at most, or infinity if the matrix is too large.
  double squaring_work() const;
  /// Empty if the matrix is too large.
  const std::vector<Node>& nodes() const { return nodes_; }
  std::size_t node(StateId state, std::size_t wait) const {
    return first_[index(state)] + wait - 1;
  }
  /// The chances of one step, row by row. Clears `front`, which finds them.
  std::vector<double> matrix(Front& front) const;

 private:
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> first_;  ///< By state: its node of wait 1, which follows that of 0.
};

/// The powers 1, 2, 4, ... of a square matrix whose rows add up to 1, made as they are needed.
///
/// A row such as (1 - 1e-12, 1e-12) has its digits in the small entry, and squaring would double
/// the error of the large one each time. Dividing each new row by its sum stops that, and changes
/// no entry by more than a rounding: Grassmann, Taksar and Heyman's idea (1985), in products.
class Powers {
 public:
  using Vector = std::vector<double>;

  Powers(std::size_t size, Vector matrix, std::stop_token stop);

  /// The chances of the nodes `steps` later. These functions throw TooLarge.
  Vector after(Vector chances, double steps);
  /// The same, 2^level steps later.
  Vector leap(const Vector& chances, std::size_t level);
  /// By node: the expected value 2^level steps later.
  Vector expected(const Vector& values, std::size_t level);

 private:
  const Vector& power(std::size_t level);
  Vector product(std::span<const double> row, const Vector& matrix);

  std::size_t size_;
  std::stop_token stop_;
  std::deque<Vector> powers_;
  double work_ = 0;
};

double dot(std::span<const double> left, std::span<const double> right);

}  // namespace oddsmith::distribution

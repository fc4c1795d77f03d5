#pragma once

#include <vector>

#include "exact/distribution/curve.h"
#include "exact/distribution/mixture.h"

namespace oddsmith::distribution {

/// The chance that some of `seats` independent seats does what each does with `chance`.
double chance_of_any(double chance, std::size_t seats);

/// The sum of a^i * b^(seats - 1 - i): times a - b, it is a^seats - b^seats with no subtraction.
double sum_of_mixed_powers(double a, double b, std::size_t seats);

/// The length of a game between seats that play apart, in turn, until the first ends.
class Rounds final : public Distribution {
 public:
  /// Over the games that end.
  struct Sums {
    Mixture length;
    std::vector<double> wins;  ///< By seat.
  };

  /// `seat` is one seat's length in turns, and outlives this.
  Rounds(const Curve& seat, std::size_t seats) : seat_(seat), seats_(seats) {}

  double within(double total) const override;
  double beyond(double total) const override;
  double later(double total) const override;
  double least() const override { return seat_.least(); }
  double between(double low, double high) const override;
  double first_with_beyond(double chance) const override;
  double mode() const override;
  /// Throws TooLarge if it would leave out more than `rest` of one seat's chance.
  Sums sums(double rest) const;

 private:
  /// The chance that the game ends in the round of one seat's listed total `i`.
  double chance_of_listed(std::size_t i) const;
  void add_geometric_tail(Sums& sums) const;

  const Curve& seat_;
  std::size_t seats_;
};

/// The chance that one seat is still playing, given the `chance` that all `seats` are.
double beyond_of_one_seat(double chance, std::size_t seats);

}  // namespace oddsmith::distribution

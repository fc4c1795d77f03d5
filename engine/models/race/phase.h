#pragma once

#include <string>

#include "models/race/car.h"
#include "models/race/constants.h"

namespace oddsmith::race {

/// The variables of a phase's expressions.
enum Variable : std::uint8_t { kSpeed, kBalls, kRoad, kTime };

/// An expression of a phase at one point. An InputError names the car's speed.
double value_at(const Expr& expr, const Car& car);

/// The numbers by which the next ball is drawn.
struct Deal {
  double spacing = 0;
  double spread = 0;
  double energy = 0;
  double obstacle = 0;

  bool gives_energy(double share) const { return share * (energy + obstacle) < energy; }
};

/// One `[[model.phase]]`.
struct Phase {
  Phase(const Value& table, Scope& scope);

  /// This phase at one point: its expressions read no inputs, and the road in place of `km`.
  /// Throws InputError if a number that stays the same throughout the race is wrong.
  Phase at(Inputs inputs, const Constants& constants) const;

  // Only for a phase at one point:
  /// Throws InputError, naming the car's speed, if a number is wrong there.
  Deal deal(const Car& car) const;
  bool is_over(const Car& car) const;
  bool deal_varies() const;
  /// Whether some ball may lie off the car's line.
  bool spreads() const { return spread.constant() != 0; }
  bool reads(Variable variable) const;
  std::string describe() const;

  Expr until;  ///< 0 if there is none.
  Expr spacing;
  Expr spread;
  Expr energy;
  Expr obstacle;
  std::string until_text;  ///< As written.
  Location location;
};

}  // namespace oddsmith::race

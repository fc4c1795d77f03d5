#pragma once

#include <optional>
#include <vector>

#include "exact/distribution/powers.h"
#include "exact/options.h"

namespace oddsmith {

/// Where the games of one point stand as the turns go by. A game is in the last state that it
/// reached within the turns so far: moves that take no turn are made at once, a move of several
/// turns counts when all are over, and a game that has ended keeps its last state.
/// With several copies, this is one seat that plays alone.
class Positions {
 public:
  /// Stands after 0 turns. `graph` has no choices and outlives this. Throws TooLarge.
  Positions(const StateGraph& graph, const Weights& weights, const ExactOptions& options,
            std::size_t lane = 0);
  Positions(const Positions&) = delete;
  Positions& operator=(const Positions&) = delete;

  /// Starts again, at another point of the same shape.
  void restart(const Weights& weights, std::size_t lane);
  /// Plays on until `turns` are over since the start. Throws TooLarge if that is too much work.
  void advance_to(double turns);

  /// By state.
  std::vector<double> chances() const;
  /// Their relative error.
  double error() const;
  /// Of the equations of moves that take no turn, if they have any.
  std::optional<Accuracy> accuracy();

 private:
  void leap(const distribution::UnitChain& chain);

  std::stop_token stop_;
  distribution::FreeMoves free_;
  Weights point_;
  std::optional<distribution::Costs> costs_;
  std::optional<distribution::Front> front_;
  std::vector<double> resting_;
  double reached_ = 0;  ///< In units since the start.
  double goal_ = 0;     ///< The same as a total of the front, which counts from the last leap.
  double steps_ = 0;
};

}  // namespace oddsmith

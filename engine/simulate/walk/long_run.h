#pragma once

#include <cstdint>
#include <vector>

#include "simulate/simulation_plan.h"
#include "simulate/walk/seat.h"

namespace oddsmith::walk {

/// Measures rates and shares. Each game is one independent reading, so the standard error covers
/// games that settle in different closed classes too. A game that ends is played again and again.
///
/// A game is read in its second half, and once before, during its warm-up. If the two readings
/// differ by more than chance explains, the start has not been forgotten and there is no answer.
/// Both begin a random number of turns late, so that no period of the game is in step with them.
class LongRunSampler {
 public:
  /// Plays some trial games to choose how long the games must be. `query` outlives it.
  LongRunSampler(TokenMaker make_token, const Query& query, const SimulationOptions& options);

  /// Adds to the tally's readings, but counts no games in it.
  void read(StreamAddress address, std::uint64_t games, Tally& tally) const;
  /// A seat on which `read_one` can play the games of `token`.
  Seat seat_of(std::unique_ptr<Token> token, RandomStream& random) const;
  /// Like `read`, for one game on a seat that has this stream.
  void read_one(Seat& seat, RandomStream& random, Tally& tally) const {
    play(seat, random, 1, turns_, tally);
  }
  double turns_of_reading() const;

 private:
  double choose_turns() const;
  /// Returns the steps of an average game.
  double play(Seat& seat, RandomStream& random, std::uint64_t games, double turns,
              Tally& tally) const;

  TokenMaker make_token_;
  const Query* query_;
  SimulationOptions options_;
  std::vector<std::size_t> metrics_;
  double turns_;
};

}  // namespace oddsmith::walk

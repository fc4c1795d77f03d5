#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <span>
#include <unordered_map>

#include "simulate/random.h"

namespace oddsmith {

/// Makes the draws of games so that rare outcomes come up often, and tells what chance each game
/// then stands for: importance sampling.
///
/// A game is played as it should be but for short bursts, in which each draw leans to its rarest
/// outcome, to its first, to its last, or to what it gave before. The burst is a hidden Markov
/// chain, so the forward algorithm gives the chance q of the game's draws under all bursts
/// together, and the game's weight is its true chance over q.
class DrawSteering {
 public:
  /// Thrown by a draw once a game has made too many.
  class Abandoned : public std::exception {};

  explicit DrawSteering(const StreamAddress& address) : random_(address) {}

  /// Until `start_steering` games are played as they should be, to learn how long they are.
  void start_game();
  void start_steering();

  /// A position in `chances`, which need not add up to 1. `site` tells the game's lotteries apart.
  std::size_t pick(std::uint64_t site, std::span<const double> chances);
  /// From (0, 1), often very near an end. It follows a `pick`, and refines its outcome.
  double uniform();
  /// For draws that are not steered. Each call counts as one.
  RandomStream& plain_random();

  /// Of the game so far. Over many games, the weights of those with some event average its chance.
  double weight() const { return weight_; }
  /// Whether a single draw of the game so far gave a rare outcome.
  bool met_rare_outcome() const { return met_rare_outcome_; }
  /// Tells of moves or passes that a game made, which may have drawn nothing.
  void count_steps(double steps) { steps_ += steps; }
  /// The draws of all games, or their like in steps if that is more.
  double work() const { return std::max(static_cast<double>(draws_), steps_ / 3); }

 private:
  enum Mode : std::uint8_t { kWaiting, kDone, kRarest, kFirst, kLast, kRepeat, kModeCount };
  using ByMode = std::array<double, kModeCount>;

  void count_draw();
  /// Moves the hidden chain on by one draw, which may have a rare outcome.
  void advance(bool has_rare);
  /// Takes in an outcome that each mode makes so many times as likely as it really is.
  void observe(const ByMode& ratios);

  RandomStream random_;
  double start_rate_ = 0;       ///< The chance of a burst at any draw.
  double rare_start_rate_ = 0;  ///< That of kRarest, on top, if the draw has a rare outcome.
  std::uint64_t games_ = 0;
  std::uint64_t draws_ = 0;
  double steps_ = 0;
  std::uint64_t picks_ = 0;
  std::uint64_t rare_picks_ = 0;

  // Of the game in hand:
  std::uint64_t first_draw_ = 0;
  Mode mode_ = kWaiting;
  ByMode belief_{};  ///< The chance of each mode, given the outcomes so far.
  double weight_ = 1;
  bool met_rare_outcome_ = false;
  std::unordered_map<std::uint64_t, std::size_t> last_by_site_;
  std::size_t last_ = 0;
};

}  // namespace oddsmith

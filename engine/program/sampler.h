#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "program/game_random.h"
#include "program/program.h"

namespace oddsmith::native {
class LazyPassCode;
}

namespace oddsmith::program {

struct Bytecode;
class DecisionWatcher;
class DrawGuide;

/// A program with its bytecode and analyses, made once for all points. Threads share it.
class Executable {
 public:
  explicit Executable(std::shared_ptr<const Program> program);

  const Program& program() const { return *program_; }
  const Bytecode& bytecode() const { return *bytecode_; }
  native::LazyPassCode& pass_code() const { return *pass_code_; }

 private:
  std::shared_ptr<const Program> program_;
  std::shared_ptr<const Bytecode> bytecode_;
  std::shared_ptr<native::LazyPassCode> pass_code_;
};

/// How one game went.
struct PlayedGame {
  EndingId ending = kNotEnded;  ///< kNotEnded if it was cut off.
  /// By counter. If the game was cut off, the least that each can come to, which may be -inf.
  std::vector<double> totals;
  std::vector<std::vector<double>> series;
  std::vector<std::int64_t> observed;
};

/// What a game took to play.
struct GameEffort {
  double steps = 0;        ///< Draws and passes.
  double widest_move = 1;  ///< The most ways in which its draws could fall, of its first passes.
  Location last_line;      ///< Where it ended, or the loop in which it was cut off.
};

/// A game in the source's words.
struct Story {
  struct Event {
    double turn = 0;
    std::string what;       ///< "line 7: 4"
    std::string variables;  ///< Those that change, as they stand before the next event.
  };
  std::vector<Event> events;
  std::uint64_t count = 0;  ///< With those that are left out.
};

/// The reference interpreter: it plays games at one point, drawing one outcome at each draw.
/// Serves one thread.
class Sampler {
 public:
  /// `executable` outlives it. Throws InputError if an int input is not whole.
  Sampler(const Executable& executable, Inputs inputs, double max_turns, std::stop_token stop = {});
  ~Sampler();

  /// The result is valid until the next call. A fault throws InputError, with the variables and the
  /// draws that led there; so does a loop that provably repeats for ever without a draw.
  const PlayedGame& play(const GameSeed& seed);
  /// The same, but `watcher` makes its decisions and draws, and a fault throws Fault.
  const PlayedGame& play_watched(const GameSeed& seed, DecisionWatcher& watcher);
  /// From now on `guide`, which outlives the sampler, decides the draws.
  void follow(DrawGuide& guide);
  /// Of the last game.
  GameEffort effort() const;
  /// Plays a game slowly, and tells its first `most` draws. It must have no fault.
  Story tell(const GameSeed& seed, std::size_t most);

  /// By ListClass: the most records that a list has had in its games.
  std::span<const std::uint32_t> longest_lists() const;

 private:
  class Player;
  std::unique_ptr<Player> player_;
};

/// A die's totals at one point, with the running sums of their chances, for GameRandom::pick.
struct FaceTable {
  std::vector<std::int64_t> pips;
  std::vector<double> sums;
};
FaceTable face_table(const FaceSource& die, Inputs inputs, Variables arguments = {});

}  // namespace oddsmith::program

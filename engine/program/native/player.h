#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "program/sampler.h"

namespace oddsmith::native {

/// All ways give the same bits, so the choice among them may go by the clock.
enum class WayToPlay : std::uint8_t { kAuto, kInterpreter, kScalar, kLanes };
inline constexpr std::array<std::string_view, 4> kWayNames{"auto", "interpreter", "native",
                                                           "lanes"};

/// The way that `use_way_to_play` or else the environment variable names, or kAuto. Throws
/// InputError for an unknown name.
WayToPlay way_asked_for();
/// For the whole process, and the players that are made from now on.
void use_way_to_play(WayToPlay way);

/// Why some job of this process had to do without the native code that it wanted, if one had.
std::optional<std::string> native_code_refusal();
void note_native_code_refusal(std::string reason);

using GameSink = std::function<void(const program::PlayedGame&)>;

/// Some games of one point.
struct GameBatch {
  Inputs inputs;
  double max_turns = 0;
  std::span<const program::GameSeed> seeds;
  /// How many games the job takes in all, as far as that is known.
  std::uint64_t games_of_job = 0;
  std::stop_token stop;
};

/// Plays a program's games in the fastest way. It begins in the interpreter, and compiles once the
/// job is seen to repay that: for SIMD lanes if the program suits them, and as scalar code if it
/// does not or if the lanes prove slow. The code then serves every point. Threads share it.
class TieredPlayer {
 public:
  /// `executable` outlives it. A way that is asked for is taken from the first game on, if the
  /// program and the machine allow it.
  explicit TieredPlayer(const program::Executable& executable, WayToPlay way = way_asked_for());
  ~TieredPlayer();

  /// Gives `sink` each game, in any order. Throws as program::Sampler does, for the first game that
  /// fails.
  void play(const GameBatch& batch, const GameSink& sink) const;

  const program::Executable& executable() const { return executable_; }

 private:
  class Tiers;
  const program::Executable& executable_;
  std::unique_ptr<Tiers> tiers_;
};

}  // namespace oddsmith::native

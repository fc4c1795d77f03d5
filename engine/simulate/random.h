#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "simulate/xoshiro.h"

namespace oddsmith {

/// Games are played in blocks of this many; only a point's last block may be smaller.
inline constexpr std::uint64_t kGamesPerBlock = 8192;

/// All that a block's random numbers depend on: never the thread, the lane width or the shard.
struct StreamAddress {
  std::uint64_t seed = 0;
  std::uint64_t point = 0;
  std::uint64_t block = 0;
  std::uint32_t purpose = 0;  ///< Tells apart several streams of one block.

  StreamAddress with_purpose(std::uint32_t other) const { return {seed, point, block, other}; }
};

/// The first state of each generator: Philox4x64-10 of the counter (point, block, lane, 0) under
/// the key (seed, purpose). Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
/// 1, 2, 3" (2011).
XoshiroLanes first_state(const StreamAddress& address);

/// The random words at one address, the same on every instruction set and however they are taken.
class RandomStream {
 public:
  explicit RandomStream(const StreamAddress& address) : state_(first_state(address)) {}

  /// The next words, made on SIMD lanes.
  void fill(std::span<std::uint64_t> words);
  std::uint64_t next() {
    if (used_ == ahead_.size()) refill();
    return ahead_[used_++];
  }
  /// From [0, 1), in steps of 2^-53.
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  void refill();

  XoshiroLanes state_;
  alignas(64) std::array<std::uint64_t, 8 * kStreamLanes> ahead_{};
  std::size_t used_ = ahead_.size();
};

}  // namespace oddsmith

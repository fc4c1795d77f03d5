#pragma once

#include <cstdint>
#include <span>

namespace oddsmith {

/// Games are played in blocks of this many; only a point's last block may be smaller.
inline constexpr std::uint64_t kGamesPerBlock = 8192;

/// All that a block's random numbers depend on: never the thread, the lane width or the shard.
struct StreamAddress {
  std::uint64_t seed = 0;
  std::uint64_t point = 0;
  std::uint64_t block = 0;
  std::uint32_t purpose = 0;  ///< Tells apart several streams of one block.
};

/// The random words at one address, the same on every instruction set.
class RandomStream {
 public:
  explicit RandomStream(const StreamAddress& address);

  /// The next words, made on SIMD lanes.
  void fill(std::span<std::uint64_t> words);
  std::uint64_t next();
  /// From [0, 1), in steps of 2^-53.
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
};

}  // namespace oddsmith

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace oddsmith {

/// The generators that run side by side. It is the same on every instruction set.
inline constexpr std::size_t kStreamLanes = 16;

/// The four state words of each generator: by word, then by lane.
using XoshiroLanes = std::array<std::array<std::uint64_t, kStreamLanes>, 4>;

/// Fills `words`, a multiple of kStreamLanes long, with one output of each lane in turn.
///
/// The generator is xoshiro256++, of Blackman and Vigna, "Scrambled linear pseudorandom number
/// generators" (2021).
void run_xoshiro(XoshiroLanes& state, std::span<std::uint64_t> words);

}  // namespace oddsmith

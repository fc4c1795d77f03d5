#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "simulate/lottery.h"
#include "simulate/random.h"

namespace oddsmith::dice {

/// The bytes of the widest vector. A kernel may read or write this far past the end of its data.
inline constexpr std::size_t kVectorBytes = 64;
inline constexpr std::size_t kMaxFaces = 128;
/// Of the stream that rolls the residual die.
inline constexpr std::uint32_t kResidualPurpose = 18;

/// A unit of memory that vectors are aligned to.
struct alignas(kVectorBytes) Line {
  std::array<std::uint32_t, kVectorBytes / 4> words{};
};

/// Turns a random byte into a roll, with no bias. A face of chance p gets floor(256 p) of the byte
/// values. The few values that are left over stand for a roll of the residual die, which has what
/// remains of each chance and takes a whole random word.
struct ByteDie {
  explicit ByteDie(std::span<const double> chances);

  std::size_t faces() const { return last_byte.size(); }

  /// A value that is left over has the face `faces()`.
  std::array<std::uint8_t, 256> face_of_byte{};
  /// By face: the last value that it or an earlier face has, or -1.
  std::vector<int> last_byte;
  std::vector<AliasColumn> residual;
};

/// Rolls of the residual die, made ahead of need.
class ResidualRolls {
 public:
  /// `die` outlives it.
  ResidualRolls(const ByteDie& die, const StreamAddress& address) : die_(&die), random_(address) {}

  /// The unused rolls, of which there are over kVectorBytes.
  std::span<const std::uint8_t> ahead();
  void use(std::size_t count) { used_ += count; }

 private:
  const ByteDie* die_;
  RandomStream random_;
  std::array<std::uint8_t, 6 * kVectorBytes> rolls_{};
  std::size_t used_ = rolls_.size();
};

/// The rolls of one block. They are the same however many are taken at a time.
class DieStream {
 public:
  /// `die` outlives the stream.
  DieStream(const ByteDie& die, StreamAddress address, std::size_t most_at_once);

  /// The next `count` faces, valid until the next call. What lies beyond them is faces too.
  const std::uint8_t* take(std::size_t count);

 private:
  static constexpr std::size_t kBatch = 2048;

  void add_batch();

  const ByteDie* die_;
  RandomStream random_;
  ResidualRolls residual_;
  alignas(kVectorBytes) std::array<std::uint64_t, kBatch / 8> words_{};
  std::vector<Line> lines_;
  std::uint8_t* next_;  ///< The unused rolls run from here to `end_`.
  std::uint8_t* end_;
};

}  // namespace oddsmith::dice

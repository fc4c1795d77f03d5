#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "simulate/random.h"

namespace oddsmith::dice {

/// The bytes of the widest vector. A kernel may read or write this far past the end of its data.
inline constexpr std::size_t kVectorBytes = 64;
/// The rolls that are made at a time.
inline constexpr std::size_t kRollBatch = 4096;
inline constexpr std::size_t kMaxFaces = 128;
/// Of the stream that rolls the residual die.
inline constexpr std::uint32_t kResidualPurpose = 18;

/// A unit of memory that vectors are aligned to.
struct alignas(kVectorBytes) VectorLine {
  std::array<std::uint32_t, kVectorBytes / 4> words{};
};

/// Turns seven bits of a random byte into a roll, with no bias. A face of chance p gets
/// floor(128 p) of their values. The few values that are left over stand for a roll of the residual
/// die, which has what remains of each chance and takes a whole random word.
struct ByteDie {
  static constexpr int kValues = 128;

  explicit ByteDie(std::span<const double> chances);

  std::size_t faces() const { return last_value.size(); }

  /// A value that is left over has the face `faces()`.
  std::array<std::uint8_t, kValues> face_of_value{};
  /// By face: the last value that it or an earlier face has, or -1.
  std::vector<std::int8_t> last_value;
  /// For each face but the first: the word at which its part of the residual die begins. It stops
  /// at the last face that has a part.
  std::vector<std::uint64_t> first_words;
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
  static constexpr std::size_t kBatch = 256;

  const ByteDie* die_;
  RandomStream random_;
  std::array<std::uint8_t, kVectorBytes + kBatch> rolls_{};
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
  const ByteDie* die_;
  RandomStream random_;
  ResidualRolls residual_;
  alignas(kVectorBytes) std::array<std::uint64_t, kRollBatch / 8> words_{};
  std::vector<VectorLine> lines_;
  std::uint8_t* next_;  ///< The unused rolls run from here to `end_`.
  std::uint8_t* end_;
};

}  // namespace oddsmith::dice

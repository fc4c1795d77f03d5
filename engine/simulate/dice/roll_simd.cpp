#include <bit>
#include <cstring>

#include "simulate/dice/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulate/dice/roll_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::dice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kVectors = kRollBatch / kVectorBytes;
/// The vectors that share a pass over the faces.
constexpr std::size_t kAtOnce = 4;

// A Roller serves one batch. `roll` finishes the faces of one of its vectors, and returns how many
// residual rolls that took.

#if HWY_TARGET == HWY_AVX3_DL

class Roller {
 public:
  Roller(const ByteDie& die, const std::uint8_t* bytes, std::uint8_t* faces)
      : left_over_(_mm512_set1_epi8(static_cast<char>(die.faces()))),
        low_(_mm512_loadu_si512(&die.face_of_value[0])),
        high_(_mm512_loadu_si512(&die.face_of_value[kVectorBytes])),
        bytes_(bytes),
        faces_(faces) {}

  HWY_INLINE std::size_t roll(std::size_t vector, const std::uint8_t* residuals) const {
    const __m512i values = _mm512_loadu_si512(bytes_ + vector * kVectorBytes);
    const __m512i rolled = _mm512_permutex2var_epi8(low_, values, high_);
    const __mmask64 holes = _mm512_cmpeq_epi8_mask(rolled, left_over_);
    _mm512_storeu_si512(faces_ + vector * kVectorBytes,
                        _mm512_mask_expand_epi8(rolled, holes, _mm512_loadu_si512(residuals)));
    return hwy::PopCount(holes);
  }

 private:
  __m512i left_over_;
  __m512i low_;
  __m512i high_;
  const std::uint8_t* bytes_;
  std::uint8_t* faces_;
};

#else

/// By vector: a bit for each roll whose value was left over.
using Holes = std::array<std::uint64_t, kVectors>;

#if HWY_TARGET > HWY_AVX2
HWY_INLINE std::size_t first_hole(std::uint64_t holes) { return std::countr_zero(holes); }

HWY_INLINE void look_up_faces(const ByteDie& die, const std::uint8_t* bytes, std::uint8_t* faces,
                              Holes& holes) {
  const std::size_t left_over = die.faces();
  for (std::size_t v = 0; v < kVectors; ++v) {
    std::uint64_t bits = 0;
    for (std::size_t i = (v + 1) * kVectorBytes; i-- > v * kVectorBytes;) {
      const std::uint8_t face = die.face_of_value[bytes[i] % ByteDie::kValues];
      faces[i] = face;
      bits = 2 * bits + (face == left_over ? 1 : 0);
    }
    holes[v] = bits;
  }
}
#else
// g++ gives std::countr_zero a branch for 0.
HWY_INLINE std::size_t first_hole(std::uint64_t holes) { return _tzcnt_u64(holes); }

// A value's face is the number of faces whose values lie below it.
HWY_INLINE void look_up_faces(const ByteDie& die, const std::uint8_t* bytes, std::uint8_t* faces,
                              Holes& holes) {
  const hn::CappedTag<std::uint8_t, kVectorBytes> byte_tag;
  const hn::RebindToSigned<decltype(byte_tag)> tag;
  const std::size_t count = die.faces();
  hn::Vec<decltype(tag)> lasts[kMaxFaces];
  for (std::size_t f = 0; f < count; ++f) lasts[f] = hn::Set(tag, die.last_value[f]);
  const auto last_of_all = hn::Set(tag, die.last_value.back());
  constexpr std::size_t kWidth = hn::MaxLanes(tag);
  for (std::size_t first = 0; first < kRollBatch; first += kAtOnce * kWidth) {
    hn::Vec<decltype(tag)> values[kAtOnce], rolled[kAtOnce];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kAtOnce; ++v) {
      values[v] = hn::BitCast(tag, hn::LoadU(byte_tag, bytes + first + v * kWidth)) &
                  hn::Set(tag, ByteDie::kValues - 1);
      rolled[v] = hn::Zero(tag);
    }
    for (std::size_t f = 0; f + 1 < count; ++f) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kAtOnce; ++v)
        rolled[v] -= hn::VecFromMask(tag, values[v] > lasts[f]);
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kAtOnce; ++v) {
      const std::size_t i = first + v * kWidth;
      hn::StoreU(hn::BitCast(byte_tag, rolled[v]), byte_tag, faces + i);
      hn::StoreMaskBits(tag, values[v] > last_of_all,
                        reinterpret_cast<std::uint8_t*>(&holes) + i / 8);
    }
  }
}
#endif

class Roller {
 public:
  Roller(const ByteDie& die, const std::uint8_t* bytes, std::uint8_t* faces) : faces_(faces) {
    look_up_faces(die, bytes, faces, holes_);
  }

  // Four holes at a time, to spare a branch that could not be predicted. A roll for which no hole
  // is left goes just past the vector, and what lay there is put back.
  HWY_INLINE std::size_t roll(std::size_t vector, const std::uint8_t* residuals) const {
    std::uint8_t* const faces = faces_ + vector * kVectorBytes;
    const std::uint8_t beyond = faces[kVectorBytes];
    std::uint64_t holes = holes_[vector];
    const std::size_t count = hwy::PopCount(holes);
    do {
      std::uint32_t four = 0;
      std::memcpy(&four, residuals, sizeof(four));
      residuals += sizeof(four);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i, holes &= holes - 1, four >>= 8)
        faces[first_hole(holes)] = static_cast<std::uint8_t>(four);
    } while (holes != 0);
    faces[kVectorBytes] = beyond;
    return count;
  }

 private:
  std::uint8_t* faces_;
  Holes holes_;
};

#endif

void roll_word_vectors(const ByteDie& die, std::span<const std::uint64_t> words,
                       std::uint8_t* faces) {
  const hn::CappedTag<std::uint64_t, kStreamLanes> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> face_tag;
  const std::span<const std::uint64_t> first_words = die.first_words;
  constexpr std::size_t kWidth = hn::MaxLanes(tag);
  for (std::size_t i = 0; i < words.size(); i += kAtOnce * kWidth) {
    hn::Vec<decltype(tag)> drawn[kAtOnce], above[kAtOnce];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kAtOnce; ++v) {
      drawn[v] = hn::LoadU(tag, &words[i + v * kWidth]);
      above[v] = hn::Zero(tag);
    }
    for (const std::uint64_t first : first_words) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kAtOnce; ++v)
        above[v] -= hn::VecFromMask(tag, drawn[v] < hn::Set(tag, first));
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kAtOnce; ++v) {
      const auto rolled = hn::Set(tag, first_words.size()) - above[v];
      hn::StoreU(hn::TruncateTo(face_tag, rolled), face_tag, faces + i + v * kWidth);
    }
  }
}

void roll_vectors(const ByteDie& die, const std::uint8_t* bytes, ResidualRolls& residual,
                  std::uint8_t* faces) {
  const Roller roller(die, bytes, faces);
  for (std::size_t v = 0; v < kVectors;) {
    const std::span<const std::uint8_t> rolls = residual.ahead();
    std::size_t used = 0;
    for (; v < kVectors && used + kVectorBytes < rolls.size(); ++v) {
      used += roller.roll(v, &rolls[used]);
    }
    residual.use(used);
  }
}

}  // namespace oddsmith::dice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::dice {

HWY_EXPORT(roll_word_vectors);
HWY_EXPORT(roll_vectors);

void roll_words(const ByteDie& die, std::span<const std::uint64_t> words, std::uint8_t* faces) {
  HWY_DYNAMIC_DISPATCH(roll_word_vectors)(die, words, faces);
}

void roll_bytes(const ByteDie& die, const std::uint8_t* bytes, ResidualRolls& residual,
                std::uint8_t* faces) {
  HWY_DYNAMIC_DISPATCH(roll_vectors)(die, bytes, residual, faces);
}

}  // namespace oddsmith::dice
#endif

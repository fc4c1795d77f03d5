#include <bit>

#include "simulate/dice/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulate/dice/roll_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::dice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A Roller writes the faces of kVectorBytes bytes, and returns how many residual rolls it took.

#if HWY_TARGET == HWY_AVX3_DL

class Roller {
 public:
  explicit Roller(const ByteDie& die)
      : left_over_(_mm512_set1_epi8(static_cast<char>(die.faces()))) {
    for (int i = 0; i < 4; ++i) quarters_[i] = _mm512_loadu_si512(&die.face_of_byte[64 * i]);
  }

  HWY_INLINE std::size_t roll(const std::uint8_t* bytes, const std::uint8_t* residuals,
                              std::uint8_t* faces) const {
    const __m512i values = _mm512_loadu_si512(bytes);
    const __m512i rolled = _mm512_mask_blend_epi8(
        _mm512_movepi8_mask(values), _mm512_permutex2var_epi8(quarters_[0], values, quarters_[1]),
        _mm512_permutex2var_epi8(quarters_[2], values, quarters_[3]));
    const __mmask64 holes = _mm512_cmpeq_epi8_mask(rolled, left_over_);
    _mm512_storeu_si512(faces,
                        _mm512_mask_expand_epi8(rolled, holes, _mm512_loadu_si512(residuals)));
    return hwy::PopCount(holes);
  }

 private:
  __m512i left_over_;
  __m512i quarters_[4];
};

#elif HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

class Roller {
 public:
  explicit Roller(const ByteDie& die)
      : face_of_byte_(die.face_of_byte.data()), left_over_(die.faces()) {}

  HWY_INLINE std::size_t roll(const std::uint8_t* bytes, const std::uint8_t* residuals,
                              std::uint8_t* faces) const {
    std::size_t taken = 0;
    for (std::size_t i = 0; i < kVectorBytes; ++i) {
      const std::uint8_t face = face_of_byte_[bytes[i]];
      faces[i] = face == left_over_ ? residuals[taken++] : face;
    }
    return taken;
  }

 private:
  const std::uint8_t* face_of_byte_;
  std::size_t left_over_;
};

#else

/// A byte's face is the number of faces whose values lie below it.
class Roller {
 public:
  explicit Roller(const ByteDie& die)
      : left_over_(hn::Set(Tag(), static_cast<std::uint8_t>(die.faces()))) {
    for (const int last : die.last_byte) {
      if (last < 0) {
        ++faces_below_all_;
      } else {
        lasts_[last_count_++] = hn::Set(Tag(), static_cast<std::uint8_t>(last));
      }
    }
  }

  HWY_INLINE std::size_t roll(const std::uint8_t* bytes, const std::uint8_t* residuals,
                              std::uint8_t* faces) const {
    const Tag tag;
    std::uint64_t holes = 0;
    for (std::size_t i = 0; i < kVectorBytes; i += hn::Lanes(tag)) {
      const auto values = hn::LoadU(tag, bytes + i);
      auto rolled = hn::Set(tag, faces_below_all_);
      for (std::size_t f = 0; f < last_count_; ++f)
        rolled -= hn::VecFromMask(tag, values > lasts_[f]);
      hn::StoreU(rolled, tag, faces + i);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, rolled == left_over_, reinterpret_cast<std::uint8_t*>(&bits));
      holes |= bits << i;
    }
    const std::size_t count = hwy::PopCount(holes);
    // Four at a time, to spare a branch that cannot be predicted. When no hole is left, a roll
    // goes just past these faces, where the next ones will cover it.
    do {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i, holes &= holes - 1) faces[std::countr_zero(holes)] = *residuals++;
    } while (holes != 0);
    return count;
  }

 private:
  using Tag = hn::CappedTag<std::uint8_t, kVectorBytes>;

  hn::Vec<Tag> left_over_;
  hn::Vec<Tag> lasts_[kMaxFaces];
  std::size_t last_count_ = 0;
  std::uint8_t faces_below_all_ = 0;
};

#endif

Rolled roll_vectors(const ByteDie& die, std::span<const std::uint8_t> bytes,
                    std::span<const std::uint8_t> residuals, std::uint8_t* faces) {
  const Roller roller(die);
  Rolled used;
  for (; used.bytes < bytes.size() && used.residuals + kVectorBytes < residuals.size();
       used.bytes += kVectorBytes) {
    used.residuals +=
        roller.roll(&bytes[used.bytes], &residuals[used.residuals], faces + used.bytes);
  }
  return used;
}

}  // namespace oddsmith::dice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::dice {

HWY_EXPORT(roll_vectors);

Rolled roll_bytes(const ByteDie& die, std::span<const std::uint8_t> bytes,
                  std::span<const std::uint8_t> residuals, std::uint8_t* faces) {
  return HWY_DYNAMIC_DISPATCH(roll_vectors)(die, bytes, residuals, faces);
}

}  // namespace oddsmith::dice
#endif

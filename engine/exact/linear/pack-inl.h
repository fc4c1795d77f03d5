// Included once for each instruction set, so it has Highway's toggling guard.
#if defined(ODDSMITH_EXACT_PACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ODDSMITH_EXACT_PACK_INL_H
#undef ODDSMITH_EXACT_PACK_INL_H
#else
#define ODDSMITH_EXACT_PACK_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::HWY_NAMESPACE {

/// `kWidth` numbers in as many registers as they need. A kernel written with packs does the same
/// unfused arithmetic in every lane, whatever the width and the instruction set.
template <std::size_t kWidth, typename Number = double>
class Pack {
  using Tag = hwy::HWY_NAMESPACE::CappedTag<Number, kWidth>;
  using Vector = hwy::HWY_NAMESPACE::Vec<Tag>;
  static constexpr std::size_t kStep = hwy::HWY_NAMESPACE::MaxLanes(Tag());
  static constexpr std::size_t kCount = kWidth / kStep;

 public:
  static HWY_INLINE Pack all(Number value) {
    Pack pack;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) pack.parts_[i] = hwy::HWY_NAMESPACE::Set(Tag(), value);
    return pack;
  }

  /// Pack number `at` of an array.
  static HWY_INLINE Pack load(const Number* packs, std::size_t at) {
    const Number* const first = place(packs, at);
    Pack pack;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) {
      pack.parts_[i] = hwy::HWY_NAMESPACE::LoadU(Tag(), first + i * kStep);
    }
    return pack;
  }

  HWY_INLINE void store(Number* packs, std::size_t at) const {
    Number* const first = place(packs, at);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) {
      hwy::HWY_NAMESPACE::StoreU(parts_[i], Tag(), first + i * kStep);
    }
  }

  HWY_INLINE void add_to(Number* packs, std::size_t at) const {
    (load(packs, at) + *this).store(packs, at);
  }

  HWY_INLINE void operator+=(const Pack& other) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) parts_[i] = parts_[i] + other.parts_[i];
  }

  HWY_INLINE Pack operator+(const Pack& other) const {
    Pack pack;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) pack.parts_[i] = parts_[i] + other.parts_[i];
    return pack;
  }

  HWY_INLINE Pack operator*(const Pack& other) const {
    Pack pack;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) pack.parts_[i] = parts_[i] * other.parts_[i];
    return pack;
  }

  HWY_INLINE Pack operator/(const Pack& other) const {
    Pack pack;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) pack.parts_[i] = parts_[i] / other.parts_[i];
    return pack;
  }

 private:
  // Left to itself, g++ works out the address of each register's part anew.
  template <typename Pointer>
  static HWY_INLINE Pointer place(Pointer packs, std::size_t at) {
    Pointer first = packs + at * kWidth;
    if constexpr (kCount > 1) asm("" : "+r"(first));
    return first;
  }

  Vector parts_[kCount];
};

}  // namespace oddsmith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#include "simulate/xoshiro.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulate/xoshiro_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<std::uint64_t, kStreamLanes / 2>;
using Words = hn::Vec<WordTag>;

/// The generators of one vector.
struct Generators {
  Words a, b, c, d;

  static HWY_INLINE Generators load(const XoshiroLanes& state, std::size_t lane) {
    const WordTag tag;
    return {hn::LoadU(tag, &state[0][lane]), hn::LoadU(tag, &state[1][lane]),
            hn::LoadU(tag, &state[2][lane]), hn::LoadU(tag, &state[3][lane])};
  }

  HWY_INLINE void store(XoshiroLanes& state, std::size_t lane) const {
    const WordTag tag;
    hn::StoreU(a, tag, &state[0][lane]);
    hn::StoreU(b, tag, &state[1][lane]);
    hn::StoreU(c, tag, &state[2][lane]);
    hn::StoreU(d, tag, &state[3][lane]);
  }

  HWY_INLINE Words next() {
    const Words output = hn::RotateRight<64 - 23>(a + d) + a;
    const Words mixed = d ^ b;
    const Words new_b = hn::Xor3(b, c, a);
    c = hn::Xor3(c, a, hn::ShiftLeft<17>(b));
    a = a ^ mixed;
    b = new_b;
    d = hn::RotateRight<64 - 45>(mixed);
    return output;
  }
};

// Two vectors at a time hide each other's latency.
void xoshiro_words(XoshiroLanes& state, std::uint64_t* words, std::size_t count) {
  const WordTag tag;
  const std::size_t width = hn::Lanes(tag);
  for (std::size_t lane = 0; lane < kStreamLanes; lane += 2 * width) {
    Generators first = Generators::load(state, lane);
    Generators second = Generators::load(state, lane + width);
    for (std::size_t i = lane; i < count; i += kStreamLanes) {
      hn::StoreU(first.next(), tag, words + i);
      hn::StoreU(second.next(), tag, words + i + width);
    }
    first.store(state, lane);
    second.store(state, lane + width);
  }
}

}  // namespace oddsmith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith {

HWY_EXPORT(xoshiro_words);

void run_xoshiro(XoshiroLanes& state, std::span<std::uint64_t> words) {
  HWY_DYNAMIC_DISPATCH(xoshiro_words)(state, words.data(), words.size());
}

}  // namespace oddsmith
#endif

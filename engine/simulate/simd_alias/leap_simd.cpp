#include "simulate/simd_alias/leap_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulate/simd_alias/leap_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::simd_alias::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<std::uint64_t, 8>;
using RealTag = hn::Rebind<double, WordTag>;
using IndexTag = hn::RebindToSigned<WordTag>;

HWY_INLINE void draw_leaps(const LeapTable& table, std::size_t games,
                           const GameRow<std::uint64_t>& words, GameRow<std::uint64_t>& leaps) {
  const WordTag tag;
  const std::uint64_t* const thresholds = table.thresholds.data();
  const std::uint64_t* const next_leaps = table.leaps.data();
  for (std::size_t i = 0; i < games; i += hn::Lanes(tag)) {
    const auto last = hn::Load(tag, &leaps[i]);
    const auto word = hn::Load(tag, &words[i]);
    const auto bits = hn::ShiftRight<leap::kBitsShift>(last) & hn::Set(tag, leap::kBitsMask);
    const auto column =
        (last & hn::Set(tag, leap::kColumnMask)) + (word >> (hn::Set(tag, 64) - bits));
    const auto is_own =
        (word << bits) < hn::GatherIndex(tag, thresholds, hn::BitCast(IndexTag(), column));
    const auto place = column + column + hn::IfThenZeroElse(is_own, hn::Set(tag, 1));
    hn::Store(hn::GatherIndex(tag, next_leaps, hn::BitCast(IndexTag(), place)), tag, &leaps[i]);
  }
}

HWY_INLINE void add_costs(std::span<const double> costs, std::size_t games,
                          const GameRow<std::uint64_t>& leaps, GameRow<double>& totals) {
  const RealTag tag;
  auto cost = hn::Set(tag, costs[0]);
  for (std::size_t i = 0; i < games; i += hn::Lanes(tag)) {
    if (costs.size() > 1) {
      const auto slot = hn::ShiftRight<leap::kSlotShift>(hn::Load(WordTag(), &leaps[i]));
      cost = hn::GatherIndex(tag, costs.data(), hn::BitCast(IndexTag(), slot));
    }
    hn::Store(hn::Load(tag, &totals[i]) + cost, tag, &totals[i]);
  }
}

std::uint64_t leap_vectors(const LeapTable& table, std::size_t games,
                           const GameRow<std::uint64_t>& words, GameRow<std::uint64_t>& leaps,
                           GameRow<double>* totals, double limit) {
  draw_leaps(table, games, words, leaps);
  for (std::size_t c = 0; c < table.counters.size(); ++c)
    add_costs(table.counters[c].costs, games, leaps, totals[c]);

  const WordTag tag;
  std::uint64_t over = 0;
  for (std::size_t i = 0; i < games; i += hn::Lanes(tag)) {
    const auto is_over = hn::TestBit(hn::Load(tag, &leaps[i]), hn::Set(tag, leap::kOver));
    const auto is_late = hn::Load(RealTag(), &totals[0][i]) > hn::Set(RealTag(), limit);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, hn::Or(is_over, hn::RebindMask(tag, is_late)), bits.data());
    over |= std::uint64_t{bits[0]} << i;
  }
  return over;
}

}  // namespace oddsmith::simd_alias::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::simd_alias {

HWY_EXPORT(leap_vectors);

std::uint64_t leap_all(const LeapTable& table, std::size_t games,
                       const GameRow<std::uint64_t>& words, GameRow<std::uint64_t>& leaps,
                       GameRow<double>* totals, double limit) {
  return HWY_DYNAMIC_DISPATCH(leap_vectors)(table, games, words, leaps, totals, limit);
}

}  // namespace oddsmith::simd_alias
#endif

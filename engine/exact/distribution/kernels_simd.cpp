#include <algorithm>

#include "base/numbers.h"
#include "exact/distribution/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/distribution/kernels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exact/linear/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oddsmith::distribution::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T, std::size_t kWidth>
void step_any(const StepTable& table, const T* chances, T* ring, std::size_t newest) {
  using Cell = oddsmith::HWY_NAMESPACE::Pack<kWidth, T>;
  const auto base = static_cast<std::ptrdiff_t>(newest * table.cells);
  const auto size = static_cast<std::ptrdiff_t>(table.layers * table.cells);
  const StepTable::Term* const terms = table.terms.data();
  const std::uint32_t* first = table.first_term.data();
  for (const std::uint32_t target : table.targets) {
    Cell sum = Cell::all(0);
    for (const StepTable::Term& term : std::span(terms + first[0], terms + first[1])) {
      const std::ptrdiff_t cell = base + term.cell;
      sum += Cell::load(chances, term.slot) * Cell::load(ring, cell < 0 ? cell + size : cell);
    }
    sum.store(ring, base + target);
    ++first;
  }
}

/// Takes one vector of lanes at a time, so that its chances fit into the registers.
template <typename T, std::size_t kWidth, std::size_t kTerms = kMostAlikeTerms>
void step_alike(const StepTable& table, std::span<const std::uint32_t> targets,
                const std::uint32_t* first_offset, const T* chances, const T* before, T* after) {
  if constexpr (kTerms > 1) {
    if (table.alike_slots.size() < kTerms) {
      return step_alike<T, kWidth, kTerms - 1>(table, targets, first_offset, chances, before,
                                               after);
    }
  }
  constexpr hn::CappedTag<T, kWidth> tag;
  for (std::size_t lane = 0; lane < kWidth; lane += hn::Lanes(tag)) {
    hn::Vec<decltype(tag)> chance[kTerms];
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kTerms; ++k) {
      chance[k] = hn::LoadU(tag, chances + table.alike_slots[k] * kWidth + lane);
    }
    const std::uint32_t* offsets = first_offset;
    for (const std::uint32_t target : targets) {
      auto sum = chance[0] * hn::LoadU(tag, before + lane + offsets[0]);
#pragma GCC unroll 16
      for (std::size_t k = 1; k < kTerms; ++k) {
        sum += chance[k] * hn::LoadU(tag, before + lane + offsets[k]);
      }
      hn::StoreU(sum, tag, after + lane + target * kWidth);
      offsets += kTerms;
    }
  }
}

/// Takes `kWidth` states at a time, or fewer if there are not so many. The last pack may overlap
/// the one before it.
template <typename T, std::size_t kWidth = 256 / sizeof(T)>
void convolve_packs(std::span<const Stencil::Tap> taps, const T* chances, const T* before, T* after,
                    std::size_t count) {
  if constexpr (kWidth > 1) {
    if (count < kWidth) return convolve_packs<T, kWidth / 2>(taps, chances, before, after, count);
  }
  using Cells = oddsmith::HWY_NAMESPACE::Pack<kWidth, T>;
  for (std::size_t next = 0; next < count; next += kWidth) {
    const std::size_t first = std::min(next, count - kWidth);
    Cells sum = Cells::all(chances[taps[0].slot]) * Cells::load(before + first + taps[0].offset, 0);
    for (const Stencil::Tap& tap : taps.subspan(1)) {
      sum += Cells::all(chances[tap.slot]) * Cells::load(before + first + tap.offset, 0);
    }
    sum.store(after + first, 0);
  }
}

template <typename T>
void step_by_stencil(const StepTable& table, const Stencil& stencil, const T* chances, T* before,
                     T* after) {
  for (const auto [cell, to] : stencil.detours) before[cell] = before[to];
  convolve_packs<T>(stencil.taps, chances, before + stencil.behind, after + stencil.behind,
                    table.cells - 1 - stencil.behind - stencil.ahead);
  step_alike<T, 1>(table, stencil.irregular, table.irregular_cells.data(), chances, before, after);
}

template <typename T, std::size_t kWidth>
void step_lanes(const StepTable& table, const T* chances, T* ring, std::size_t newest) {
  if (table.alike_slots.empty()) return step_any<T, kWidth>(table, chances, ring, newest);
  T* const before = ring + (1 - newest) * table.cells * kWidth;
  T* const after = ring + newest * table.cells * kWidth;
  if (kWidth == 1 && table.stencil)
    return step_by_stencil(table, *table.stencil, chances, before, after);
  const std::vector<std::uint32_t>& offsets = kWidth == 1 ? table.alike_cells : table.alike_offsets;
  step_alike<T, kWidth>(table, table.targets, offsets.data(), chances, before, after);
}

void step_doubles(const StepTable& table, std::size_t lanes, const double* chances, double* ring,
                  std::size_t newest) {
  (lanes == 1 ? step_lanes<double, 1> : step_lanes<double, kLanes>)(table, chances, ring, newest);
}

void step_floats(const StepTable& table, std::size_t lanes, const float* chances, float* ring,
                 std::size_t newest) {
  (lanes == 1 ? step_lanes<float, 1> : step_lanes<float, kLanes>)(table, chances, ring, newest);
}

void convolve_doubles(std::span<const Stencil::Tap> taps, const double* chances,
                      const double* before, double* after, std::size_t count) {
  if (taps.empty()) {
    std::fill_n(after, count, 0.0);
  } else {
    convolve_packs(taps, chances, before, after, count);
  }
}

void add_multiple_of(double factor, const double* values, std::size_t count, double* sums) {
  constexpr hn::ScalableTag<double> tag;
  const auto factors = hn::Set(tag, factor);
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    hn::StoreU(hn::LoadU(tag, sums + i) + factors * hn::LoadU(tag, values + i), tag, sums + i);
  }
  for (; i < count; ++i) sums[i] += factor * values[i];
}

}  // namespace
}  // namespace oddsmith::distribution::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::distribution {

HWY_EXPORT(step_doubles);
HWY_EXPORT(step_floats);
HWY_EXPORT(convolve_doubles);
HWY_EXPORT(add_multiple_of);

void step(const StepTable& table, std::size_t lanes, const double* chances, double* ring,
          std::size_t newest) {
  HWY_DYNAMIC_DISPATCH(step_doubles)(table, lanes, chances, ring, newest);
}

void step(const StepTable& table, std::size_t lanes, const float* chances, float* ring,
          std::size_t newest) {
  HWY_DYNAMIC_DISPATCH(step_floats)(table, lanes, chances, ring, newest);
}

void convolve(std::span<const Stencil::Tap> taps, const double* chances, const double* before,
              double* after, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(convolve_doubles)(taps, chances, before, after, count);
}

void add_multiple(double factor, std::span<const double> values, double* sums) {
  HWY_DYNAMIC_DISPATCH(add_multiple_of)(factor, values.data(), values.size(), sums);
}

}  // namespace oddsmith::distribution
#endif

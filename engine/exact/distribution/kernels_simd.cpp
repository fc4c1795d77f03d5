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
void step_alike(const StepTable& table, const T* chances, const T* before, T* after) {
  if constexpr (kTerms > 1) {
    if (table.alike_slots.size() < kTerms) {
      return step_alike<T, kWidth, kTerms - 1>(table, chances, before, after);
    }
  }
  constexpr hn::CappedTag<T, kWidth> tag;
  const std::span<const std::uint32_t> targets = table.targets;
  for (std::size_t lane = 0; lane < kWidth; lane += hn::Lanes(tag)) {
    hn::Vec<decltype(tag)> chance[kTerms];
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kTerms; ++k) {
      chance[k] = hn::LoadU(tag, chances + table.alike_slots[k] * kWidth + lane);
    }
    const std::uint32_t* offsets = (kWidth == 1 ? table.alike_cells : table.alike_offsets).data();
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

template <typename T, std::size_t kWidth>
void step_lanes(const StepTable& table, const T* chances, T* ring, std::size_t newest) {
  if (table.alike_slots.empty()) return step_any<T, kWidth>(table, chances, ring, newest);
  const std::size_t layer = table.cells * kWidth;
  step_alike<T, kWidth>(table, chances, ring + (1 - newest) * layer, ring + newest * layer);
}

void step_doubles(const StepTable& table, std::size_t lanes, const double* chances, double* ring,
                  std::size_t newest) {
  (lanes == 1 ? step_lanes<double, 1> : step_lanes<double, kLanes>)(table, chances, ring, newest);
}

void step_floats(const StepTable& table, std::size_t lanes, const float* chances, float* ring,
                 std::size_t newest) {
  (lanes == 1 ? step_lanes<float, 1> : step_lanes<float, kLanes>)(table, chances, ring, newest);
}

/// The last pack may overlap the one before it.
template <std::size_t kWidth>
HWY_INLINE void step_stretch(std::span<const StepTable::Term> terms, std::size_t length,
                             const double* chances, const double* before, double* after) {
  using Cells = oddsmith::HWY_NAMESPACE::Pack<kWidth>;
  for (std::size_t next = 0; next < length; next += kWidth) {
    const std::size_t first = std::min(next, length - kWidth);
    Cells sum = Cells::all(0);
    for (const StepTable::Term& term : terms) {
      sum += Cells::all(chances[term.slot]) * Cells::load(before + term.cell + first, 0);
    }
    sum.store(after + first, 0);
  }
}

void step_stretches_of(const StepTable& table, std::span<const Stretch> stretches,
                       const double* chances, const double* before, double* after) {
  constexpr std::size_t kWide = 32;
  constexpr std::size_t kNarrow = 8;
  before += table.cells;
  for (const auto& [row, length] : stretches) {
    if (length < kNarrow) {
      step_stretch<1>(table.row(row), length, chances, before, after + row);
    } else if (length < 2 * kWide) {
      step_stretch<kNarrow>(table.row(row), length, chances, before, after + row);
    } else {
      step_stretch<kWide>(table.row(row), length, chances, before, after + row);
    }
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
HWY_EXPORT(step_stretches_of);
HWY_EXPORT(add_multiple_of);

void step(const StepTable& table, std::size_t lanes, const double* chances, double* ring,
          std::size_t newest) {
  HWY_DYNAMIC_DISPATCH(step_doubles)(table, lanes, chances, ring, newest);
}

void step(const StepTable& table, std::size_t lanes, const float* chances, float* ring,
          std::size_t newest) {
  HWY_DYNAMIC_DISPATCH(step_floats)(table, lanes, chances, ring, newest);
}

void step_stretches(const StepTable& table, std::span<const Stretch> stretches,
                    const double* chances, const double* before, double* after) {
  HWY_DYNAMIC_DISPATCH(step_stretches_of)(table, stretches, chances, before, after);
}

void add_multiple(double factor, std::span<const double> values, double* sums) {
  HWY_DYNAMIC_DISPATCH(add_multiple_of)(factor, values.data(), values.size(), sums);
}

}  // namespace oddsmith::distribution
#endif

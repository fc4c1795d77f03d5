#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <vector>

#include "base/large_vector.h"
#include "base/numbers.h"

namespace oddsmith {

template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(std::size_t count) {
    void* const memory = ::operator new(count * sizeof(T), kAlignment);
    prefer_huge_pages(memory, count * sizeof(T));
    take_pages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// Numbers for the kernels, placed so that no vector load straddles two cache lines.
using LaneVector = std::vector<double, CacheLineAllocator<double>>;

/// One number for each point that is being solved.
using ByLane = std::array<double, kLanes>;

}  // namespace oddsmith

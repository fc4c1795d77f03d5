#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace oddsmith {

/// Asks Linux for transparent huge pages, if the range is large. An array of many megabytes that
/// is read at random otherwise spends much of its time on TLB misses and page faults.
void prefer_huge_pages(void* first, std::size_t bytes);

/// Asks for the pages of a large range now, on all idle threads. What the range holds stays.
void take_pages(void* first, std::size_t bytes);

/// Gives the whole pages of a range back to the system. They then read as zeros.
void release_pages(void* first, std::size_t bytes);

/// A vector that may be large, on huge pages if so.
template <typename T>
std::vector<T> large_vector(std::size_t size, T value = {}) {
  std::vector<T> vector;
  vector.reserve(size);
  prefer_huge_pages(vector.data(), size * sizeof(T));
  take_pages(vector.data(), size * sizeof(T));
  vector.resize(size, value);
  return vector;
}

/// Makes room for `more` elements on huge pages. The old elements are freed as they are copied, so
/// growing does not double the memory in use.
template <typename T>
void reserve_more(std::vector<T>& vector, std::size_t more) {
  if (vector.size() + more <= vector.capacity()) return;
  std::vector<T> larger;
  // Copying costs time, and room that is not used costs only addresses, which may have a limit too.
  const std::size_t growth = vector.capacity() * sizeof(T) < (std::size_t{32} << 20) ? 4 : 2;
  larger.reserve(std::max(vector.size() + more, growth * vector.capacity()));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
  constexpr std::size_t kPiece = (std::size_t{4} << 20) / sizeof(T);
  for (std::size_t done = 0; done < vector.size(); done += kPiece) {
    T* piece = vector.data() + done;
    const std::size_t size = std::min(kPiece, vector.size() - done);
    larger.insert(larger.end(), piece, piece + size);
    if (size == kPiece) release_pages(piece, size * sizeof(T));
  }
  vector.swap(larger);
}

}  // namespace oddsmith

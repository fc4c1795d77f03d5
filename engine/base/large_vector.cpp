#include "base/large_vector.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "base/parallel.h"

namespace oddsmith {
namespace {

constexpr std::size_t kLargeBytes = std::size_t{4} << 20;
/// MADV_POPULATE_WRITE of Linux 5.14, which older headers do not name.
constexpr int kPopulateForWriting = 23;

/// Advice is only a hint, so its failure is no error.
void advise_whole_pages(void* first, std::size_t bytes, int advice) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, first, bytes) != nullptr) madvise(first, bytes - bytes % page, advice);
}

}  // namespace

void prefer_huge_pages(void* first, std::size_t bytes) {
  if (bytes >= kLargeBytes) advise_whole_pages(first, bytes, MADV_HUGEPAGE);
}

void take_pages(void* first, std::size_t bytes) {
  if (bytes < kLargeBytes || worker_count() == 1) return;
  parallel_for_ranges(bytes, kLargeBytes / 2, [&](std::size_t from, std::size_t to) {
    advise_whole_pages(static_cast<char*>(first) + from, to - from, kPopulateForWriting);
  });
}

void release_pages(void* first, std::size_t bytes) {
  advise_whole_pages(first, bytes, MADV_DONTNEED);
}

}  // namespace oddsmith

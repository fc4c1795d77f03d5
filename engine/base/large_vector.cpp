#include "base/large_vector.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "base/parallel.h"

namespace oddsmith {
namespace {

constexpr std::size_t kLargeBytes = std::size_t{4} << 20;
constexpr std::size_t kLeastPageBytes = 4096;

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
    for (; from < to; from += kLeastPageBytes) static_cast<volatile char*>(first)[from] = 0;
  });
}

void release_pages(void* first, std::size_t bytes) {
  advise_whole_pages(first, bytes, MADV_DONTNEED);
}

}  // namespace oddsmith

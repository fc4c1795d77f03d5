#include "base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace oddsmith {

std::size_t worker_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_items = [&](std::size_t worker) {
    for (std::size_t item = next++; item < count; item = next++) work(item, worker);
  };
  const std::size_t workers = count > 1 ? std::min(count, worker_count()) : 1;
  if (workers == 1) return take_items(0);
  // A context of its own, or cancelling an outer task group would skip items without a word.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, workers, take_items, tbb::simple_partitioner(), context);
  });
}

void parallel_for_ranges(std::size_t count, std::size_t size,
                         const std::function<void(std::size_t, std::size_t)>& work) {
  parallel_for((count + size - 1) / size, [&](std::size_t range, std::size_t /*worker*/) {
    work(range * size, std::min((range + 1) * size, count));
  });
}

}  // namespace oddsmith

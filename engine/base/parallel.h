#pragma once

#include <cstddef>
#include <functional>

namespace oddsmith {

/// How many threads a `parallel_for` that is called from here can have.
std::size_t worker_count();

/// Calls `work(item, worker)` for each item below `count`, on the idle threads of the present
/// oneTBB arena. No two calls at a time have the same `worker`, which is below `worker_count()`.
/// The caller takes up no unrelated task while it waits. The first exception is passed on.
void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

/// The same for ranges of `size` items: calls `work(first, last)`, where `last` is just past one.
void parallel_for_ranges(std::size_t count, std::size_t size,
                         const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace oddsmith

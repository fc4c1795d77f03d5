#include "evaluate/threads.h"

#include <malloc.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <future>
#include <system_error>
#include <thread>

#include "base/memory.h"

namespace oddsmith {
namespace {

/// Expressions are evaluated by recursion, so every thread gets the main thread's usual stack.
constexpr std::size_t kStackBytes = std::size_t{8} << 20;
/// What glibc reserves for each of the heaps that it gives to threads.
constexpr double kHeapReservation = 64 << 20;
/// Room for a command's timer, where the system limits the count of threads.
constexpr std::size_t kSpareThreads = 1;

/// A thread that does the tasks of an arena until it is destroyed. oneTBB's own workers start when
/// they are first needed, and abort the process if they cannot.
class ArenaThread {
 public:
  /// Throws std::system_error if the thread cannot start.
  ArenaThread()
      : thread_([this, arena = arena_.get_future()]() mutable {
          if (tbb::task_arena* given = arena.get()) given->execute([this] { group_.wait(); });
        }) {}

  ~ArenaThread() {
    if (!has_arena_) arena_.set_value(nullptr);
    unfinished_ = {};
  }

  void work_in(tbb::task_arena& arena) {
    arena_.set_value(&arena);
    has_arena_ = true;
  }

 private:
  tbb::task_group group_;
  /// A thread that waits for a group takes other tasks meanwhile. This one keeps it waiting.
  tbb::task_handle unfinished_ = group_.defer([] {});
  std::promise<tbb::task_arena*> arena_;
  bool has_arena_ = false;
  std::jthread thread_;
};

void set_stack_size() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

/// Stacks and heaps count against a limit on allocation though they are hardly touched, so each
/// kind may take an eighth of it.
std::size_t fit_to_allocation_limit(std::size_t threads) {
  const std::optional<double> limit = allocation_limit();
  if (!limit) return threads;
  mallopt(M_ARENA_MAX, static_cast<int>(std::clamp(*limit / 8 / kHeapReservation, 1.0, 4096.0)));
  return std::min(threads, 1 + static_cast<std::size_t>(*limit / 8 / kStackBytes));
}

}  // namespace

std::size_t available_threads() {
  const auto usable = static_cast<std::size_t>(tbb::info::default_concurrency());
  // Without cgroups or binding, a Slurm task sees CPUs that it was not given.
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    const char* text = std::getenv(name);
    const std::size_t given = text != nullptr ? std::strtoul(text, nullptr, 10) : 0;
    if (given > 0) return std::min(given, usable);
  }
  return usable;
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  set_stack_size();
  threads = fit_to_allocation_limit(threads);
  tbb::task_arena arena;
  std::deque<ArenaThread> others;
  try {
    while (others.size() + 1 < threads) others.emplace_back();
  } catch (const std::system_error&) {
    for (std::size_t i = 0; i < kSpareThreads && !others.empty(); ++i) others.pop_back();
  }
  // Every slot is reserved for a thread of ours, so oneTBB starts none.
  const auto slots = static_cast<unsigned>(others.size() + 1);
  arena.initialize(static_cast<int>(slots), slots);
  for (ArenaThread& other : others) other.work_in(arena);
  arena.execute(work);
}

}  // namespace oddsmith

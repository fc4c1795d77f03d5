#include "base/child_process.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/stopwatch.h"

namespace oddsmith {
namespace {

[[noreturn]] void be_child(const std::function<void()>& work, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  try {
    work();
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

ChildOutcome await(pid_t child, double seconds, const std::stop_token& stop) {
  const Stopwatch stopwatch;
  bool killed = false;
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, WNOHANG, &usage) == 0) {
    if (!killed && (stopwatch.seconds() > seconds || stop.stop_requested())) {
      killed = kill(child, SIGKILL) == 0;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  using enum ChildOutcome::Exit;
  const bool finished = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return {finished ? kFinished : killed ? kTimedOut : kDied, 1024.0 * usage.ru_maxrss};
}

}  // namespace

ChildOutcome run_in_child(const std::function<void(std::span<std::byte>)>& work,
                          std::span<std::byte> report, double seconds,
                          const std::stop_token& stop) {
  void* const memory =
      mmap(nullptr, report.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw Failure("cannot share memory: {}", std::strerror(errno));
  const auto unmap = [&](void* mapped) { munmap(mapped, report.size()); };
  const std::unique_ptr<void, decltype(unmap)> owner(memory, unmap);
  const std::span shared(static_cast<std::byte*>(memory), report.size());
  std::ranges::copy(report, shared.begin());

  // If whoever started us ignores this signal, a child's exit status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw Failure("cannot start a process: {}", std::strerror(errno));
  if (child == 0) be_child([&] { work(shared); }, parent);
  const ChildOutcome outcome = await(child, seconds, stop);
  throw_if_stopped(stop);
  std::ranges::copy(shared, report.begin());
  return outcome;
}

}  // namespace oddsmith

#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

namespace oddsmith {

/// Turns SIGINT, SIGTERM and SIGUSR1 into a request to stop. Make it before any other thread.
///
/// Work that cannot look at the request, such as one call into Eigen, would hold the process up.
/// So the process ends anyway a few seconds later: files are only ever renamed into place, so that
/// loses nothing that was saved.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();

  std::stop_token token() const { return source_.get_token(); }
  /// 128 plus the number of the signal that came.
  int exit_status() const { return 128 + signal_; }

 private:
  void watch();

  std::stop_source source_;
  std::atomic<int> signal_ = 0;
  std::atomic<bool> closing_ = false;
  std::thread watcher_;
};

}  // namespace oddsmith

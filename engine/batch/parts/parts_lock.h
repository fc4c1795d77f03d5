#pragma once

#include <memory>
#include <stop_token>

#include "base/intervals.h"
#include "batch/parts/parts_folder.h"
#include "results/store/disk.h"

namespace oddsmith {

/// Keeps runs on one output apart. Each holds some numbered *claims*, which the kernel gives back
/// however the process ends. Where the file system has no locks, every claim is granted: parts
/// have names of their own and appear whole, so that work is then at worst done twice.
class PartsLock {
 public:
  static constexpr Interval kEveryClaim{0, std::uint64_t{1} << 40};

  /// Creates the folder if need be and takes `claims`, which may be empty. It also takes the
  /// *door*, a lock that keeps other processes waiting here until `open_door`. Throws Failure if
  /// another process holds one of them for two seconds.
  PartsLock(const PartsFolder& folder, Interval claims, const std::stop_token& stop);

  /// Whether no other process holds any claim.
  bool is_alone() const;
  /// Lets other processes in.
  void open_door();

  /// Whether some process holds one of `claims`.
  static bool is_claimed(const PartsFolder& folder, Interval claims);

 private:
  bool shut_door(const PartsFolder& folder);

  std::unique_ptr<DiskFile> file_;
};

}  // namespace oddsmith

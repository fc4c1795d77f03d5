#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "batch/shares.h"

namespace oddsmith {

/// How far a run has come, in points. The games of an unfinished point count as a part of one.
struct Progress {
  enum class Phase : std::uint8_t { kWorking, kWriting };
  Phase phase = Phase::kWorking;
  double total = 0;
  double resumed = 0;       ///< Done before this run began.
  double done = 0;          ///< Since then.
  std::uint64_t games = 0;  ///< Played since then.
  std::string large_point;  ///< The progress of the exact solve of a large point, or empty.
};

struct RunOptions {
  std::filesystem::path output;
  /// If set, only this shard's work is done, and left as parts.
  std::optional<Shard> shard;
  /// Replace whatever is at `output`, and the parts of another job.
  bool force = false;
  /// Seconds between saves, at the least.
  double save_every = 1;
  std::stop_token stop;
  /// These are called from any thread, but never two at once.
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  std::function<void(const std::string&)> on_message = [](const std::string&) {};
};

}  // namespace oddsmith

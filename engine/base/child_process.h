#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>

namespace oddsmith {

struct ChildOutcome {
  enum class Exit : std::uint8_t { kFinished, kTimedOut, kDied };
  Exit exit = Exit::kFinished;
  double peak_bytes = 0;  ///< Its resident memory at the highest.
};

/// Runs `work` in a copy of this process, and kills that after `seconds`: a limit that holds even
/// inside a library that cannot be interrupted. `work` is given a copy of `report`, and what it has
/// written there by the end comes back. Throws Stopped if `stop` is requested.
///
/// Only the calling thread lives on in the copy, so `work` must not use the thread pool, and no
/// other thread may hold a lock at the call.
ChildOutcome run_in_child(const std::function<void(std::span<std::byte>)>& work,
                          std::span<std::byte> report, double seconds, const std::stop_token& stop);

}  // namespace oddsmith

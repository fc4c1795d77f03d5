#pragma once

#include <cstddef>
#include <functional>

namespace oddsmith {

/// The CPUs that this process may use, or those that Slurm gave it if they are fewer.
std::size_t available_threads();

/// Runs `work` in a oneTBB arena of `threads` threads, or of as many as the system lets start.
void with_threads(std::size_t threads, const std::function<void()>& work);

}  // namespace oddsmith

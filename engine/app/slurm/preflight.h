#pragma once

// What can be found out about a job before it is queued. Nothing here writes a file.

#include "run/shards.h"

namespace oddsmith::slurm {

/// Tries a sample of the points as `check` does, and throws InputError if none is valid. Returns a
/// warning if some of them are invalid or too large.
std::optional<std::string> try_points(const Job& job, const std::stop_token& stop);

/// What `prepare_shards` would return. Throws InputError where it would meet another job's work.
std::optional<std::vector<std::uint64_t>> preview_shards(const Job& job, std::uint64_t shards,
                                                         const RunOptions& options);

}  // namespace oddsmith::slurm

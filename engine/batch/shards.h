#pragma once

// Work that several processes share. The parts folder keeps a frozen copy of the config and its
// tables, so `oddsmith run FILE.h5.parts --shard I/N` and `oddsmith merge FILE.h5` need nothing
// else, and later edits do not reach them.

#include <filesystem>
#include <optional>
#include <vector>

#include "batch/run_options.h"

namespace oddsmith {

/// Freezes `study` in the parts folder of `options.output`, to be run as `shards` shards. Returns
/// those that have work left, or nothing if the output already is the job's result. Shards may be
/// running. Throws as `run_job` does before it starts.
std::optional<std::vector<std::uint64_t>> prepare_shards(const Study& study, std::uint64_t shards,
                                                         const RunOptions& options);

/// What `prepare_shards` would return, without changing anything.
std::optional<std::vector<std::uint64_t>> preview_shards(const Study& study, std::uint64_t shards,
                                                         const RunOptions& options);

/// Whether `output` has work in a parts folder, rather than being a finished result or nothing.
bool is_unfinished(const std::filesystem::path& output);

/// The config that is frozen in the parts folder of `output`. Throws InputError if there is none.
Config frozen_config(const std::filesystem::path& output);

/// What is done and what is missing of a job that has a parts folder.
struct JobStatus {
  double share_done = 0;
  Intervals missing;         ///< Points.
  std::uint64_t games = 0;   ///< Saved of the missing points.
  std::uint64_t shards = 0;  ///< How the work was last shared out; 0 if never.
  std::vector<std::uint64_t> unfinished_shards;
  std::vector<std::uint64_t> running_shards;  ///< Some of the unfinished ones.
  bool running = false;                       ///< Whether any run is at work.
  std::vector<std::filesystem::path> damaged_parts;
};

/// Reads only the table at the head of each part, and changes nothing.
JobStatus job_status_of(const Study& study, const std::filesystem::path& output,
                        const std::stop_token& stop);

}  // namespace oddsmith

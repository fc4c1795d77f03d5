#pragma once

#include "batch/run_options.h"

namespace oddsmith {

enum class RunOutcome : std::uint8_t {
  kWritten,         ///< The result file is new.
  kFinishedBefore,  ///< The output already was the job's result.
  kShardDone,       ///< The shard's work is in the parts folder.
  kWorkMissing      ///< The parts cannot be merged yet.
};

/// Does what is left of `study`, or of one shard of it, on the threads of the present arena.
/// Throws InputError if every point is invalid or the output belongs to another job. After Stopped
/// or a Failure, the finished work is in the parts folder and the output is as it was.
RunOutcome run_job(const Study& study, const RunOptions& options);

/// Like `run_job` without a shard, but it does no missing work.
RunOutcome merge_parts(const Study& study, const RunOptions& options);

}  // namespace oddsmith

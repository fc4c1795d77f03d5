#pragma once

#include "run/run_options.h"
#include "store/ledger.h"
#include "store/stored_config.h"
#include "store/summary.h"

namespace oddsmith {

/// Streams the answers of `ledger`, which has every point, into the result file `path`.
Summary assemble(const Job& job, const StoredConfig& config, const Ledger& ledger,
                 const std::filesystem::path& path, const RunOptions& options);

}  // namespace oddsmith

#pragma once

#include <atomic>
#include <stop_token>

#include "run/job.h"
#include "store/journal.h"
#include "store/ledger.h"

namespace oddsmith {

/// What the workers of one run share.
struct Workshop {
  const Job& job;
  const Ledger& saved;  ///< The work of earlier runs.
  Journal& journal;     ///< Takes the work of this one.
  std::stop_token stop;
  std::atomic<double> points_done = 0;
  std::atomic<std::uint64_t> games_played = 0;
};

}  // namespace oddsmith

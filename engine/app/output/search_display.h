#pragma once

#include "analysis/tune/search.h"
#include "base/stopwatch.h"
#include "results/view/terminal.h"

namespace oddsmith {

/// Shows a search's progress on standard error: one changing line on a terminal, and a plain line
/// now and then in a log.
class SearchDisplay {
 public:
  explicit SearchDisplay(const tune::Goal& goal) : goal_(goal) {}

  void update(const tune::Rank& rank);

 private:
  const tune::Goal& goal_;
  ProgressLine line_;
  Stopwatch watch_;
  double next_showing_ = line_.width() ? 0.2 : 1;
};

}  // namespace oddsmith

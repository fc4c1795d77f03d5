#pragma once

#include <deque>

#include "app/command.h"
#include "base/stopwatch.h"
#include "batch/run_options.h"
#include "results/view/terminal.h"

namespace oddsmith {

/// Shows a run's progress and messages on standard error: a bar on a terminal, and a plain line
/// now and then in a log.
class ProgressDisplay {
 public:
  /// Options for a run that follows --force and --quiet, and reports here.
  RunOptions options_for(const Arguments& arguments, const std::filesystem::path& output);

 private:
  struct Sample {
    double seconds = 0;
    Progress progress;
  };

  void update(const Progress& progress);
  std::string describe(const Sample& now) const;

  ProgressLine line_;
  Stopwatch watch_;
  double next_showing_ = line_.width() ? 0.2 : 2;
  std::deque<Sample> recent_{Sample{}};  ///< The rate is taken since the first of these.
};

}  // namespace oddsmith

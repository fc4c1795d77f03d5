#pragma once

#include <string>
#include <vector>

#include "results/metric.h"

namespace oddsmith::explain {

/// What a report opens with: a metric, and the total that it describes if there is one.
struct Lead {
  std::string metric;
  std::string counter;  ///< Or state variable. Empty for the chance of an ending and the like.
  std::string suffix;   ///< Follows `mean` or `p90` in a metric of this total: "_gems_if_won".
  std::string subject;  ///< In words: "gems if won".
  bool is_length = false;
  bool is_whole = false;
  bool is_binned = false;  ///< Whether its distribution is shown in bins.

  bool has_total() const { return !counter.empty(); }
};

Lead lead_of(const std::string& metric, const Vocabulary& vocabulary, const std::string& unit);

/// The metrics that a report shows beside those that were asked for.
std::vector<std::string> page_metrics(const Lead& lead, const Vocabulary& vocabulary);

}  // namespace oddsmith::explain

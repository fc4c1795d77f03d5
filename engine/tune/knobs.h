#pragma once

#include <string>
#include <vector>

#include "run/job.h"

namespace oddsmith::tune {

/// A number of a config that can be turned up or down.
struct Knob {
  std::string name;
  double value = 0;
  /// The parameter or model key itself if it is empty; or else positions from the config's root.
  std::vector<std::size_t> path;

  Config turned(Config config, double factor) const;
};

/// The numbers of `config`, the settled form of the job's, that may bear on its answers. None is 0.
std::vector<Knob> find_knobs(const Config& config, const Job& job);

}  // namespace oddsmith::tune

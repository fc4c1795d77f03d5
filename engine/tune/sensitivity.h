#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "config/config.h"

namespace oddsmith {

struct Sensitivity {
  std::string name;
  double value = 0;
  /// How far the metric moves when the parameter is 1% higher.
  double change = 0;
  /// Of `change`, if the metric is simulated; or else NaN.
  double standard_error = 0;
};

/// The numbers of `config`, which has one point, by their effect on `metric`, the greatest first.
/// `metric` may be an expression of metrics. The numbers are parameters and their elements, swept
/// names, a race's constants, and the chances and weights written in the model.
///
/// A number that must be whole, so that it cannot grow by 1%, is left out. So are those that a few
/// seconds leave no time for, and then a line is added to `notes`.
std::vector<Sensitivity> rank_parameters(const Config& config, const std::string& metric,
                                         const std::stop_token& stop,
                                         std::vector<std::string>* notes = nullptr);

}  // namespace oddsmith

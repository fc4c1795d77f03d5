#pragma once

#include <filesystem>
#include <string>

#include "analysis/tune/tuning.h"

namespace oddsmith {

std::string tuning_as_text(const tune::Tuning& tuning);
std::string tuning_as_json(const tune::Tuning& tuning);

/// The tuned config, for a file in `folder`, with the goal as a comment. `tuning.config` must be
/// set.
std::string tuning_as_config(const tune::Tuning& tuning, const std::filesystem::path& folder);

}  // namespace oddsmith

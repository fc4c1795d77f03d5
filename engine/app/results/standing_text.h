#pragma once

#include <string>

#include "run/shards.h"

namespace oddsmith {

/// What is done and what is missing, with the commands that finish the work.
std::string standing_text(const Job& job, const std::filesystem::path& output,
                          const Standing& standing);

}  // namespace oddsmith

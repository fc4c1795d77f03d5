#pragma once

#include <span>
#include <string>

#include "app/command.h"

namespace oddsmith {

/// Parses the words that follow the command's name. Throws InputError.
Arguments parse_arguments(const Command& command, std::span<const std::string> words);

std::string help_for(const Command& command);

}  // namespace oddsmith

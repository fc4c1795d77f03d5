#pragma once

#include <string_view>

namespace oddsmith {

std::string_view program_version();

}  // namespace oddsmith

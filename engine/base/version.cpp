#include "base/version.h"

namespace oddsmith {

std::string_view program_version() { return ODDSMITH_VERSION; }

}  // namespace oddsmith

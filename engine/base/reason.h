#pragma once

#include <algorithm>
#include <string>

#include "base/error.h"

namespace oddsmith {

/// Turns an invalid point's reason, `location: cause`, back into an error, and appends `remark`.
inline InputError error_from_reason(const std::string& reason, std::string_view remark = "") {
  const std::size_t colon = std::min(reason.find(": "), reason.size());
  return {Location::of(reason.substr(0, colon)), "{}{}",
          reason.substr(std::min(colon + 2, reason.size())), remark};
}

}  // namespace oddsmith

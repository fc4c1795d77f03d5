#pragma once

#include <algorithm>
#include <string>

#include "base/error.h"

namespace oddsmith {

/// The error of which an invalid point's reason is the message, with `remark` added.
inline InputError error_from_reason(const std::string& reason, std::string_view remark = "") {
  const std::size_t colon = std::min(reason.find(": "), reason.size());
  return {Location::of(reason.substr(0, colon)), "{}{}",
          reason.substr(std::min(colon + 2, reason.size())), remark};
}

}  // namespace oddsmith

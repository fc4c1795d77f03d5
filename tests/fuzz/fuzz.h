#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"

namespace oddsmith {

/// Each target defines this. It may refuse `text` with an InputError, and do nothing else amiss.
void read_input(const std::string& text);

}  // namespace oddsmith

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is one file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    oddsmith::read_input(std::string(bytes, bytes + size));
  } catch (const oddsmith::InputError& error) {
    CHECK(error.cause().size() < 8000);
  }
  return 0;
}

#include "base/error.h"

#include <cstdio>
#include <cstdlib>

namespace oddsmith {

Location Location::of(std::string file) {
  return {.file = std::make_shared<const std::string>(std::move(file))};
}

Location Location::at(std::size_t new_line, std::size_t new_column) const {
  return {file, static_cast<std::uint32_t>(new_line), static_cast<std::uint32_t>(new_column)};
}

std::string Location::text() const {
  if (!file) return "oddsmith";
  return line == 0 ? *file : fmt::format("{}:{}:{}", *file, line, column);
}

InputError::InputError(std::string cause, const Location& location)
    : std::runtime_error(location.text() + ": " + cause),
      location_(location),
      cause_(std::move(cause)) {}

void check_failed(const char* condition, const char* file, int line) {
  fmt::print(stderr, "oddsmith has a bug: {} is false at {}:{}\n", condition, file, line);
  std::abort();
}

}  // namespace oddsmith

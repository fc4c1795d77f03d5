#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>

namespace oddsmith {

/// A place in the user's input. Lines and columns count from 1; line 0 means the whole file.
struct Location {
  std::shared_ptr<const std::string> file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  /// A whole file, or a command-line option such as `--set cells=0`.
  static Location of(std::string file);
  Location at(std::size_t new_line, std::size_t new_column) const;
  /// `file:line:column`
  std::string text() const;
};

/// The designer's mistake: exit status 2, or an `invalid` point if only that point has it.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  InputError(const Location& location, fmt::format_string<Args...> format, Args&&... args)
      : InputError(fmt::format(format, std::forward<Args>(args)...), location) {}

  const Location& location() const { return location_; }
  /// The message without its location.
  const std::string& cause() const { return cause_; }

 private:
  InputError(std::string cause, const Location& location);

  Location location_;
  std::string cause_;
};

/// The machine's fault, such as a full disk or a refusing scheduler: exit status 1.
class Failure : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Failure(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A method met its limit on size. The point becomes `too_large`, with this as the reason.
class TooLarge : public std::runtime_error {
 public:
  template <typename... Args>
  explicit TooLarge(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Unwinds work that a signal or a time limit has called off.
class Stopped : public std::exception {
 public:
  const char* what() const noexcept override { return "stopped"; }
};

/// Every loop that can run for more than a fraction of a second calls this now and then.
inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

[[noreturn]] void check_failed(const char* condition, const char* file, int line);

}  // namespace oddsmith

/// Our own mistake: aborts, in release builds too.
#define CHECK(condition) \
  ((condition) ? static_cast<void>(0) : ::oddsmith::check_failed(#condition, __FILE__, __LINE__))

#ifdef NDEBUG
#define DEBUG_CHECK(condition) static_cast<void>(sizeof(!(condition)))
#else
#define DEBUG_CHECK(condition) CHECK(condition)
#endif

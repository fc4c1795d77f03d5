#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

namespace oddsmith {

/// The columns of the terminal that `stream` goes to; nothing if it goes elsewhere.
std::optional<std::size_t> terminal_width(std::FILE* stream);

/// Prints a line on standard error. A closed or full stream is no reason to lose a run.
void say(std::string_view line);

/// A line of progress on standard error. On a terminal each replaces the last, and the destructor
/// erases it. In a log each is a plain line.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  /// That of the terminal; nothing in a log.
  std::optional<std::size_t> width() const { return width_; }
  void show(const std::string& line);
  void erase();

 private:
  std::optional<std::size_t> width_ = terminal_width(stderr);
  bool is_shown_ = false;
};

/// `text` as one word of a command that the user may paste into a shell.
std::string shell_word(std::string_view text);

}  // namespace oddsmith

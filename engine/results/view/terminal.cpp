#include "results/view/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"

namespace oddsmith {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

std::optional<std::size_t> terminal_width(std::FILE* stream) {
  if (::isatty(::fileno(stream)) == 0) return std::nullopt;
  winsize size{};
  return ::ioctl(::fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void say(std::string_view line) { std::fputs(fmt::format("{}\n", line).c_str(), stderr); }

void ProgressLine::show(const std::string& line) {
  if (!width_) return say(line);
  std::fputs((kEraseLine + line.substr(0, *width_ - 1)).c_str(), stderr);
  is_shown_ = true;
}

void ProgressLine::erase() {
  if (std::exchange(is_shown_, false)) std::fputs(kEraseLine, stderr);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("._-/+=:,").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  const bool has_controls = printable(text) != text;
  std::string word = has_controls ? "$'" : "'";
  for (const unsigned char c : text) {
    if (has_controls && !is_plain(c)) {
      word += fmt::format("\\x{:02x}", c);
    } else {
      word += c == '\'' ? "'\\''" : std::string(1, static_cast<char>(c));
    }
  }
  return word + "'";
}

}  // namespace oddsmith

#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oddsmith {

/// Users' text for a message: in backticks, on one line, and cut short if it is long.
std::string ticked(std::string_view text);

/// Users' text for a terminal: control characters and broken UTF-8 become visible escapes.
std::string printable(std::string_view text);

/// Removes `prefix` from the start of `text`, if it is there.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool is_ascii(std::string_view text);

/// Terminal cells that `text` takes up. A Chinese character takes two.
std::size_t display_width(std::string_view text);

/// "did you mean `x`?" if one of `known` is near `word`, or else a list of them.
std::string suggestion(std::string_view word, std::span<const std::string> known);

std::string join(std::span<const std::string> parts, std::string_view separator);

/// Whether `word` is one of `list`, which is written as `|one|two|`.
bool is_among(std::string_view word, std::string_view list);

/// The first `most` parts with commas between, and a count of the rest.
std::string abridged(std::span<const std::string> parts, std::size_t most);

/// The number that all of `text` spells, if it fits. `base` is as for `std::from_chars`.
template <typename Number, typename... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// A number for people, to `digits` significant digits. Whole numbers keep all of theirs.
std::string readable(double value, int digits = 6);

/// 1,234,567
std::string with_commas(std::uint64_t count);

/// "1 point", "2,000 points"
std::string counted(std::uint64_t count, std::string_view noun);

/// "0.3 s", "24 min", "3.5 h"
std::string readable_duration(double seconds);

/// "512 B", "1.2 GB"
std::string readable_bytes(double bytes);

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up `rows`, the first being the header. Columns of numbers go to the right.
std::string aligned_table(const TextRows& rows);

}  // namespace oddsmith

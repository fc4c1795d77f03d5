#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "base/numbers.h"

namespace oddsmith {
namespace {

constexpr std::size_t kLongestQuote = 80;
constexpr std::size_t kLongestList = 24;

/// Takes the first character off `text`. A broken sequence loses one byte and gives -1.
std::int32_t pop_character(std::string_view& text) {
  utf8proc_int32_t code = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return length > 0 ? code : -1;
}

/// Edits that turn `a` into `b`, ignoring case. Swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) ==
           std::tolower(static_cast<unsigned char>(b[j]));
  };
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({old[j + 1] + 1, row[j] + 1, old[j] + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) {
        row[j + 1] = std::min(row[j + 1], older[j - 1] + 1);
      }
    }
  }
  return row.back();
}

bool looks_numeric(std::string_view cell) {
  return cell.empty() || cell == "inf" || cell == "nan" || cell.starts_with("under ") ||
         std::string_view("0123456789+-<").find(cell.front()) != std::string_view::npos;
}

}  // namespace

std::string ticked(std::string_view text) {
  std::string_view rest = text;
  for (std::size_t n = 0; n < kLongestQuote && !rest.empty(); ++n) pop_character(rest);
  text.remove_suffix(rest.size());
  return fmt::format("`{}{}`", printable(text), rest.empty() ? "" : "...");
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::int32_t code = pop_character(text);
    if (code == '\n') {
      shown += "\\n";
    } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      shown += fmt::format("\\x{:02x}", code < 0 ? static_cast<unsigned char>(before[0]) : code);
    } else {
      shown += before.substr(0, before.size() - text.size());
    }
  }
  return shown;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const std::int32_t code = pop_character(text);
    width += code < 0 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code));
  }
  return width;
}

std::string suggestion(std::string_view word, std::span<const std::string> known) {
  if (known.empty()) return "there are none";
  word = word.substr(0, kLongestQuote);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(1, word.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(word, candidate.substr(0, kLongestQuote));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean {}?", ticked(*nearest));
  std::vector<std::string> shown(known.size());
  std::ranges::transform(known, shown.begin(), ticked);
  return "the choices are " + abridged(shown, kLongestList);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (auto at = list.find(word, 1); at != std::string_view::npos; at = list.find(word, at + 1)) {
    if (list[at - 1] == '|' && list.substr(at + word.size()).starts_with('|')) return true;
  }
  return false;
}

std::string abridged(std::span<const std::string> parts, std::size_t most) {
  if (parts.size() <= most) return join(parts, ", ");
  return fmt::format("{} and {} more", join(parts.first(most), ", "),
                     with_commas(parts.size() - most));
}

std::string readable(double value, int digits) {
  if (std::isnan(value)) return "nan";
  if (is_whole(value) && std::abs(value) < 1e15) return fmt::format("{:.0f}", value + 0.0);
  return fmt::format("{:.{}g}", value, digits);
}

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string readable_duration(double seconds) {
  struct Unit {
    double below;
    double size;
    std::string_view name;
  };
  constexpr std::array<Unit, 7> kUnits{{{1e-6, 1e-9, "ns"},
                                        {1e-3, 1e-6, "µs"},
                                        {0.1, 1e-3, "ms"},
                                        {120, 1, "s"},
                                        {7200, 60, "min"},
                                        {172800, 3600, "h"},
                                        {kInfinity, 86400, "days"}}};
  for (const Unit& unit : kUnits) {
    if (seconds >= unit.below && unit.below != kInfinity) continue;
    const double amount = seconds / unit.size;
    return fmt::format("{} {}", readable(amount < 100 ? amount : std::round(amount), 3),
                       seconds == 0 ? "s" : unit.name);
  }
  return "nan";
}

std::string readable_bytes(double bytes) {
  constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

std::string aligned_table(const TextRows& rows) {
  std::vector<std::size_t> widths;
  std::vector<bool> numeric;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()), 0);
    numeric.resize(widths.size(), true);
    for (std::size_t c = 0; c < row.size(); ++c) {
      widths[c] = std::max(widths[c], display_width(printable(row[c])));
      if (&row != rows.data() && !looks_numeric(row[c])) numeric[c] = false;
    }
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string cell = printable(row[c]);
      const std::string padding(widths[c] - display_width(cell), ' ');
      line += (c == 0 ? "" : "  ") + (numeric[c] ? padding + cell : cell + padding);
    }
    table += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return table;
}

}  // namespace oddsmith

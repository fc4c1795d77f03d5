#include "input/table/folding.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace oddsmith::table {
namespace {

constexpr std::size_t kLongestFolded = 400;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

struct Character {
  utf8proc_int32_t code = -1;  ///< -1 for a broken sequence.
  std::size_t length = 1;
};

Character first_character(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0x80) return {.code = text.front()};
  utf8proc_int32_t code = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return length > 0 ? Character{code, static_cast<std::size_t>(length)} : Character{};
}

bool is_blank(utf8proc_int32_t code) {
  if (code < 0x80) return code >= 0 && code <= ' ';
  const utf8proc_category_t category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF;
}

utf8proc_int32_t plain_space(utf8proc_int32_t code, void* /*unused*/) {
  return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? ' ' : code;
}

/// Unicode's compatibility forms are not used, as they would make 102 of 10².
utf8proc_int32_t narrow(utf8proc_int32_t code, void* /*unused*/) {
  if (code >= 0xff01 && code <= 0xff5e) return code - 0xff01 + '!';  // Full-width ASCII.
  if (code == U'−' || code == U'–') return '-';
  if (code == U'⁄' || code == U'∕') return '/';
  if (code == U'’') return '\'';
  if (code == U'。') return '.';
  if (code == U'〜') return '~';
  if (code == U'﹪') return '%';
  return plain_space(code, nullptr);
}

std::string mapped(std::string_view text, int options, utf8proc_custom_func change) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto length = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
      static_cast<utf8proc_ssize_t>(text.size()), &bytes,
      static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE), change, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, &std::free);
  if (length < 0) return std::string(text);
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(length)};
}

/// Whether the text is all ASCII and common Chinese characters, which no mapping changes.
bool is_settled(std::string_view text) {
  return std::ranges::all_of(text,
                             [](unsigned char c) { return c < 0xc0 || (c >= 0xe4 && c <= 0xe9); });
}

/// Composing takes time that grows with the square of a run of accents, so long text is left.
bool needs_mapping(std::string_view text) {
  return text.size() <= kLongestFolded && !is_settled(text);
}

}  // namespace

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::string_view last_character(std::string_view text) {
  std::size_t last = text.size() - 1;
  while (last > 0 && continues_character(text[last])) --last;
  return text.substr(last);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    const Character first = first_character(text);
    if (!is_blank(first.code)) break;
    text.remove_prefix(first.length);
  }
  while (!text.empty()) {
    const std::string_view last = last_character(text);
    if (!is_blank(first_character(last).code)) break;
    text.remove_suffix(last.size());
  }
  return text;
}

std::string composed(std::string_view text) {
  return needs_mapping(text) ? mapped(text, 0, plain_space) : std::string(text);
}

std::string narrowed(std::string_view text) {
  return needs_mapping(text) ? mapped(text, UTF8PROC_IGNORE, narrow) : std::string(text);
}

std::string folded(std::string_view text) {
  std::size_t end = std::min(text.size(), kLongestFolded);
  while (end > 0 && end < text.size() && continues_character(text[end])) --end;
  text = trimmed(text.substr(0, end));
  std::string word = is_settled(text) ? std::string(text)
                                      : mapped(text, UTF8PROC_IGNORE | UTF8PROC_CASEFOLD, narrow);
  for (char& c : word) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    if (c == '\n' || c == '\r' || c == '\t') c = ' ';
  }
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  word.erase(std::unique(word.begin(), word.end(), both_spaces), word.end());
  return word;
}

std::string squeezed(std::string_view text) {
  std::string word = folded(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  return word;
}

}  // namespace oddsmith::table

#include "base/unicode.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "base/text.h"

namespace oddsmith {
namespace {

/// Composing takes time that grows with the square of a run of accents.
constexpr std::size_t kLongestComposed = 1000;

struct Lookalike {
  std::u32string_view characters;
  std::string_view name;
  char ascii;
};
constexpr auto kLookalikes = std::to_array<Lookalike>({{U"“”„‟«»「」", "a curly quote", '"'},
                                                       {U"‘’‚‛", "a curly quote", '\''},
                                                       {U"−–—‐‑", "a typographic dash", '-'},
                                                       {U"、", "a full-width comma", ','},
                                                       {U"。", "a full-width stop", '.'},
                                                       {U"【", "a full-width bracket", '['},
                                                       {U"】", "a full-width bracket", ']'},
                                                       {U"×", "a multiplication sign", '*'},
                                                       {U"÷⁄∕", "a division sign", '/'}});

const utf8proc_uint8_t* utf8_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string composed_word(std::string_view word) {
  if (is_ascii(word) || word.size() > kLongestComposed) return std::string(word);
  utf8proc_uint8_t* bytes = nullptr;
  const auto length = utf8proc_map(utf8_bytes(word), std::ssize(word), &bytes, UTF8PROC_COMPOSE);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, &std::free);
  if (length < 0) return std::string(word);
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(length)};
}

std::string advice_on(char32_t code, std::string_view character) {
  const auto number = static_cast<utf8proc_int32_t>(code);
  const auto replace = [&](std::string_view name, char ascii) {
    return fmt::format("`{}` is {}; write the plain `{}`", character, name, ascii);
  };
  if (code >= U'！' && code <= U'～')
    return replace("full-width", static_cast<char>(code - U'！' + '!'));
  for (const auto& [characters, name, ascii] : kLookalikes) {
    if (characters.find(code) != std::u32string_view::npos) return replace(name, ascii);
  }
  if (utf8proc_category(number) == UTF8PROC_CATEGORY_CF) {
    return fmt::format("it has an invisible character, U+{:04X}; remove it", number);
  }
  if (code < 0x80 || utf8proc_category(number) != UTF8PROC_CATEGORY_ZS) return {};
  const std::string_view kind = code == 0x3000                   ? "a full-width"
                                : code == 0xa0 || code == 0x202f ? "a no-break"
                                                                 : "a typographic";
  return fmt::format("it has {} space, U+{:04X}; write a plain space", kind, number);
}

}  // namespace

std::string nfc(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' ', 1));
    result += composed_word(word);
    text.remove_prefix(word.size());
  }
  return result;
}

std::string lookalike_advice(std::string_view text) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(utf8_bytes(text), std::ssize(text), &code);
    if (length <= 0) break;
    std::string advice = advice_on(code, text.substr(0, length));
    if (!advice.empty()) return advice;
    text.remove_prefix(length);
  }
  return {};
}

}  // namespace oddsmith

#pragma once

#include <string>
#include <string_view>

namespace oddsmith::table {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digits(std::string_view text);

/// Without spaces, control characters and invisible marks of any script at either end.
std::string_view trimmed(std::string_view text);

/// The bytes of the last character of `text`, which is not empty.
std::string_view last_character(std::string_view text);

/// In Unicode's NFC and with plain spaces, so that names that look alike are equal.
std::string composed(std::string_view text);

/// With ASCII in place of full-width forms, typographic minus signs and unusual spaces.
std::string narrowed(std::string_view text);

/// For comparing short words: narrowed, in lower case, with single spaces. Long text is cut.
std::string folded(std::string_view text);

/// Folded, and without spaces, `_`, `-` or `.`: `MinAmount` and `min_amount` become equal.
std::string squeezed(std::string_view text);

}  // namespace oddsmith::table

#pragma once

#include <string>
#include <string_view>

#include "input/config/value.h"

namespace oddsmith {

inline constexpr std::size_t kMaxConfigBytes = std::size_t{8} << 20;

/// Parses a document, which may have a byte-order mark and Windows line ends. Keys and text come
/// out in Unicode's NFC, so that names that look alike are equal, and are stored as netCDF needs.
Value parse_toml(std::string_view text, const Location& file);

/// Whether `text` begins and ends as a JSON object or array does.
bool looks_like_json(std::string_view text);

/// Parses the right side of `--set NAME=VALUE`: a TOML value, or else bare text.
Value parse_setting(std::string_view text, const Location& location);

/// A document that parses to `root`, with tables and keys in their order.
std::string write_toml(const Value& root);

/// One value as it would stand after `=`.
std::string write_inline(const Value& value);
/// The same, but text stands as it is, without quotes.
std::string write_unquoted(const Value& value);

}  // namespace oddsmith

#pragma once

// For source files alone, since the JSON library is slow to compile.

#include <nlohmann/json.hpp>

#include "base/numbers.h"

namespace oddsmith {

using Json = nlohmann::ordered_json;

/// JSON has no infinity, so that is text. NaN is null.
inline Json json_of(double value) {
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  if (is_whole(value)) return static_cast<std::int64_t>(value);
  return std::isnan(value) ? Json() : Json(value);
}

/// The same, but a whole number is written as a real one, such as 3.0.
inline Json json_real(double value) { return std::isinf(value) ? json_of(value) : Json(value); }

inline Json json_of(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(json_of(value));
  return list;
}

/// On one line unless `indent` is given. Any byte that is not UTF-8 is replaced.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace oddsmith

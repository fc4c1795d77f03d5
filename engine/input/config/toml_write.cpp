#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "input/config/toml.h"

namespace oddsmith {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string write_text(std::string_view text) {
  std::string written = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') written += '\\';
    const bool control = static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
    written += control ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return written + '"';
}

std::string write_key(const std::string& key) {
  const bool bare = !key.empty() && std::ranges::all_of(key, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  });
  return bare ? key : write_text(key);
}

/// `key = value`, with a long list spread over lines.
std::string write_entry(const Value& value) {
  std::string line = write_key(value.key) + " = " + write_inline(value);
  if (line.size() <= kLineWidth || value.type != Value::Type::kList) return line + "\n";
  std::string lines = write_key(value.key) + " = [\n";
  line = " ";
  for (const Value& item : value.items) {
    const std::string next = " " + write_inline(item) + ",";
    if (line.size() > 1 && line.size() + next.size() > kLineWidth) {
      lines += std::exchange(line, " ") + "\n";
    }
    line += next;
  }
  return lines + line + "\n]\n";
}

}  // namespace

std::string write_inline(const Value& value) {
  std::vector<std::string> parts;
  switch (value.type) {
    case Value::Type::kBoolean:
      return value.number != 0 ? "true" : "false";
    case Value::Type::kNumber:
      return value.integer ? std::to_string(*value.integer) : fmt::format("{}", value.number);
    case Value::Type::kText:
      return write_text(value.text);
    case Value::Type::kInput:
      return write_text(value.key);
    case Value::Type::kList:
      for (const Value& item : value.items) parts.push_back(write_inline(item));
      return "[" + join(parts, ", ") + "]";
    case Value::Type::kTable:
      for (const Value& item : value.items) {
        parts.push_back(write_key(item.key) + " = " + write_inline(item));
      }
      return parts.empty() ? "{}" : "{ " + join(parts, ", ") + " }";
  }
  return {};
}

std::string write_unquoted(const Value& value) {
  return value.type == Value::Type::kText ? value.text : write_inline(value);
}

std::string write_toml(const Value& root) {
  std::vector<std::string> sections;
  for (const Value& section : root.items) {
    if (section.as_table().empty()) continue;
    sections.push_back("[" + write_key(section.key) + "]\n");
    for (const Value& entry : section.items) sections.back() += write_entry(entry);
  }
  return join(sections, "\n");
}

}  // namespace oddsmith

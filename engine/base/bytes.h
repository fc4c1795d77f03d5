#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace oddsmith {

static_assert(std::endian::native == std::endian::little, "parts hold little-endian numbers");

/// Saved work that is cut short, unreadable, or not what its checksum says.
class Damaged : public Failure {
 public:
  using Failure::Failure;
};

template <typename T>
std::string_view bytes_of(std::span<const T> values) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <typename T>
std::string_view bytes_of_one(const T& value) {
  return bytes_of(std::span<const T>(&value, 1));
}

/// Appends values to a string, for a ByteReader.
class ByteWriter {
 public:
  explicit ByteWriter(std::string& bytes) : bytes_(&bytes) {}

  void number(std::uint64_t value) { *bytes_ += bytes_of_one(value); }
  void real(double value) { *bytes_ += bytes_of_one(value); }
  void text(std::string_view text) {
    number(text.size());
    *bytes_ += text;
  }
  template <typename T>
  void array(const std::vector<T>& values) {
    text(bytes_of<T>(values));
  }

 private:
  std::string* bytes_;
};

/// Throws Damaged rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  double real() { return std::bit_cast<double>(number()); }
  std::string_view text() { return take(number()); }
  bool is_done() const { return rest_.empty(); }
  template <typename T>
  void array(std::vector<T>& values) {
    const std::string_view bytes = text();
    values.resize(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  }

 private:
  std::string_view take(std::uint64_t count);

  std::string_view rest_;
};

}  // namespace oddsmith

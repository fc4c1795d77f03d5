#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace oddsmith {

/// Lays out numbers, structs without padding and vectors of them, as they lie in memory.
class TallyWriter {
 public:
  template <typename... Values>
  void write(const Values&... values) {
    (put(values), ...);
  }
  const std::string& bytes() const { return bytes_; }

 private:
  template <typename T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  template <typename T>
  void put(const std::vector<T>& values) {
    put(std::uint64_t{values.size()});
    for (const T& value : values) put(value);
  }

  std::string bytes_;
};

/// Reads back what a TallyWriter wrote. Throws Failure if the bytes run out.
class TallyReader {
 public:
  explicit TallyReader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Values>
  void read(Values&... values) {
    (take(values), ...);
  }
  /// Throws Failure if any bytes are left.
  void finish() const { require(rest_.empty()); }

 private:
  static void require(bool condition) {
    if (!condition) throw Failure("a saved tally of games is damaged");
  }
  template <typename T>
  void take(T& value) {
    require(rest_.size() >= sizeof(T));
    std::memcpy(&value, rest_.data(), sizeof(T));
    rest_.remove_prefix(sizeof(T));
  }
  template <typename T>
  void take(std::vector<T>& values) {
    std::uint64_t size = 0;
    take(size);
    require(size <= rest_.size() / sizeof(T));
    values.resize(size);
    for (T& value : values) take(value);
  }

  std::string_view rest_;
};

}  // namespace oddsmith

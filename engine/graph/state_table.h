#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graph/ids.h"

namespace oddsmith {

/// Numbers states in the order in which they are first seen. Each variable is packed into as few
/// bits as its values need, and the table is packed anew when one outgrows them.
class StateTable {
 public:
  StateTable() = default;
  explicit StateTable(std::size_t width);

  std::size_t size() const { return size_; }
  std::size_t width() const { return fields_.size(); }
  std::size_t bytes() const;

  /// A new state gets the number `size()`.
  StateId insert(State state);
  std::optional<StateId> find(State state) const;
  std::int64_t value(StateId state, std::size_t variable) const;
  void read(StateId state, std::span<std::int64_t> into) const;
  std::vector<std::int64_t> at(StateId state) const;

 private:
  /// A variable is kept as its distance from `lowest`, in `bits` bits of one word.
  struct Field {
    std::int64_t lowest = 0;
    std::uint32_t word = 0;
    std::uint8_t shift = 0;
    std::uint8_t bits = 0;
  };

  bool pack(State state, std::uint64_t* words) const;
  std::size_t bucket_of(const std::uint64_t* words) const;
  void widen(State state);
  void rehash(std::size_t bucket_count);

  std::vector<Field> fields_;
  std::size_t words_per_state_ = 1;
  std::size_t size_ = 0;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> buckets_;
};

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/ids.h"

namespace oddsmith {

/// How the variables of a state are packed into 64-bit words: each as its distance from a lowest
/// value, in as few bits as the values so far need.
class StateLayout {
 public:
  explicit StateLayout(std::size_t width = 0) : fields_(width) {}

  std::size_t width() const { return fields_.size(); }
  std::size_t words() const { return words_; }

  /// Returns false, with `words` spoilt, if a variable does not fit.
  bool pack(State state, std::uint64_t* words) const {
    std::uint64_t word = 0;
    std::uint64_t excess = 0;
    const std::int64_t* value = state.data();
    for (const Field& field : fields_) {
      if (field.starts_word) {
        *words++ = word;
        word = 0;
      }
      const std::uint64_t offset = static_cast<std::uint64_t>(*value++) - field.lowest;
      excess |= offset & ~field.mask;
      word |= offset << field.shift;
    }
    *words = word;
    return excess == 0;
  }

  void unpack(const std::uint64_t* words, std::int64_t* state) const {
    for (const Field& field : fields_) *state++ = field.value_in(words);
  }

  /// Changes one variable of a packed state. Returns false, with `words` spoilt, if it does not
  /// fit.
  bool set(std::uint64_t* words, std::size_t variable, std::int64_t value) const {
    const Field field = fields_[variable];
    const std::uint64_t offset = static_cast<std::uint64_t>(value) - field.lowest;
    words[field.word] = (words[field.word] & ~(field.mask << field.shift)) | offset << field.shift;
    return offset <= field.mask;
  }

  std::int64_t value(const std::uint64_t* words, std::size_t variable) const {
    return fields_[variable].value_in(words);
  }

  /// A layout in which `state` fits, as well as all that fit in this one.
  StateLayout widened_for(State state) const;
  /// A layout in which just `state` fits.
  static StateLayout around(State state);

 private:
  struct Field {
    std::uint64_t lowest = 0;  ///< In two's complement, so that distances wrap round.
    std::uint64_t mask = 0;
    std::uint32_t word = 0;
    std::uint8_t shift = 0;
    bool starts_word = false;  ///< Never true of the first field.

    std::int64_t value_in(const std::uint64_t* words) const {
      return static_cast<std::int64_t>(lowest + (words[word] >> shift & mask));
    }
  };

  std::vector<Field> fields_;
  std::size_t words_ = 1;
};

}  // namespace oddsmith

#pragma once

#include <cstdint>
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

  /// Writes to `target` the packed state `source` with `changes`, which end at a column of -1.
  /// Returns false, with `target` spoilt, if a value does not fit.
  template <typename Change>
  bool change(const std::uint64_t* source, const Change* changes, std::uint64_t* target) const {
    // The first word, which is mostly the only one, stays in a register.
    std::uint64_t first = source[0];
    std::uint64_t excess = 0;
    for (std::size_t w = 1; w < words_; ++w) target[w] = source[w];
    for (const Field* const fields = fields_.data(); changes->column >= 0; ++changes) {
      const Field& field = fields[changes->column];
      const std::uint64_t offset = static_cast<std::uint64_t>(changes->value) - field.lowest;
      excess |= offset & ~field.mask;
      if (field.word == 0) {
        first = (first & field.others) | offset << field.shift;
      } else {
        target[field.word] = (target[field.word] & field.others) | offset << field.shift;
      }
    }
    target[0] = first;
    return excess == 0;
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
    std::uint64_t others = ~std::uint64_t{0};  ///< The bits of its word that are not its own.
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

#include "graph/state_layout.h"

#include <bit>

namespace oddsmith {
namespace {

/// A variable that outgrows this many bits gets some to spare, since packing anew is then slow.
constexpr int kManyBits = 10;
constexpr int kMostBitsSpared = 32;
constexpr int kSpareBits = 6;

}  // namespace

StateLayout StateLayout::widened_for(State state) const {
  StateLayout wider = *this;
  wider.words_ = 1;
  int used = 0;
  for (std::size_t v = 0; v < width(); ++v) {
    Field& field = wider.fields_[v];
    const auto fits = [&] {
      return static_cast<std::uint64_t>(state[v]) - field.lowest <= field.mask;
    };
    const bool falls = state[v] < static_cast<std::int64_t>(field.lowest);
    int bits = std::popcount(field.mask);
    const bool spares = !fits() && bits >= kManyBits && bits <= kMostBitsSpared;
    // Each round adds a bit, on the side to which the variable is moving.
    for (const int least_bits = spares ? bits + kSpareBits : 1; bits < least_bits || !fits();
         ++bits) {
      if (falls) field.lowest -= field.mask + 1;
      field.mask = 2 * field.mask + 1;
    }
    field.starts_word = used + bits > 64;
    if (field.starts_word) {
      ++wider.words_;
      used = 0;
    }
    field.word = static_cast<std::uint32_t>(wider.words_ - 1);
    field.shift = static_cast<std::uint8_t>(used);
    field.others = ~(field.mask << field.shift);
    used += bits;
  }
  return wider;
}

StateLayout StateLayout::around(State state) {
  StateLayout layout(state.size());
  for (std::size_t v = 0; v < state.size(); ++v) {
    layout.fields_[v].lowest = static_cast<std::uint64_t>(state[v]);
  }
  return layout.widened_for(state);
}

}  // namespace oddsmith

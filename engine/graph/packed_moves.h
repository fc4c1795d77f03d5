#pragma once

#include <cstdint>
#include <vector>

#include "graph/ids.h"

namespace oddsmith {

/// The moves of consecutive states, with their targets packed in the layout of a StateTable.
struct PackedMoves {
  struct Expanded {
    EndingId ending;
    bool is_opponents;
    std::uint32_t options;  ///< In a game without choices 1, even if the state has ended.
  };

  std::vector<Expanded> states;
  std::vector<std::uint32_t> option_ends;  ///< By option: the moves up to its last.
  std::vector<SlotId> slots;               ///< By move.
  std::vector<std::uint64_t> packed;       ///< By move, and room for more.

  /// Where the target of a move goes, if it takes so many words.
  std::uint64_t* room_for(std::size_t move, std::size_t words) {
    if ((move + 1) * words > packed.size()) packed.resize(2 * (move + 1) * words);
    return packed.data() + move * words;
  }
};

}  // namespace oddsmith

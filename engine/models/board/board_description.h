#pragma once

#include <string>
#include <vector>

#include "models/board/board.h"
#include "models/die.h"

namespace oddsmith {

/// The board in words, with the chances of its dice at `inputs`.
std::vector<std::string> describe_board(const Board& board, const std::vector<Die>& dice,
                                        Inputs inputs);

}  // namespace oddsmith

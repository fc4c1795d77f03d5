#include "models/board/board.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"

namespace oddsmith {

std::optional<Cell> Board::landing(Cell from, std::int64_t pips) const {
  if (from == start && enter_on && std::ranges::count(*enter_on, pips) == 0) return std::nullopt;
  const std::int64_t to = std::max<std::int64_t>(0, from + pips);
  if (to == from) return std::nullopt;
  if (to <= goal) return static_cast<Cell>(to);
  switch (overshoot) {
    case Overshoot::kStay:
      break;
    case Overshoot::kWin:
      return goal;
    case Overshoot::kBounce:
      // A roll longer than the board bounces off cell 0 as well.
      return static_cast<Cell>(goal - std::abs(to % (2 * goal) - goal));
    case Overshoot::kWrap:
      return static_cast<Cell>((to - 1) % goal + 1);
  }
  return std::nullopt;
}

Cell Board::destination(Cell cell) const {
  cell = jump[cell];
  while (chain_jumps && has_jump(cell)) cell = jump[cell];
  return cell;
}

bool Board::earns_another(std::int64_t pips) const {
  return std::ranges::count(roll_again_on, pips) > 0;
}

bool add_random_jumps(Board& board, std::int64_t snakes, std::int64_t ladders,
                      std::int64_t layout) {
  std::vector<std::uint8_t> used(board.jump.size(), 0);
  used[0] = used[board.start] = used[board.goal] = 1;
  for (Cell cell = 1; cell < board.goal; ++cell) {
    if (board.has_jump(cell)) used[cell] = used[board.jump[cell]] = 1;
  }
  const auto wanted = static_cast<std::size_t>(2 * (snakes + ladders));
  if (static_cast<std::size_t>(std::ranges::count(used, 0)) < wanted) return false;

  // SplitMix64. Stored results name their boards by `layout`, so this draw must never change.
  std::uint64_t counter = mix_bits(static_cast<std::uint64_t>(layout));
  std::vector<Cell> ends(wanted);
  for (std::size_t drawn = 0; drawn < wanted;) {
    counter += 0x9e3779b97f4a7c15;
    const auto cell = static_cast<Cell>(static_cast<unsigned __int128>(mix_bits(counter)) *
                                            static_cast<unsigned>(board.goal) >>
                                        64);
    ends[drawn] = cell;
    drawn += 1 - std::exchange(used[cell], 1);
  }
  for (std::int64_t j = 0; j < snakes + ladders; ++j) {
    const Cell low = std::min(ends[2 * j], ends[2 * j + 1]);
    const Cell high = ends[2 * j] + ends[2 * j + 1] - low;
    board.jump[j < snakes ? high : low] = j < snakes ? low : high;
  }
  return true;
}

std::optional<Cell> find_jump_loop(const Board& board) {
  std::vector<Cell> reached_from(board.jump.size(), 0);
  for (Cell first = 1; first < board.goal; ++first) {
    Cell cell = first;
    for (; board.has_jump(cell) && reached_from[cell] == 0; cell = board.jump[cell]) {
      reached_from[cell] = first;
    }
    if (reached_from[cell] == first) return cell;
  }
  return std::nullopt;
}

}  // namespace oddsmith

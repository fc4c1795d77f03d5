#include "models/board/board_description.h"

#include <array>

#include "base/text.h"

namespace oddsmith {
namespace {

using Lines = std::vector<std::string>;

void add_list(Lines& lines, std::string_view title, const Lines& items) {
  if (!items.empty()) lines.push_back(fmt::format("{}: {}", title, abridged(items, 24)));
}

Lines rolls_in_words(const std::vector<std::int64_t>& rolls) {
  Lines words;
  for (const std::int64_t roll : rolls) words.push_back(std::to_string(roll));
  return words;
}

void add_cells(const Board& board, Lines& lines) {
  Lines ladders, snakes, waits;
  for (Cell cell = 0; cell < board.goal; ++cell) {
    const Cell to = board.jump[cell];
    if (to != cell) (to > cell ? ladders : snakes).push_back(fmt::format("{} to {}", cell, to));
    if (!board.waits.empty() && board.waits[cell] > 0) {
      waits.push_back(fmt::format("{} on {}", counted(board.waits[cell], "turn"), cell));
    }
  }
  add_list(lines, counted(ladders.size(), "ladder"), ladders);
  add_list(lines, counted(snakes.size(), "snake"), snakes);
  add_list(lines, "waits", waits);
}

void add_house_rules(const Board& board, Lines& lines) {
  constexpr std::array kOvershoots{"is not moved", "wins", "bounces back", "wraps round to cell 1"};
  lines.push_back(fmt::format("a roll past the goal {}",
                              kOvershoots[static_cast<std::size_t>(board.overshoot)]));
  if (board.chain_jumps) lines.emplace_back("a jump that ends on another's start goes on");
  if (board.late_jumps) lines.emplace_back("jumps are taken as the next turn begins");
  if (board.optional_ladders) lines.emplace_back("a player may refuse a ladder");
  if (board.capture)
    lines.emplace_back("ending a move on another token sends that one to the start");
  add_list(lines, "rolls that earn another", rolls_in_words(board.roll_again_on));
  if (board.bust) {
    lines.push_back(fmt::format("{} of those in a turn send the token to {}", board.bust->after,
                                board.bust->to));
  }
  if (board.enter_on)
    add_list(lines, "rolls that leave the start", rolls_in_words(*board.enter_on));
}

}  // namespace

std::vector<std::string> describe_board(const Board& board, const std::vector<Die>& dice,
                                        Inputs inputs) {
  Lines lines{fmt::format("a board from cell {} to cell {}, for {}", board.start, board.goal,
                          counted(board.players, "player"))};
  Tape tape({.inputs = inputs});
  std::vector<Face> faces;
  for (const Die& die : dice) {
    die.faces(tape, faces);
    Lines chances;
    for (const Face& face : faces) {
      chances.push_back(fmt::format("{} at {}%", face.pips, readable(100 * face.chance.value, 4)));
    }
    add_list(lines, dice.size() > 1 ? "a die to choose" : "the die", chances);
  }
  add_cells(board, lines);
  add_house_rules(board, lines);
  return lines;
}

}  // namespace oddsmith

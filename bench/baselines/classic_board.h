// Milton Bradley's Chutes and Ladders, for the baselines that play it and those that solve it.
#pragma once

#include <array>
#include <numeric>

constexpr int kLastCell = 100;
/// By cell: where a token that lands there comes to rest.
using Board = std::array<int, kLastCell + 1>;

inline Board plain_board() {
  Board board;
  std::iota(board.begin(), board.end(), 0);
  return board;
}

inline Board classic_board() {
  constexpr int kJumps[][2] = {{1, 38},  {4, 14},  {9, 31},  {21, 42},  {28, 84},
                               {36, 44}, {51, 67}, {71, 91}, {80, 100}, {16, 6},
                               {47, 26}, {49, 11}, {56, 53}, {62, 19},  {64, 60},
                               {87, 24}, {93, 73}, {95, 75}, {98, 78}};
  Board board = plain_board();
  for (const auto& [from, to] : kJumps) board[from] = to;
  return board;
}

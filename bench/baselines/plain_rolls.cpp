// Chutes and Ladders as most people would simulate it: one game after another, with the standard
// library's generator and die.

#include <benchmark/benchmark.h>

#include <cstdint>
#include <random>

#include "classic_board.h"

namespace {

constexpr int kGamesAtOnce = 1000;

void plain_rolls(benchmark::State& state) {
  const Board landing = classic_board();
  std::mt19937_64 random(1);
  std::uniform_int_distribution<int> die(1, 6);
  std::int64_t rolls = 0;
  for ([[maybe_unused]] auto _ : state) {
    for (int game = 0; game < kGamesAtOnce; ++game) {
      for (int cell = 0; cell != kLastCell; ++rolls) {
        const int reached = cell + die(random);
        if (reached <= kLastCell) cell = landing[reached];
      }
    }
  }
  state.SetItemsProcessed(rolls);
}

BENCHMARK(plain_rolls)->Name("fair-rolls");
BENCHMARK(plain_rolls)->Name("loaded-rolls");

}  // namespace

// Chutes and Ladders as most people would simulate it: one game after another, with the standard
// library's generator and die.

#include <benchmark/benchmark.h>

#include <array>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>

namespace {

constexpr int kGoal = 100;
constexpr int kGamesAtOnce = 1000;
constexpr std::array<std::pair<int, int>, 19> kJumps{{{1, 38},
                                                      {4, 14},
                                                      {9, 31},
                                                      {21, 42},
                                                      {28, 84},
                                                      {36, 44},
                                                      {51, 67},
                                                      {71, 91},
                                                      {80, 100},
                                                      {16, 6},
                                                      {47, 26},
                                                      {49, 11},
                                                      {56, 53},
                                                      {62, 19},
                                                      {64, 60},
                                                      {87, 24},
                                                      {93, 73},
                                                      {95, 75},
                                                      {98, 78}}};

void plain_rolls(benchmark::State& state) {
  std::array<int, kGoal + 1> landing{};
  std::iota(landing.begin(), landing.end(), 0);
  for (const auto& [from, to] : kJumps) landing[from] = to;

  std::mt19937_64 random(1);
  std::uniform_int_distribution<int> die(1, 6);
  std::int64_t rolls = 0;
  for ([[maybe_unused]] auto _ : state) {
    for (int game = 0; game < kGamesAtOnce; ++game) {
      for (int cell = 0; cell != kGoal; ++rolls) {
        const int reached = cell + die(random);
        if (reached <= kGoal) cell = landing[reached];
      }
    }
  }
  state.SetItemsProcessed(rolls);
}

BENCHMARK(plain_rolls)->Name("fair-rolls");
BENCHMARK(plain_rolls)->Name("loaded-rolls");

}  // namespace

#include <benchmark/benchmark.h>

#include <algorithm>
#include <random>

namespace {

/// The plain loop for workloads/race-passive.toml. Items are balls.
void race_passive(benchmark::State& state) {
  constexpr int kBalls = 1666;
  constexpr double kSpacing = 800;
  constexpr double kLastRoad = 400'000 / 0.3 - kBalls * kSpacing;
  constexpr double kEnergyShare = 2.5 / 3.5;
  constexpr double kCriticalSpeed = 977.29435;
  std::mt19937_64 generator(1);
  std::uniform_real_distribution<double> uniform;
  double total_time = 0;
  int too_fast = 0;
  for (auto _ : state) {
    double speed = 370;
    double top_speed = speed;
    double time = 0;
    for (int ball = 0; ball < kBalls; ++ball) {
      time += kSpacing / speed;
      speed *= uniform(generator) < kEnergyShare ? 1.1 : 0.8;
      top_speed = std::max(top_speed, speed);
    }
    total_time += time + kLastRoad / speed;
    too_fast += top_speed > kCriticalSpeed ? 1 : 0;
  }
  benchmark::DoNotOptimize(total_time);
  benchmark::DoNotOptimize(too_fast);
  state.SetItemsProcessed(state.iterations() * kBalls);
}
BENCHMARK(race_passive)->Name("race-passive");

}  // namespace

#include <benchmark/benchmark.h>

#include "base/simd.h"
#include "models/race/heat.h"
#include "models/race/race.h"
#include "run/job.h"

namespace oddsmith::race {
namespace {

Course example_course(const std::string& example) {
  const Job job(load_config(example));
  const std::vector<double> ratio{2.5};
  return dynamic_cast<const Race&>(*job.variant(0)->model).course(ratio).value();
}

/// Items are balls.
void race_on_lanes(benchmark::State& state, const std::string& example) {
  const Course course = example_course(example);
  const auto set = static_cast<std::size_t>(state.range(0));
  if (set >= instruction_sets().size()) return state.SkipWithError("no such instruction set");
  use_instruction_set(instruction_sets()[set]);
  state.SetLabel(instruction_sets()[set]);
  double balls = 0;
  for (auto _ : state) {
    for (const Finish& finish : play_heat(course, {}, kGamesPerBlock, {}, {})) {
      balls += finish.car.balls;
    }
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(balls));
  use_instruction_set("auto");
}
BENCHMARK_CAPTURE(race_on_lanes, passive, "race")->DenseRange(0, 3);
BENCHMARK_CAPTURE(race_on_lanes, skilled, "race-balanced")->DenseRange(0, 3);

/// The scalar twin.
void race_alone(benchmark::State& state, const std::string& example) {
  const Course course = example_course(example);
  StreamAddress address;
  double balls = 0;
  for (auto _ : state) {
    ++address.block;
    balls += play_alone(course, address, {}, [](const auto&...) {}).car.balls;
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(balls));
}
BENCHMARK_CAPTURE(race_alone, passive, "race");
BENCHMARK_CAPTURE(race_alone, skilled, "race-balanced");

}  // namespace
}  // namespace oddsmith::race

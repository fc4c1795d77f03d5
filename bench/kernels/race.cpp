#include <benchmark/benchmark.h>

#include "base/simd.h"
#include "evaluate/study.h"
#include "methods/race/race_batch.h"
#include "models/race/race.h"

namespace oddsmith::race {
namespace {

Course example_course(const std::string& example) {
  const Study study(load_config(example));
  const std::vector<double> ratio{2.5};
  return dynamic_cast<const Race&>(*study.variant(0)->model).course(ratio).value();
}

/// Items are balls.
void race_on_lanes(benchmark::State& state, const std::string& example, const std::string& set) {
  const Course course = example_course(example);
  use_instruction_set(set);
  double balls = 0;
  for (auto _ : state) {
    for (const RaceFinish& finish : play_batch(course, {}, kGamesPerBlock, {}, {})) {
      balls += finish.car.balls;
    }
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(balls));
  use_instruction_set("auto");
}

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

void register_driver(const std::string& driver, const std::string& example) {
  for (const std::string& set : instruction_sets()) {
    const std::string name = fmt::format("race/{}/{}", driver, set);
    benchmark::RegisterBenchmark(name.c_str(), race_on_lanes, example, set);
  }
  benchmark::RegisterBenchmark(("race/" + driver + "/alone").c_str(), race_alone, example);
}

[[maybe_unused]] const bool kRacesRegistered =
    (register_driver("passive", "race"), register_driver("skilled", "race-balanced"), true);

}  // namespace
}  // namespace oddsmith::race

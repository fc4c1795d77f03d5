#include "methods/race/race_walker.h"

#include <algorithm>

#include "methods/race/race_batch.h"
#include "models/race/metrics.h"
#include "simulate/simulation_plan.h"

namespace oddsmith::race {
namespace {

/// Few enough for their cars to stay in the cache.
constexpr std::uint64_t kGamesPerBatch = 1024;

class RaceWalker final : public Walker {
 public:
  RaceWalker(Course course, const Query& query, SimulationOptions options)
      : course_(std::move(course)),
        options_(std::move(options)),
        kept_{.band = find_own(query, kInBand) != nullptr,
              .swing = find_own(query, kSwing) != nullptr} {
    for (const Metric& metric : query.metrics) {
      if (metric.statistic != Statistic::kOwn || is_formula(metric)) continue;
      asked_.push_back(static_cast<CourseMetric>(metric.subject));
    }
    for (const std::size_t counter : counters_asked(query)) {
      counters_.push_back(static_cast<Counter>(counter));
    }
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    StreamAddress batch = address;
    for (std::uint64_t left = games; left > 0; ++batch.purpose) {
      const std::uint64_t size = std::min(left, kGamesPerBatch);
      add(play_batch(course_, batch, size, kept_, options_), tally);
      left -= size;
    }
  }

 private:
  void add(const std::vector<RaceFinish>& finishes, Tally& tally) const {
    std::array<double, kCounterCount> totals{};
    std::array<double, kCourseMetricCount> own{};
    for (const RaceFinish& finish : finishes) {
      for (const Counter counter : counters_) {
        totals[counter] = total_of(counter, finish.car, course_.constants());
      }
      for (const CourseMetric metric : asked_) own[metric] = outcome(metric, finish);
      const bool cut_off = finish.end == CarProgress::kCutOff;
      tally.add({.fate = cut_off ? Fate::kCutOff : Fate::kEnded,
                 .ending = ending_of(finish.end),
                 .totals = totals,
                 .own = own});
    }
  }

  /// NaN if the race was cut off before the number was settled.
  double outcome(CourseMetric metric, const RaceFinish& finish) const {
    if (metric == kWarmUp) return finish.warm_up;
    const double value = measure(metric, finish.car, course_);
    const bool settled = finish.end != CarProgress::kCutOff || (metric == kTooFast && value == 1);
    return settled ? value : kNaN;
  }

  Course course_;
  SimulationOptions options_;
  Kept kept_;
  std::vector<Counter> counters_;
  std::vector<CourseMetric> asked_;
};

}  // namespace

std::unique_ptr<Walker> race_walker(Course course, const Query& query,
                                    const SimulationOptions& options) {
  return std::make_unique<RaceWalker>(std::move(course), query, options);
}

}  // namespace oddsmith::race

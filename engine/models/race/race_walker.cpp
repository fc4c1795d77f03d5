#include "models/race/race_walker.h"

#include <algorithm>

#include "models/race/heat.h"
#include "models/race/metrics.h"

namespace oddsmith::race {
namespace {

/// Few enough for their cars to stay in the cache.
constexpr std::uint64_t kGamesPerHeat = 1024;

class RaceWalker final : public Walker {
 public:
  RaceWalker(Course course, const Questions& questions, SimulationOptions options)
      : course_(std::move(course)),
        options_(std::move(options)),
        kept_{.band = find_own(questions, kInBand) != nullptr,
              .swing = find_own(questions, kSwing) != nullptr} {
    for (const Metric& metric : questions.metrics) {
      if (metric.statistic == Statistic::kOwn) {
        if (!is_formula(metric)) asked_.push_back(static_cast<CourseMetric>(metric.subject));
      } else if (const auto counter = static_cast<Counter>(metric.subject);
                 std::ranges::count(counters_, counter) == 0) {
        counters_.push_back(counter);
      }
    }
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    StreamAddress heat = address;
    for (std::uint64_t left = games; left > 0; ++heat.purpose) {
      const std::uint64_t size = std::min(left, kGamesPerHeat);
      add(play_heat(course_, heat, size, kept_, options_), tally);
      left -= size;
    }
  }

 private:
  void add(const std::vector<Finish>& finishes, Tally& tally) const {
    std::array<double, kCounterCount> totals{};
    std::array<double, kCourseMetricCount> own{};
    for (const Finish& finish : finishes) {
      for (const Counter counter : counters_) {
        totals[counter] = total_of(counter, finish.car, course_.constants());
      }
      for (const CourseMetric metric : asked_) own[metric] = outcome(metric, finish);
      const bool cut_off = finish.end == Progress::kCutOff;
      tally.add({.fate = cut_off ? GameRecord::Fate::kCutOff : GameRecord::Fate::kEnded,
                 .ending = ending_of(finish.end),
                 .totals = totals,
                 .own = own});
    }
  }

  /// NaN if the race was cut off before the number was settled.
  double outcome(CourseMetric metric, const Finish& finish) const {
    if (metric == kWarmUp) return finish.warm_up;
    const double value = measure(metric, finish.car, course_);
    const bool settled = finish.end != Progress::kCutOff || (metric == kTooFast && value == 1);
    return settled ? value : kNaN;
  }

  Course course_;
  SimulationOptions options_;
  Kept kept_;
  std::vector<Counter> counters_;
  std::vector<CourseMetric> asked_;
};

}  // namespace

std::unique_ptr<Walker> race_walker(Course course, const Questions& questions,
                                    const SimulationOptions& options) {
  return std::make_unique<RaceWalker>(std::move(course), questions, options);
}

}  // namespace oddsmith::race

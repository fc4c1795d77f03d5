#include "models/race/race_walker.h"

#include "models/race/heat.h"
#include "models/race/metrics.h"

namespace oddsmith::race {
namespace {

class RaceWalker final : public Walker {
 public:
  RaceWalker(Course course, const Questions& questions, SimulationOptions options)
      : course_(std::move(course)),
        options_(std::move(options)),
        kept_{.band = find_own(questions, kInBand) != nullptr,
              .swing = find_own(questions, kSwing) != nullptr} {
    for (const Metric& metric : questions.metrics) {
      if (metric.statistic != Statistic::kOwn || is_formula(metric)) continue;
      asked_.push_back(static_cast<CourseMetric>(metric.subject));
    }
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    std::array<double, kCourseMetricCount> own{};
    for (const Finish& finish : play_heat(course_, address, games, kept_, options_)) {
      for (const CourseMetric metric : asked_) own[metric] = outcome(metric, finish);
      const Totals totals = totals_of(finish.car, course_.constants());
      const bool cut_off = finish.end == Progress::kCutOff;
      tally.add({.fate = cut_off ? GameRecord::Fate::kCutOff : GameRecord::Fate::kEnded,
                 .ending = ending_of(finish.end),
                 .totals = totals,
                 .own = own});
    }
  }

 private:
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
  std::vector<CourseMetric> asked_;
};

}  // namespace

std::unique_ptr<Walker> race_walker(Course course, const Questions& questions,
                                    const SimulationOptions& options) {
  return std::make_unique<RaceWalker>(std::move(course), questions, options);
}

}  // namespace oddsmith::race

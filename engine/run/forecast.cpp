#include "run/forecast.h"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <thread>

#include "run/evaluator.h"
#include "run/exact_batch.h"
#include "simulate/estimate.h"

namespace oddsmith {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kPlacesTried = 16;
constexpr double kSecondsAtAPlace = 0.01;
constexpr double kSecondsInAll = 1.5;
constexpr std::chrono::seconds kPatience{10};
constexpr std::size_t kLargestBatch = 4096;
constexpr std::uint64_t kFewestGames = 16;
/// Storing one byte of the result, from the writer's benchmark.
constexpr double kSecondsPerByte = 1e-9;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

class Trial {
 public:
  Trial(const Job& job, const std::stop_token& stop) : job_(job), evaluator_(job, stop) {}

  /// The seconds that a point near `first` takes.
  double try_place(std::uint64_t first, std::uint64_t end) {
    // Batches grow, so that planning a shape is not charged to every point that shares it.
    double seconds = 0;
    std::uint64_t next = first;
    for (std::size_t size = 1; next < end && size <= kLargestBatch; size *= 4) {
      const Clock::time_point start = Clock::now();
      const Points points = job_.grid().points(next, std::min<std::uint64_t>(size, end - next));
      ResultBlock block = evaluator_.solve(points);
      const double taken = seconds_since(start);
      seconds = taken / static_cast<double>(points.size());
      if (next == first) games_seconds_ = try_games(points, ResultRow(block, 0));
      count(block, next);
      next += points.size();
      if (taken > kSecondsAtAPlace && (size > 1 || taken > kSecondsInAll / 4)) break;
    }
    return seconds + games_seconds_;
  }

  Forecast& found() { return found_; }

 private:
  double try_games(const Points& points, const ResultRow& row) {
    if (job_.questions().sim_games_column == kNoColumn) return 0;
    Clock::time_point start = Clock::now();
    const std::unique_ptr<Walker> walker = evaluator_.walker(points, 0, row);
    double seconds = seconds_since(start);
    if (!walker) return seconds;
    const auto variant = job_.variant(points.variants[0]);
    const SimulationOptions& options = job_.analysis().simulation;
    answer_point(row, [&] {
      Tally tally(variant->questions);
      double game_seconds = 0;
      for (std::uint64_t games = kFewestGames, block = 0;
           seconds_since(start) < kSecondsAtAPlace || block == 0;
           games = std::min(4 * games, kGamesPerBlock)) {
        const Clock::time_point before = Clock::now();
        walker->play({.seed = options.seed, .block = block++}, games, tally);
        game_seconds = seconds_since(before) / static_cast<double>(games);
      }
      seconds += game_seconds * games_needed(tally, variant->questions, options);
    });
    return seconds;
  }

  /// Under `precision`, the standard error of a mean falls with the root of the games.
  static double games_needed(const Tally& tally, const Questions& questions,
                             const SimulationOptions& options) {
    if (!options.precision) return static_cast<double>(options.games);
    ResultBlock block(questions.columns, 1);
    const ResultRow row(block, 0);
    estimate(tally, questions, options, row);
    double spread = 1;
    for (const Metric& metric : questions.metrics) {
      if (metric.statistic != Statistic::kMean || metric.subject != kLength) continue;
      spread = row.get(metric.sim_se_column) / row.get(metric.sim_column) *
               std::sqrt(static_cast<double>(tally.games()));
    }
    const double games = std::pow(1.96 * spread / *options.precision, 2);
    return std::fmax(games, static_cast<double>(kGamesPerBlock));
  }

  void count(const ResultBlock& block, std::uint64_t first) {
    found_.points_tried += block.rows();
    for (const Status status : block.status) ++found_.counts[static_cast<std::size_t>(status)];
    for (std::size_t s = 0; s < block.reasons.size(); ++s) {
      const std::optional<Reason>& reason = block.reasons[s];
      if (reason && !found_.reasons[s])
        found_.reasons[s] = Reason{first + reason->row, reason->text};
    }
  }

  const Job& job_;
  Evaluator evaluator_;
  double games_seconds_ = 0;
  Forecast found_;
};

}  // namespace

Forecast forecast(const Job& job, const std::stop_token& stop) {
  std::stop_source patience;
  const std::stop_callback pass_on(stop, [&] { patience.request_stop(); });
  const std::jthread timer([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, kPatience, [] { return false; });
    patience.request_stop();
  });

  const double bytes_before = peak_bytes();
  const Clock::time_point start = Clock::now();
  const std::uint64_t points = job.grid().size();
  std::vector<std::uint64_t> places = job.grid().spread(kPlacesTried);
  // The last point has no neighbours to share a plan with, and in a large grid would mislead.
  if (points > kPlacesTried) places.pop_back();
  Trial trial(job, patience.get_token());
  double seconds = 0, tried = 0;
  // In the order 0, 7, 14, 5 and so on, so that a trial cut short still spans the grid.
  const std::size_t stride = places.size() % 7 == 0 ? 1 : 7;
  for (std::size_t i = 0; i < places.size() && seconds_since(start) < kSecondsInAll; ++i, ++tried) {
    const std::size_t place = i * stride % places.size();
    const Clock::time_point before = Clock::now();
    try {
      seconds +=
          trial.try_place(places[place], place + 1 < places.size() ? places[place + 1] : points);
    } catch (const Stopped&) {
      throw_if_stopped(stop);
      trial.found().at_least = true;
      seconds += seconds_since(before);
    }
  }
  Forecast found = std::move(trial.found());
  const double bytes = 8.0 * static_cast<double>(job.questions().columns.size() + 1);
  found.seconds = (seconds / tried + bytes * kSecondsPerByte) * static_cast<double>(points);
  found.thread_bytes = peak_bytes() - bytes_before;
  return found;
}

}  // namespace oddsmith

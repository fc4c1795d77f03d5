#include "analysis/tune/search.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "evaluate/evaluator.h"

namespace oddsmith::tune {
namespace {

/// The point number that addresses the search's random numbers. No sweep reaches it.
constexpr std::uint64_t kSearchStream = std::uint64_t{1} << 62;
/// A stop loses the batches in flight, so they are kept this short.
constexpr double kSecondsInABatch = 0.05;
constexpr std::size_t kLargestBatch = 16 * kLanes;

/// Whether the goal is about games that may go on for ever.
bool expects_endless_games(const MetricReader& reader) {
  constexpr std::array kOfEndless{Statistic::kFinish,         Statistic::kEnding,
                                  Statistic::kMeanIfFinished, Statistic::kRate,
                                  Statistic::kAfter,          Statistic::kShare};
  const Query& query = reader.study().query();
  return query.vocabulary.endless || std::ranges::any_of(query.metrics, [&](const Metric& metric) {
           return std::ranges::count(kOfEndless, metric.statistic) > 0;
         });
}

}  // namespace

/// The evaluators of one reader.
struct Search::Workers {
  explicit Workers(const MetricReader& own) : reader(own) {}

  const MetricReader& reader;
  tbb::enumerable_thread_specific<std::unique_ptr<Evaluator>> evaluators;
  std::atomic<std::size_t> batch_size = 1;
};

Search::Search(const Problem& problem, std::stop_token stop, Watcher watcher)
    : problem_(problem),
      watcher_(std::move(watcher)),
      accepts_never_finishing_(expects_endless_games(problem.reader)),
      stop_(std::move(stop)),
      workers_(std::make_unique<Workers>(problem.reader)),
      screeners_(problem.screen ? std::make_unique<Workers>(*problem.screen) : nullptr) {}

Search::~Search() = default;

std::vector<Trial> Search::try_all(std::vector<Coordinates> places) {
  return spread(std::move(places), *workers_);
}

std::vector<Trial> Search::screen_all(std::vector<Coordinates> places) {
  return spread(std::move(places), *screeners_);
}

std::vector<Trial> Search::spread(std::vector<Coordinates> places, Workers& workers) {
  std::vector<Trial> trials(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) trials[i].place = std::move(places[i]);
  const std::size_t threads = std::min(worker_count(), trials.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t) {
    for (;;) {
      const std::size_t size = std::min<std::size_t>(workers.batch_size, trials.size() / threads);
      const std::size_t first = next.fetch_add(size);
      if (first >= trials.size()) return;
      try_batch(std::span(trials).subspan(first, std::min(size, trials.size() - first)), workers);
    }
  };
  // In its own context, so that a stop on another thread cannot leave places silently untried.
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, threads, work, own);
  return trials;
}

Trial Search::try_one(Coordinates place) {
  Trial trial{.place = std::move(place)};
  try_batch({&trial, 1}, *workers_);
  return trial;
}

void Search::try_batch(std::span<Trial> trials, Workers& workers) {
  throw_if_stopped(stop_);
  const Stopwatch watch;
  Points points;
  points.values.reserve(trials.size() * space().size());
  for (const Trial& trial : trials) problem_.add_point(trial.place, kSearchStream, points);
  std::unique_ptr<Evaluator>& evaluator = workers.evaluators.local();
  if (!evaluator) evaluator = std::make_unique<Evaluator>(workers.reader.study(), stop_);
  const ResultBlock block = evaluator->evaluate(points);
  for (std::size_t row = 0; row < trials.size(); ++row) {
    if (block.status[row] > (accepts_never_finishing_ ? Status::kMayNeverFinish : Status::kOk)) {
      continue;
    }
    Terms terms = problem_.terms_at(workers.reader, points.inputs(row), block, row);
    trials[row].score = goal().score(terms);
    if (trials[row].score.is_usable()) trials[row].terms = std::move(terms);
  }
  const double fitting = kSecondsInABatch * static_cast<double>(trials.size()) / watch.seconds();
  workers.batch_size = static_cast<std::size_t>(std::clamp<double>(fitting, 1, kLargestBatch));
  record(trials, block, &workers == workers_.get());
}

void Search::record(std::span<const Trial> trials, const ResultBlock& block, bool is_complete) {
  const Trial& leader = *std::min_element(trials.begin(), trials.end());
  const std::scoped_lock lock(mutex_);
  if (is_complete && leader < rank_.best) rank_.best = leader;
  rank_.tried += trials.size();
  for (std::size_t row = 0; row < trials.size(); ++row) {
    if (trials[row].score.is_usable()) continue;
    const Status status = block.status[row];
    rank_.never_finishing += status == Status::kMayNeverFinish ? 1 : 0;
    rank_.unanswered += status > Status::kInvalid ? 1 : 0;
    rank_.invalid += status == Status::kInvalid ? 1 : 0;
    Coordinates& first =
        status == Status::kInvalid ? rank_.first_invalid : rank_.first_valid_unusable;
    if (first.empty() || trials[row].place < first) first = trials[row].place;
  }
  if (watcher_) watcher_(rank_);
}

void Search::prefer(const Trial& trial) {
  if (trial.score <= best().score) choose(trial);
}

}  // namespace oddsmith::tune

#include "tune/search.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "run/evaluator.h"
#include "run/threads.h"
#include "store/stopwatch.h"

namespace oddsmith::tune {
namespace {

/// The point number that addresses the search's random numbers. No sweep reaches it.
constexpr std::uint64_t kSearchStream = std::uint64_t{1} << 62;
/// A stop loses the batches in flight, so they are kept this short.
constexpr double kSecondsInABatch = 0.05;
constexpr std::size_t kLargestBatch = 16 * kLanes;

/// Whether the goal is about games that may go on for ever.
bool expects_endless_games(const Gauge& gauge) {
  constexpr std::array kOfEndless{Statistic::kFinish,         Statistic::kEnding,
                                  Statistic::kMeanIfFinished, Statistic::kRate,
                                  Statistic::kAfter,          Statistic::kShare};
  const Questions& questions = gauge.job().questions();
  return questions.vocabulary.endless ||
         std::ranges::any_of(questions.metrics, [&](const Metric& metric) {
           return std::ranges::count(kOfEndless, metric.statistic) > 0;
         });
}

}  // namespace

struct Search::Workers {
  tbb::enumerable_thread_specific<std::unique_ptr<Evaluator>> evaluators;
  std::stop_token stop;
  std::atomic<std::size_t> batch_size = 1;
  std::mutex mutex;
};

Search::Search(const Problem& problem, const std::stop_token& stop, Watcher watcher)
    : problem_(problem),
      watcher_(std::move(watcher)),
      accepts_never_finishing_(expects_endless_games(problem.gauge)),
      workers_(std::make_unique<Workers>()) {
  workers_->stop = stop;
}

Search::~Search() = default;

std::vector<Trial> Search::try_all(std::vector<Place> places) {
  std::vector<Trial> trials(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) trials[i].place = std::move(places[i]);
  const std::size_t threads = std::min(thread_count(), trials.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t) {
    for (;;) {
      const std::size_t size = std::min<std::size_t>(workers_->batch_size, trials.size() / threads);
      const std::size_t first = next.fetch_add(size);
      if (first >= trials.size()) return;
      try_batch(std::span(trials).subspan(first, std::min(size, trials.size() - first)));
    }
  };
  // In its own context, so that a stop on another thread cannot leave places silently untried.
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, threads, work, own);
  return trials;
}

Trial Search::try_one(Place place) {
  Trial trial{.place = std::move(place)};
  try_batch({&trial, 1});
  return trial;
}

void Search::try_batch(std::span<Trial> trials) {
  throw_if_stopped(workers_->stop);
  const Stopwatch watch;
  Points points;
  points.values.reserve(trials.size() * space().size());
  for (const Trial& trial : trials) points.add(kSearchStream, 0, problem_.inputs_at(trial.place));
  std::unique_ptr<Evaluator>& evaluator = workers_->evaluators.local();
  if (!evaluator) evaluator = std::make_unique<Evaluator>(problem_.gauge.job(), workers_->stop);
  const ResultBlock block = evaluator->evaluate(points);

  Standing found;
  for (std::size_t row = 0; row < trials.size(); ++row) {
    const Status status = block.status[row];
    if (status == Status::kOk || (status == Status::kMayNeverFinish && accepts_never_finishing_)) {
      trials[row].terms = problem_.terms_at(points.inputs(row), block, row);
      trials[row].score = goal().score(trials[row].terms);
    }
    if (trials[row].score.is_usable()) continue;
    trials[row].terms = {};
    found.invalid += status == Status::kInvalid ? 1 : 0;
    found.never_finishing += status == Status::kMayNeverFinish ? 1 : 0;
    found.unanswered += status > Status::kInvalid ? 1 : 0;
    if (found.reason.empty()) found.reason = reason_of(block, row);
  }
  const double fitting = kSecondsInABatch * static_cast<double>(trials.size()) / watch.seconds();
  workers_->batch_size = static_cast<std::size_t>(std::clamp<double>(fitting, 1, kLargestBatch));

  const Trial& leader = *std::min_element(trials.begin(), trials.end());
  const std::scoped_lock lock(workers_->mutex);
  if (leader < standing_.best) standing_.best = leader;
  standing_.tried += trials.size();
  standing_.invalid += found.invalid;
  standing_.never_finishing += found.never_finishing;
  standing_.unanswered += found.unanswered;
  if (standing_.reason.empty()) standing_.reason = found.reason;
  if (watcher_) watcher_(standing_);
}

void Search::prefer(const Trial& trial) {
  if (trial.score <= best().score) standing_.best = trial;
}

}  // namespace oddsmith::tune

#include "batch/forecast.h"

#include <algorithm>
#include <ctime>
#include <new>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/reason.h"
#include "base/stopwatch.h"
#include "batch/batches.h"
#include "batch/job_layout.h"
#include "batch/shares.h"
#include "batch/ticker.h"
#include "evaluate/evaluator.h"
#include "simulate/precision.h"

namespace oddsmith {
namespace {

constexpr std::size_t kPlacesTried = 16;
/// The places share this much work, but each gets one whole point at least.
constexpr double kSecondsOfWork = 0.2;
/// No further place is tried after this.
constexpr double kSecondsInAll = 1.5;
/// A first point that takes longer is not followed by a second.
constexpr double kSecondsOfAHeavyPoint = 3;
/// The search for the largest point takes no further step after this.
constexpr double kSecondsOfSearch = 3;
constexpr std::uint64_t kNeighboursTried = 2;
constexpr double kSecondsOfPatience = 10;
constexpr std::size_t kPointsRead = 256;
/// The program itself, and the most answers that wait for the writer.
constexpr double kProgramBytes = 30e6;
constexpr double kMostWaitingBytes = 70e6;
constexpr std::size_t kLargestBatch = 4096;
constexpr std::uint64_t kFewestGames = 16;
/// Starting the program and making the file.
constexpr double kStartUpSeconds = 0.01;
/// Storing one byte of the result, from the writer's benchmark.
constexpr double kSecondsPerByte = 1e-9;

/// The processor time of this thread, which a busy moment of the machine does not distort.
double seconds_worked() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

template <typename Work>
double seconds_of(const Work& work) {
  const double start = seconds_worked();
  work();
  return seconds_worked() - start;
}

class CostTrial {
 public:
  CostTrial(const Study& study, double seconds_at_a_place, const std::stop_token& stop)
      : study_(study), seconds_at_a_place_(seconds_at_a_place), evaluator_(study, stop) {}

  /// The seconds that a point near `first` takes. Batches grow, so that planning a shape is not
  /// charged to every point that shares it.
  double try_place(std::uint64_t first, std::uint64_t end) {
    double cold = 0;
    double warm = 0;
    double playing = 0;
    for (std::uint64_t next = first, size = 1; next < end && size <= kLargestBatch;) {
      const Points points = study_.grid().points(next, std::min(size, end - next));
      ResultBlock block;
      const double taken = seconds_of([&] { block = evaluator_.solve(points); });
      warm = taken / static_cast<double>(points.size());
      if (next == first) {
        cold = taken;
        found_.longest_solve = std::max(found_.longest_solve, cold);
        if (study_.method() != Method::kSimulate) note_choice("solved");
        playing = try_games(study_.grid().points(first, first + 1 < end ? 2 : 1), {block, 0});
      }
      count(block, next);
      if (taken > (next == first ? kSecondsOfAHeavyPoint : seconds_at_a_place_)) break;
      next += points.size();
      if (taken < kSecondsOfWork) size *= 4;
    }
    set_up_seconds_ = std::max(set_up_seconds_, cold - warm);
    return warm + playing;
  }

  /// The seconds that solving or preparing `point` takes, with those that a run would solve beside
  /// it. They do not count as points tried.
  double try_batch_of(std::uint64_t point) {
    const Interval around{point - std::min<std::uint64_t>(point, kLanes - 1),
                          std::min<std::uint64_t>(point + kLanes, study_.grid().size())};
    Batches batches(study_, {around}, 1, kLanes);
    Interval batch;
    while (batch.last <= point) batch = batches.next().value_or(around);
    const Points points = study_.grid().points(batch.first, batch.size());
    const double taken = seconds_of([&] {
      ResultBlock block = evaluator_.solve(points);
      if (!plays_games(study_)) return;
      evaluator_.simulate(points, 0, {block, 0}, [](const auto&...) { return std::nullopt; });
    });
    found_.longest_solve = std::max(found_.longest_solve, taken);
    return taken;
  }

  /// Returns false if patience or memory ran out during `work`, which makes the forecast a bound.
  template <typename Work>
  bool within_limits(const Work& work) {
    const double before = seconds_worked();
    try {
      work();
      return true;
    } catch (const Stopped&) {
      found_.at_least = true;
    } catch (const std::bad_alloc&) {
      found_.at_least = true;
    }
    found_.longest_solve = std::max(found_.longest_solve, seconds_worked() - before);
    return false;
  }

  /// What the first point of the run takes beyond the others: exploring and planning.
  double set_up_seconds() const { return set_up_seconds_; }
  Forecast& found() { return found_; }

 private:
  /// Plays the first of `points`, whose answers are `row`. A second shows what set-up they share.
  double try_games(const Points& points, const ResultRow& row) {
    if (!plays_games(study_)) return 0;
    const SimulationOptions& options = study_.analysis().simulation;
    double start = seconds_worked(), cold = 0, game_seconds = 0;
    double games = 0;
    evaluator_.simulate(points, 0, row, [&](const Walker& walker, const Query& query) {
      cold = seconds_worked() - start;
      Tally tally(query);
      game_seconds = try_walker(walker, tally);
      games = games_expected(tally, query, options);
      start = seconds_worked();
      return tally;
    });
    if (games == 0) return seconds_worked() - start;
    note_choice("simulated");
    const double playing = seconds_worked() - start + game_seconds * games;
    if (points.size() == 1 || cold > kSecondsOfAHeavyPoint) return cold + playing;
    ResultBlock second(study_.query().columns, 1);
    const double warm = seconds_of([&] {
      evaluator_.simulate(points, 1, {second, 0}, [](const auto&...) { return std::nullopt; });
    });
    set_up_seconds_ = std::max(set_up_seconds_, cold - warm);
    return warm + playing;
  }

  /// The seconds a game. Blocks grow, since a small one leaves the lanes idle, and the last counts.
  double try_walker(const Walker& walker, Tally& tally) const {
    const SimulationOptions& options = study_.analysis().simulation;
    const std::uint64_t most =
        options.precision ? kGamesPerBlock : std::min(options.games, kGamesPerBlock);
    for (std::uint64_t games = std::min(kFewestGames, most), block = 0;; ++block) {
      const auto play = [&] { walker.play({.seed = options.seed, .block = block}, games, tally); };
      double taken = seconds_of(play);
      // That may have been the look for rare outcomes, and the next the time to compile the game.
      for (int again = 0; again < 2 && taken > seconds_at_a_place_ &&
                          taken < kSecondsOfAHeavyPoint && games < most;
           ++again) {
        ++block;
        taken = seconds_of(play);
      }
      if (taken > seconds_at_a_place_ || (games == most && block > 0))
        return taken / static_cast<double>(games);
      games = std::min(4 * games, most);
    }
  }

  void note_choice(std::string_view how) {
    const std::string reason = evaluator_.choice().reason();
    if (!reason.empty()) found_.methods.insert(fmt::format("{} {}", how, reason));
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

  const Study& study_;
  double seconds_at_a_place_;
  Evaluator evaluator_;
  double set_up_seconds_ = 0;
  Forecast found_;
};

/// The mean seconds of a point, over places spread across the grid.
double sample_places(const Study& study, std::span<const std::uint64_t> places, CostTrial& trial) {
  const Stopwatch watch;
  double seconds = 0, tried = 0;
  // In the order 0, 7, 14, 5 and so on, so that a trial cut short still spans the grid.
  const std::size_t stride = places.size() % 7 == 0 ? 1 : 7;
  for (std::size_t i = 0; i < places.size() && watch.seconds() < kSecondsInAll; ++i, ++tried) {
    const std::size_t place = i * stride % places.size();
    const double before = seconds_worked();
    const bool ended = trial.within_limits([&] {
      const bool is_last = place + 1 == places.size();
      seconds += trial.try_place(places[place], is_last ? study.grid().size() : places[place + 1]);
    });
    if (!ended) seconds += seconds_worked() - before;
  }
  return seconds / tried;
}

/// The peak of memory is that of the largest point, which a sample misses. Sizes mostly grow or
/// shrink along each axis, so this climbs from corner to corner of the grid, one axis at a time.
void try_largest_corner(const Grid& grid, CostTrial& trial) {
  const double deadline = seconds_worked() + kSecondsOfSearch;
  std::uint64_t corner = grid.size() - 1;
  double slowest = trial.try_batch_of(corner);
  std::uint64_t stride = grid.size();
  for (const Axis& axis : grid.axes()) {
    stride /= axis.size;
    if (axis.size == 1 || seconds_worked() > deadline) continue;
    const std::uint64_t other = corner - (axis.size - 1) * stride;
    const double seconds = trial.try_batch_of(other);
    if (seconds > slowest) corner = other;
    slowest = std::max(slowest, seconds);
  }
  // A run comes to that corner with the shapes of its neighbours still in the cache.
  stride = grid.size();
  for (const Axis& axis : grid.axes()) {
    stride /= axis.size;
    for (std::uint64_t step = 1; step < std::min(axis.size, kNeighboursTried + 1); ++step) {
      if (seconds_worked() + slowest > deadline) return;
      const bool is_first = corner / stride % axis.size == 0;
      trial.try_batch_of(is_first ? corner + step * stride : corner - step * stride);
    }
  }
}

}  // namespace

std::uint64_t Forecast::busy(std::uint64_t threads) const {
  return splits_points ? threads : std::min(threads, points);
}

double Forecast::seconds_of_shard(std::uint64_t shards, std::uint64_t threads) const {
  return std::max(seconds / static_cast<double>(busy(shards * threads)), longest_solve);
}

double Forecast::bytes_on(std::uint64_t threads) const {
  return shared_bytes + thread_bytes * static_cast<double>(std::min(threads, points));
}

Forecast forecast(const Study& study, const std::stop_token& stop) {
  const double disk_bytes = result_bytes(layout_of(study));
  std::stop_source patience;
  const std::stop_callback pass_on(stop, [&] { patience.request_stop(); });
  const std::jthread timer = start_ticker(kSecondsOfPatience, [&] { patience.request_stop(); });

  const double bytes_before = resident_bytes();
  const std::uint64_t points = study.grid().size();
  std::vector<std::uint64_t> places = study.grid().spread(kPlacesTried);
  // The last point has no neighbours to share a plan with, and in a large grid would mislead.
  if (points > kPlacesTried) places.pop_back();
  CostTrial trial(study, kSecondsOfWork / static_cast<double>(places.size()), patience.get_token());
  const double point_seconds = sample_places(study, places, trial);
  if (trial.found().points_tried < points) {
    trial.within_limits([&] { try_largest_corner(study.grid(), trial); });
  }
  throw_if_stopped(stop);

  Forecast found = std::move(trial.found());
  const double bytes = 8.0 * static_cast<double>(study.query().columns.size() + 1);
  found.seconds = kStartUpSeconds + trial.set_up_seconds() +
                  (point_seconds + bytes * kSecondsPerByte) * static_cast<double>(points);
  found.shared_bytes =
      std::max(kProgramBytes, bytes_before) + std::min(disk_bytes, kMostWaitingBytes);
  found.thread_bytes = std::max(peak_resident_bytes() - bytes_before, 0.0);
  found.disk_bytes = disk_bytes;
  found.points = points;
  found.splits_points = plays_games(study);
  return found;
}

std::optional<std::uint64_t> first_readable_point(const Study& study) {
  for (const std::uint64_t number : study.grid().spread(kPointsRead)) {
    try {
      const Points point = study.grid().points(number, 1);
      study.variant(point.variants[0])->model->describe(point.inputs(0));
      return number;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

void require_valid_point(const Study& study, const Forecast& found) {
  const auto invalid = static_cast<std::size_t>(Status::kInvalid);
  if (found.points_tried == 0 || found.counts[invalid] < found.points_tried) return;
  if (found.points_tried < study.grid().size() && first_readable_point(study)) return;
  const Reason reason = found.reasons[invalid].value_or(Reason{});
  const std::string where = study.grid().describe(reason.row);
  throw error_from_reason(
      reason.text,
      where.empty() ? "" : fmt::format(" (at {}; every point tried is invalid)", where));
}

}  // namespace oddsmith

#include "evaluate/evaluator.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "simulate/estimate.h"
#include "simulate/rare/probe.h"

namespace oddsmith {
namespace {

/// A quantile that was found exactly is its own bounds.
void fill_bounds(const Query& query, ResultBlock& block) {
  for (const Metric& metric : query.metrics) {
    for (const std::size_t bound : {metric.low_column, metric.high_column}) {
      if (bound == kNoColumn || metric.column == kNoColumn) continue;
      for (std::size_t row = 0; row < block.numbers[bound].size(); ++row) {
        double& number = block.numbers[bound][row];
        if (std::isnan(number)) number = block.numbers[metric.column][row];
      }
      for (std::size_t row = 0; row < block.series[bound].size(); ++row) {
        Series& series = block.series[bound][row];
        if (series.labels.empty()) series = block.series[metric.column][row];
      }
    }
  }
}

}  // namespace

Results evaluate(const SharedSweep& sweep, const Points& points, const Analysis& analysis,
                 const std::stop_token& stop) {
  const Study study(sweep, analysis, &points, stop);
  return {study.query(), Evaluator(study, stop).evaluate(points)};
}

Evaluator::Evaluator(const Study& study, const std::stop_token& stop, PointProgress* progress)
    : study_(study),
      choice_(study.analysis(), shapes_, stop, progress),
      exact_(study, shapes_, choice_) {}

ResultBlock Evaluator::evaluate(const Points& points) {
  // These points need not be the grid's, so its sample says nothing of them.
  probes_points_ = needs_probe(study_.query());
  ResultBlock block = solve(points);
  if (study_.query().sim_games_column == kNoColumn) return block;
  const SimulationOptions& options = choice_.options().simulation;
  for (std::size_t row = 0; row < points.size(); ++row) {
    simulate(points, row, {block, row}, [&](const Walker& walker, const Query& query) {
      Tally tally(query);
      for (std::uint64_t wanted; (wanted = games_wanted(tally, query, options)) > tally.games();) {
        tally.merge(
            play_games(walker, query, options.seed, points.numbers[row], tally.games(), wanted));
      }
      return tally;
    });
  }
  return block;
}

ResultBlock Evaluator::solve(const Points& points) {
  ResultBlock block(study_.query().columns, points.size());
  exact_.solve(points, block);
  if (PointProgress* progress = choice_.options().exact.progress) progress->clear();
  fill_bounds(study_.query(), block);
  for (std::size_t row = 0; row < points.size(); ++row)
    copy_inputs(points.inputs(row), {block, row});
  return block;
}

void Evaluator::simulate(const Points& points, std::size_t row, const ResultRow& result,
                         const GameSource& play) {
  const SimulationOptions& options = choice_.options().simulation;
  throw_if_stopped(options.stop);
  if (result.status() == Status::kInvalid) return;
  const bool probes = probes_points();
  answer_point(result, [&] {
    const std::shared_ptr<const Variant> variant = study_.variant(points.variants[row]);
    std::unique_ptr<Walker> walker = choice_.walker(variant, points.inputs(row), result);
    if (PointProgress* progress = choice_.options().exact.progress) progress->clear();
    if (walker && probes) walker = with_probe(std::move(walker), variant->query, options);
    const std::optional<Tally> tally = walker ? play(*walker, variant->query) : std::nullopt;
    if (tally) estimate(*tally, variant->query, options, result);
  });
  // A point that turns out invalid in its games loses its numbers, but must keep these.
  copy_inputs(points.inputs(row), result);
}

bool Evaluator::probes_points() {
  constexpr std::uint64_t kFewPoints = 32;
  constexpr std::size_t kPointsSpread = 12;
  constexpr std::size_t kMostPointsTried = 128;
  if (probes_points_) return *probes_points_;
  const Grid& grid = study_.grid();
  std::set<std::uint64_t> tried = grid.extremes(kMostPointsTried);
  for (const std::uint64_t point : grid.spread(kPointsSpread)) tried.insert(point);
  const auto is_heavy = [&](std::uint64_t point) { return is_heavy_tailed_at(point); };
  probes_points_ = needs_probe(study_.query()) &&
                   (grid.size() <= std::max(kFewPoints, 2 * tried.size()) ||
                    tried.size() > kMostPointsTried || std::ranges::any_of(tried, is_heavy));
  return *probes_points_;
}

bool Evaluator::is_heavy_tailed_at(std::uint64_t point) {
  const Points one = study_.grid().points(point, 1);
  ResultBlock unused(study_.query().columns, 1);
  bool is_heavy = true;  // A point without an answer vouches for no other.
  answer_point({unused, 0}, [&] {
    const std::shared_ptr<const Variant> variant = study_.variant(one.variants[0]);
    const std::unique_ptr<Walker> walker = choice_.walker(variant, one.inputs(0), {unused, 0});
    is_heavy =
        !walker || has_heavy_tail(*walker, variant->query, choice_.options().simulation, point);
  });
  return is_heavy;
}

void Evaluator::copy_inputs(Inputs inputs, const ResultRow& result) const {
  for (const InputColumn& copy : study_.input_columns())
    result.set(copy.column, inputs[copy.input]);
}

Tally play_games(const Walker& walker, const Query& query, std::uint64_t seed, std::uint64_t point,
                 std::uint64_t first, std::uint64_t last) {
  CHECK(first % kGamesPerBlock == 0 && first <= last);
  const auto play = [&](std::uint64_t block, Tally& tally) {
    walker.play({.seed = seed, .point = point, .block = block},
                std::min(kGamesPerBlock, last - block * kGamesPerBlock), tally);
  };
  const std::uint64_t begin = first / kGamesPerBlock;
  const std::uint64_t end = (last + kGamesPerBlock - 1) / kGamesPerBlock;
  Tally total(query);
  if (end - begin <= 1 || tbb::this_task_arena::max_concurrency() == 1) {
    for (std::uint64_t block = begin; block < end; ++block) play(block, total);
    return total;
  }
  tbb::enumerable_thread_specific<Tally> tallies([&] { return Tally(query); });
  // Isolated, so that a thread that waits here does not start another batch on its own evaluator.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::parallel_for(
        begin, end, [&](std::uint64_t block) { play(block, tallies.local()); }, own);
  });
  for (const Tally& tally : tallies) total.merge(tally);
  return total;
}

}  // namespace oddsmith

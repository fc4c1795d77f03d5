#include "batch/point_games.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "base/parallel.h"
#include "batch/parts/blocks.h"
#include "evaluate/evaluator.h"
#include "simulate/estimate.h"
#include "simulate/precision.h"

namespace oddsmith {
namespace {

constexpr double kSliceSeconds = 0.2;
constexpr double kSliceGrowth = 16;

}  // namespace

PointGames::PointGames(RunState& run, std::uint64_t point, const Query& query, const Walker& walker,
                       const ResultBlock* solved)
    : run_(run),
      point_(point),
      query_(query),
      walker_(walker),
      solved_(run.saved.solved(point) == nullptr ? solved : nullptr),
      played_before_(run.saved.played(point)),
      games_done_(total_size(played_before_)),
      slice_blocks_(worker_count()) {
  const SimulationOptions& options = run.study.analysis().simulation;
  if (!options.precision) counted_ = static_cast<double>(games_done_) / options.games;
}

Tally PointGames::play_all() {
  const SimulationOptions& options = run_.study.analysis().simulation;
  const std::vector<Extent> saved = run_.saved.tallies(point_);
  auto next_saved = saved.begin();
  Tally total(query_);
  while (true) {
    const Interval stage{total.games(), games_wanted(total, query_, options)};
    if (stage.size() == 0) return total;
    for (; next_saved != saved.end() && next_saved->piece.games.last <= stage.last; ++next_saved) {
      read_records(*next_saved, [&](const Piece&, std::string_view bytes) {
        total.merge(Tally::from_bytes(query_, bytes));
      });
    }
    play_gaps(stage, games_in_all(total, stage), &total);
    CHECK(total.games() == stage.last);
  }
}

double PointGames::games_in_all(const Tally& so_far, Interval stage) const {
  const SimulationOptions& options = run_.study.analysis().simulation;
  if (!options.precision) return static_cast<double>(options.games);
  if (so_far.games() == 0) return kInfinity;
  return std::max(games_expected(so_far, query_, options), static_cast<double>(stage.last));
}

void PointGames::play_share(Interval games) {
  play_gaps(games, static_cast<double>(run_.study.analysis().simulation.games), nullptr);
  save();
}

void PointGames::play_gaps(Interval games, double out_of, Tally* total) {
  for (const Interval gap : without({games}, played_before_)) {
    for (std::uint64_t first = gap.first; first < gap.last;) {
      const Interval slice{first, std::min(first + slice_blocks_ * kGamesPerBlock, gap.last)};
      Tally tally = play_slice(slice);
      if (total != nullptr) total->merge(tally);
      if (first == gap.first || unsaved_.empty()) {
        unsaved_.push_back({slice, std::move(tally)});
      } else {
        unsaved_.back().games.last = slice.last;
        unsaved_.back().tally.merge(tally);
      }
      if (since_save_.seconds() >= run_.journal.interval() / 2) save();

      games_done_ += slice.size();
      const double share = static_cast<double>(games_done_) / out_of;
      run_.points_done += share - std::exchange(counted_, share);
      run_.games_played += slice.size();
      first = slice.last;
    }
  }
}

Tally PointGames::play_slice(Interval games) {
  try {
    throw_if_stopped(run_.stop);
    const Stopwatch watch;
    Tally tally = play_games(walker_, query_, run_.study.analysis().simulation.seed, point_,
                             games.first, games.last);
    const double aim = std::min(kSliceSeconds, run_.journal.interval());
    const double blocks = static_cast<double>(games.size()) / kGamesPerBlock *
                          std::min(aim / std::max(watch.seconds(), 1e-9), kSliceGrowth);
    const std::uint64_t threads = worker_count();
    slice_blocks_ =
        std::max<std::uint64_t>(static_cast<std::uint64_t>(blocks) / threads, 1) * threads;
    return tally;
  } catch (const Stopped&) {
    save();
    throw;
  }
}

void PointGames::save() {
  const Interval point{point_, point_ + 1};
  if (solved_ != nullptr) {
    run_.journal.add(make_record({Piece::Kind::kSolved, point}, to_bytes(*solved_)));
    solved_ = nullptr;
  }
  for (const Unsaved& part : unsaved_) {
    run_.journal.add(make_record({Piece::Kind::kGames, point, part.games}, part.tally.to_bytes()));
  }
  unsaved_.clear();
  since_save_ = {};
}

}  // namespace oddsmith

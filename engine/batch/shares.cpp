#include "batch/shares.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/numbers.h"
#include "base/text.h"
#include "batch/parts/checksum.h"
#include "simulate/random.h"

namespace oddsmith {
namespace {

std::uint64_t divided_up(std::uint64_t amount, std::uint64_t by) { return (amount + by - 1) / by; }

/// The items that a shard gets when they are dealt out like cards. Every second round runs
/// backwards, which evens out a cost that grows. Every pair of rounds starts at a scattered shard,
/// so that none keeps meeting the same value of an inner axis.
std::vector<std::uint64_t> dealt(std::uint64_t items, Shard shard) {
  std::vector<std::uint64_t> hand;
  for (std::uint64_t round = 0; round * shard.count < items; ++round) {
    const std::uint64_t pair = round / 2;
    const std::uint64_t turn = pair == 0 ? 0 : checksum(bytes_of_one(pair)) % shard.count;
    const std::uint64_t place = (shard.index + turn) % shard.count;
    const std::uint64_t item =
        round * shard.count + (round % 2 == 0 ? place : shard.count - 1 - place);
    if (item < items) hand.push_back(item);
  }
  return hand;
}

/// Hundreds of runs of points for each shard, but long enough to fill lanes where that can be.
Share share_of_points(std::uint64_t points, Shard shard) {
  const std::uint64_t each = points / shard.count;
  const std::uint64_t run =
      std::max(each / 256 / kLanes * kLanes, std::clamp<std::uint64_t>(each / 32, 1, kLanes));
  std::vector<Interval> runs;
  for (const std::uint64_t item : dealt(divided_up(points, run), shard)) {
    runs.push_back({item * run, std::min((item + 1) * run, points)});
  }
  return {.points = united(std::move(runs))};
}

Share share_of_games(std::uint64_t points, std::uint64_t games, std::uint64_t pieces, Shard shard) {
  const std::uint64_t blocks = divided_up(games, kGamesPerBlock);
  const auto start_of = [&](std::uint64_t piece) {
    const std::uint64_t block = blocks / pieces * piece + blocks % pieces * piece / pieces;
    return std::min(block * kGamesPerBlock, games);
  };
  Share share;
  for (const std::uint64_t item : dealt(points * pieces, shard)) {
    share.games.push_back({item / pieces, {start_of(item % pieces), start_of(item % pieces + 1)}});
  }
  return share;
}

/// Into how many pieces the games of each point are cut. Many points share out evenly as they are.
std::uint64_t pieces_of_a_point(const Study& study, std::uint64_t shards) {
  const SimulationOptions& options = study.analysis().simulation;
  const std::uint64_t points = study.grid().size();
  if (!plays_games(study) || options.precision || points >= 16 * shards) return 1;
  return std::min(
      {divided_up(options.games, kGamesPerBlock), shards, divided_up(64 * shards, points)});
}

/// Whether `ledger` holds all that is needed for an unfinished point's answers.
bool has_every_piece(const Study& study, const Ledger& ledger, std::uint64_t point) {
  const SimulationOptions& options = study.analysis().simulation;
  return !options.precision && ledger.solved(point) != nullptr &&
         total_size(ledger.played(point)) == options.games;
}

double in_points(const Study& study, std::uint64_t games) {
  return static_cast<double>(games) / static_cast<double>(study.analysis().simulation.games);
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = parse_number<std::uint64_t>(text.substr(0, slash));
  const auto count = parse_number<std::uint64_t>(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count ||
      *count > kMaxShards) {
    throw InputError(Location::of("--shard"),
                     "{} is no shard; write I/N with I from 0 to N - 1, such as 0/4, and N at "
                     "most {}",
                     ticked(text), with_commas(kMaxShards));
  }
  return {.index = *index, .count = *count};
}

Intervals Share::touched() const {
  std::vector<Interval> all = points;
  for (const GameShare& share : games) all.push_back({share.point, share.point + 1});
  return united(std::move(all));
}

bool plays_games(const Study& study) { return study.query().sim_games_column != kNoColumn; }

Share share_of(const Study& study, Shard shard) {
  const std::uint64_t points = study.grid().size();
  const std::uint64_t pieces = pieces_of_a_point(study, shard.count);
  if (pieces == 1) return share_of_points(points, shard);
  return share_of_games(points, study.analysis().simulation.games, pieces, shard);
}

Share undone(const Share& share, const Ledger& ledger) {
  Share left{.points = without(share.points, ledger.finished())};
  for (const GameShare& piece : share.games) {
    if (overlaps(ledger.finished(), {piece.point, piece.point + 1})) continue;
    if (!without({piece.games}, ledger.played(piece.point)).empty() ||
        (piece.solves() && ledger.solved(piece.point) == nullptr)) {
      left.games.push_back(piece);
    }
  }
  return left;
}

double size_of(const Study& study, const Share& share) { return size_left(study, share, Ledger()); }

double size_left(const Study& study, const Share& share, const Ledger& ledger) {
  const Share left = undone(share, ledger);
  auto size = static_cast<double>(total_size(left.points));
  for (const GameShare& piece : left.games) {
    size += in_points(study, total_size(without({piece.games}, ledger.played(piece.point))));
  }
  if (study.analysis().simulation.precision) return size;
  for (const std::uint64_t point : ledger.begun()) {
    if (!overlaps(left.points, {point, point + 1})) continue;
    size -= in_points(study, total_size(ledger.played(point)));
  }
  return std::max(size, 0.0);
}

Intervals missing_points(const Study& study, const Ledger& ledger) {
  std::vector<Interval> there = ledger.finished();
  for (const std::uint64_t point : ledger.begun()) {
    if (has_every_piece(study, ledger, point)) there.push_back({point, point + 1});
  }
  return without({{0, study.grid().size()}}, united(std::move(there)));
}

}  // namespace oddsmith

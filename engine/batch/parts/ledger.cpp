#include "batch/parts/ledger.h"

#include <algorithm>

#include "batch/parts/blocks.h"

namespace oddsmith {

void Ledger::add(std::vector<Extent> extents) {
  for (Extent& extent : extents) {
    const Piece piece = extent.piece;
    if (piece.kind == Piece::Kind::kRows) {
      finished_.push_back(piece.points);
      rows_.push_back(std::move(extent));
    } else if (piece.kind == Piece::Kind::kSolved) {
      solved_.emplace(piece.points.first, std::move(extent));
    } else {
      tallies_[piece.points.first].emplace(piece.games, std::move(extent));
    }
  }
  finished_ = united(std::move(finished_));
  std::ranges::sort(rows_, {}, &Extent::piece);
  const auto is_finished = [&](const auto& entry) {
    return overlaps(finished_, {entry.first, entry.first + 1});
  };
  std::erase_if(solved_, is_finished);
  std::erase_if(tallies_, is_finished);
}

void Ledger::read_rows(const std::function<void(std::uint64_t, const ResultBlock&)>& visit) const {
  std::uint64_t next = 0;
  ResultBlock block;
  const auto visit_new_rows = [&](const Piece& piece) {
    if (piece.points.last <= next) return;
    if (piece.points.first >= next) {
      visit(piece.points.first, block);
    } else {
      ResultBlock rest;
      append_rows(rest, block, {next - piece.points.first, block.rows()});
      visit(next, rest);
    }
    next = piece.points.last;
  };
  for (const Extent& extent : rows_) {
    if (extent.piece.points.last > next) read_blocks(extent, block, visit_new_rows);
  }
}

const Extent* Ledger::solved(std::uint64_t point) const {
  const auto found = solved_.find(point);
  return found == solved_.end() ? nullptr : &found->second;
}

std::vector<Extent> Ledger::tallies(std::uint64_t point) const {
  std::vector<Extent> chosen;
  const auto found = tallies_.find(point);
  if (found == tallies_.end()) return chosen;
  // Filling a gap never changes this choice: no tally that was passed over begins in a gap.
  for (const auto& [games, extent] : found->second) {
    if (chosen.empty() || chosen.back().piece.games.last <= games.first) chosen.push_back(extent);
  }
  return chosen;
}

Intervals Ledger::played(std::uint64_t point) const {
  Intervals games;
  for (const Extent& extent : tallies(point)) games.push_back(extent.piece.games);
  return games;
}

std::uint64_t Ledger::games_saved(const Intervals& points) const {
  std::uint64_t games = 0;
  for (const std::uint64_t point : begun()) {
    if (overlaps(points, {point, point + 1})) games += total_size(played(point));
  }
  return games;
}

std::vector<std::uint64_t> Ledger::begun() const {
  std::vector<std::uint64_t> points;
  for (const auto& entry : tallies_) points.push_back(entry.first);
  for (const auto& entry : solved_) {
    if (!tallies_.contains(entry.first)) points.push_back(entry.first);
  }
  std::ranges::sort(points);
  return points;
}

}  // namespace oddsmith

// The plain way to the exact answers: the matrix I - P in Eigen, and SparseLU.
// g++ 12 takes its own AVX-512 intrinsics for uses of uninitialised values.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"

#include <benchmark/benchmark.h>

#include <Eigen/SparseLU>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "classic_board.h"

namespace {

using Matrix = Eigen::SparseMatrix<double>;
using Triplets = std::vector<Eigen::Triplet<double>>;
using Die = std::array<double, 6>;

Board random_board(std::mt19937_64& random) {
  std::array<int, kLastCell - 1> cells;
  std::iota(cells.begin(), cells.end(), 1);
  std::ranges::shuffle(cells, random);
  Board board = plain_board();
  for (int jump = 0; jump < 19; ++jump) {
    const auto [low, high] = std::minmax(cells[2 * jump], cells[2 * jump + 1]);
    const bool snake = jump < 10;
    board[snake ? high : low] = snake ? low : high;
  }
  return board;
}

Die loaded_die(std::int64_t point) {
  const double one = 0.5 + 1.5 * static_cast<double>(point / 31 % 31) / 30;
  const double six = 0.5 + 1.5 * static_cast<double>(point % 31) / 30;
  Die die{one, 1, 1, 1, 1, six};
  for (double& face : die) face /= one + 4 + six;
  return die;
}

/// One row for each cell where a token can rest. Returns how many there are.
int board_entries(const Board& board, const Die& die, Triplets& entries) {
  std::array<int, kLastCell> row{};
  int rows = 0;
  for (int cell = 0; cell < kLastCell; ++cell) row[cell] = board[cell] == cell ? rows++ : -1;
  entries.clear();
  for (int cell = 0; cell < kLastCell; ++cell) {
    if (row[cell] < 0) continue;
    entries.emplace_back(row[cell], row[cell], 1);
    for (int pips = 1; pips <= 6; ++pips) {
      const int to = cell + pips > kLastCell ? cell : board[cell + pips];
      if (to < kLastCell) entries.emplace_back(row[cell], row[to], -die[pips - 1]);
    }
  }
  return rows;
}

/// The rules of workloads/gacha.toml.
int gacha_entries(double win, Triplets& entries) {
  constexpr int kCopies = 7;
  constexpr int kHardPity = 90;
  constexpr int kRows = kCopies * 2 * kHardPity;
  entries.clear();
  for (int row = 0; row < kRows; ++row) {
    const int since = row % kHardPity;
    const bool guaranteed = row / kHardPity % 2 == 1;
    const int next_copy = (row / (2 * kHardPity) + 1) * 2 * kHardPity;
    const double rate = std::min(1.0, 0.006 + 0.06 * std::max(0, since + 1 - 73));
    entries.emplace_back(row, row, 1);
    if (next_copy < kRows) entries.emplace_back(row, next_copy, -rate * (guaranteed ? 1 : win));
    if (!guaranteed) entries.emplace_back(row, next_copy - kHardPity, -rate * (1 - win));
    if (rate < 1) entries.emplace_back(row, row + 1, rate - 1);
  }
  return kRows;
}

/// Analyses the pattern once, and from then on only writes new numbers into it.
class ReusedLu {
 public:
  ReusedLu(int rows, const Triplets& entries) : matrix_(rows, rows) {
    matrix_.setFromTriplets(entries.begin(), entries.end());
    for (const auto& entry : entries)
      places_.push_back(&matrix_.coeffRef(entry.row(), entry.col()));
    lu_.analyzePattern(matrix_);
  }

  Eigen::VectorXd means(const Triplets& entries) {
    matrix_.coeffs().setZero();
    for (std::size_t i = 0; i < entries.size(); ++i) *places_[i] += entries[i].value();
    lu_.factorize(matrix_);
    return solve(Eigen::VectorXd::Ones(matrix_.rows()));
  }
  Eigen::VectorXd solve(const Eigen::VectorXd& b) const { return lu_.solve(b); }
  const Matrix& matrix() const { return matrix_; }

 private:
  Matrix matrix_;
  std::vector<double*> places_;
  Eigen::SparseLU<Matrix> lu_;
};

/// The turns by which a half, 90% and 99% of games have ended.
std::array<int, 3> quantiles(const Matrix& matrix) {
  constexpr std::array kShares{0.5, 0.9, 0.99};
  std::array<int, 3> turns{};
  Eigen::VectorXd unfinished = Eigen::VectorXd::Ones(matrix.rows());
  Eigen::VectorXd ending(matrix.rows());
  for (int turn = 1, found = 0; found < 3; ++turn) {
    ending.noalias() = matrix.transpose() * unfinished;
    unfinished -= ending;
    while (found < 3 && 1 - unfinished[0] >= kShares[found]) turns[found++] = turn;
  }
  return turns;
}

void loaded_dice(benchmark::State& state, bool with_quantiles) {
  const Board board = classic_board();
  Triplets entries;
  const int rows = board_entries(board, loaded_die(0), entries);
  ReusedLu lu(rows, entries);
  std::int64_t point = 0;
  for ([[maybe_unused]] auto iteration : state) {
    board_entries(board, loaded_die(point++), entries);
    const Eigen::VectorXd means = lu.means(entries);
    benchmark::DoNotOptimize(means[0]);
    if (!with_quantiles) continue;
    const double second = lu.solve(2 * means.array() - 1)[0];
    benchmark::DoNotOptimize(std::sqrt(second - means[0] * means[0]));
    benchmark::DoNotOptimize(quantiles(lu.matrix().transpose()));
  }
  state.SetItemsProcessed(state.iterations());
}

void layouts(benchmark::State& state) {
  std::mt19937_64 random(1);
  Die fair;
  fair.fill(1.0 / 6);
  Triplets entries;
  for ([[maybe_unused]] auto iteration : state) {
    const int rows = board_entries(random_board(random), fair, entries);
    Matrix matrix(rows, rows);
    matrix.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SparseLU<Matrix> lu(matrix);
    if (lu.info() != Eigen::Success) continue;
    const Eigen::VectorXd means = lu.solve(Eigen::VectorXd::Ones(rows));
    benchmark::DoNotOptimize(means[0]);
  }
  state.SetItemsProcessed(state.iterations());
}

void gacha(benchmark::State& state) {
  Triplets entries;
  const int rows = gacha_entries(0.5, entries);
  ReusedLu lu(rows, entries);
  std::int64_t point = 0;
  for ([[maybe_unused]] auto iteration : state) {
    gacha_entries(0.25 + 0.5 * static_cast<double>(point++ % 10'000) / 9999, entries);
    benchmark::DoNotOptimize(lu.means(entries)[0]);
  }
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK_CAPTURE(loaded_dice, means, false)->Name("die-means");
BENCHMARK_CAPTURE(loaded_dice, quantiles, true)->Name("die-quantiles");
BENCHMARK(layouts)->Name("layouts");
BENCHMARK(gacha)->Name("gacha");

}  // namespace

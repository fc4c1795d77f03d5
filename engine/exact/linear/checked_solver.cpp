#include "exact/linear/checked_solver.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace oddsmith {
namespace {

constexpr double kGoal = 1e-13;
constexpr int kMaxRounds = 16;

/// The least a for which every top[i] <= a * bottom[i]. Infinite if a number is NaN.
template <typename Number>
double largest_ratio(const std::vector<Number>& top, std::span<const double> bottom) {
  double largest = 0;
  for (std::size_t i = 0; i < top.size(); ++i) {
    if (top[i] == 0) continue;
    const double ratio = std::abs(static_cast<double>(top[i] / bottom[i]));
    if (std::isnan(ratio)) return kInfinity;
    largest = std::max(largest, ratio);
  }
  return largest;
}

}  // namespace

void CheckedSolver::factor(Equations equations) {
  equations_ = std::move(equations);
  rough_ = first_.get();
  rough_->factor(equations_);
}

double CheckedSolver::solve(std::span<double> values, std::uint64_t& iterations) {
  if (!std::ranges::all_of(values, [](double b) { return std::isfinite(b); })) return kInfinity;
  // Merging two edges, like any change to one row, changes the solution by twice its share.
  const double rounding = kEpsilon * static_cast<double>(equations_.merged + 1);
  if (std::ranges::min(values) >= 0) return solve_by_either(values, iterations) + rounding;

  std::vector<double> negative(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    negative[i] = std::max(-values[i], 0.0);
    values[i] = std::max(values[i], 0.0);
  }
  const double error = solve_by_either(values, iterations);
  const double negative_error = solve_by_either(negative, iterations);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= negative[i];
  return std::max(error, negative_error) + rounding;
}

double CheckedSolver::solve_by_either(std::span<double> values, std::uint64_t& iterations) {
  if (reserve_ && rough_ != reserve_.get()) {
    const std::vector<double> b(values.begin(), values.end());
    if (const double error = solve_positive(values, iterations); error <= kMaxProvenError)
      return error;
    std::ranges::copy(b, values.begin());
    rough_ = reserve_.get();
    rough_->factor(equations_);
  }
  return solve_positive(values, iterations);
}

double CheckedSolver::solve_positive(std::span<double> values, std::uint64_t& iterations) {
  const Refined answer = refine(values, kGoal, iterations);
  std::ranges::transform(answer.x, values.begin(),
                         [](long double x) { return std::max(static_cast<double>(x), 0.0); });
  const double share = largest_ratio(answer.residual_bound, values);
  if (answer.error <= kMaxProvenError / 100 || share > kMaxProvenError) return answer.error;

  // |r| <= share * x, so the error is at most share * Nx, for which a rough value will do.
  const Refined spread = refine(values, 0.1, iterations);
  if (spread.error > 0.5) return answer.error;
  return std::min(answer.error, share * largest_ratio(spread.x, values) / (1 - spread.error));
}

CheckedSolver::Refined CheckedSolver::refine(std::span<const double> b, double goal,
                                             std::uint64_t& iterations) {
  Refined refined{.x = std::vector<long double>(b.size()), .residual_bound = {b.begin(), b.end()}};
  std::vector<double> step(b.begin(), b.end());
  double size = largest_size(step);
  if (size == 0) refined.error = 0;
  for (int round = 0; round < kMaxRounds && size > 0; ++round) {
    for (double& value : step) value /= size;
    const RoughSolver::Outcome outcome = rough_->solve(step);
    iterations += outcome.iterations;
    for (std::size_t i = 0; i < step.size(); ++i) refined.x[i] += step[i] * size;
    find_residual(b, refined, step);
    refined.error = largest_ratio(refined.residual_bound, b);
    const double previous = std::exchange(size, largest_size(step));
    // The first residual may well exceed b, by the rounding of a far larger x.
    const bool stalled = round > 0 && !(size < previous / 2);
    if (refined.error <= goal || !outcome.settled || stalled) break;
  }
  return refined;
}

void CheckedSolver::find_residual(std::span<const double> b, Refined& refined,
                                  std::span<double> residual) const {
  constexpr long double kRounding = std::numeric_limits<long double>::epsilon() / 2;
  const Equations& equations = equations_;
  for (int row = 0; row < equations.size(); ++row) {
    const long double own = equations.leaving[row] * refined.x[row];
    long double sum = b[row];
    long double sizes = sum;
    for (int at = equations.first[row]; at < equations.first[row + 1]; ++at) {
      if (at == equations.diagonal[row]) continue;
      const long double term = equations.entries[at] * refined.x[equations.columns[at]];
      sum -= term;
      sizes += std::abs(term);
    }
    sum -= own;
    const int terms = equations.first[row + 1] - equations.first[row];
    const long double rounding =
        kRounding * ((terms + 2) * sizes + (equations.leaving_terms[row] + 2) * std::abs(own));
    refined.residual_bound[row] = static_cast<double>(std::abs(sum) + rounding);
    // Chasing mere rounding in the large entries would drown what is left in the small ones.
    residual[row] = std::abs(sum) > rounding ? static_cast<double>(sum) : 0;
  }
}

}  // namespace oddsmith

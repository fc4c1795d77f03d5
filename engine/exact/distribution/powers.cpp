#include "exact/distribution/powers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "base/numbers.h"
#include "exact/distribution/kernels.h"
#include "exact/distribution/limits.h"

namespace oddsmith::distribution {
namespace {

constexpr double kMostNodes = 1100;
constexpr std::size_t kMostLevels = std::numeric_limits<double>::max_exponent;

/// By state: the state that stands for it.
std::vector<StateId> stand_ins(const FreeMoves& free, bool merged) {
  std::vector<StateId> states(free.graph().state_count());
  std::array<std::optional<StateId>, 2> resting;
  for (std::size_t s = 0; s < states.size(); ++s) {
    states[s] = state_id(s);
    if (!merged || free.is_moving(states[s])) continue;
    std::optional<StateId>& first = resting[free.graph().has_ended(states[s]) ? 1 : 0];
    first = states[s] = first.value_or(states[s]);
  }
  return states;
}

}  // namespace

UnitChain::UnitChain(const FreeMoves& free, const Costs& costs, bool merged) {
  const StateGraph& graph = free.graph();
  const std::vector<StateId> stand_in = stand_ins(free, merged);
  constexpr double kUnused = -1;
  std::vector<double> waits(graph.state_count(), kUnused);
  waits[index(stand_in[index(graph.start)])] = 1;
  for (const StateId state : free.order()) {
    for (const Edge& edge : graph.edges_of(state)) {
      double& wait = waits[index(stand_in[index(edge.to)])];
      wait = std::max(wait, costs[edge.slot]);
    }
  }
  first_.resize(waits.size());
  for (std::size_t s = 0; s < waits.size(); ++s) {
    if (static_cast<double>(nodes_.size()) + waits[s] > kMostNodes) {
      nodes_.clear();
      return;
    }
    if (waits[s] != kUnused && !free.is_moving(state_id(s))) nodes_.push_back({state_id(s), 0});
    first_[s] = stand_in[s] == state_id(s) ? nodes_.size() : first_[index(stand_in[s])];
    for (std::size_t wait = 1; static_cast<double>(wait) <= waits[s]; ++wait) {
      nodes_.push_back({state_id(s), wait});
    }
  }
}

double UnitChain::squaring_work() const {
  const auto size = static_cast<double>(nodes_.size());
  return nodes_.empty() ? kInfinity : size * size * size;
}

std::vector<double> UnitChain::matrix(Front& front) const {
  const std::size_t size = nodes_.size();
  std::vector<double> matrix(size * size);
  for (std::size_t n = 0; n < size; ++n) {
    double* row = &matrix[n * size];
    const auto [state, wait] = nodes_[n];
    if (wait != 1) {
      row[wait == 0 ? n : n - 1] = 1;
      continue;
    }
    front.add(0, {state, state, 1});
    for (const Presence& resting : front.advance()) row[node(resting.state, 0)] += resting.chance;
    for (const auto& [cost, arrivals] : front.pending()) {
      for (const Arrival& arrival : arrivals) {
        row[node(arrival.to, static_cast<std::size_t>(cost))] += arrival.chance;
      }
    }
    front.clear();
  }
  return matrix;
}

Powers::Powers(std::size_t size, Vector matrix, std::stop_token stop)
    : size_(size), stop_(std::move(stop)) {
  powers_.push_back(std::move(matrix));
}

Powers::Vector Powers::after(Vector chances, double steps) {
  while (steps >= 1) {
    const int level = std::ilogb(steps);
    chances = leap(chances, level);
    steps -= std::ldexp(1, level);
  }
  return chances;
}

Powers::Vector Powers::leap(const Vector& chances, std::size_t level) {
  return product(chances, power(level));
}

Powers::Vector Powers::expected(const Vector& values, std::size_t level) {
  const std::span<const double> matrix = power(level);
  Vector result(size_);
  for (std::size_t row = 0; row < size_; ++row) {
    result[row] = dot(matrix.subspan(row * size_, size_), values);
  }
  return result;
}

const Powers::Vector& Powers::power(std::size_t level) {
  while (powers_.size() <= level) {
    throw_if_stopped(stop_);
    const Vector& last = powers_.back();
    const auto numbers = static_cast<double>(powers_.size() * last.size());
    if (work_ > kProductBudget || numbers > kMostNumbers || powers_.size() == kMostLevels) {
      throw TooLarge("it lies too far out for a game with so many states");
    }
    Vector square;
    square.reserve(last.size());
    for (std::size_t row = 0; row < size_; ++row) {
      const Vector chances = product(std::span(last).subspan(row * size_, size_), last);
      const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
      for (const double chance : chances)
        square.push_back(chance < kLeastChance ? 0 : chance / sum);
    }
    powers_.push_back(std::move(square));
  }
  return powers_[level];
}

Powers::Vector Powers::product(std::span<const double> row, const Vector& matrix) {
  Vector result(size_);
  for (std::size_t k = 0; k < size_; ++k) {
    if (row[k] == 0) continue;
    add_multiple(row[k], std::span(matrix).subspan(k * size_, size_), result.data());
    work_ += static_cast<double>(size_);
  }
  return result;
}

double dot(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace oddsmith::distribution

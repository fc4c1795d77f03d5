#include "exact/distribution/total_window.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace oddsmith::distribution {
namespace {

constexpr std::size_t kMostWindowEdges = 8'000'000;
/// The share of games that may leave the window on either side; and if it can be no wider.
constexpr double kEscapeSought = 1e-30;
constexpr double kEscapeAllowed = 1e-15;

/// Below and above 0.
using BySide = std::array<double, 2>;

struct WindowOutcome {
  std::map<std::int64_t, double> ends;  ///< By total.
  BySide escaped{};
  Accuracy accuracy;
};

/// The chain of states and totals. Its state 0 stands for every way out.
class WindowChain {
 public:
  WindowChain(const AbsorptionProbabilities& absorption, const Costs& costs, const BySide& reach)
      : absorption_(absorption), costs_(costs), reach_(reach) {}

  /// False if it is too large.
  bool explore() {
    const StateGraph& game = absorption_.graph();
    pairs_.insert(StateAndTotal{0, static_cast<std::int64_t>(-reach_[0]) - 1});
    graph_.start = pairs_.insert(StateAndTotal{static_cast<std::int64_t>(index(game.start)), 0});
    graph_.first_edge = {0, 0};
    for (std::size_t s = 1; s < pairs_.size(); ++s) {
      const auto [state, total] = at(s);
      for (const Edge& edge : game.edges_of(state)) {
        const double next = total + costs_[edge.slot];
        const bool stays = absorption_.live()[index(edge.to)] != 0 && is_inside(next);
        const StateAndTotal to{static_cast<std::int64_t>(index(edge.to)),
                               static_cast<std::int64_t>(next)};
        graph_.edges.push_back({stays ? pairs_.insert(to) : StateId{}, edge.slot});
      }
      graph_.first_edge.push_back(static_cast<std::uint32_t>(graph_.edges.size()));
      if (graph_.edges.size() > kMostWindowEdges) return false;
    }
    graph_.endings.assign(pairs_.size(), kNotEnded);
    graph_.endings[0] = EndingId{};
    return true;
  }

  WindowOutcome solve(const Weights& point) const {
    StateMask unknown(pairs_.size(), 1);
    unknown[0] = 0;
    LinearSystem system(graph_, unknown, {}, {.stop = absorption_.stop()});
    system.factor(point);
    std::vector<double> visits(pairs_.size());
    visits[index(graph_.start)] = 1;
    system.solve_transposed(visits);

    WindowOutcome outcome{.accuracy = system.accuracy(0)};
    const StateGraph& game = absorption_.graph();
    for (std::size_t s = 1; s < pairs_.size(); ++s) {
      const auto [state, total] = at(s);
      for (const Edge& edge : game.edges_of(state)) {
        const double next = total + costs_[edge.slot];
        const double chance = visits[s] * point.chance(edge.slot);
        if (game.has_ended(edge.to)) {
          outcome.ends[static_cast<std::int64_t>(next)] += chance;
        } else if (absorption_.live()[index(edge.to)] != 0 && !is_inside(next)) {
          outcome.escaped[next > 0 ? 1 : 0] += chance;
        }
      }
    }
    return outcome;
  }

 private:
  using StateAndTotal = std::array<std::int64_t, 2>;

  bool is_inside(double total) const { return -reach_[0] <= total && total <= reach_[1]; }
  std::pair<StateId, double> at(std::size_t s) const {
    StateAndTotal pair{};
    pairs_.read(state_id(s), pair);
    return {state_id(static_cast<std::size_t>(pair[0])), static_cast<double>(pair[1])};
  }

  const AbsorptionProbabilities& absorption_;
  const Costs& costs_;
  BySide reach_;
  StateTable pairs_{2};
  StateGraph graph_;
};

/// The chance of escaping falls about geometrically with the reach.
double widening(double escaped, double sought) {
  constexpr double kMostWidening = 8;
  const double needed = std::log2(sought) / std::min(std::log2(escaped), -1.0);
  return std::clamp(std::ceil(1.1 * needed), 2.0, kMostWidening);
}

}  // namespace

void solve_within_window(const AbsorptionProbabilities& absorption, const Weights& point,
                         DistributionQuery& asked) {
  constexpr double kFirstReach = 16;
  const double finish = asked.curve.finish();
  BySide reach;
  reach.fill(kFirstReach * asked.costs.largest());
  std::optional<WindowOutcome> best;
  for (bool is_too_narrow = true; is_too_narrow && std::ranges::max(reach) < kMaxWhole / 2;) {
    throw_if_stopped(absorption.stop());
    WindowChain chain(absorption, asked.costs, reach);
    if (!chain.explore()) break;
    WindowOutcome outcome = chain.solve(point);
    if (!outcome.accuracy.converged) break;
    is_too_narrow = false;
    for (std::size_t side = 0; side < reach.size(); ++side) {
      if (outcome.escaped[side] <= kEscapeSought * finish) continue;
      reach[side] *= widening(outcome.escaped[side] / finish, kEscapeSought);
      is_too_narrow = true;
    }
    best = std::move(outcome);
  }
  if (!best || std::ranges::max(best->escaped) > kEscapeAllowed * finish) return;
  for (const auto& [total, chance] : best->ends)
    asked.curve.add(static_cast<double>(total), chance);
  asked.curve.set_rest({.after = kInfinity}, (best->escaped[0] + best->escaped[1]) / finish);
  asked.accuracy = best->accuracy;
  asked.settled = true;
}

}  // namespace oddsmith::distribution

#include "simulate/simd_alias/run_table.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "simulate/lottery.h"

namespace oddsmith::simd_alias {
namespace {

constexpr std::size_t kMaxRunsOfState = 256;
constexpr std::size_t kMaxRuns = std::size_t{1} << 15;
/// The likeliest moves are followed until so small a share of the games is still on them.
constexpr double kLeastShareFollowed = 1.0 / 256;
/// A table is kept if a draw settles this many moves, on average over its states.
constexpr double kLeastMovesPerDraw = 4;

class RunTableBuilder {
 public:
  RunTableBuilder(const StateGraph& graph, const Weights& weights, const walk::AliasGraph& track,
                  const Query& query)
      : graph_(graph),
        weights_(weights),
        track_(track),
        table_{.counters = leap_counters(track, query)} {}

  std::optional<LeapTable> build() {
    std::vector<StateId> waiting{track_.start()};
    while (!waiting.empty()) {
      const StateId state = waiting.back();
      waiting.pop_back();
      if (is_over(state) || arrivals_.contains(state)) continue;
      const std::size_t first = destinations_.size();
      add_lottery(state, first, add_runs(state));
      waiting.insert(waiting.end(), destinations_.begin() + first, destinations_.end());
      // Judged as it grows, so that a game without runs costs next to nothing.
      const double needed = kLeastMovesPerDraw * static_cast<double>(arrivals_.size());
      const bool is_due = waiting.empty() || arrivals_.size() >= 8;
      if (destinations_.size() > kMaxRuns || (is_due && moves_ < needed)) return std::nullopt;
    }
    if (moves_ < kLeastMovesPerDraw * static_cast<double>(arrivals_.size())) return std::nullopt;
    table_.start = arrival(track_.start());
    for (std::uint64_t& leap : table_.leaps) {
      leap = arrival(destinations_[leap]) | leap << leap::kSlotShift;
    }
    return std::move(table_);
  }

 private:
  bool is_over(StateId state) const { return track_.place(state).is_over(); }

  std::uint64_t arrival(StateId state) const {
    return is_over(state) ? leap::kOver | index(track_.place(state).ending) : arrivals_.at(state);
  }

  /// Adds the runs that begin in `state`, and returns their chances.
  std::vector<double> add_runs(StateId state) {
    std::vector<double> chances;
    std::vector<double> costs(table_.counters.size());
    const auto chance_of = [&](const Edge& edge) { return weights_.chance(edge.slot); };
    double share = 1;
    for (std::size_t length = 1;; ++length) {
      moves_ += share;
      const std::span<const Edge> edges = graph_.edges_of(state);
      const Edge& likeliest = *std::ranges::max_element(edges, {}, chance_of);
      const bool goes_on =
          !is_over(likeliest.to) && share * chance_of(likeliest) >= kLeastShareFollowed &&
          length < kMaxRunsOfState &&
          chances.size() + edges.size() + graph_.edges_of(likeliest.to).size() <= kMaxRunsOfState;
      for (const Edge& edge : edges) {
        if (goes_on && &edge == &likeliest) continue;
        chances.push_back(share * chance_of(edge));
        destinations_.push_back(edge.to);
        for (std::size_t c = 0; c < costs.size(); ++c) {
          table_.counters[c].costs.push_back(costs[c] + cost_of(edge, c));
        }
      }
      if (!goes_on) return chances;
      for (std::size_t c = 0; c < costs.size(); ++c) costs[c] += cost_of(likeliest, c);
      share *= chance_of(likeliest);
      state = likeliest.to;
    }
  }

  double cost_of(const Edge& edge, std::size_t counter) const {
    return track_.costs(edge.slot)[table_.counters[counter].number];
  }

  /// Until every state has its columns, a leap holds just the number of its run.
  void add_lottery(StateId state, std::size_t first_run, std::vector<double> chances) {
    chances.resize(std::bit_ceil(std::max<std::size_t>(chances.size(), 2)));
    const auto bits = static_cast<std::uint64_t>(std::countr_zero(chances.size()));
    arrivals_[state] = table_.thresholds.size() | bits << leap::kBitsShift;
    const std::vector<AliasColumn> columns = alias_columns(chances);
    for (std::uint32_t own = 0; own < columns.size(); ++own) {
      const auto [threshold, alias] = columns[own];
      table_.thresholds.push_back(threshold);
      table_.leaps.push_back(first_run + (threshold > 0 ? own : alias));
      table_.leaps.push_back(first_run + alias);
    }
  }

  const StateGraph& graph_;
  const Weights& weights_;
  const walk::AliasGraph& track_;
  LeapTable table_;
  std::vector<StateId> destinations_;                    ///< By run.
  std::unordered_map<StateId, std::uint64_t> arrivals_;  ///< Of the states in which runs begin.
  double moves_ = 0;  ///< The mean moves of a draw, summed over those states.
};

}  // namespace

std::optional<LeapTable> run_table(const StateGraph& graph, const Weights& weights,
                                   const walk::AliasGraph& track, const Query& query) {
  if (track.place(track.start()).is_over() || track.has_long_stays()) return std::nullopt;
  return RunTableBuilder(graph, weights, track, query).build();
}

}  // namespace oddsmith::simd_alias

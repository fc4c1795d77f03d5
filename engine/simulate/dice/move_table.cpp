#include "simulate/dice/move_table.h"

#include <algorithm>

#include "graph/reach.h"
#include "simulate/dice/die_stream.h"
#include "simulate/simulation_plan.h"

namespace oddsmith::dice {
namespace {

/// Beyond this chance of staying, it is quicker to draw the whole stay at once.
constexpr double kMaxStay = 0.997;
/// Each outcome takes a comparison in every move.
constexpr std::size_t kMaxOutcomes = 64;
constexpr std::size_t kMaxEdges = std::size_t{1} << 30;

/// Finds the states in play, and checks that they all roll one die.
class MoveTableBuilder {
 public:
  MoveTableBuilder(const StateGraph& graph, const Weights& weights, const Query& query)
      : graph_(graph), weights_(weights), counters_(counters_asked(query)) {}

  std::optional<MoveTable> run() {
    if (!read_die() || !number_states() || table_.outcomes.size() > kMaxOutcomes)
      return std::nullopt;
    fill_rows();
    if (table_.live + table_.outcomes.size() <= sizeof(ByteTable)) fill_bytes();
    if (graph_.state_count() <= sizeof(ByteTable)) table_.landings = find_landings();
    return std::move(table_);
  }

 private:
  static constexpr std::uint32_t kUnseen = ~std::uint32_t{0};

  bool read_die() {
    const std::span<const Edge> edges = graph_.edges_of(graph_.start);
    if (edges.empty() || edges.size() > kMaxFaces || graph_.edges.size() > kMaxEdges) return false;
    for (const Edge edge : edges) table_.chances.push_back(weights_.chance(edge.slot));
    table_.costs.resize(weights_.counter_count());
    for (const std::size_t c : counters_) table_.costs[c] = weights_.cost(c, edges[0].slot);
    table_.costs[kLength] = 1;
    if (counters_.empty() || counters_[0] != kLength) counters_.push_back(kLength);
    return rolls_the_die(graph_.start);
  }

  bool rolls_the_die(StateId state) const {
    const std::span<const Edge> edges = graph_.edges_of(state);
    if (edges.size() != table_.faces()) return false;
    double stay = 0;
    for (std::size_t face = 0; face < edges.size(); ++face) {
      if (weights_.chance(edges[face].slot) != table_.chances[face]) return false;
      for (const std::size_t c : counters_) {
        if (weights_.cost(c, edges[face].slot) != table_.costs[c]) return false;
      }
      if (edges[face].to == state) stay += table_.chances[face];
    }
    return stay <= kMaxStay;
  }

  bool number_states() {
    const StateMask can_end = states_that_can_end(graph_);
    if (can_end[index(graph_.start)] == 0) return false;
    numbers_.assign(graph_.state_count(), kUnseen);
    numbers_[index(graph_.start)] = 0;
    in_play_ = {graph_.start};
    std::vector<StateId> over;
    for (std::size_t i = 0; i < in_play_.size(); ++i) {
      if (!rolls_the_die(in_play_[i])) return false;
      for (const Edge edge : graph_.edges_of(in_play_[i])) {
        if (numbers_[index(edge.to)] != kUnseen) continue;
        numbers_[index(edge.to)] = static_cast<std::uint32_t>(in_play_.size());
        const bool is_over = graph_.has_ended(edge.to) || can_end[index(edge.to)] == 0;
        (is_over ? over : in_play_).push_back(edge.to);
      }
    }
    table_.live = static_cast<std::uint32_t>(in_play_.size());
    for (const StateId state : over)
      numbers_[index(state)] = number_of(graph_.endings[index(state)]);
    return true;
  }

  std::uint32_t number_of(EndingId outcome) {
    const std::size_t position =
        std::ranges::find(table_.outcomes, outcome) - table_.outcomes.begin();
    if (position == table_.outcomes.size()) table_.outcomes.push_back(outcome);
    return table_.live + static_cast<std::uint32_t>(position);
  }

  // The outcomes have rows too, since idle lanes look up whatever they hold.
  void fill_rows() {
    table_.rows.resize((table_.live + table_.outcomes.size()) * table_.faces());
    auto move = table_.rows.begin();
    for (const StateId state : in_play_) {
      for (const Edge edge : graph_.edges_of(state)) {
        *move++ = static_cast<std::int32_t>(numbers_[index(edge.to)] * table_.faces());
      }
    }
  }

  void fill_bytes() {
    table_.bytes.resize(table_.faces());
    for (std::size_t state = 0; state < table_.live; ++state) {
      auto face = table_.bytes.begin();
      for (const Edge edge : graph_.edges_of(in_play_[state])) {
        (*face++)[state] = static_cast<std::uint8_t>(numbers_[index(edge.to)]);
      }
    }
  }

  std::optional<ByteTable> find_landings() const {
    const auto place = [&](StateId state, std::size_t face) {
      return static_cast<std::uint8_t>((index(state) - index(graph_.start) + face) %
                                       sizeof(ByteTable));
    };
    const auto landing = [&](StateId state) -> std::uint8_t {
      const std::uint32_t number = numbers_[index(state)];
      return number < table_.live ? place(state, 0)
                                  : MoveTable::kFirstOutcome + number - table_.live;
    };
    ByteTable landings;
    landings.fill(MoveTable::kStays);
    for (const StateId state : in_play_) {
      std::size_t face = 0;
      for (const Edge edge : graph_.edges_of(state)) {
        if (edge.to != state) landings[place(state, face)] = landing(edge.to);
        ++face;
      }
    }
    for (const StateId state : in_play_) {
      std::size_t face = 0;
      for (const Edge edge : graph_.edges_of(state)) {
        const std::uint8_t found = landings[place(state, face++)];
        if ((found == MoveTable::kStays ? landing(state) : found) != landing(edge.to))
          return std::nullopt;
      }
    }
    return landings;
  }

  const StateGraph& graph_;
  const Weights& weights_;
  std::vector<std::size_t> counters_;  ///< Those whose cost must be the same in every move.
  MoveTable table_;
  std::vector<StateId> in_play_;
  std::vector<std::uint32_t> numbers_;  ///< By state of the graph.
};

}  // namespace

std::optional<MoveTable> move_table(const StateGraph& graph, const Weights& weights,
                                    const Query& query) {
  return MoveTableBuilder(graph, weights, query).run();
}

}  // namespace oddsmith::dice

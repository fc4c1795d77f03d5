#include "graph/explore.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <queue>
#include <utility>

#include "base/large_vector.h"
#include "base/parallel.h"
#include "base/text.h"
#include "graph/endless_growth.h"
#include "graph/expansion.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

constexpr std::size_t kStatesBetweenChecks = 256;
constexpr std::size_t kMovesShown = 12;
/// Until so many states are expanded, the table is in the cache and its layout keeps changing.
constexpr std::size_t kStatesBeforeChunks = 1024;
/// A smaller game does not repay a copy of its rules for each thread.
constexpr std::size_t kStatesBeforeThreads = 8192;
constexpr std::size_t kStatesBeforeLookingAhead = 200'000;
constexpr std::size_t kMovesInChunk = 2048;
constexpr std::size_t kChunksInRound = 128;
constexpr std::size_t kEdgesAhead = 2 * kChunksInRound * kMovesInChunk;
/// One thread can number the targets that so many find, and still do its share of the finding.
constexpr std::size_t kThreadsForOneToNumber = 3;
constexpr std::size_t kRoomForChoices = 4;

/// "`deck` takes at least 5,000 values, `total` 21", for the variables that take the most.
std::string variety_of(const StateTable& states, const Rules& rules) {
  constexpr std::size_t kStatesSampled = 100'000;
  constexpr std::size_t kVariablesShown = 4;
  std::vector<std::pair<std::size_t, std::string>> counts;
  for (const std::string& name : rules.variables()) {
    std::vector<std::int64_t> values;
    for (std::size_t s = 0; s < states.size(); s += states.size() / kStatesSampled + 1) {
      values.push_back(states.value(state_id(s), counts.size()));
    }
    std::ranges::sort(values);
    const auto distinct = std::unique(values.begin(), values.end()) - values.begin();
    counts.emplace_back(name.empty() ? 0 : distinct, name);
  }
  std::ranges::stable_sort(counts, std::greater(), [](const auto& count) { return count.first; });
  counts.resize(std::min(counts.size(), kVariablesShown));
  std::vector<std::string> parts;
  for (const auto& [count, name] : counts) {
    if (parts.empty()) {
      parts.push_back(fmt::format("{} takes at least {}", ticked(name), counted(count, "value")));
    } else if (count > 1) {
      parts.push_back(fmt::format("{} {}", ticked(name), with_commas(count)));
    }
  }
  return join(parts, ", ");
}

/// "`copies` keeps growing (from 0 to 5000 so far)", for the plain number that spread most lately.
/// Empty if none did.
std::string growth_of(const StateTable& states, const Rules& rules) {
  const std::vector<std::string> names = rules.variables();
  std::string growth;
  double most = 0;
  for (std::size_t v = 0; v < names.size(); ++v) {
    if (!rules.is_plain_number(v)) continue;
    std::int64_t low = states.value(StateId{}, v), high = low;
    double early_range = 0;
    for (std::size_t s = 0; s < states.size(); ++s) {
      const std::int64_t value = states.value(state_id(s), v);
      low = std::min(low, value);
      high = std::max(high, value);
      if (s == states.size() / 2)
        early_range = static_cast<double>(high) - static_cast<double>(low);
    }
    const double added = static_cast<double>(high) - static_cast<double>(low) - early_range;
    if (added <= most || names[v].empty()) continue;
    most = added;
    growth = fmt::format("{} keeps growing (from {} to {} so far)", ticked(names[v]), low, high);
  }
  return growth;
}

std::string why_so_many(const StateTable& states, const Rules& rules) {
  for (std::size_t v = 0; v < states.width(); ++v) {
    if (rules.is_plain_number(v)) continue;
    for (std::size_t s = 1; s < states.size(); ++s) {
      if (states.value(state_id(s), v) != states.value(StateId{}, v))
        return variety_of(states, rules);
    }
  }
  const std::string growth = growth_of(states, rules);
  return !growth.empty()
             ? growth
             : fmt::format("every variable is bounded, but together they are too many ({})",
                           variety_of(states, rules));
}

/// States with many moves or many variables fill the memory before they reach their own limit.
/// The upper bound keeps the numbers of edges within 32 bits.
std::size_t max_bytes(const ExploreOptions& options) {
  return std::clamp(80 * options.max_states, 80 * kDefaultMaxStates, std::size_t{24} << 30);
}

void check_size(const StateGraph& graph, const Rules& rules, const ExploreOptions& options,
                bool has_no_bound = false) {
  const std::size_t bytes = graph.states.bytes() + graph.edges.size() * sizeof(Edge) +
                            rules.slots().bytes() + rules.stored_bytes();
  const bool too_many = has_no_bound || graph.states.size() > options.max_states;
  if (!too_many && bytes <= max_bytes(options)) return;
  throw TooLarge(
      "the game has {}: {}. {} the variable, or raise "
      "`analysis.max_states`",
      too_many ? "more states than the limit of " + with_commas(options.max_states)
               : "a graph larger than the limit of " +
                     readable_bytes(static_cast<double>(max_bytes(options))),
      why_so_many(graph.states, rules),
      // Best play needs the graph even to be simulated.
      graph.has_choices() ? "Bound" : "Use `method = \"simulate\"`, bound");
}

/// The moves from the start to `goal`. Its parents were all expanded without an error.
std::string route_to(StateId goal, const StateGraph& graph, Rules& rules) {
  struct Arrival {
    StateId from;
    std::uint32_t move;
  };
  std::vector<Arrival> arrivals{{}};
  for (std::size_t s = 0; arrivals.size() <= index(goal); ++s) {
    const std::span<const Edge> edges = graph.edges_of(state_id(s));
    for (std::uint32_t move = 0; move < edges.size(); ++move) {
      if (index(edges[move].to) == arrivals.size()) arrivals.push_back({state_id(s), move});
    }
  }
  std::vector<StateId> path;
  for (StateId s = goal; s != graph.start; s = arrivals[index(s)].from) path.push_back(s);
  std::ranges::reverse(path);

  std::string route = "\n  the moves that lead there:\n    start: " + rules.describe(rules.start());
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i == kMovesShown / 2 && path.size() > kMovesShown + 1) {
      route += fmt::format("\n    ... {} ...", counted(path.size() - kMovesShown, "more move"));
      i = path.size() - kMovesShown / 2;
    }
    const Arrival arrival = arrivals[index(path[i])];
    Moves moves(true);
    rules.expand(graph.states.at(arrival.from), moves);
    route += fmt::format("\n    {}. {} -> {}", i + 1, moves.story(arrival.move),
                         rules.describe(graph.states.at(path[i])));
  }
  return route;
}

/// The states that a game can be in before more than `turns` turns are over, by Dijkstra's method.
StateTable states_within(double turns, Rules& rules, const ExploreOptions& options) {
  StateGraph found{.states = StateTable(rules.variables().size())};
  std::vector<double> soonest{0};
  using Arrival = std::pair<double, StateId>;
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
  queue.emplace(0, found.states.insert(rules.start()));
  for (Moves moves; !queue.empty(); moves.clear()) {
    const auto [time, state] = queue.top();
    queue.pop();
    if (time > soonest[index(state)]) continue;
    throw_if_stopped(options.stop);
    check_size(found, rules, options);
    try {
      rules.expand(found.states.at(state), moves);
    } catch (const InputError&) {
      continue;  // Exploring meets it again, and can then tell the way there.
    }
    for (std::size_t m = 0; m < moves.size(); ++m) {
      const double then =
          time + rules.slots().tape().pin(rules.slots().cost(kLength, moves.slot(m)));
      if (then > turns * (1 + kTie)) continue;
      const StateId to = found.states.insert(moves.target(m));
      soonest.resize(found.states.size(), kInfinity);
      if (then < soonest[index(to)]) queue.emplace(soonest[index(to)] = then, to);
    }
  }
  return std::move(found.states);
}

void add_idle_loop(State state, Slots& slots, Moves& moves) {
  std::vector<Term> costs(slots.counter_count());
  costs[kLength] = {1};
  moves.add(slots.intern({1}, costs), state);
}

void append_state(const Moves& moves, StateGraph& graph) {
  const bool ended = moves.ending() != kNotEnded;
  CHECK(ended == (moves.size() == 0));
  CHECK(graph.has_choices() || moves.option_count() <= 1);
  graph.endings.push_back(moves.ending());
  const std::size_t options = graph.has_choices() ? moves.option_count() : 1;
  for (std::size_t option = 0; option < options; ++option) {
    for (std::size_t m = moves.first_move(option); m < moves.first_move(option + 1); ++m) {
      graph.edges.push_back({graph.states.insert(moves.target(m)), moves.slot(m)});
    }
    graph.first_edge.push_back(static_cast<std::uint32_t>(graph.edges.size()));
  }
  if (graph.has_choices()) {
    graph.first_option.push_back(static_cast<std::uint32_t>(graph.first_edge.size() - 1));
    graph.opponents.push_back(moves.is_opponents());
  }
}

/// Breadth-first search in rounds. Threads expand a round's chunks side by side, and the chunks are
/// appended in order, so states are numbered just as if they had been expanded one by one.
class Explorer {
 public:
  Explorer(StateGraph& graph, Rules& rules, const ExploreOptions& options)
      : graph_(graph), rules_(rules), options_(options), state_(graph.states.width()) {
    if (options.turns) in_time_ = states_within(*options.turns, rules, options);
  }

  void run() {
    try {
      while (graph_.state_count() < graph_.states.size()) {
        in_time_ || graph_.state_count() < kStatesBeforeChunks ? expand_next_state() : run_round();
      }
    } catch (const TooLarge&) {
      // The tape must tell which other points would meet the same limit.
      hand_over_conditions();
      throw;
    }
    hand_over_conditions();
  }

 private:
  /// The states from `first` to just before `last`, in `count` chunks of `size`.
  struct Round {
    std::size_t first;
    std::size_t last;
    std::size_t size;
    std::size_t count;

    std::size_t start(std::size_t chunk) const { return std::min(first + chunk * size, last); }
  };

  void expand_next_state() {
    const std::size_t s = graph_.state_count();
    if (s % kStatesBetweenChecks == 0) throw_if_stopped(options_.stop);
    graph_.states.read(state_id(s), state_);
    moves_.clear();
    try {
      if (in_time_ && !in_time_->find(state_)) {
        add_idle_loop(state_, rules_.slots(), moves_);
      } else {
        rules_.expand(state_, moves_);
      }
    } catch (const InputError& error) {
      throw InputError(error.location(), "{}\n  in the state {}{}", error.cause(),
                       rules_.describe(state_),
                       s == 0 ? ", which is the start" : route_to(state_id(s), graph_, rules_));
    }
    append_state(moves_, graph_);
    check_limits();
  }

  /// A game with choices has no other method, so by default it gets more room, unless it seems to
  /// have no bound.
  void check_limits() {
    const bool meets_default =
        options_.max_states == kDefaultMaxStates && graph_.states.size() > kDefaultMaxStates;
    if (meets_default && graph_.has_choices() && growth_of(graph_.states, rules_).empty())
      options_.max_states *= kRoomForChoices;
    const bool looks_ahead = graph_.states.size() > kStatesBeforeLookingAhead && !in_time_ &&
                             !std::exchange(looked_ahead_, true);
    check_size(graph_, rules_, options_, looks_ahead && has_no_bound());
  }

  bool has_no_bound() {
    const std::unique_ptr<Rules> clone = cloned_rules();
    const std::vector<std::int64_t> newest = graph_.states.at(state_id(graph_.states.size() - 1));
    if (!clone || !grows_beyond(kRoomForChoices * options_.max_states, newest, *clone))
      return false;
    std::vector<std::uint32_t> steps;
    rules_.slots().tape().adopt_conditions(clone->slots().tape(), steps);
    return true;
  }

  void run_round() {
    throw_if_stopped(options_.stop);
    const std::size_t first = graph_.state_count();
    const std::size_t last = graph_.states.size();
    if (options_.progress != nullptr) options_.progress->show_exploring(last);
    if (expanders_.empty()) expanders_.push_back(std::make_unique<Expander>(rules_));
    if (first >= kStatesBeforeThreads && !std::exchange(tried_cloning_, true)) clone_rules();

    const std::size_t size =
        std::max<std::size_t>(kMovesInChunk * first / (graph_.edges.size() + first), 1);
    const std::size_t count = std::min((last - first + size - 1) / size, kChunksInRound);
    const Round round{first, std::min(first + count * size, last), size, count};
    const bool shared = expanders_.size() > 1 && count > 1;
    chunks_.resize(std::max(chunks_.size(), shared ? count : 1));
    const std::size_t slots_before = rules_.slots().size();
    for (std::size_t c = shared ? expand_side_by_side(round) : 0; c < count; ++c) {
      ExpandedChunk& chunk = chunks_[shared ? c : 0];
      if (!shared) expanders_[0]->expand(graph_.states, round.start(c), round.start(c + 1), chunk);
      append(chunk);
      // The next state raises an error or changes the layout, so the later chunks are of no use.
      if (chunk.stopped_early) return expand_next_state();
    }
    meets_new_slots_ = rules_.slots().size() > slots_before;
  }

  /// Returns how many of the chunks are appended already. With few threads the first does that
  /// between its own chunks. Many look up their targets instead, which leaves less to append.
  std::size_t expand_side_by_side(const Round& round) {
    const bool overlaps = expanders_.size() <= kThreadsForOneToNumber && !meets_new_slots_;
    const StateTable sources = graph_.states.slice(round.first, round.last);
    std::array<std::atomic<bool>, kChunksInRound> is_whole{};
    std::atomic<std::size_t> stopped_at = round.count;
    std::size_t appended = 0;
    const auto may_append = [&](std::size_t c) {
      return c < round.count && is_whole[c] &&
             chunks_[c].expander->has_translated(chunks_[c].slots);
    };
    Edge* const room = graph_.edges.data() + graph_.edges.size();
    std::size_t edges_ahead = std::min(graph_.edges.capacity() - graph_.edges.size(), kEdgesAhead);
    parallel_for(round.count, [&](std::size_t c, std::size_t worker) {
      throw_if_stopped(options_.stop);
      // The thread that appends is then spared the wait for new pages.
      if (worker == 1) take_pages(room, std::exchange(edges_ahead, 0) * sizeof(Edge));
      if (c > stopped_at) return;
      if (!expanders_[worker]) expanders_[worker] = std::make_unique<Expander>(cloned_rules());
      ExpandedChunk& chunk = chunks_[c];
      expanders_[worker]->expand(sources, round.start(c) - round.first,
                                 round.start(c + 1) - round.first, chunk);
      if (chunk.stopped_early) stopped_at = c;
      if (!overlaps) return graph_.states.find_packed(chunk.packed, chunk.targets);
      is_whole[c] = !chunk.stopped_early;
      while (worker == 0 && may_append(appended)) append(chunks_[appended++]);
    });
    return appended;
  }

  void append(ExpandedChunk& chunk) {
    append_chunk(chunk, graph_, rules_.slots());
    check_limits();
  }

  /// One thread takes a clone too, so that slots are numbered alike on any number of threads.
  void clone_rules() {
    std::unique_ptr<Rules> clone = rules_.clone();
    if (!clone) return;
    expanders_.resize(worker_count());
    expanders_[0] = std::make_unique<Expander>(std::move(clone));
  }

  std::unique_ptr<Rules> cloned_rules() {
    const std::scoped_lock lock(cloning_);
    return rules_.clone();
  }

  void hand_over_conditions() {
    for (const auto& expander : expanders_) {
      if (expander) expander->hand_over_conditions(rules_.slots());
    }
  }

  StateGraph& graph_;
  Rules& rules_;
  ExploreOptions options_;
  std::optional<StateTable> in_time_;
  std::vector<std::int64_t> state_;
  Moves moves_;
  bool tried_cloning_ = false;
  bool looked_ahead_ = false;
  bool meets_new_slots_ = false;  ///< In the last round.
  std::mutex cloning_;
  std::vector<std::unique_ptr<Expander>> expanders_;  ///< By worker, made when first needed.
  std::vector<ExpandedChunk> chunks_;
};

}  // namespace

bool is_within_limits(std::size_t states, std::size_t edges, const ExploreOptions& options) {
  return states <= options.max_states && edges * sizeof(Edge) <= max_bytes(options);
}

StateGraph explore(Rules& rules, const ExploreOptions& options) {
  const std::vector<std::int64_t> start = rules.start();
  StateGraph graph{.traits = rules.traits(), .first_edge = {0}, .states = StateTable(start.size())};
  if (graph.traits.aim) graph.first_option.assign(1, 0);
  graph.start = graph.states.insert(start);
  explore_new_states(graph, rules, options);
  return graph;
}

void explore_new_states(StateGraph& graph, Rules& rules, const ExploreOptions& options) {
  Explorer(graph, rules, options).run();
}

}  // namespace oddsmith

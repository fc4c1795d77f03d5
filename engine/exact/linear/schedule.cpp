#include "exact/linear/schedule.h"

#include <algorithm>
#include <functional>
#include <memory>

#include "base/error.h"
#include "base/large_vector.h"
#include "base/parallel.h"
#include "base/text.h"
#include "exact/linear/markowitz.h"
#include "exact/linear/minimum_degree.h"

namespace oddsmith {
namespace {

/// Any order suits a component this small.
constexpr std::uint32_t kTinyComponent = 8;
/// Above this, finding a Markowitz order costs more than a try at iterating.
constexpr std::uint32_t kLargeComponent = 30'000;
/// A huge graph is solved one point at a time, so a dear plan is seldom repaid.
constexpr std::size_t kHugeGraph = 200'000;
constexpr std::uint32_t kLargeComponentOfHugeGraph = 2000;
constexpr std::size_t kStatesOrderedTogether = 65'536;
/// Eigen's minimum degree order has no budget and cannot be stopped. On a tangled component with
/// more edges it can take minutes, and a grid of that size is too dear to eliminate anyway.
constexpr std::uint64_t kMaxEdgesToOrder = 3'000'000;
/// Of all components together, at 12 bytes each for one lane.
constexpr std::uint64_t kMaxEntries = 50'000'000;
constexpr std::uint64_t kMaxMultiplyAdds = 4'000'000'000;

/// Multiply-adds that may be spent: so many at once, and so many more for each edge passed.
struct Allowance {
  std::uint64_t at_once = 0;
  std::uint64_t per_edge = 0;
};
constexpr Allowance kBandAllowance{.at_once = 2'000'000, .per_edge = 24};
constexpr Allowance kQuickAllowance{.at_once = 20'000'000, .per_edge = 400};
constexpr Allowance kThoroughAllowance{.at_once = kMaxMultiplyAdds};

class Planner {
 public:
  Planner(Schedule& schedule, const ExactOptions& options, Effort effort)
      : schedule_(schedule), options_(options), effort_(effort) {}

  /// `first` is by component, and one more.
  void add_components(std::span<const std::uint32_t> first) {
    for (std::size_t c = 0; c + 1 < first.size();) {
      const std::size_t end = find_orders(first, c);
      for (; c < end; ++c) add_component(first[c], first[c + 1]);
    }
  }

 private:
  struct Ordered {
    Block block;
    std::vector<StateId> states;  ///< In Markowitz's order. Empty if that costs too much.
  };

  bool may_eliminate() const {
    return options_.solver == Solver::kElimination || options_.solver == Solver::kAuto;
  }

  bool suits_markowitz(const Block& block) const {
    const bool is_in_huge_graph =
        schedule_.position.size() > kHugeGraph && effort_ == Effort::kQuick;
    return block.size() > kTinyComponent &&
           block.size() <= (is_in_huge_graph ? kLargeComponentOfHugeGraph : kLargeComponent);
  }

  /// Orders the next components from `c` on, side by side, and returns the first that it leaves.
  std::size_t find_orders(std::span<const std::uint32_t> first, std::size_t c) {
    ordered_.clear();
    next_ordered_ = 0;
    for (std::size_t states = 0; c + 1 < first.size() && states < kStatesOrderedTogether; ++c) {
      const Block block{first[c], first[c + 1]};
      if (!may_eliminate() || !suits_markowitz(block)) continue;
      ordered_.push_back({.block = block});
      states += block.size();
    }
    parallel_for(ordered_.size(), [&](std::size_t k, std::size_t worker) {
      ordered_[k].states = markowitz_order(ordered_[k].block, worker);
    });
    return c;
  }

  void add_component(std::uint32_t first, std::uint32_t last) {
    if (last - first == 1) return add_single(first);
    throw_if_stopped(options_.stop);
    Block block{first, last, static_cast<std::uint32_t>(schedule_.fill.rows()),
                Block::Kind::kEliminated};
    const bool insists = options_.solver == Solver::kElimination;
    if (may_eliminate() && eliminate(block)) {
      schedule_.widest_eliminated = std::max(schedule_.widest_eliminated, block.size());
    } else if (insists) {
      throw TooLarge(
          "eliminating {} states that all lead to each other takes over {} multiply-adds or {} "
          "entries; use solver = \"auto\"",
          with_commas(block.size()), with_commas(kMaxMultiplyAdds), with_commas(kMaxEntries));
    } else {
      arrange_for_sweeps(block);
      block.kind = Block::Kind::kChecked;
      block.number = schedule_.checked_count++;
    }
    schedule_.blocks.push_back(block);
  }

  void add_single(std::uint32_t at) {
    std::vector<Block>& blocks = schedule_.blocks;
    if (blocks.empty() || blocks.back().kind != Block::Kind::kAcyclic) blocks.push_back({at, at});
    ++blocks.back().last;
    schedule_.roundings += 2.0 * schedule_.edges_at(at).size() + 2;
  }

  std::vector<StateId> states_of(const Block& block) const {
    return {schedule_.order.begin() + block.first, schedule_.order.begin() + block.last};
  }

  std::uint64_t edges_of(const Block& block) const {
    std::uint64_t edges = 0;
    for (auto at = block.first; at < block.last; ++at) edges += schedule_.edges_at(at).size();
    return edges;
  }

  /// The highest first. Numbered boards and breadth-first numbers both give a narrow band so.
  std::vector<StateId> states_by_number(const Block& block) const {
    std::vector<StateId> states;
    if (block.size() < schedule_.position.size() / 16) {
      states = states_of(block);
      std::ranges::sort(states, std::greater());
      return states;
    }
    states.reserve(block.size());
    for (std::size_t s = schedule_.position.size(); s-- > 0;) {
      if (schedule_.position[s] - block.first < block.size()) states.push_back(state_id(s));
    }
    return states;
  }

  void arrange(const Block& block, std::span<const StateId> states) {
    std::uint32_t at = block.first;
    for (const StateId state : states) {
      schedule_.order[at] = state;
      schedule_.position[index(state)] = at++;
    }
  }

  std::size_t edges_to_later_states(const Block& block) const {
    std::size_t count = 0;
    for (std::uint32_t at = block.first; at < block.last; ++at) {
      for (const Edge& edge : schedule_.edges_at(at)) {
        const std::uint32_t to = schedule_.target(edge);
        count += to > at && to < block.last ? 1 : 0;
      }
    }
    return count;
  }

  /// A sweep gains most where few edges lead to states that it has yet to reach.
  void arrange_for_sweeps(const Block& block) {
    const std::vector<StateId> depth_first = states_of(block);
    const std::size_t depth_first_count = edges_to_later_states(block);
    arrange(block, states_by_number(block));
    if (depth_first_count < edges_to_later_states(block)) arrange(block, depth_first);
  }

  /// Leaves the states as they stood if it fails.
  bool eliminate(const Block& block) {
    if (block.size() <= kTinyComponent) return trace_fill(block, kQuickAllowance);
    const bool thorough = effort_ == Effort::kThorough;
    if (suits_markowitz(block)) {
      return try_markowitz(block, ordered_[next_ordered_++].states) ||
             (thorough && try_minimum_degree(block));
    }
    if (try_order(block, states_by_number(block), kBandAllowance)) return true;
    if (trace_fill(block, kBandAllowance)) return true;
    return thorough &&
           (try_minimum_degree(block) || try_markowitz(block, markowitz_order(block, 0)));
  }

  // Finding this order costs as much as eliminating does, so it never gets the large allowance.
  FillBudget markowitz_budget(const Block& block) const {
    return {kQuickAllowance.at_once + kQuickAllowance.per_edge * edges_of(block),
            kMaxEntries - schedule_.fill.columns.size()};
  }

  std::vector<StateId> markowitz_order(const Block& block, std::size_t worker) {
    if (!markowitz_[worker]) markowitz_[worker] = std::make_unique<MarkowitzOrder>(options_.stop);
    return markowitz_[worker]->find(schedule_, block, markowitz_budget(block));
  }

  bool try_markowitz(const Block& block, std::span<const StateId> order) {
    return !order.empty() &&
           try_order(block, order, {.at_once = markowitz_budget(block).multiply_adds});
  }

  bool try_minimum_degree(const Block& block) {
    return edges_of(block) <= kMaxEdgesToOrder &&
           try_order(block, minimum_degree_order(schedule_, block), kThoroughAllowance);
  }

  bool try_order(const Block& block, std::span<const StateId> states, Allowance allowance) {
    const std::vector<StateId> before = states_of(block);
    arrange(block, states);
    if (trace_fill(block, allowance)) return true;
    arrange(block, before);
    return false;
  }

  /// Adds the block's rows to the pattern, unless that exceeds the allowance.
  bool trace_fill(const Block& block, Allowance allowance) {
    FillPattern& fill = schedule_.fill;
    const std::size_t entries_before = fill.columns.size();
    reserve_more(fill.bounds, 2 * std::size_t{block.size()});
    reserve_more(fill.columns, edges_of(block));
    last_row_of_.assign(block.size(), Schedule::kExit);
    needed_until_.resize(block.size());
    std::uint64_t edges = 0;
    std::uint64_t multiply_adds = 0;
    for (std::uint32_t row = 0; row < block.size(); ++row) {
      throw_if_stopped(options_.stop);
      edges += schedule_.edges_at(block.first + row).size();
      multiply_adds += trace_row(block, row);
      if (multiply_adds > allowance.at_once + allowance.per_edge * edges ||
          fill.columns.size() > kMaxEntries) {
        fill.bounds.resize(2 * std::size_t{block.number} + 1);
        fill.columns.resize(entries_before);
        fill.leads_back.resize(block.number);
        return false;
      }
    }
    // By the matrix-tree theorem, changing each entry of one row by a share d changes each number
    // of the solution by a share 2d at most. Every rounding is such a change.
    const std::uint64_t entries = fill.columns.size() - entries_before;
    schedule_.roundings += 2.0 * (multiply_adds + 4 * entries + 2 * edges);
    return true;
  }

  /// Returns the multiply-adds that the row takes.
  std::uint64_t trace_row(const Block& block, std::uint32_t row) {
    FillPattern& fill = schedule_.fill;
    const auto meet = [&](std::uint32_t column) {
      if (last_row_of_[column] == row) return;
      last_row_of_[column] = row;
      if (column > row) return upper_.push_back(column);
      lower_.push_back(column);
      std::ranges::push_heap(lower_, std::greater());
    };
    last_row_of_[row] = row;
    upper_.clear();
    bool leads_back = false;
    for (const Edge& edge : schedule_.edges_at(block.first + row)) {
      leads_back |= schedule_.target(edge) < block.first;
      const std::uint32_t column = schedule_.target(edge) - block.first;
      if (column < block.size()) meet(column);
    }
    fill.leads_back.push_back(leads_back);
    std::uint64_t multiply_adds = 0;
    while (!lower_.empty()) {
      std::ranges::pop_heap(lower_, std::greater());
      const std::uint32_t earlier = lower_.back();
      lower_.pop_back();
      fill.columns.push_back(earlier);
      const std::uint32_t* upper = &fill.bounds[2 * (std::size_t{block.number} + earlier) + 1];
      const std::uint32_t end = needed_until_[earlier];
      for (std::uint32_t entry = upper[0]; entry < end; ++entry) {
        meet(fill.columns[entry]);
        // The columns beyond are now in this row too, where later rows will meet them.
        if (fill.columns[entry] == row) needed_until_[earlier] = entry + 1;
      }
      multiply_adds += upper[1] - upper[0] + 1;
    }
    fill.bounds.push_back(fill.columns.size());
    std::ranges::sort(upper_);
    fill.columns.insert(fill.columns.end(), upper_.begin(), upper_.end());
    needed_until_[row] = fill.columns.size();
    fill.bounds.push_back(fill.columns.size());
    return multiply_adds;
  }

  Schedule& schedule_;
  const ExactOptions& options_;
  Effort effort_;
  std::vector<std::unique_ptr<MarkowitzOrder>> markowitz_{worker_count()};  ///< By worker.
  std::vector<Ordered> ordered_;
  std::size_t next_ordered_ = 0;
  std::vector<std::uint32_t> last_row_of_;  ///< By column: the last row with an entry there.
  std::vector<std::uint32_t> lower_;        ///< A heap of the row's columns yet to be eliminated.
  std::vector<std::uint32_t> upper_;
  std::vector<std::uint32_t> needed_until_;  ///< By row: the end of what tracing reads of U.
};

}  // namespace

Schedule make_schedule(const StateGraph& graph, const StateMask& unknown,
                       std::span<const std::uint8_t> followed, const ExactOptions& options,
                       Effort effort) {
  CHECK(!graph.has_choices());
  if (options.progress != nullptr && graph.state_count() >= kLargeComponent)
    options.progress->show_solving(graph.state_count());
  Components components = find_components(graph, unknown, followed);
  Schedule schedule{.graph = &graph,
                    .followed = {followed.begin(), followed.end()},
                    .order = std::move(components.states),
                    .position = std::move(components.of_state)};
  for (std::size_t at = 0; at < schedule.order.size(); ++at) {
    schedule.position[index(schedule.order[at])] = at;
  }
  Planner(schedule, options, effort).add_components(components.first);
  return schedule;
}

}  // namespace oddsmith

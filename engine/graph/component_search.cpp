#include "graph/component_search.h"

#include <atomic>
#include <numeric>

#include "base/error.h"
#include "base/large_vector.h"
#include "base/parallel.h"

namespace oddsmith {
namespace {

constexpr std::size_t kWindowStatesAlone = 4096;
constexpr std::size_t kWindowStatesForEachThread = 16'384;
constexpr std::size_t kComponentsForEachThread = 32;
/// Fewer do not repay a task.
constexpr std::size_t kStatesInTask = 64;

using ComponentWork = std::function<bool(const Component&, std::size_t)>;

/// Consecutive components of a search.
class alignas(64) ComponentWindow {
 public:
  std::size_t state_count() const { return found_.states.size(); }

  void fill(ComponentSearch& search, std::size_t states) {
    search.find_next(states, found_);
    places_ = search.places().data();
  }

  std::size_t largest_component() const {
    std::size_t largest = 0;
    for (std::size_t c = 0; c < found_.size(); ++c) largest = std::max(largest, found_[c].size());
    return largest;
  }

  /// Single states take no longer to work on than to find, so one thread keeps up with the search.
  bool repays_levels() const { return 4 * found_.size() < 3 * state_count(); }

  bool work_in_order(const ComponentWork& work) const {
    for (std::size_t c = 0; c < found_.size(); ++c) {
      if (!work(component(c), 0)) return false;
    }
    return true;
  }

  /// A component's level is above those of all that it leads to.
  void sort_into_levels(const StateGraph& graph) {
    const auto level_of = [&](std::uint32_t c) { return levels_[found_.first[c]]; };
    levels_.assign(state_count(), 0);
    first_of_level_.assign(2, 0);
    for (std::size_t c = 0; c < found_.size(); ++c) {
      const std::uint32_t level = level_above_successors(graph, c);
      std::fill_n(&levels_[found_.first[c]], found_[c].size(), level);
      if (level + 2 > first_of_level_.size()) first_of_level_.push_back(0);
      ++first_of_level_[level];
    }
    std::partial_sum(first_of_level_.begin(), first_of_level_.end(), first_of_level_.begin());
    by_level_.resize(found_.size());
    for (std::uint32_t c = found_.size(); c-- > 0;) by_level_[--first_of_level_[level_of(c)]] = c;
  }

  bool work_by_levels(const ComponentWork& work) {
    std::atomic<bool> failed = false;
    const std::function<void(std::size_t, std::size_t)> do_task = [&](auto task, auto worker) {
      for (std::uint32_t at = tasks_[task]; at < tasks_[task + 1] && !failed; ++at) {
        if (!work(component(by_level_[at]), worker)) failed = true;
      }
    };
    for (std::size_t level = 0; level + 1 < first_of_level_.size() && !failed; ++level) {
      cut_into_tasks(first_of_level_[level], first_of_level_[level + 1]);
      parallel_for(tasks_.size() - 1, do_task);
    }
    return !failed;
  }

 private:
  Component component(std::size_t c) const {
    return {found_[c], places_, places_[index(found_[c].front())]};
  }

  std::uint32_t level_above_successors(const StateGraph& graph, std::size_t c) const {
    std::uint32_t level = 0;
    if (c == 0) return level;
    const std::uint32_t first_place = places_[index(found_.states.front())];
    for (const StateId state : found_[c]) {
      for (const Edge& edge : graph.edges_of(state)) {
        const std::uint32_t at = places_[index(edge.to)] - first_place;
        if (at < found_.first[c]) level = std::max(level, levels_[at] + 1);
      }
    }
    return level;
  }

  void cut_into_tasks(std::uint32_t first, std::uint32_t last) {
    constexpr std::size_t kSinglesInState = 4;  // A state in a loop takes several times as long.
    tasks_.assign(1, first);
    std::size_t work = 0;
    for (std::uint32_t at = first; at + 1 < last; ++at) {
      const std::size_t size = found_[by_level_[at]].size();
      work += size == 1 ? 1 : kSinglesInState * size;
      if (work < kSinglesInState * kStatesInTask) continue;
      tasks_.push_back(at + 1);
      work = 0;
    }
    tasks_.push_back(last);
  }

  Components found_{.first = {0}};
  const std::uint32_t* places_ = nullptr;
  std::vector<std::uint32_t> levels_;  ///< By position in `found_.states`.
  std::vector<std::uint32_t> by_level_;
  std::vector<std::uint32_t> first_of_level_;
  std::vector<std::uint32_t> tasks_;  ///< Positions in `by_level_`, and one more.
};

}  // namespace

ComponentSearch::ComponentSearch(const StateGraph& graph, const StateMask& within,
                                 std::span<const std::uint8_t> slots)
    : graph_(graph), slots_(slots), marks_(large_vector<std::uint32_t>(graph.state_count())) {
  CHECK(graph.state_count() < kFirstPlace - 1);
  for (std::size_t s = 0; s < within.size(); ++s)
    marks_[s] = within[s] != 0 ? 0 : Components::kNone;
}

inline void ComponentSearch::enter(StateId state) {
  const std::span<const Edge> edges = graph_.edges_of(state);
  const auto first = static_cast<std::uint32_t>(edges.data() - graph_.edges.data());
  marks_[index(state)] = ++visited_;
  path_.push_back({state, visited_, first, first + static_cast<std::uint32_t>(edges.size())});
  const std::uint32_t* rows =
      (graph_.has_choices() ? graph_.first_option : graph_.first_edge).data();
  for (const Edge& edge : edges) {
    __builtin_prefetch(&marks_[index(edge.to)]);
    __builtin_prefetch(rows + index(edge.to));
  }
}

inline void ComponentSearch::leave(Components& found) {
  const Visit visit = path_.back();
  path_.pop_back();
  std::uint32_t& mark = marks_[index(visit.state)];
  if (visit.low != mark) {
    mark = visit.low;
    path_.back().low = std::min(path_.back().low, visit.low);
    return open_.push_back(visit.state);
  }
  std::size_t first = open_.size();
  while (first > 0 && marks_[index(open_[first - 1])] >= visit.low) --first;
  for (const StateId member : std::span(open_).subspan(first)) {
    marks_[index(member)] = next_place_++;
    found.states.push_back(member);
  }
  open_.resize(first);
  mark = next_place_++;
  found.states.push_back(visit.state);
  found.first.push_back(static_cast<std::uint32_t>(found.states.size()));
}

bool ComponentSearch::enter_next_root() {
  if (visited_ == 0 && marks_[index(graph_.start)] == 0) {
    enter(graph_.start);
    return true;
  }
  while (next_root_ < marks_.size() && marks_[next_root_] != 0) ++next_root_;
  if (next_root_ == marks_.size()) return false;
  enter(state_id(next_root_));
  return true;
}

void ComponentSearch::find_next(std::size_t states, Components& found) {
  found.states.clear();
  found.first.assign(1, 0);
  const Edge* const edges = graph_.edges.data();
  while (found.states.size() < states && (!path_.empty() || enter_next_root())) {
    Visit& visit = path_.back();
    std::uint32_t low = visit.low;
    std::uint32_t at = visit.edge;
    for (; at < visit.last_edge; ++at) {
      if (!slots_.empty() && slots_[index(edges[at].slot)] == 0) continue;
      const std::uint32_t mark = marks_[index(edges[at].to)];
      if (mark == 0) break;
      low = std::min(low, mark);
    }
    visit.low = low;
    visit.edge = at + 1;
    at < visit.last_edge ? enter(edges[at].to) : leave(found);
  }
}

bool for_each_component(const StateGraph& graph, const StateMask& within, const ComponentWork& work,
                        const std::function<void(std::size_t)>& report) {
  ComponentSearch search(graph, within);
  ComponentWindow window;
  std::size_t done = 0;
  if (worker_count() == 1 || graph.state_count() < kWindowStatesForEachThread) {
    for (window.fill(search, kWindowStatesAlone); window.state_count() > 0;
         window.fill(search, kWindowStatesAlone)) {
      if (!window.work_in_order(work)) return false;
      report(done += window.state_count());
    }
    return true;
  }

  ComponentWindow next;
  const auto search_ahead = [&] {
    // Only a window of many components has some that do not lead to each other.
    next.fill(search,
              worker_count() * std::max(kWindowStatesForEachThread,
                                        kComponentsForEachThread * window.largest_component()));
    if (next.repays_levels()) next.sort_into_levels(graph);
  };
  bool succeeded = true;
  for (search_ahead(); succeeded && next.state_count() > 0;) {
    std::swap(window, next);
    // The caller takes the first item. Only the other thread is free to help it afterwards.
    parallel_for(2, [&](std::size_t item, std::size_t /*worker*/) {
      if (item == 1) return search_ahead();
      succeeded = window.repays_levels() ? window.work_by_levels(work) : window.work_in_order(work);
    });
    report(done += window.state_count());
  }
  return succeeded;
}

}  // namespace oddsmith

#include "exact/choice/policy_solver.h"

#include <type_traits>

namespace oddsmith {
namespace {

constexpr std::uint32_t kUnseen = ~std::uint32_t{0};
constexpr std::uint32_t kOnPath = kUnseen - 1;

/// Multiplications to spend on elimination.
std::size_t work_limit(std::size_t links) { return 16 * links + 2'000'000; }

/// Solves for the part of `amounts` that has `sign`: accuracy is promised only without cancelling.
std::vector<double> solve_part(LinearSystem& system, std::vector<double> amounts, double sign) {
  for (double& amount : amounts) amount = std::max(0.0, sign * amount);
  if (std::ranges::max(amounts) > 0) system.solve(amounts);
  return amounts;
}

/// Whether play soon leaves the system from every state, so that iterating on it soon settles.
bool is_short(LinearSystem& system, std::size_t states) {
  constexpr double kMostMoves = 10'000;
  return std::ranges::max(solve_part(system, std::vector<double>(states, 1), 1)) <= kMostMoves;
}

}  // namespace

template <typename Real>
void PolicySolver<Real>::restart() {
  fills_in_ = iterates_ = iteration_failed_ = false;
  accuracy_ = {};
}

template <typename Real>
PolicyValues PolicySolver<Real>::solve(std::span<const std::uint32_t> policy,
                                       std::span<Real> values) {
  if (!fills_in_) {
    const PolicyValues verdict = eliminate(policy, values);
    if (verdict != PolicyValues::kFailed) return verdict;
    fills_in_ = true;
  }
  return solve_as_system(policy, values);
}

template <typename Real>
void PolicySolver<Real>::order_states(std::span<const std::uint32_t> policy) {
  order_.resize(game_.size());
  path_.resize(game_.size());
  ranks_.assign(game_.size(), kUnseen);
  const auto enter = [&](std::uint32_t state) {
    ranks_[state] = kOnPath;
    const std::span<const Link> links = game_.links(policy[state]);
    return Visit{state, links.data(), links.data() + links.size()};
  };
  std::uint32_t rank = 0;
  // The subgame's last state is where it was first entered, and where most loops come back to.
  for (std::size_t root = game_.size(); root-- > 0;) {
    if (ranks_[root] != kUnseen) continue;
    std::size_t depth = 0;
    for (Visit visit = enter(root);;) {
      while (visit.next != visit.end && ranks_[visit.next->to] != kUnseen) ++visit.next;
      if (visit.next != visit.end) {
        path_[depth++] = {visit.state, visit.next + 1, visit.end};
        visit = enter(visit.next->to);
        continue;
      }
      order_[rank] = visit.state;
      ranks_[visit.state] = rank++;
      if (depth == 0) break;
      visit = path_[--depth];
    }
  }
}

template <typename Real>
PolicyValues PolicySolver<Real>::eliminate(std::span<const std::uint32_t> policy,
                                           std::span<Real> values) {
  order_states(policy);
  rows_.clear();
  links_.clear();
  chances_.assign(game_.size(), 0);
  work_ = 0;
  for (const std::uint32_t state : order_) {
    if (!add_row(policy[state], values[state])) return PolicyValues::kLoops;
    if (work_ > work_limit(game_.link_count())) return PolicyValues::kFailed;
  }
  for (std::size_t rank = order_.size(); rank-- > 0;) {
    const Row& row = rows_[rank];
    Real value = row.constant;
    for (std::uint32_t k = row.first_link; k < row.last_link; ++k) {
      value += links_[k].chance * values[order_[links_[k].to]];
    }
    values[order_[rank]] = value;
  }
  return PolicyValues::kSolved;
}

/// Returns false if the state can only come back to itself.
template <typename Real>
bool PolicySolver<Real>::add_row(std::uint32_t option, Real constant) {
  const std::size_t rank = rows_.size();
  Row row{.constant = constant, .exit = game_.option(option).exit};
  for (const Link& link : game_.links(option)) {
    const std::uint32_t to = ranks_[link.to];
    // Most rows need no further substitution, and so no place in the queue.
    if (to < rank && rows_[to].lowest >= rank) {
      substitute(to, link.chance, row);
    } else {
      add_link(to, link.chance);
    }
  }
  while (!earlier_.empty()) {
    const std::uint32_t to = earlier_.top();
    earlier_.pop();
    substitute(to, std::exchange(chances_[to], 0), row);
  }

  Real leaving = row.exit;
  for (const std::uint32_t to : later_) leaving += chances_[to];
  if (leaving == 0) return false;
  row.first_link = links_.size();
  for (const std::uint32_t to : later_) {
    links_.push_back({to, std::exchange(chances_[to], 0) / leaving});
    row.lowest = std::min(row.lowest, to);
  }
  later_.clear();
  row.last_link = links_.size();
  row.constant /= leaving;
  row.exit /= leaving;
  rows_.push_back(row);
  return true;
}

template <typename Real>
inline void PolicySolver<Real>::add_link(std::uint32_t to, Real chance) {
  if (to == rows_.size() || chance == 0) return;
  if (chances_[to] == 0) to < rows_.size() ? earlier_.push(to) : later_.push_back(to);
  chances_[to] += chance;
}

template <typename Real>
inline void PolicySolver<Real>::substitute(std::uint32_t rank, Real chance, Row& into) {
  const Row& row = rows_[rank];
  into.constant += chance * row.constant;
  into.exit += chance * row.exit;
  for (std::uint32_t k = row.first_link; k < row.last_link; ++k) {
    add_link(links_[k].to, chance * links_[k].chance);
  }
  work_ += row.last_link - row.first_link + 1;
}

/// One more state, an ending, stands for all that is outside.
template <typename Real>
StateGraph PolicySolver<Real>::graph_of(std::span<const std::uint32_t> policy) const {
  StateGraph graph;
  graph.endings.assign(game_.size(), kNotEnded);
  graph.first_edge = {0};
  for (const std::uint32_t option : policy) {
    if (const std::uint32_t source = game_.option(option).source; source == kNoOption) {
      // Stopping is worth 0 whatever the chance of its edge.
      graph.edges.push_back({state_id(game_.size()), slot_id(0)});
    } else {
      for (const Edge& edge : cost_model_.arena.edges(source)) {
        graph.edges.push_back({state_id(game_.place_of(edge.to)), edge.slot});
      }
    }
    graph.first_edge.push_back(graph.edges.size());
  }
  graph.endings.push_back(ending_id(0));
  graph.first_edge.push_back(graph.edges.size());
  return graph;
}

template <typename Real>
PolicyValues PolicySolver<Real>::solve_as_system(std::span<const std::uint32_t> policy,
                                                 std::span<Real> values) {
  const StateGraph graph = graph_of(policy);
  StateMask unknown = states_that_can_end(graph);
  if (std::ranges::count(unknown, 0) > 0) return PolicyValues::kLoops;
  unknown.back() = 0;
  const std::vector<Real> constants(values.begin(), values.end());
  const auto solve_by = [&](Solver solver) {
    LinearSystem system(graph, unknown, {}, {.solver = solver, .stop = cost_model_.options.stop});
    system.factor(cost_model_.weights);
    refine(system, policy, constants, values);
    return system;
  };
  if (iterates_) {
    solve_by(Solver::kBicgstab);
    if (accuracy_.converged) return PolicyValues::kSolved;
    iteration_failed_ = true;
  }
  LinearSystem system = solve_by(Solver::kAuto);
  if (!accuracy_.converged) return PolicyValues::kFailed;
  // Where iterating was needed or will be quick, it saves planning for every further policy.
  iterates_ = accuracy_.solver == Solver::kBicgstab ||
              (!iteration_failed_ && is_short(system, unknown.size()));
  return PolicyValues::kSolved;
}

/// The system works in doubles. Solving it again for what is left over gives further digits.
template <typename Real>
void PolicySolver<Real>::refine(LinearSystem& system, std::span<const std::uint32_t> policy,
                                std::span<const Real> constants, std::span<Real> values) {
  constexpr int kRounds = std::is_same_v<Real, double> ? 1 : 3;
  constexpr double kLeastError = 1e-15;
  constexpr double kEnough = 1e-19;
  std::ranges::fill(values, Real{0});
  std::vector<double> left_over(values.size() + 1);
  std::vector<double> sizes(values.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t state = 0; state < values.size(); ++state) {
      Real left = constants[state] - values[state];
      for (const Link& link : game_.links(policy[state])) left += link.chance * values[link.to];
      left_over[state] = static_cast<double>(left * game_.option(policy[state]).moving);
    }
    const std::vector<double> paid = solve_part(system, left_over, 1);
    const std::vector<double> gained = solve_part(system, left_over, -1);
    double change = 0;
    for (std::size_t state = 0; state < values.size(); ++state) {
      values[state] += paid[state] - gained[state];
      const double size = paid[state] + gained[state];
      if (round == 0) sizes[state] = size;
      if (sizes[state] > 0) change = std::max(change, size / sizes[state]);
    }
    accuracy_ = system.accuracy(0);
    accuracy_.error = change * std::max(accuracy_.error, kLeastError);
    if (!accuracy_.converged || accuracy_.error < kEnough) return;
  }
}

template class PolicySolver<double>;
template class PolicySolver<Quad>;

}  // namespace oddsmith

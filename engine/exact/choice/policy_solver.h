#pragma once

#include <queue>
#include <span>
#include <vector>

#include "exact/choice/subgame.h"
#include "exact/linear_system.h"

namespace oddsmith {

enum class PolicyValues : std::uint8_t {
  kSolved,
  kLoops,  ///< The policy keeps some states in the subgame for ever.
  kFailed
};

/// Finds what a policy of a subgame comes to. A policy serves only once, so no plan is made: states
/// are eliminated in depth-first finishing order, with no subtraction. If that fills in too much, a
/// LinearSystem takes over. Keeps its memory from one subgame to the next.
template <typename Real>
class PolicySolver {
 public:
  /// Both arguments outlive the solver.
  PolicySolver(const CostModel& cost_model, const Subgame<Real>& game)
      : cost_model_(cost_model), game_(game) {}

  /// Call it when the subgame has been read anew.
  void restart();

  /// Turns `values` from what each state's option in `policy` costs into the totals from there.
  PolicyValues solve(std::span<const std::uint32_t> policy, std::span<Real> values);

  /// Of the last solve. Elimination counts as exact.
  const Accuracy& accuracy() const { return accuracy_; }

 private:
  using Link = typename Subgame<Real>::Link;

  /// A state in terms of those that finish later. States go by their rank.
  struct Row {
    Real constant = 0;
    Real exit = 0;
    std::uint32_t first_link = 0;
    std::uint32_t last_link = 0;
    std::uint32_t lowest = ~std::uint32_t{0};
  };

  /// A state on the path of the search, and the links that it has left.
  struct Visit {
    std::uint32_t state = 0;
    const Link* next = nullptr;
    const Link* end = nullptr;
  };

  void order_states(std::span<const std::uint32_t> policy);
  PolicyValues eliminate(std::span<const std::uint32_t> policy, std::span<Real> values);
  bool add_row(std::uint32_t option, Real constant);
  void add_link(std::uint32_t to, Real chance);
  void substitute(std::uint32_t rank, Real chance, Row& into);
  StateGraph graph_of(std::span<const std::uint32_t> policy) const;
  PolicyValues solve_as_system(std::span<const std::uint32_t> policy, std::span<Real> values);
  void refine(LinearSystem& system, std::span<const std::uint32_t> policy,
              std::span<const Real> constants, std::span<Real> values);

  const CostModel& cost_model_;
  const Subgame<Real>& game_;
  bool fills_in_ = false;
  bool iterates_ = false;
  bool iteration_failed_ = false;
  Accuracy accuracy_;
  std::size_t work_ = 0;

  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> ranks_;
  std::vector<Visit> path_;
  std::vector<Row> rows_;
  std::vector<Link> links_;
  // The row being made:
  std::vector<Real> chances_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> earlier_;
  std::vector<std::uint32_t> later_;
};

}  // namespace oddsmith

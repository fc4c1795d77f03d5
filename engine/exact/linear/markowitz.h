#pragma once

#include <cstdint>
#include <stop_token>
#include <utility>
#include <vector>

#include "exact/linear/schedule.h"

namespace oddsmith {

/// What the elimination of one component may cost.
struct FillBudget {
  std::uint64_t multiply_adds = 0;
  std::uint64_t entries = 0;
};

/// Orders a component so that eliminating it makes few new entries: the next state is always the
/// one with the least product of edges in and edges out (Markowitz, 1957).
/// It keeps its memory from one component to the next.
class alignas(64) MarkowitzOrder {
 public:
  explicit MarkowitzOrder(std::stop_token stop) : stop_(std::move(stop)) {}

  /// The block's states in that order, or none if they cannot be eliminated within `budget`.
  std::vector<StateId> find(const Schedule& schedule, const Block& block, const FillBudget& budget);

 private:
  struct Node {
    std::vector<std::uint32_t> successors;
    std::vector<std::uint32_t> predecessors;  ///< Those that are gone stay in the list.
    std::uint32_t live_predecessors = 0;
    bool gone = false;
  };

  void read_edges(const Schedule& schedule, const Block& block);
  std::vector<std::uint32_t> remove_hubs(std::uint32_t size);
  void link(std::uint32_t from, std::uint32_t to);
  void remove(std::uint32_t node);
  void bridge(std::uint32_t from, std::uint32_t over);
  std::uint64_t key(std::uint32_t node) const;
  void queue(std::uint32_t node);
  std::uint32_t cheapest();

  std::stop_token stop_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> seen_;  ///< By node: the last `visit_` that met it.
  std::uint64_t visit_ = 0;
  std::vector<std::uint64_t> heap_;    ///< Keys, some of them out of date.
  std::vector<std::uint64_t> queued_;  ///< By node: its least key in the heap.
  FillBudget spent_;
};

}  // namespace oddsmith

#include "exact/linear/markowitz.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/error.h"

namespace oddsmith {
namespace {

constexpr std::uint64_t kNotQueued = ~std::uint64_t{0};

}  // namespace

std::vector<StateId> MarkowitzOrder::find(const Schedule& schedule, const Block& block,
                                          const FillBudget& budget) {
  read_edges(schedule, block);
  const std::vector<std::uint32_t> hubs = remove_hubs(block.size());
  heap_.clear();
  queued_.assign(block.size(), kNotQueued);
  for (std::uint32_t node = 0; node < block.size(); ++node) queue(node);

  std::vector<StateId> order;
  order.reserve(block.size());
  const auto append = [&](std::uint32_t node) {
    order.push_back(schedule.order[block.first + node]);
  };
  for (std::uint64_t left = block.size() - hubs.size(); left > 0; --left) {
    throw_if_stopped(stop_);
    const std::uint32_t node = cheapest();
    // What is left is all but dense, so its order no longer matters.
    if (left > 64 && (key(node) >> 32) > left * left / 4) {
      if (left * left * left / 3 > budget.multiply_adds) return {};
      break;
    }
    append(node);
    for (const std::uint32_t from : nodes_[node].predecessors) bridge(from, node);
    remove(node);
    for (const std::uint32_t from : nodes_[node].predecessors) queue(from);
    for (const std::uint32_t to : nodes_[node].successors) queue(to);
    if (spent_.multiply_adds > budget.multiply_adds || spent_.entries > budget.entries) return {};
  }
  for (std::uint32_t node = 0; node < block.size(); ++node) {
    if (!nodes_[node].gone) append(node);
  }
  std::ranges::for_each(hubs, append);
  return order;
}

void MarkowitzOrder::read_edges(const Schedule& schedule, const Block& block) {
  spent_ = {};
  nodes_.resize(std::max<std::size_t>(nodes_.size(), block.size()));
  seen_.resize(nodes_.size());
  for (Node& node : std::span(nodes_).first(block.size())) {
    node.successors.clear();
    node.predecessors.clear();
    node.live_predecessors = 0;
    node.gone = false;
  }
  for (std::uint32_t from = 0; from < block.size(); ++from) {
    seen_[from] = ++visit_;
    for (const Edge& edge : schedule.edges_at(block.first + from)) {
      const std::uint32_t to = schedule.target(edge) - block.first;
      if (to < block.size()) link(from, to);
    }
  }
}

// A state with very many successors would be scanned once for each of them. It goes last anyway.
std::vector<std::uint32_t> MarkowitzOrder::remove_hubs(std::uint32_t size) {
  const auto most = static_cast<std::size_t>(10 * std::sqrt(size));
  std::vector<std::uint32_t> hubs;
  for (std::uint32_t node = 0; node < size; ++node) {
    if (nodes_[node].successors.size() <= most) continue;
    hubs.push_back(node);
    remove(node);
  }
  if (hubs.empty()) return hubs;
  for (Node& node : std::span(nodes_).first(size)) {
    std::erase_if(node.successors, [&](std::uint32_t to) { return nodes_[to].gone; });
  }
  return hubs;
}

void MarkowitzOrder::link(std::uint32_t from, std::uint32_t to) {
  if (seen_[to] == visit_) return;
  seen_[to] = visit_;
  nodes_[from].successors.push_back(to);
  nodes_[to].predecessors.push_back(from);
  ++nodes_[to].live_predecessors;
  ++spent_.entries;
}

void MarkowitzOrder::remove(std::uint32_t node) {
  nodes_[node].gone = true;
  for (const std::uint32_t to : nodes_[node].successors) --nodes_[to].live_predecessors;
}

void MarkowitzOrder::bridge(std::uint32_t from, std::uint32_t over) {
  if (nodes_[from].gone) return;
  std::vector<std::uint32_t>& successors = nodes_[from].successors;
  *std::ranges::find(successors, over) = successors.back();
  successors.pop_back();
  const std::uint64_t visit = ++visit_;
  seen_[from] = visit;
  for (const std::uint32_t to : successors) seen_[to] = visit;
  for (const std::uint32_t to : nodes_[over].successors) link(from, to);
  // The scan is charged too, at a discount, so that the budget bounds the time of planning.
  spent_.multiply_adds += std::max(nodes_[over].successors.size(), successors.size() / 4);
}

std::uint64_t MarkowitzOrder::key(std::uint32_t node) const {
  const std::uint64_t cost = nodes_[node].live_predecessors * nodes_[node].successors.size();
  return std::min<std::uint64_t>(cost, 0xffff'fffe) << 32 | node;
}

// A cost that has risen is left as it stands in the heap, until it comes to the top.
void MarkowitzOrder::queue(std::uint32_t node) {
  if (nodes_[node].gone || key(node) >= queued_[node]) return;
  queued_[node] = key(node);
  heap_.push_back(queued_[node]);
  std::ranges::push_heap(heap_, std::greater());
}

std::uint32_t MarkowitzOrder::cheapest() {
  while (true) {
    std::ranges::pop_heap(heap_, std::greater());
    const std::uint64_t top = heap_.back();
    heap_.pop_back();
    const auto node = static_cast<std::uint32_t>(top);
    if (nodes_[node].gone || top != queued_[node]) continue;
    if (top == key(node)) return node;
    queued_[node] = kNotQueued;
    queue(node);
  }
}

}  // namespace oddsmith

#include "exact/totals/edge_sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/totals/edge_sums_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exact/linear/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oddsmith::HWY_NAMESPACE {
namespace {

template <std::size_t kWidth>
void sum_edges_of(const StateGraph& graph, const StateMask& among, const EdgeTerms terms,
                  double* sums) {
  using P = Pack<kWidth>;
  for (std::size_t state = 0; state < among.size(); ++state) {
    const auto edges = among[state] != 0 ? graph.edges_of(state_id(state)) : std::span<Edge>();
    P sum = P::all(0);
    if (!terms.constant.empty()) {
      for (const Edge edge : edges) sum += P::load(terms.constant.data(), index(edge.slot));
    }
    if (!terms.factor.empty()) {
      for (const Edge edge : edges) {
        sum += P::load(terms.factor.data(), index(edge.slot)) *
               P::load(terms.next.data(), index(edge.to));
      }
    }
    sum.store(sums, state);
  }
}

}  // namespace

void sum_edges_kernel(const StateGraph& graph, const StateMask& among, const EdgeTerms& terms,
                      double* sums) {
  (terms.lanes == 1 ? sum_edges_of<1> : sum_edges_of<kLanes>)(graph, among, terms, sums);
}

}  // namespace oddsmith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith {

HWY_EXPORT(sum_edges_kernel);

void sum_edges(const StateGraph& graph, const StateMask& among, const EdgeTerms& terms,
               LaneVector& sums) {
  sums.resize(graph.state_count() * terms.lanes);
  HWY_DYNAMIC_DISPATCH(sum_edges_kernel)(graph, among, terms, sums.data());
}

}  // namespace oddsmith
#endif

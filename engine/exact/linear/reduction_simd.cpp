#include <algorithm>

#include "exact/linear/elimination.h"
#include "exact/linear/reduction.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/linear/reduction_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exact/linear/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oddsmith::HWY_NAMESPACE {
namespace {

// The columns of a row.
constexpr std::size_t kConstant = 0;
constexpr std::size_t kEnded = 1;
constexpr std::size_t kFirstAnchor = 2;

constexpr std::size_t kPackWidth = 16;
using P = Pack<kPackWidth>;

/// Rows of `packs` packs each.
struct PackedRows {
  double* numbers;
  std::size_t packs;

  double* operator[](std::size_t state) const { return numbers + state * packs * kPackWidth; }
  HWY_INLINE void set(std::size_t state, std::size_t column, double value) const {
    for (std::size_t pack = 0; pack < packs; ++pack) P::all(0).store((*this)[state], pack);
    (*this)[state][column] = value;
  }
  HWY_INLINE void divide(std::size_t state, double by) const {
    double* const row = (*this)[state];
    const P factor = P::all(1 / by);
    for (std::size_t pack = 0; pack < packs; ++pack) (P::load(row, pack) * factor).store(row, pack);
  }
};

/// An edge to a lower state reads that anchor's first row, which is not yet overwritten.
HWY_INLINE bool sweep(const StateGraph& graph, std::span<const std::uint32_t> states,
                      const double* chances, const double* gains, const PackedRows rows) {
  static constexpr double kUnit[2 * kPackWidth] = {1};
  const Edge* const edges = graph.edges.data();
  const std::uint32_t* const first_edge = graph.first_edge.data();
  for (std::size_t left = states.size(); left-- > 0;) {
    const std::size_t state = states[left];
    const Edge* const first = edges + first_edge[state];
    const Edge* const last = edges + first_edge[state + 1];
    bool loops = false;
    for (std::size_t pack = 0; pack < rows.packs; ++pack) {
      P sum = P::all(gains[state]) * P::load(kUnit, pack == 0 ? 0 : 1);
      // The first edge tends to lead to the row just written, so it comes last.
      for (const Edge* edge = last; edge-- != first;) {
        if (HWY_UNLIKELY(index(edge->to) == state)) {
          loops = true;
        } else {
          sum += P::all(chances[index(edge->slot)]) * P::load(rows[index(edge->to)], pack);
        }
      }
      sum.store(rows[state], pack);
    }
    if (!loops) continue;
    double leaving = 0;
    for (const Edge* edge = first; edge != last; ++edge) {
      if (index(edge->to) != state) leaving += chances[index(edge->slot)];
    }
    if (leaving < kLeastPivot) return false;
    rows.divide(state, leaving);
  }
  return true;
}

/// The columns of anchors that are already eliminated fill with numbers that nothing reads.
HWY_INLINE bool eliminate_anchors(std::span<const std::uint32_t> anchors, const PackedRows rows) {
  for (std::size_t a = 0; a < anchors.size(); ++a) {
    const double* const row = rows[anchors[a]];
    double pivot = row[kEnded];
    for (std::size_t b = a + 1; b < anchors.size(); ++b) pivot += row[kFirstAnchor + b];
    if (!(pivot >= kLeastPivot)) return false;
    rows.divide(anchors[a], pivot);
    for (std::size_t b = a + 1; b < anchors.size(); ++b) {
      double* const later = rows[anchors[b]];
      const P chance = P::all(later[kFirstAnchor + a]);
      for (std::size_t pack = 0; pack < rows.packs; ++pack) {
        (chance * P::load(row, pack)).add_to(later, pack);
      }
    }
  }
  return true;
}

HWY_INLINE bool reduce(const ReductionTask& task, const PackedRows rows) {
  const auto [graph, states, anchors, chances, gains, values] = task;
  for (std::size_t a = 0; a < anchors.size(); ++a) rows.set(anchors[a], kFirstAnchor + a, 1);
  if (!sweep(*graph, states, chances, gains, rows) || !eliminate_anchors(anchors, rows))
    return false;
  for (std::size_t a = anchors.size(); a-- > 0;) {
    const double* const row = rows[anchors[a]];
    double value = row[kConstant];
    for (std::size_t b = anchors.size() - 1; b > a; --b) value += row[kFirstAnchor + b] * values[b];
    values[a] = value;
    rows.set(anchors[a], kConstant, value);
  }
  return true;
}

}  // namespace

bool reduce_kernel(const ReductionTask& task, double* numbers, std::size_t width) {
  // With the usual width known, the loops over packs vanish.
  if (width == kPackWidth) return reduce(task, {numbers, 1});
  return reduce(task, {numbers, width / kPackWidth});
}

}  // namespace oddsmith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith {
namespace {

using HWY_NAMESPACE::kConstant, HWY_NAMESPACE::kEnded, HWY_NAMESPACE::kFirstAnchor;
using HWY_NAMESPACE::kPackWidth;

/// Beyond these, planning an elimination is quicker or takes less memory.
constexpr std::size_t kMaxWidth = 6 * kPackWidth;
constexpr std::size_t kMaxNumbers = std::size_t{1} << 21;

}  // namespace

HWY_EXPORT(reduce_kernel);

bool Reduction::prepare(const StateGraph& graph) {
  if (graph.state_count() > kMaxNumbers / kPackWidth) return false;
  graph_ = &graph;
  list_states();
  width_ = (kFirstAnchor + anchors_.size() + kPackWidth - 1) / kPackWidth * kPackWidth;
  if (width_ > kMaxWidth || graph.state_count() * width_ > kMaxNumbers) return false;
  anchor_values_.resize(anchors_.size());
  rows_.resize(std::max(rows_.size(), graph.state_count() * width_));
  for (const std::size_t state : ended_) {
    std::fill_n(&rows_[state * width_], width_, 0);
    rows_[state * width_ + kEnded] = 1;
  }
  return true;
}

void Reduction::list_states() {
  const StateGraph& graph = *graph_;
  const std::uint32_t count = graph.state_count();
  source_bound_.assign(count, 0);
  std::uint32_t* const source_bound = source_bound_.data();
  source_bound[index(graph.start)] = 1;
  const Edge* edge = graph.edges.data();
  for (std::uint32_t bound = 1; bound <= count; ++bound) {
    const Edge* const last = graph.edges.data() + graph.first_edge[bound];
    for (; edge != last; ++edge) source_bound[index(edge->to)] = bound;
  }

  ended_.clear();
  swept_.resize(count);
  anchors_.resize(count);
  std::size_t swept_count = 0;
  std::size_t anchor_count = 0;
  for (std::uint32_t state = 0; state < count; ++state) {
    if (graph.has_ended(state_id(state))) {
      ended_.emplace_back() = state;
      continue;
    }
    // Without a branch, since no predictor could guess where these fall.
    swept_[swept_count] = anchors_[anchor_count] = state;
    swept_count += source_bound[state] > 0 ? 1 : 0;
    anchor_count += source_bound[state] > state + 1 ? 1 : 0;
  }
  swept_.resize(swept_count);
  anchors_.resize(anchor_count);
}

bool Reduction::solve(const double* chances, const double* gains) {
  const ReductionTask task{graph_, swept_, anchors_, chances, gains, anchor_values_.data()};
  return HWY_DYNAMIC_DISPATCH(reduce_kernel)(task, rows_.data(), width_);
}

double Reduction::value(StateId state) const {
  const double* const row = &rows_[index(state) * width_];
  double value = row[kConstant];
  for (std::size_t a = 0; a < anchors_.size(); ++a)
    value += row[kFirstAnchor + a] * anchor_values_[a];
  return value;
}

// Each rounding changes one row of an equivalent system, and so each x by twice its share.
double Reduction::error() const {
  const std::size_t anchors = anchors_.size() + 2;
  const std::size_t roundings =
      2 * (graph_->edges.size() + graph_->state_count()) + anchors * anchors * anchors;
  return static_cast<double>(roundings) * kEpsilon;
}

}  // namespace oddsmith
#endif

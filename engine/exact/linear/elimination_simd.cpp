#include <algorithm>
#include <limits>

#include "base/error.h"
#include "exact/linear/elimination.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/linear/elimination_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exact/linear/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oddsmith::HWY_NAMESPACE {
namespace {

/// One eliminated block's part of the schedule and the factors, as plain pointers: these stay in
/// registers across vector stores, which may alias anything.
struct BlockRows {
  BlockRows(const Schedule& schedule, const Block& block, Factors& factors, std::size_t lanes)
      : first(block.first),
        size(block.size()),
        states(schedule.order.data() + block.first),
        bounds(schedule.fill.bounds.data() + 2 * std::size_t{block.number}),
        columns(schedule.fill.columns.data()),
        entries(factors.entries.data()),
        inverse_pivots(factors.inverse_pivots.data() + block.number * lanes) {}

  std::size_t lower(std::size_t row) const { return bounds[2 * row]; }
  std::size_t upper(std::size_t row) const { return bounds[2 * row + 1]; }
  std::size_t end(std::size_t row) const { return bounds[2 * row + 2]; }
  std::size_t state_of(std::size_t entry) const { return index(states[columns[entry]]); }

  std::uint32_t first;
  std::uint32_t size;
  const StateId* states;
  const std::uint32_t* bounds;
  const std::uint32_t* columns;
  double* entries;
  double* inverse_pivots;
};

/// 0, or NaN for a pivot under kLeastPivot: the product then overflows, and is multiplied by 0.
template <typename P>
HWY_INLINE P fault_of(const P& inverse_pivot) {
  return inverse_pivot * P::all(std::numeric_limits<double>::max() * kLeastPivot) * P::all(0);
}

template <std::size_t kWidth>
void eliminate_block(const Schedule& schedule, const BlockRows rows, const double* chances,
                     Factors& factors, const std::stop_token& stop) {
  using P = Pack<kWidth>;
  double* const work = factors.row.data();
  double* const exits = factors.exits.data();
  const P zero = P::all(0);
  for (std::uint32_t row = 0; row < rows.size; ++row) {
    if (row % 64 == 63) throw_if_stopped(stop);
    P exit = zero;
    for (const Edge edge : schedule.edges_at(rows.first + row)) {
      const std::uint32_t column = schedule.target(edge) - rows.first;
      if (column < rows.size) {
        P::load(chances, index(edge.slot)).add_to(work, column);
      } else {
        exit += P::load(chances, index(edge.slot));
      }
    }
    const std::size_t upper = rows.upper(row);
    const std::size_t end = rows.end(row);
    for (std::size_t entry = rows.lower(row); entry < upper; ++entry) {
      const std::size_t earlier = rows.columns[entry];
      const P chance = P::load(work, earlier);
      zero.store(work, earlier);
      chance.store(rows.entries, entry);
      exit += chance * P::load(exits, earlier);
      for (std::size_t on = rows.upper(earlier), last = rows.end(earlier); on < last; ++on) {
        (chance * P::load(rows.entries, on)).add_to(work, rows.columns[on]);
      }
    }
    zero.store(work, row);
    P pivot = exit;
    for (std::size_t entry = upper; entry < end; ++entry) {
      pivot += P::load(work, rows.columns[entry]);
    }
    const P inverse = P::all(1) / pivot;
    inverse.store(rows.inverse_pivots, row);
    (exit * inverse).store(exits, row);
    for (std::size_t entry = upper; entry < end; ++entry) {
      const std::size_t later = rows.columns[entry];
      (P::load(work, later) * inverse).store(rows.entries, entry);
      zero.store(work, later);
    }
    fault_of(inverse).add_to(factors.faults.data(), 0);
  }
}

template <std::size_t kWidth>
class Substitution {
  using P = Pack<kWidth>;

 public:
  Substitution(const Schedule& schedule, const Weights& weights, Factors& factors, double* values)
      : schedule_(schedule), chances_(weights.chances()), factors_(factors), values_(values) {}

  HWY_INLINE void along_edges(const Block& block) const {
    if (block.kind == Block::Kind::kAcyclic) {
      for (std::uint32_t at = block.first; at < block.last; ++at) {
        const std::size_t state = index(schedule_.order[at]);
        settle(state, (P::load(values_, state) + inflow(at, at)) / leaving(at));
      }
      return;
    }
    const BlockRows rows(schedule_, block, factors_, kWidth);
    for (std::uint32_t row = 0; row < rows.size; ++row) {
      const std::size_t state = index(rows.states[row]);
      P sum = P::load(values_, state);
      if (schedule_.fill.leads_back[block.number + row])
        sum += inflow(rows.first + row, rows.first);
      sum += gather(rows, rows.lower(row), rows.upper(row));
      (sum * P::load(rows.inverse_pivots, row)).store(values_, state);
    }
    for (std::uint32_t row = rows.size; row-- > 0;) {
      const std::size_t state = index(rows.states[row]);
      settle(state, P::load(values_, state) + gather(rows, rows.upper(row), rows.end(row)));
    }
  }

  HWY_INLINE void transposed(const Block& block) const {
    if (block.kind == Block::Kind::kAcyclic) {
      for (std::uint32_t at = block.last; at-- > block.first;) {
        const std::size_t state = index(schedule_.order[at]);
        const P visits = P::load(values_, state) / leaving(at);
        settle(state, visits);
        outflow(at, at, visits);
      }
      return;
    }
    const BlockRows rows(schedule_, block, factors_, kWidth);
    for (std::uint32_t row = 0; row < rows.size; ++row) {
      scatter(rows, rows.upper(row), rows.end(row), P::load(values_, index(rows.states[row])));
    }
    for (std::uint32_t row = rows.size; row-- > 0;) {
      const std::size_t state = index(rows.states[row]);
      const P visits = P::load(values_, state) * P::load(rows.inverse_pivots, row);
      settle(state, visits);
      scatter(rows, rows.lower(row), rows.upper(row), visits);
      if (schedule_.fill.leads_back[block.number + row])
        outflow(rows.first + row, rows.first, visits);
    }
  }

 private:
  HWY_INLINE void settle(std::size_t state, const P& value) const {
    value.store(values_, state);
    (value * P::all(0)).add_to(factors_.faults.data(), 0);
  }

  HWY_INLINE P leaving(std::uint32_t at) const {
    P sum = P::all(0);
    for (const Edge edge : schedule_.edges_at(at)) {
      if (schedule_.target(edge) != at) sum += P::load(chances_, index(edge.slot));
    }
    return sum;
  }

  /// Over the edges from position `at` to positions before `bound`.
  HWY_INLINE P inflow(std::uint32_t at, std::uint32_t bound) const {
    P sum = P::all(0);
    for (const Edge edge : schedule_.edges_at(at)) {
      if (schedule_.target(edge) >= bound) continue;
      sum += P::load(chances_, index(edge.slot)) * P::load(values_, index(edge.to));
    }
    return sum;
  }

  HWY_INLINE void outflow(std::uint32_t at, std::uint32_t bound, const P& visits) const {
    for (const Edge edge : schedule_.edges_at(at)) {
      if (schedule_.target(edge) >= bound) continue;
      (P::load(chances_, index(edge.slot)) * visits).add_to(values_, index(edge.to));
    }
  }

  HWY_INLINE P gather(const BlockRows& rows, std::size_t entry, std::size_t end) const {
    P sum = P::all(0);
    for (; entry < end; ++entry) {
      sum += P::load(rows.entries, entry) * P::load(values_, rows.state_of(entry));
    }
    return sum;
  }

  HWY_INLINE void scatter(const BlockRows& rows, std::size_t entry, std::size_t end,
                          const P& value) const {
    for (; entry < end; ++entry) {
      (P::load(rows.entries, entry) * value).add_to(values_, rows.state_of(entry));
    }
  }

  const Schedule& schedule_;
  const double* chances_;
  Factors& factors_;
  double* values_;
};

template <std::size_t kWidth>
void substitute_blocks(const Substitution<kWidth> substitution, std::span<const Block> blocks,
                       Direction direction) {
  if (direction == Direction::kAlongEdges) {
    for (const Block& block : blocks) substitution.along_edges(block);
  } else {
    for (std::size_t b = blocks.size(); b-- > 0;) substitution.transposed(blocks[b]);
  }
}

}  // namespace

void eliminate_unrolled(const FillPattern& fill, Factors& factors) {
  using P = Pack<kLanes>;
  double* const pool = factors.entries.data();
  double* const exits = pool + factors.unrolled->first_exit * kLanes;
  double* const inverse_pivots = factors.inverse_pivots.data();
  const UnrolledElimination::Product* const products = factors.unrolled->products.data();
  const std::uint32_t* end = factors.unrolled->ends.data();
  const UnrolledElimination::Product* product = products;
  const auto next_sum = [&]() HWY_ATTR {
    P sum = P::all(0);
    for (const UnrolledElimination::Product* const last = products + *end++; product != last;
         ++product) {
      sum += P::load(pool, product->left) * P::load(pool, product->right);
    }
    return sum;
  };
  P faults = P::all(0);
  const std::uint32_t* bounds = fill.bounds.data();
  for (std::size_t row = 0, rows = fill.rows(); row < rows; ++row, bounds += 2) {
    const std::size_t upper = bounds[1];
    const std::size_t last = bounds[2];
    for (std::size_t entry = bounds[0]; entry < upper; ++entry) next_sum().store(pool, entry);
    const P exit = next_sum();
    P pivot = exit;
    for (std::size_t entry = upper; entry < last; ++entry) {
      const P chance = next_sum();
      chance.store(pool, entry);
      pivot += chance;
    }
    const P inverse = P::all(1) / pivot;
    inverse.store(inverse_pivots, row);
    (exit * inverse).store(exits, row);
    for (std::size_t entry = upper; entry < last; ++entry) {
      (P::load(pool, entry) * inverse).store(pool, entry);
    }
    faults += fault_of(inverse);
  }
  faults.store(factors.faults.data(), 0);
}

void eliminate_kernel(const Schedule& schedule, const Weights& weights, Factors& factors,
                      const std::stop_token& stop) {
  const auto kernel = weights.lanes() == 1 ? eliminate_block<1> : eliminate_block<kLanes>;
  for (const Block& block : schedule.blocks) {
    if (block.kind != Block::Kind::kEliminated) continue;
    kernel(schedule, {schedule, block, factors, weights.lanes()}, weights.chances(), factors, stop);
  }
}

void substitute_kernel(const Schedule& schedule, std::span<const Block> blocks,
                       const Weights& weights, Factors& factors, Direction direction,
                       double* values) {
  if (weights.lanes() == 1) {
    substitute_blocks<1>({schedule, weights, factors, values}, blocks, direction);
  } else {
    substitute_blocks<kLanes>({schedule, weights, factors, values}, blocks, direction);
  }
}

}  // namespace oddsmith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith {

HWY_EXPORT(eliminate_unrolled);
HWY_EXPORT(eliminate_kernel);
HWY_EXPORT(substitute_kernel);

void eliminate(const Schedule& schedule, const Weights& weights, Factors& factors,
               const std::stop_token& stop) {
  const std::size_t lanes = weights.lanes();
  factors.inverse_pivots.resize(schedule.fill.rows() * lanes);
  if (lanes == kLanes && UnrolledElimination::suits(schedule)) {
    if (!factors.unrolled) factors.unrolled.emplace(schedule);
    const std::size_t one = factors.unrolled->one;
    factors.entries.resize((one + 1 + weights.slot_count()) * lanes);
    std::copy_n(weights.chances(), weights.slot_count() * lanes,
                std::fill_n(&factors.entries[one * lanes], lanes, 1));
    return HWY_DYNAMIC_DISPATCH(eliminate_unrolled)(schedule.fill, factors);
  }
  factors.entries.resize(schedule.fill.columns.size() * lanes);
  factors.exits.resize(schedule.widest_eliminated * lanes);
  factors.row.assign(schedule.widest_eliminated * lanes, 0);
  factors.faults = {};
  HWY_DYNAMIC_DISPATCH(eliminate_kernel)(schedule, weights, factors, stop);
}

void substitute(const Schedule& schedule, std::span<const Block> blocks, const Weights& weights,
                Factors& factors, Direction direction, std::span<double> values) {
  CHECK(values.size() >= schedule.position.size() * weights.lanes());
  const auto kernel = HWY_DYNAMIC_DISPATCH(substitute_kernel);
  kernel(schedule, blocks, weights, factors, direction, values.data());
}

}  // namespace oddsmith
#endif

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "exact/distribution/stencil.h"

namespace oddsmith::distribution {

/// The most terms in a row for which the chances are kept in registers.
inline constexpr std::size_t kMostAlikeTerms = 12;

/// One step of a recurrence over a ring of layers, a cell for each state in each. A row sets a cell
/// of the newest layer to a sum of chances times other cells.
struct StepTable {
  struct Term {
    std::int32_t cell;  ///< Counted from the start of the newest layer, so earlier ones are < 0.
    std::uint32_t slot;
  };

  std::size_t layers = 0;
  std::size_t cells = 0;               ///< In a layer.
  std::vector<std::uint32_t> targets;  ///< By row.
  std::vector<std::uint32_t> first_term;
  std::vector<Term> terms;

  /// If every row reads the layer before with the same slots, there are no `terms`, but those
  /// slots and, by row and slot, the cells of that layer.
  std::vector<std::uint32_t> alike_slots;
  std::vector<std::uint32_t> alike_cells;
  std::vector<std::uint32_t> alike_offsets;  ///< The same times kLanes, which saves a shift a term.

  /// Such rows for a single point, if it is less work. Detours lead to cells, and only the
  /// irregular states are rows. A step writes over the cells of states that do not move.
  std::optional<Stencil> stencil;
  std::vector<std::uint32_t> irregular_cells;  ///< As `alike_cells`.

  std::span<const Term> row(std::size_t row) const {
    return {terms.data() + first_term[row], terms.data() + first_term[row + 1]};
  }
};

/// Fills the layer `newest`. Cells and slots have `lanes` numbers: 1 or kLanes. The bits are the
/// same in any lane and on any instruction set.
void step(const StepTable& table, std::size_t lanes, const double* chances, double* ring,
          std::size_t newest);
void step(const StepTable& table, std::size_t lanes, const float* chances, float* ring,
          std::size_t newest);

/// `after[i]` = the sum of each tap's chance times `before[i + offset]`, for i under `count`.
void convolve(std::span<const Stencil::Tap> taps, const double* chances, const double* before,
              double* after, std::size_t count);

/// `sums[i] += factor * values[i]`
void add_multiple(double factor, std::span<const double> values, double* sums);

}  // namespace oddsmith::distribution

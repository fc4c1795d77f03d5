#pragma once

#include <functional>
#include <optional>

#include "exact/distribution/absorption.h"
#include "exact/distribution/banded_chain.h"
#include "exact/distribution/curve.h"
#include "exact/distribution/quantile_screen.h"

namespace oddsmith::distribution {

/// Finds the curves of one counter for the points of a shape, by whichever method costs least.
/// The choice for a point rests on that point alone.
class CurveFinder {
 public:
  /// `absorption` outlives this. `weights` are those of any point of the shape.
  CurveFinder(const AbsorptionProbabilities& absorption, const Weights& weights,
              std::size_t counter);

  /// Settles each query as far as the budgets allow, and hands it over with its curve sealed.
  void find(const Weights& weights, std::span<DistributionQuery> queries,
            const std::function<void(const DistributionQuery&)>& take);

  /// What a move costs at this point, if all cost the same and a screen can serve; or else 0.
  double screened_cost(const Weights& weights, std::size_t lane) const;
  /// `lane` has such a cost.
  QuantileScreen& screen(const Weights& weights, std::size_t lane);

 private:
  bool is_large() const;
  bool can_step(const Costs& costs, std::size_t lanes) const;
  const StepTable& table_for(const Costs& costs);
  /// The steps backwards that the budget allows, or fewer if squaring then costs less.
  double most_steps(const DistributionQuery& asked);
  /// Returns whether stepping on alone would be of no use.
  bool step_together(const Weights& weights, std::span<DistributionQuery> queries);
  void find_alone(const Weights& point, bool stepped, DistributionQuery& asked);
  void try_narrow(const Weights& point, DistributionQuery& asked);
  void try_backward(const Weights& point, DistributionQuery& asked);
  void try_squaring(const Weights& point, DistributionQuery& asked);
  void try_forward(const Weights& point, double widest, DistributionQuery& asked);

  const AbsorptionProbabilities& absorption_;
  std::size_t counter_;
  FreeMoves free_;
  std::optional<Costs> table_costs_;
  StepTable table_;
  std::optional<BandedChain> band_;
  std::optional<QuantileScreen> screen_;
};

}  // namespace oddsmith::distribution

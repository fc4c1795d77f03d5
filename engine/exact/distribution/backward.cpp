#include "exact/distribution/backward.h"

#include <cmath>

#include "base/error.h"
#include "exact/distribution/limits.h"

namespace oddsmith::distribution {
namespace {

/// The steps between two looks at the curves: an eighth of those taken, within these.
constexpr std::size_t kFewestBetweenLooks = 32;
constexpr std::size_t kMostBetweenLooks = 256;

/// Of the states, over the layers that later steps read.
struct GraphStatistics {
  double least_odds = kInfinity;
  double most_odds = 0;
  double most_exactly = 0;
};

class Stepper {
 public:
  Stepper(const StepTable& table, FreeMoves& free, const AbsorptionProbabilities& absorption,
          const Weights& weights, std::span<DistributionQuery> queries)
      : table_(table),
        free_(free),
        cycles_(free.cycles()),
        absorption_(absorption),
        weights_(weights),
        queries_(queries),
        exactly_(table, weights.lanes()),
        later_(table, weights.lanes()) {
    if (cycles_ != nullptr) cycles_->factor(weights);
    for (std::size_t age = 0; age < window(); ++age) {
      std::ranges::fill(later_.ended(age), 1);
      for (const std::uint32_t state : table.targets) {
        for (const DistributionQuery& asked : queries) {
          later_.cell(state, age)[lane_of(asked)] = absorption.finish(state_id(state), asked.lane);
        }
      }
    }
  }

  void run(double most_steps) {
    while (static_cast<double>(steps_) < most_steps && !is_spent() &&
           !std::ranges::all_of(queries_, &DistributionQuery::settled)) {
      const std::size_t count =
          std::max(window(), std::clamp(steps_ / 8, kFewestBetweenLooks, kMostBetweenLooks));
      for (std::size_t i = 0; i < count && !is_spent(); ++i) advance();
      exactly_.flush();
      later_.flush();
      for (DistributionQuery& asked : queries_) {
        if (!asked.settled) look(asked);
      }
    }
  }

 private:
  /// Only large graphs need iterations, and their points come alone.
  bool is_spent() const {
    return weights_.lanes() == 1 && free_.work_of_iterations() > kBackwardBudget;
  }
  std::size_t window() const { return table_.layers - 1; }
  std::size_t start() const { return index(absorption_.graph().start); }
  std::size_t lane_of(const DistributionQuery& asked) const {
    return weights_.lanes() == 1 ? 0 : asked.lane;
  }

  void advance() {
    throw_if_stopped(absorption_.stop());
    exactly_.advance(weights_.chances(), steps_ == 0 ? 1 : 0);
    later_.advance(weights_.chances(), 0);
    if (cycles_ != nullptr) {
      cycles_->solve(exactly_.states());
      cycles_->solve(later_.states());
    }
    const std::span<const double> chances = exactly_.cell(start());
    for (DistributionQuery& asked : queries_) {
      if (asked.settled) continue;
      asked.curve.add(static_cast<double>(steps_), chances[lane_of(asked)]);
    }
    ++steps_;
  }

  /// A state that games leave for good, such as the last cell of a board, keeps odds of its own,
  /// but fades. If x bounds such states' chances now, then k steps on they add to the start's
  /// chances at most x times its `later` at step k. Returns the x for which that is one rounding.
  double faded(const DistributionQuery& asked, double odds) const {
    const double decay = static_cast<double>(steps_ + window()) * std::log1p(odds);
    return kRoundoff * odds * std::exp(-decay) * asked.curve.rest().chance / asked.curve.finish();
  }

  GraphStatistics survey(const DistributionQuery& asked, double faded) {
    const std::size_t lane = lane_of(asked);
    GraphStatistics survey;
    for (std::size_t age = 0; age < window(); ++age) {
      const double* exactly = &exactly_.cell(0, age)[lane];
      const double* later = &later_.cell(0, age)[lane];
      for (const std::uint32_t state : table_.targets) {
        const std::size_t cell = state * weights_.lanes();
        survey.most_exactly = std::max(survey.most_exactly, exactly[cell]);
        const double finish = absorption_.finish(state_id(state), asked.lane);
        if (exactly[cell] + later[cell] <= faded * finish) continue;
        const double odds = exactly[cell] / later[cell];
        survey.least_odds = std::min(survey.least_odds, odds);
        survey.most_odds = std::max(survey.most_odds, odds);
      }
    }
    return survey;
  }

  void look(DistributionQuery& asked) {
    const std::size_t lane = lane_of(asked);
    if (cycles_ != nullptr) asked.accuracy = cycles_->accuracy(lane);
    const double later = later_.cell(start())[lane];
    const double error = kRoundoff * 4 * static_cast<double>(steps_);
    Curve::Rest rest{.after = static_cast<double>(steps_ - 1), .chance = later, .ceiling = later};
    asked.curve.set_rest(rest, error);
    asked.settled = asked.needs.are_met_by(asked.curve);
    // The states that have ended are a source while the total 0 is in the window.
    if (asked.settled || steps_ <= window()) return;

    const double odds = exactly_.cell(start())[lane] / later;
    const GraphStatistics found = survey(asked, faded(asked, odds));
    rest.ceiling = found.most_exactly;
    asked.curve.set_rest(rest, error);
    asked.settled = asked.needs.are_met_by(asked.curve);
    if (asked.settled || found.least_odds == 0 || std::isinf(found.most_odds)) return;

    const bool geometric = found.most_odds - found.least_odds <= error * found.least_odds;
    if (!geometric && !bounds_are_enough(asked, found)) return;
    rest.odds = odds;
    asked.curve.set_rest(rest, error);
    asked.settled = true;
  }

  /// Whether only quantiles are left, and both bounds on the tail give the same ones.
  static bool bounds_are_enough(const DistributionQuery& asked, const GraphStatistics& found) {
    const Curve& curve = asked.curve;
    return asked.needs.are_met_but_for_quantiles(curve) &&
           std::ranges::all_of(asked.needs.quantiles, [&](double later) {
             return curve.steps_until(later, found.least_odds) ==
                    curve.steps_until(later, found.most_odds);
           });
  }

  const StepTable& table_;
  const FreeMoves& free_;
  LinearSystem* cycles_;
  const AbsorptionProbabilities& absorption_;
  const Weights& weights_;
  std::span<DistributionQuery> queries_;
  Ring<double> exactly_;
  Ring<double> later_;
  std::size_t steps_ = 0;
};

}  // namespace

void step_backward(const StepTable& table, FreeMoves& free,
                   const AbsorptionProbabilities& absorption, const Weights& weights,
                   double most_steps, std::span<DistributionQuery> queries) {
  Stepper(table, free, absorption, weights, queries).run(most_steps);
}

}  // namespace oddsmith::distribution

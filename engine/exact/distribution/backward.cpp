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
struct Survey {
  double least_odds = kInfinity;
  double most_odds = 0;
  double most_exactly = 0;
};

class Stepper {
 public:
  Stepper(const StepTable& table, FreeMoves& free, const Prospects& prospects,
          const Weights& weights, std::span<Inquiry> inquiries)
      : table_(table),
        free_(free),
        cycles_(free.cycles()),
        prospects_(prospects),
        weights_(weights),
        inquiries_(inquiries),
        exactly_(table, weights.lanes()),
        later_(table, weights.lanes()) {
    if (cycles_ != nullptr) cycles_->factor(weights);
    for (std::size_t age = 0; age < window(); ++age) {
      std::ranges::fill(later_.ended(age), 1);
      for (const std::uint32_t state : table.targets) {
        for (const Inquiry& inquiry : inquiries) {
          later_.cell(state, age)[lane_of(inquiry)] =
              prospects.finish(state_id(state), inquiry.lane);
        }
      }
    }
  }

  void run(double most_steps) {
    while (static_cast<double>(steps_) < most_steps && !is_spent() &&
           !std::ranges::all_of(inquiries_, &Inquiry::settled)) {
      const std::size_t count =
          std::max(window(), std::clamp(steps_ / 8, kFewestBetweenLooks, kMostBetweenLooks));
      for (std::size_t i = 0; i < count && !is_spent(); ++i) advance();
      exactly_.flush();
      later_.flush();
      for (Inquiry& inquiry : inquiries_) {
        if (!inquiry.settled) look(inquiry);
      }
    }
  }

 private:
  /// Only large graphs need iterations, and their points come alone.
  bool is_spent() const {
    return weights_.lanes() == 1 && free_.work_of_iterations() > kBackwardBudget;
  }
  std::size_t window() const { return table_.layers - 1; }
  std::size_t start() const { return index(prospects_.graph().start); }
  std::size_t lane_of(const Inquiry& inquiry) const {
    return weights_.lanes() == 1 ? 0 : inquiry.lane;
  }

  void advance() {
    throw_if_stopped(prospects_.stop());
    exactly_.advance(weights_.chances(), steps_ == 0 ? 1 : 0);
    later_.advance(weights_.chances(), 0);
    if (cycles_ != nullptr) {
      cycles_->solve(exactly_.states());
      cycles_->solve(later_.states());
    }
    const std::span<const double> chances = exactly_.cell(start());
    for (Inquiry& inquiry : inquiries_) {
      if (inquiry.settled) continue;
      inquiry.curve.add(static_cast<double>(steps_), chances[lane_of(inquiry)]);
    }
    ++steps_;
  }

  /// A state that games leave for good, such as the last cell of a board, keeps odds of its own,
  /// but fades. If x bounds such states' chances now, then k steps on they add to the start's
  /// chances at most x times its `later` at step k. Returns the x for which that is one rounding.
  double faded(const Inquiry& inquiry, double odds) const {
    const double decay = static_cast<double>(steps_ + window()) * std::log1p(odds);
    return kRoundoff * odds * std::exp(-decay) * inquiry.curve.rest().chance /
           inquiry.curve.finish();
  }

  Survey survey(const Inquiry& inquiry, double faded) {
    const std::size_t lane = lane_of(inquiry);
    Survey survey;
    for (std::size_t age = 0; age < window(); ++age) {
      const double* exactly = &exactly_.cell(0, age)[lane];
      const double* later = &later_.cell(0, age)[lane];
      for (const std::uint32_t state : table_.targets) {
        const std::size_t cell = state * weights_.lanes();
        survey.most_exactly = std::max(survey.most_exactly, exactly[cell]);
        const double finish = prospects_.finish(state_id(state), inquiry.lane);
        if (exactly[cell] + later[cell] <= faded * finish) continue;
        const double odds = exactly[cell] / later[cell];
        survey.least_odds = std::min(survey.least_odds, odds);
        survey.most_odds = std::max(survey.most_odds, odds);
      }
    }
    return survey;
  }

  void look(Inquiry& inquiry) {
    const std::size_t lane = lane_of(inquiry);
    if (cycles_ != nullptr) inquiry.accuracy = cycles_->accuracy(lane);
    const double later = later_.cell(start())[lane];
    const double error = kRoundoff * 4 * static_cast<double>(steps_);
    Curve::Rest rest{.after = static_cast<double>(steps_ - 1), .chance = later, .ceiling = later};
    inquiry.curve.set_rest(rest, error);
    inquiry.settled = inquiry.needs.are_met_by(inquiry.curve);
    // The states that have ended are a source while the total 0 is in the window.
    if (inquiry.settled || steps_ <= window()) return;

    const double odds = exactly_.cell(start())[lane] / later;
    const Survey found = survey(inquiry, faded(inquiry, odds));
    rest.ceiling = found.most_exactly;
    inquiry.curve.set_rest(rest, error);
    inquiry.settled = inquiry.needs.are_met_by(inquiry.curve);
    if (inquiry.settled || found.least_odds == 0 || std::isinf(found.most_odds)) return;

    const bool geometric = found.most_odds - found.least_odds <= error * found.least_odds;
    if (!geometric && !bounds_are_enough(inquiry, found)) return;
    rest.odds = odds;
    inquiry.curve.set_rest(rest, error);
    inquiry.settled = true;
  }

  /// Whether only quantiles are left, and both bounds on the tail give the same ones.
  static bool bounds_are_enough(const Inquiry& inquiry, const Survey& found) {
    const Curve& curve = inquiry.curve;
    return inquiry.needs.are_met_but_for_quantiles(curve) &&
           std::ranges::all_of(inquiry.needs.quantiles, [&](double later) {
             return curve.steps_until(later, found.least_odds) ==
                    curve.steps_until(later, found.most_odds);
           });
  }

  const StepTable& table_;
  const FreeMoves& free_;
  LinearSystem* cycles_;
  const Prospects& prospects_;
  const Weights& weights_;
  std::span<Inquiry> inquiries_;
  Ring<double> exactly_;
  Ring<double> later_;
  std::size_t steps_ = 0;
};

}  // namespace

void step_backward(const StepTable& table, FreeMoves& free, const Prospects& prospects,
                   const Weights& weights, double most_steps, std::span<Inquiry> inquiries) {
  Stepper(table, free, prospects, weights, inquiries).run(most_steps);
}

}  // namespace oddsmith::distribution

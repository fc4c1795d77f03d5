#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exact/distribution/costs.h"
#include "exact/distribution/distribution.h"
#include "exact/distribution/far_totals.h"

namespace oddsmith::distribution {

/// The totals of one game: a list of the first ones with their chances, and perhaps a tail that
/// stands for the rest. It is filled, then sealed, then read.
class Curve final : public Distribution {
 public:
  /// What is true of the games that are not in the list.
  struct Rest {
    double after = -kInfinity;  ///< They all end with more than this.
    double chance = 0;          ///< Of their ending at all.
    double ceiling = 0;         ///< No one total of theirs is likelier.
    /// If above 0, the odds of ending at each further total, for a game that gets that far.
    double odds = 0;
  };

  Curve(double finish, double never);

  double finish() const { return finish_; }
  double never() const { return never_; }
  const std::vector<double>& totals() const { return totals_; }
  const std::vector<double>& chances() const { return chances_; }
  const Rest& rest() const { return rest_; }
  /// The relative error of the chances.
  double error() const { return error_; }

  /// Totals rise. A chance of 0 is not listed.
  void add(double total, double chance);
  void set_rest(const Rest& rest, double error);
  void set_far_totals(std::unique_ptr<FarTotals> far) { far_ = std::move(far); }
  void seal();

  bool is_mode_listed() const;
  /// Whether the rest is lost in the rounding of the chances listed.
  bool is_rest_negligible() const;
  /// With constant odds, the number of totals in which the rest's chance falls to `chance`.
  double steps_until(double chance, double odds) const;

  double within(double total) const override { return split(total).within; }
  double beyond(double total) const override { return split(total).later + never_; }
  double later(double total) const override { return split(total).later; }
  double least() const override { return totals_.empty() ? kInfinity : totals_.front(); }
  double between(double low, double high) const override;
  double first_with_beyond(double chance) const override;
  double mode() const override;
  Split split(double total) const;
  /// The same at `totals()[count - 1]`.
  Split split_after(std::size_t count) const;

  [[noreturn]] static void give_up();

 private:
  std::size_t count_within(double total) const;
  Split sharpened(Split split) const;
  bool has_rest_within(double total) const { return total > rest_.after && rest_.chance > 0; }

  double finish_;
  double never_;
  std::vector<double> totals_;
  std::vector<double> chances_;
  std::vector<Split> splits_;  ///< By the number of totals passed.
  double listed_ = 0;
  double likeliest_ = 0;
  Rest rest_;
  double error_ = 0;
  std::unique_ptr<FarTotals> far_;
};

/// How much of a Curve the metrics need.
struct Needs {
  double listed = -kInfinity;     ///< The chance of each total up to this.
  double reach = -kInfinity;      ///< `within` up to this.
  std::vector<double> quantiles;  ///< Where the chance of ending later falls to each of these.
  double rest = kInfinity;        ///< Sums over all totals may leave this chance out.
  bool mode = false;

  /// Whether the list is long enough for `listed` and `reach`, which keep tiny chances' digits.
  bool are_near_totals_in(const Curve& curve) const;
  /// The chance under which games need not be followed, once `are_near_totals_in` holds.
  double floor_for(const Curve& curve) const;
  bool are_met_but_for_quantiles(const Curve& curve) const;
  bool are_met_by(const Curve& curve) const;
};

/// The search for one point's Curve.
struct DistributionQuery {
  std::size_t lane;
  Costs costs;
  Needs needs;
  Curve curve;
  bool settled = false;
  std::optional<Accuracy> accuracy;  ///< Of the free moves' equations, if they have any.

  /// Forgets what was found.
  void restart() { curve = Curve(curve.finish(), curve.never()); }
};

}  // namespace oddsmith::distribution

#include "simulate/estimate.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "simulate/confidence.h"
#include "simulate/precision.h"
#include "simulate/rare/tail_risk.h"
#include "simulate/simulation_plan.h"
#include "simulate/tally/ranking.h"

namespace oddsmith {
namespace {

/// A long run that has settled drifts by more standard errors once in a million runs.
constexpr double kDriftErrors = 5;

/// The games that a statistic describes: those with a number, those with only a lower bound on it,
/// and the stuck ones, for which it is infinite.
struct Population {
  const Sample& known;
  const Sample& open;
  std::uint64_t games = 0;
  bool any_stuck = false;
  bool any_open = false;
};

/// Turns one tally into the simulated columns of one row. What it does not set stays NaN.
class Estimator {
 public:
  Estimator(const Tally& tally, const Query& query, const ResultRow& row)
      : tally_(tally),
        query_(query),
        row_(row),
        games_(tally.games()),
        any_open_(tally.games(Fate::kCutOff) + tally.games(Fate::kLeft) > 0) {}

  void answer(std::size_t position) {
    position_ = position;
    if (metric().sim_column == kNoColumn) return;
    if (is_about_totals(metric())) return answer_totals();
    if (metric().statistic == Statistic::kObserved) return answer_observed();
    if (has_readings(metric(), query_.vocabulary)) return answer_readings();
    if (metric().statistic == Statistic::kOwn) return answer_own();
    if (!any_open_) answer_endings();
  }

 private:
  const Metric& metric() const { return query_.metrics[position_]; }
  bool asks_chance() const { return is_chance(metric(), query_.vocabulary); }

  /// Sets the metric's columns, or adds a label to them if they have a dimension.
  void write(const SimulatedNumber& number, std::int64_t label = 0) const {
    for (const auto& [column, value] : {std::pair(metric().sim_column, number.value),
                                        std::pair(metric().sim_se_column, number.error),
                                        std::pair(metric().sim_low_column, number.low),
                                        std::pair(metric().sim_high_column, number.high)}) {
      if (column == kNoColumn) continue;
      if (query_.columns[column].dimension.empty()) {
        row_.set(column, value);
      } else {
        row_.series(column).labels.push_back(label);
        row_.series(column).values.push_back(value);
      }
    }
  }

  void answer_endings() const {
    if (metric().statistic == Statistic::kFinish) {
      write(estimate_chance(tally_.games(Fate::kEnded), games_));
    } else if (metric().statistic == Statistic::kEnding) {
      write(estimate_chance(tally_.games(ending_id(metric().subject)), games_));
    } else {
      for (std::size_t seat = 0; seat < std::max<std::size_t>(tally_.ending_count(), 1); ++seat) {
        write(estimate_chance(tally_.games(ending_id(seat)), games_),
              static_cast<std::int64_t>(seat) + 1);
      }
    }
  }

  void answer_totals() {
    const Tally::Totals& totals = tally_.totals(metric().subject);
    const bool any_stuck = tally_.games(Fate::kStuck) > 0 || tally_.rare_outcomes().found_trap;
    describe({totals.ended, totals.open, games_, any_stuck, any_open_}, 0);
  }

  void answer_observed() {
    const Observation& observed = metric().observation;
    const ObservedSamples& samples = tally_.observed(observed);
    if (samples.undecided() > 0) return;
    const bool needs_end = !observed.is_timed() && !observed.is_conditional();
    for (std::size_t label = 0; label < samples.cells().size(); ++label) {
      const auto& [known, open, stuck] = samples.cells()[label];
      const std::uint64_t games = known.count() + open.count() + stuck;
      const bool any_stuck = stuck > 0 || (needs_end && tally_.rare_outcomes().found_trap);
      if (observed.is_timed() && open.count() > 0) mark_too_short();
      if (games == 0) mark_no_games();
      if (games > 0) describe({known, open, games, any_stuck, open.count() > 0}, label);
    }
  }

  void describe(const Population& games, std::size_t label) {
    if (summary_of(metric()) == Statistic::kPmf) return answer_pmf(games);
    write(summary(games, label), static_cast<std::int64_t>(label));
  }

  SimulatedNumber summary(const Population& games, std::size_t label) {
    using enum Statistic;
    const Statistic asked = summary_of(metric());
    if (asked == kWithin || asked == kAtLeast || asked == kPmfTail) return chance_of_side(games);
    if (asked == kMode) return {mode(ranking_of(games))};
    if (asked == kQuantile) {
      const QuantileEstimate quantile = ranking_of(games).quantile(metric().argument);
      return {.value = quantile.value, .low = quantile.low, .high = quantile.high};
    }
    if (asked == kMin)
      return {games.open.least() >= games.known.least() ? games.known.least() : kNaN};
    if (games.any_stuck && asked != kMeanIfFinished) return {kInfinity};
    if (games.any_open) return {};
    if (asked == kMax) return {games.known.greatest()};
    const MeanSample sample = mean_sample(games.known, position_, label);
    const SimulatedNumber mean = mean_of(sample);
    if (asked != kSd) return mean;
    const double unseen = 2 * weigh_tail(sample, tally_, query_).unseen_sd;
    const double error = sample.moments.sd_se;
    SimulatedNumber sd = estimate_mean(
        sample.moments.sd, unseen > 0 ? std::sqrt(error * error + unseen * unseen) : error,
        sample.count);
    if (sd.low < 0) sd.low = 0;
    return sd;
  }

  SimulatedNumber chance_of_side(const Population& games) const {
    const double threshold = threshold_of(metric());
    const std::uint64_t within = games.known.count_within(threshold);
    if (summary_of(metric()) == Statistic::kAtLeast) {
      if (games.any_open) return {};
      return estimate_chance(games.known.count() - within, games.games);
    }
    if (games.open.count_within(threshold) > 0) return {};
    const bool is_tail = summary_of(metric()) == Statistic::kPmfTail;
    return estimate_chance(is_tail ? games.games - within : within, games.games);
  }

  void answer_pmf(const Population& games) const {
    if (games.open.count_within(metric().argument) > 0) return;
    const std::vector<std::uint64_t> counts = games.known.counts_by_whole();
    if (counts.empty()) {
      return row_.mark(Status::kTooLarge,
                       fmt::format("{} would begin at {}, which is too many totals to list; ask "
                                   "for quantiles",
                                   ticked(metric().name), readable(games.known.least())));
    }
    std::int64_t label = static_cast<std::int64_t>(metric().argument) + 1 - std::ssize(counts);
    for (const std::uint64_t count : counts) write(estimate_chance(count, games.games), label++);
  }

  double mode(const Ranking& ranking) const {
    if (ranking.mode_is_open()) return kNaN;
    const double mode = ranking.mode();
    if (std::isnan(mode)) {
      row_.mark(Status::kTooLarge,
                fmt::format("{} cannot be simulated: the games gave too many different totals",
                            ticked(metric().name)));
    }
    return mode;
  }

  /// Marks the row if rare outcomes put the mean in doubt.
  SimulatedNumber mean_of(const MeanSample& sample) const {
    const double mean = sample.moments.mean;
    if (asks_chance() && metric().statistic != Statistic::kShare && sample.count > 0) {
      const auto hits = std::llround(mean * static_cast<double>(sample.count));
      SimulatedNumber chance = estimate_chance(hits, sample.count);
      chance.value = mean;
      chance.error = sample.moments.mean_se;
      return chance;
    }
    const TailRisk risk = weigh_tail(sample, tally_, query_);
    if (!risk.doubt.empty()) row_.mark(Status::kNotConverged, risk.doubt);
    SimulatedNumber number = estimate_mean(mean, risk.error, sample.count);
    if (metric().statistic == Statistic::kShare) {
      number.low = std::clamp(number.low, 0.0, 1.0);
      number.high = std::clamp(number.high, 0.0, 1.0);
    }
    return number;
  }

  void answer_own() const {
    const PowerSums& sums = tally_.own(metric().subject);
    if (sums.count() == games_) write(mean_of({position_, 0, sums.moments(), games_}));
  }

  void answer_readings() const {
    const Readings& readings = tally_.readings(position_);
    if (readings.has_too_many_values()) {
      return row_.mark(Status::kTooLarge,
                       fmt::format("the variable of {} took over {} different values",
                                   ticked(metric().name), with_commas(Readings::kMaxValues)));
    }
    if (is_long_run(metric()) && (readings.games() < games_ || readings.drifts(kDriftErrors))) {
      return row_.mark(Status::kNotConverged,
                       fmt::format("{} had not settled when the games ended; lower `games`, which "
                                   "lets each be longer, or raise `max_turns`",
                                   ticked(metric().name)));
    }
    if (readings.games() < games_) return mark_too_short();

    std::map<std::int64_t, PowerSums> by_value = readings.by_value();
    const std::size_t listed = query_.columns[metric().sim_column].fixed_length;
    for (std::size_t label = 0; label < listed; ++label) by_value[static_cast<std::int64_t>(label)];
    for (auto& [value, sums] : by_value) write(reading_of(sums, readings), value);
  }

  SimulatedNumber reading_of(PowerSums& sums, const Readings& readings) const {
    if (metric().statistic == Statistic::kAfter) return estimate_chance(sums.count(), games_);
    if (sums.count() == 0 && !asks_chance()) {
      // An item that never dropped may be as large as any, and as likely as any event not seen.
      const double size = std::max(readings.greatest(), 1.0);
      return {0, size / static_cast<double>(games_), 0, size * estimate_chance(0, games_).high};
    }
    sums.add(0, games_ - sums.count());
    MeanSample sample{position_, 0, sums.moments(), games_};
    if (metric().statistic == Statistic::kRate) {
      sample.least = readings.least();
      sample.greatest = readings.greatest();
    }
    return mean_of(sample);
  }

  void mark_too_short() const {
    row_.mark(Status::kNotConverged,
              fmt::format("some games did not get as far as {}; raise `max_turns`, unless they go "
                          "round in moves that take no turn",
                          ticked(metric().name)));
  }

  void mark_no_games() const {
    row_.mark(Status::kNotConverged,
              fmt::format("no simulated game met the condition of {}; raise `games`, or solve it "
                          "exactly",
                          ticked(metric().name)));
  }

  const Ranking& ranking_of(const Population& games) {
    return rankings_.try_emplace(&games.known, games.known, games.open, games.games).first->second;
  }

  const Tally& tally_;
  const Query& query_;
  const ResultRow& row_;
  std::uint64_t games_;
  bool any_open_;
  std::size_t position_ = 0;  ///< Of the metric in hand.
  std::map<const Sample*, Ranking> rankings_;
};

void mark_unfinished(const Tally& tally, const Query& query, const SimulationOptions& options,
                     const ResultRow& row) {
  const auto share_of_games = [&](Fate fate) {
    return fmt::format("{} of {}", with_commas(tally.games(fate)),
                       counted(tally.games(), "simulated game"));
  };
  if (tally.games(Fate::kStuck) > 0) {
    row.mark(Status::kMayNeverFinish,
             fmt::format("{} reached a state with no way to an end", share_of_games(Fate::kStuck)));
  }
  if (tally.rare_outcomes().found_trap) {
    row.mark(Status::kMayNeverFinish,
             "play can reach a state with no way to an end, too rarely for the games to show it");
  }
  if (tally.games(Fate::kCutOff) > 0) {
    // Where the length is a real number, `max_turns` counts steps and is not the only guard.
    row.mark(Status::kNotConverged,
             fmt::format("{} were cut off at `max_turns` = {}{}", share_of_games(Fate::kCutOff),
                         with_commas(options.max_turns),
                         counts_turns(query.vocabulary)
                             ? "; raise it"
                             : ", or for crawling or running away; keep the speed within "
                               "bounds, or raise `max_turns`"));
  }
  if (options.precision &&
      refinement_towards(*options.precision, tally, query) != Refinement::kMet) {
    row.mark(Status::kNotConverged,
             fmt::format("a `precision` of {}% would take over {} games, or the mean is 0; ask for "
                         "less, or set `games` instead",
                         readable(100 * *options.precision), with_commas(kMaxGamesForPrecision)));
  }
}

}  // namespace

void estimate(const Tally& tally, const Query& query, const SimulationOptions& options,
              const ResultRow& row) {
  if (row.status() == Status::kInvalid || tally.games() == 0) return;
  row.record(Solver::kSimulation, kNaN);
  row.set(query.sim_games_column, static_cast<double>(tally.games()));
  row.set(query.sim_cut_off_column, static_cast<double>(tally.games(Fate::kCutOff)));
  Estimator estimator(tally, query, row);
  for (std::size_t m = 0; m < query.metrics.size(); ++m) estimator.answer(m);
  mark_unfinished(tally, query, options, row);
}

}  // namespace oddsmith

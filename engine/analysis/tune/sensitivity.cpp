#include "analysis/tune/sensitivity.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "analysis/tune/deadline.h"
#include "analysis/tune/metric_reader.h"
#include "analysis/tune/tunables.h"
#include "base/parallel.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "evaluate/evaluator.h"

namespace oddsmith {
namespace {

using tune::Tunable;

constexpr double kStep = 0.01;
/// So small a step moves a metric only if the number is compared with a whole one.
constexpr double kHair = 1e-9;
/// A smaller relative change is the rounding of a solver, and no effect.
constexpr double kRoundingError = 1e-14;
/// A simulated change of more standard errors than this is no luck.
constexpr double kSureErrors = 5;
/// A simulated change is the mean of so many differences, each between games on the same stream.
constexpr std::size_t kPairs = 16;
constexpr std::uint64_t kMostGamesInAPair = 2048;

/// The metric on each stream of random numbers; one number if it is exact, and none if it has none.
using Replicates = std::vector<double>;

/// If `is_simulated` is not set yet, it is set when the game turns out to be simulated as a
/// whole.
Replicates measure(const ModelSweep& base, GameDefinition game, const Value& metric,
                   bool& is_simulated, const std::stop_token& stop) {
  Scope scope(game.params, {}, *base.config().files);
  std::vector<Reading> readings;
  const Formula formula = read_formula(metric, scope, readings);
  if (readings.empty()) return {formula({}, {})};
  const SharedSweep sweep = base.varied(std::move(game));
  Analysis asked = sweep->analysis();
  asked.simulation.games =
      std::min((asked.simulation.games + kPairs - 1) / kPairs, kMostGamesInAPair);
  asked.simulation.precision.reset();
  if (is_simulated) asked.method = Method::kSimulate;
  const tune::MetricReader reader(sweep, asked, std::move(readings), stop);
  is_simulated = reader.study().method() == Method::kSimulate;
  Points points;
  for (std::size_t i = 0; i < (reader.is_simulated() ? kPairs : 1); ++i) points.add(i, 0, {});
  const ResultBlock block = Evaluator(reader.study(), stop).evaluate(points);
  Replicates sample;
  for (std::size_t row = 0; row < block.rows(); ++row) {
    sample.push_back(formula({}, reader.values(block, row)));
    if (!std::isfinite(sample.back()) || block.status[row] > Status::kMayNeverFinish) return {};
  }
  return sample;
}

double mean_of(const Replicates& sample) {
  return std::accumulate(sample.begin(), sample.end(), 0.0) / static_cast<double>(sample.size());
}

double standard_error_of(const Replicates& sample) {
  const double mean = mean_of(sample);
  double squares = 0;
  for (const double x : sample) squares += (x - mean) * (x - mean);
  const auto count = static_cast<double>(sample.size());
  return sample.size() > 1 ? std::sqrt(squares / (count - 1) / count) : kNaN;
}

struct Derivative {
  Sensitivity sensitivity;
  bool is_stepped = false;  ///< Whether it is scaled from a whole step.
};

class Experiment {
 public:
  Experiment(const ModelSweep& sweep, const GameDefinition& game, const Value& metric,
             std::stop_token stop)
      : sweep_(sweep), game_(game), metric_(metric), stop_(std::move(stop)) {
    const Stopwatch watch;
    base_ = measure(sweep_, game_, metric_, is_simulated_, stop_);
    patience_ = 1 + 5 * watch.seconds();
  }

  bool has_answer() const { return !base_.empty(); }

  /// Throws Stopped.
  std::optional<Derivative> effect_of(const Tunable& tunable) const {
    const bool may_be_whole = !tunable.is_real && is_whole(tunable.value);
    const std::optional<double> jolt = may_be_whole ? jolt_of(tunable) : 0.0;
    if (jolt) {
      const std::optional<Sensitivity> found = scaled_change(tunable, kStep * tunable.value);
      if (!found) return std::nullopt;
      const double slight =
          std::max(std::abs(found->change) / 100, 1e-7 * std::abs(mean_of(base_)));
      if (*jolt <= slight) return Derivative{*found};
    }
    if (!tunable.is_named()) return std::nullopt;
    const double step = std::max(1.0, std::round(kStep * std::abs(tunable.value)));
    const std::optional<Sensitivity> found = scaled_change(tunable, step);
    return found ? std::optional(Derivative{*found, true}) : std::nullopt;
  }

 private:
  /// The most that a hair either way surely moves the metric. Nothing if the model refuses that.
  std::optional<double> jolt_of(const Tunable& tunable) const {
    // Where a counter is compared with a fraction, the game may have no end of states.
    const tune::Deadline deadline(patience_, stop_);
    std::optional<double> jolt;
    try {
      for (const double hair : {kHair, -kHair}) {
        const Replicates near = changes(tunable, hair * tunable.value, deadline.token());
        if (near.empty()) continue;
        const double noise = near.size() > 1 ? kSureErrors * standard_error_of(near) : 0;
        jolt = std::max(jolt.value_or(0), std::abs(mean_of(near)) - noise);
      }
    } catch (const Stopped&) {
      throw_if_stopped(stop_);
      return std::nullopt;
    }
    return jolt;
  }

  /// At the top of its range, as a chance of 1 is, a number can only fall.
  std::optional<Sensitivity> scaled_change(const Tunable& tunable, double step) const {
    for (const double way : {step, -step}) {
      Replicates found = changes(tunable, way, stop_);
      if (found.empty()) continue;
      for (double& change : found) change *= kStep * tunable.value / way;
      return Sensitivity{tunable.name, tunable.value, mean_of(found), standard_error_of(found),
                         tunable.in_file.has_value()};
    }
    return std::nullopt;
  }

  Replicates changes(const Tunable& tunable, double step, const std::stop_token& stop) const {
    Replicates sample;
    try {
      bool is_simulated = is_simulated_;
      sample = measure(sweep_, tunable.turned(sweep_, game_, tunable.value + step), metric_,
                       is_simulated, stop);
    } catch (const InputError&) {
      return {};
    }
    if (sample.size() != base_.size()) return {};
    std::ranges::transform(sample, base_, sample.begin(), [](double moved, double base) {
      return std::abs(moved - base) <= kRoundingError * std::abs(base) ? 0 : moved - base;
    });
    return sample;
  }

  const ModelSweep& sweep_;
  const GameDefinition& game_;
  const Value& metric_;
  std::stop_token stop_;
  Replicates base_;
  bool is_simulated_ = false;  ///< It spares each change a trial of its own for the method.
  double patience_ = 0;
};

/// Tries the tunables in their order, on all threads. Returns how many it finished.
std::size_t try_tunables(const Experiment& experiment, std::span<const Tunable> tunables,
                         std::span<std::optional<Derivative>> effects,
                         const std::stop_token& stop) {
  std::atomic<std::size_t> next = 0, finished = 0;
  tbb::parallel_for(std::size_t{0}, worker_count(), [&](std::size_t) {
    for (std::size_t i; !stop.stop_requested() && (i = next++) < tunables.size();) {
      try {
        effects[i] = experiment.effect_of(tunables[i]);
        ++finished;
      } catch (const Stopped&) {
        // It stays unranked.
      }
    }
  });
  return finished;
}

}  // namespace

std::vector<Sensitivity> rank_parameters(const ModelSweep& sweep, std::uint64_t point,
                                         const std::string& metric, const std::stop_token& stop,
                                         std::vector<std::string>* notes, double seconds) {
  const GameDefinition game = sweep.game_at(point);
  const std::vector<Tunable> tunables = tune::find_tunables(game, sweep, point);
  const Value formula = Value::of_text(metric, sweep.config().root.location);
  std::vector<std::optional<Derivative>> effects(tunables.size());
  std::size_t finished = 0;
  if (tunables.empty()) return {};
  try {
    const tune::Deadline deadline(seconds, stop);
    const Experiment experiment(sweep, game, formula, deadline.token());
    if (!experiment.has_answer()) return {};
    finished = try_tunables(experiment, tunables, effects, deadline.token());
  } catch (const Stopped&) {
    // Even the game as it stands takes too long.
  }
  throw_if_stopped(stop);
  if (notes != nullptr && finished < tunables.size()) {
    notes->push_back(fmt::format("The sensitivity leaves out {} of {}, for lack of time.",
                                 with_commas(tunables.size() - finished),
                                 counted(tunables.size(), "number")));
  }
  std::vector<Sensitivity> ranked;
  std::vector<std::string> stepped;
  for (const std::optional<Derivative>& effect : effects) {
    if (!effect) continue;
    ranked.push_back(effect->sensitivity);
    if (effect->is_stepped) stepped.push_back(ticked(effect->sensitivity.name));
  }
  if (notes != nullptr && !stepped.empty()) {
    notes->push_back(fmt::format("The effect of {} is that of a whole step, scaled to 1%.",
                                 abridged(stepped, 5)));
  }
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const Sensitivity& one) { return std::abs(one.change); });
  return ranked;
}

std::vector<Sensitivity> config_numbers_first(std::vector<Sensitivity> ranked) {
  std::ranges::stable_sort(ranked, {}, &Sensitivity::is_in_file);
  return ranked;
}

}  // namespace oddsmith

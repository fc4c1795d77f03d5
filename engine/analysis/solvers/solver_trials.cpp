#include "analysis/solvers/solver_trials.h"

#include <algorithm>
#include <cmath>

#include "base/simd.h"
#include "base/stopwatch.h"
#include "evaluate/evaluator.h"
#include "program/native/player.h"

namespace oddsmith {
namespace {

constexpr std::array kSolvers{Solver::kAuto,  Solver::kElimination, Solver::kLu,
                              Solver::kDense, Solver::kBicgstab,    Solver::kGaussSeidel};
/// Quick work is repeated for this long, to time it well.
constexpr double kTimingSeconds = 0.1;
constexpr std::size_t kMaxTimedPoints = 256;
constexpr std::size_t kPointsSearched = 4096;
constexpr std::uint64_t kGamesToCompile = 64;

template <typename Work>
double seconds_of(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

/// The quickest of several runs, since other work on the machine can only slow one down.
template <typename Work>
double least_seconds_of(const Work& work) {
  double least = kInfinity;
  for (double spent = 0; spent < kTimingSeconds;) {
    const double seconds = seconds_of(work);
    least = std::min(least, seconds);
    spent += seconds;
  }
  return least;
}

bool depends_on_solver(const Metric& metric) {
  using enum Statistic;
  return std::ranges::count(std::array{kFinish, kEnding, kMean, kMeanIfFinished, kSd, kRate},
                            metric.statistic) > 0;
}

std::vector<std::string> compared_metrics(const Query& query) {
  std::vector<std::string> names;
  for (const Metric& metric : query.metrics) {
    if (depends_on_solver(metric) && names.size() < kMaxComparedMetrics)
      names.push_back(metric.name);
  }
  const std::vector<std::string>& counters = query.vocabulary.counters;
  if (!names.empty() || counters.empty()) return names;
  if (query.vocabulary.endless) {
    // An endless model's own metrics, as the properties of a PRISM model, are solved for.
    for (const Metric& metric : query.metrics) {
      if (metric.statistic == Statistic::kOwn && names.size() < kMaxComparedMetrics)
        names.push_back(metric.name);
    }
    return names.empty() ? std::vector{"rate_" + counters.back()} : names;
  }
  return {"finish", "mean"};
}

Study trial_study(const Study& study, const std::vector<std::string>& metrics, Method method,
                  Solver solver) {
  Analysis asked = study.analysis().asking(metrics, method);
  asked.solver = solver;
  // A few games are timed, so they would never reach it.
  asked.simulation.precision.reset();
  return {study.sweep(), std::move(asked), nullptr, {}};
}

void conclude(Measurement& measured, Status status, std::string_view reason) {
  measured.status = status;
  reason.copy(measured.reason.data(), measured.reason.size() - 1);
  measured.answered = true;
}

void read_first_row(const ResultBlock& block, const Query& query, Measurement& measured) {
  for (std::size_t m = 0; m < query.metrics.size(); ++m) {
    measured.answers.at(m) = block.numbers[main_column(query.metrics[m])][0];
  }
  measured.used = block.solver[0];
  measured.error = block.error[0];
  const Status status = block.status[0];
  conclude(measured, status,
           block.reasons[static_cast<std::size_t>(status)].value_or(Reason{}).text);
}

/// The first point, and those of the next that share its graph, so that no solver is charged for
/// exploring or planning and all have the same equations. Without a graph, the first points.
Points points_like_first(const Study& study, const CachedShape* known, std::size_t most) {
  const Points all =
      study.grid().points(0, std::min<std::uint64_t>(study.grid().size(), kPointsSearched));
  Points alike{.input_count = all.input_count};
  Weights weights;
  for (std::size_t row = 0; row < all.size() && alike.size() < most; ++row) {
    const Inputs inputs = all.inputs(row);
    bool fits = all.variants[row] == all.variants[0];
    for (std::size_t i = 0; i < inputs.size() && fits && known != nullptr; ++i) {
      fits = !known->variant->shape_inputs[i] || inputs[i] == all.inputs(0)[i];
    }
    if (fits && (known == nullptr || known->shape.slots.weigh({&inputs, 1}, weights) != 0))
      alike.add(all.numbers[row], all.variants[row], inputs);
  }
  return alike;
}

void measure_solver(const Study& study, Measurement& measured) {
  Evaluator evaluator(study);
  evaluator.solve_starts_apart();
  ShapeCache& shapes = evaluator.shapes();
  shapes.keep_unplayed_moves();
  ResultBlock block;
  const auto solve = [&](const Points& points) { block = evaluator.solve(points); };
  const Points first = study.grid().points(0, 1);
  const double cold = seconds_of([&] { solve(first); });
  measured.point_seconds = cold;
  read_first_row(block, study.query(), measured);
  CachedShape* known = nullptr;
  if (measured.used >= Solver::kElimination) {
    known = &shapes.find(study.variant(first.variants[0]), first.inputs(0),
                         {.max_states = study.analysis().max_states});
    shapes.keep();
    measured.iterations = (known->plan ? known->plan->iterations() : 0) +
                          (known->played ? known->played->accuracy.iterations : 0);
  }
  if (measured.status > Status::kMayNeverFinish) return;

  const double warm = least_seconds_of([&] {
    // Best play belongs to the time of a point, so what is remembered of it must go.
    if (known != nullptr) known->played.reset();
    solve(first);
  });
  measured.setup_seconds = std::max(cold - warm, 0.0);
  measured.point_seconds = warm;
  const double affordable = std::min<double>(kTimingSeconds / warm, kMaxTimedPoints);
  // Whole sets of lanes, so that the time a point does not depend on how many are timed.
  const auto most = static_cast<std::size_t>(affordable) / kLanes * kLanes;
  const Points points =
      points_like_first(study, known, warm < kTimingSeconds ? std::max(most, kLanes) : 1);
  if (points.size() < 2) return;
  measured.point_seconds =
      least_seconds_of([&] { solve(points); }) / static_cast<double>(points.size());
}

/// Plays `measured.games` games, or if that is 0, as many as it takes to time them.
Tally time_games(const Walker& walker, const Query& query, const SimulationOptions& options,
                 Measurement& measured) {
  Tally tally(query);
  const auto play = [&] {
    tally = Tally(query);
    for (std::uint64_t done = 0; done < measured.games; done += kGamesPerBlock) {
      // Block 0 would also look for rare outcomes, which is no cost of a game.
      walker.play({.seed = options.seed, .block = 1 + done / kGamesPerBlock},
                  std::min(kGamesPerBlock, measured.games - done), tally);
    }
  };
  if (measured.games == 0) {
    do {
      measured.games = std::min(std::max<std::uint64_t>(4 * measured.games, 16), options.games);
    } while (measured.games < options.games && seconds_of(play) < kTimingSeconds / 4);
  }
  measured.games_per_second = static_cast<double>(measured.games) / least_seconds_of(play);
  measured.point_seconds = static_cast<double>(options.games) / measured.games_per_second;
  return tally;
}

bool has_program(const Study& study) {
  return study.variant(study.grid().points(0, 1).variants[0])->choose_play != nullptr;
}

void measure_simulator(const Study& study, Measurement& measured) {
  ResultBlock block(study.query().columns, 1);
  const Stopwatch watch;
  Evaluator(study).simulate(
      study.grid().points(0, 1), 0, {block, 0}, [&](const Walker& walker, const Query& query) {
        // The first games may be played by the interpreter, and then compiled.
        Tally unused(query);
        if (native::way_asked_for() != native::WayToPlay::kInterpreter && has_program(study)) {
          walker.play({.block = 1}, std::min(kGamesToCompile, study.analysis().simulation.games),
                      unused);
        }
        measured.setup_seconds = watch.seconds();
        return time_games(walker, query, study.analysis().simulation, measured);
      });
  read_first_row(block, study.query(), measured);
}

SolverTrial run_trial(SolverTrial trial, const TrialOptions& options,
                      const std::function<void(Measurement&)>& measure) {
  options.announce(trial.name);
  trial.measured.answers.fill(kNaN);
  const auto work = [&](std::span<std::byte> report) {
    Measurement& measured = *reinterpret_cast<Measurement*>(report.data());
    try {
      measure(measured);
    } catch (const InputError& error) {
      conclude(measured, Status::kInvalid, error.what());
    } catch (const std::bad_alloc&) {
      conclude(measured, Status::kTooLarge, "out of memory");
    }
  };
  trial.outcome = run_in_child(work, std::as_writable_bytes(std::span(&trial.measured, 1)),
                               options.seconds, options.stop);
  return trial;
}

double distance(const Measurement& from, const Measurement& best, std::size_t metric_count) {
  double largest = 0;
  for (std::size_t m = 0; m < metric_count; ++m) {
    const double answer = from.answers[m];
    const double truth = best.answers[m];
    if (answer == truth || (std::isnan(answer) && std::isnan(truth))) continue;
    const double difference = std::abs(answer - truth) / (truth == 0 ? 1 : std::abs(truth));
    largest = std::max(largest, std::isnan(difference) ? kInfinity : difference);
  }
  return largest;
}

void judge(SolverComparison& comparison) {
  const auto error_of = [&](std::size_t s) { return comparison.solvers[s].measured.error; };
  for (std::size_t s = 0; s < comparison.solvers.size(); ++s) {
    if (!comparison.solvers[s].has_answers()) continue;
    if (!comparison.best || error_of(s) < error_of(*comparison.best)) comparison.best = s;
  }
  if (!comparison.best) return;
  const Measurement best = comparison.solvers[*comparison.best].measured;
  for (std::vector<SolverTrial>* trials : {&comparison.solvers, &comparison.simulators}) {
    for (SolverTrial& trial : *trials) {
      if (!trial.has_answers()) continue;
      trial.distance = distance(trial.measured, best, comparison.metrics.size());
    }
  }
}

}  // namespace

std::string_view SolverTrial::status() const {
  if (measured.answered) return kStatusNames[static_cast<std::size_t>(measured.status)];
  return outcome.exit == ChildOutcome::Exit::kTimedOut ? "timed_out" : "crashed";
}

SolverComparison compare_solvers(const Study& study, const TrialOptions& options) {
  SolverComparison comparison{.metrics = compared_metrics(study.query())};
  if (comparison.metrics.empty()) return comparison;
  for (const Solver solver : kSolvers) {
    const SolverTrial trial{std::string(kSolverNames[static_cast<std::size_t>(solver)])};
    comparison.solvers.push_back(run_trial(trial, options, [&](Measurement& measured) {
      measure_solver(trial_study(study, comparison.metrics, Method::kExact, solver), measured);
    }));
  }
  for (const std::string& set : instruction_sets()) {
    // Every set plays the same games, so that their answers can be seen to be the same.
    SolverTrial trial{set};
    if (!comparison.simulators.empty())
      trial.measured.games = comparison.simulators[0].measured.games;
    comparison.simulators.push_back(run_trial(trial, options, [&](Measurement& measured) {
      use_instruction_set(set);
      measure_simulator(trial_study(study, comparison.metrics, Method::kSimulate, Solver::kAuto),
                        measured);
    }));
  }

  for (std::size_t way = 1; has_program(study) && way < native::kWayNames.size(); ++way) {
    const SolverTrial trial{std::string(native::kWayNames[way])};
    comparison.simulators.push_back(run_trial(trial, options, [&](Measurement& measured) {
      native::use_way_to_play(static_cast<native::WayToPlay>(way));
      measure_simulator(trial_study(study, comparison.metrics, Method::kSimulate, Solver::kAuto),
                        measured);
      if (const auto reason = native::native_code_refusal()) {
        measured.answers.fill(kNaN);
        measured.point_seconds = measured.games_per_second = kNaN;
        conclude(measured, Status::kTooLarge, *reason);
      }
    }));
  }
  judge(comparison);
  return comparison;
}

}  // namespace oddsmith

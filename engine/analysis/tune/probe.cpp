#include "analysis/tune/probe.h"

#include "base/numbers.h"
#include "base/text.h"
#include "evaluate/evaluator.h"

namespace oddsmith::tune {
namespace {

constexpr std::size_t kFewStates = 16384;
/// A place may have this many times the states that were enough for the middle.
constexpr std::size_t kRoomToGrow = 16;
/// Stays a fraction when it is multiplied by any likely factor.
constexpr double kOddFraction = 0.37137;

bool may_mean_whole_numbers(const Dimension& one) {
  return !one.discrete && is_whole(one.low) && is_whole(one.high) && one.high - one.low >= 2;
}

Coordinates middle_of(const Space& space) {
  Coordinates place;
  for (const Dimension& one : space.dimensions) {
    const double middle = one.at_share(0.5);
    place.push_back(may_mean_whole_numbers(one) ? std::round(middle) : middle);
  }
  return place;
}

/// Where a chance nears 0, a counter may lose its bound. To learn that by exploring millions of
/// states at each such place would take far longer than all the rest of the search.
void limit_states(Problem& problem, const Coordinates& middle, const std::stop_token& stop) {
  const MetricReader full = problem.reader;
  if (full.is_simulated() ||
      full.study().config().section("analysis").find("max_states") != nullptr) {
    return;
  }
  const auto limited_to = [&](std::size_t states) {
    Analysis asked = full.study().analysis();
    asked.max_states = states;
    return MetricReader(full.study().sweep(), asked, full.readings(), stop);
  };
  const std::size_t most = full.study().analysis().max_states;
  for (std::size_t states = kFewStates; states * kRoomToGrow < most; states *= kRoomToGrow) {
    Problem trial = problem;
    trial.reader = limited_to(states);
    if (Probe(trial, middle, stop).status() > Status::kMayNeverFinish) continue;
    problem.reader = limited_to(states * kRoomToGrow);
    return;
  }
}

void find_whole_numbers(Problem& problem, const Coordinates& middle, const std::stop_token& stop) {
  for (std::size_t d = 0; d < middle.size(); ++d) {
    Dimension& one = problem.space.dimensions[d];
    const auto answers = [&](double step) {
      Coordinates place = middle;
      place[d] += step;
      return Probe(problem, place, stop).status() == Status::kOk;
    };
    if (!may_mean_whole_numbers(one) || answers(kOddFraction) || answers(-kOddFraction)) continue;
    if (!answers(0)) continue;
    one.discrete = true;
    problem.notes.push_back(fmt::format(
        "The model has no answer for a fraction in {}, so only whole numbers were tried.",
        ticked(one.name)));
  }
}

}  // namespace

Probe::Probe(const Problem& problem, const Coordinates& place, const std::stop_token& stop) {
  problem.add_point(place, 0, point);
  block = Evaluator(problem.reader.study(), stop).evaluate(point);
}

void fit_to_model(Problem& problem, const std::stop_token& stop) {
  if (problem.space.jump_count > 0 || problem.space.is_discrete()) return;
  const Coordinates middle = middle_of(problem.space);
  const MetricReader unlimited = problem.reader;
  limit_states(problem, middle, stop);
  find_whole_numbers(problem, middle, stop);
  // Only a search that solves every point can prove its result.
  if (problem.space.is_discrete()) problem.reader = unlimited;
}

}  // namespace oddsmith::tune

#include "methods/race/race_game.h"

#include <cmath>

#include "base/text.h"
#include "methods/race/exact_race.h"
#include "methods/race/race_walker.h"
#include "models/race/metrics.h"

namespace oddsmith::race {
namespace {

constexpr std::int64_t kMaxTrajectory = 1'000'000;

void set_own(const Query& query, std::size_t position, double value, const ResultRow& row) {
  if (const Metric* metric = find_own(query, position)) row.set(metric->column, value);
}

void answer_script(const KeyScript& script, const Constants& constants, Inputs inputs,
                   const Query& query, const ResultRow& row) {
  const Metric* trajectory = find_own(query, kTrajectory);
  if (trajectory != nullptr && script.presses(inputs) > kMaxTrajectory) {
    row.mark(Status::kTooLarge,
             fmt::format("`trajectory` holds at most {} presses; leave it out of `metrics`",
                         with_commas(kMaxTrajectory)));
    trajectory = nullptr;
  }
  const auto finite = [](double value) { return std::isfinite(value) ? value : kNaN; };
  Series series;
  Press last;
  script.play(constants, inputs, [&](const Press& press) {
    last = press;
    if (trajectory == nullptr) return;
    series.labels.push_back(press.number);
    series.values.insert(series.values.end(),
                         {press.time, press.x, finite(press.y), press.vx, finite(press.vy)});
  });
  if (trajectory != nullptr) row.series(trajectory->column) = std::move(series);
  set_own(query, kX, last.x, row);
  set_own(query, kY, finite(last.y), row);
  set_own(query, kVx, last.vx, row);
  set_own(query, kVy, finite(last.vy), row);
  if (std::isinf(last.y) || std::isinf(last.vy)) {
    row.mark(Status::kTooLarge, "the car runs away beyond 1e308 pixels; press `up` less often");
  }
}

void apply_formulas(const Race& race, const Task& task, const ResultRow& row) {
  const Query& query = task.query;
  const Constants numbers = race.constants(task.inputs);
  const Steering steering(numbers);
  race.course_for(task.inputs, query);  // An invalid point has no answers at all.
  if (find_own(query, kCriticalSpeed) != nullptr) {
    set_own(query, kCriticalSpeed, steering.critical_speed(), row);
  }
  if (find_own(query, kSteeringSpeed) != nullptr) {
    set_own(query, kSteeringSpeed, steering.steering_speed(), row);
  }
  set_own(query, kBreakEvenRatio, numbers.break_even_ratio(), row);
  if (const auto& script = race.script()) answer_script(*script, numbers, task.inputs, query, row);
}

std::optional<std::string> race_obstacle(const Race& race, Inputs inputs, const Query& query) {
  const std::optional<Course> course = race.course_for(inputs, query);
  return course ? why_not_exact(*course, query) : std::nullopt;
}

Declined solve_on_lattice(const Race& race, const Task& task, const ResultRow& row) {
  const std::optional<Course> course = race.course_for(task.inputs, task.query);
  if (course) solve_course(*course, task.query, task.options.limits, row);
  row.record(Solver::kFormula, kEpsilon);
  return {};
}

Declined drive_on_lanes(const Race& race, const Task& task, std::unique_ptr<Walker>& walker) {
  std::optional<Course> course = race.course_for(task.inputs, task.query);
  if (!course) return "there is no course";
  walker = race_walker(*std::move(course), task.query, task.options.simulation);
  return {};
}

}  // namespace

Game read_race_game(const Value& model, Scope& scope) {
  const auto race = std::make_shared<const Race>(model, scope);
  const auto of_race = [&](auto function) { return std::bind_front(function, std::cref(*race)); };
  return {.model = race,
          .exact_methods = {{"the lattice of speeds", of_race(solve_on_lattice)}},
          .simulation_methods = {{"races side by side", of_race(drive_on_lanes)}},
          .formulas = of_race(apply_formulas),
          .obstacle = of_race(race_obstacle),
          .explain = of_race(explain_race)};
}

}  // namespace oddsmith::race

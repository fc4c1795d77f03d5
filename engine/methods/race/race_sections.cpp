#include "base/text.h"
#include "methods/explain/sections.h"
#include "methods/race/analysis.h"
#include "methods/race/race_game.h"
#include "results/json.h"

namespace oddsmith::race {
namespace {

constexpr std::size_t kMaxPressesShown = 10'000;
constexpr std::size_t kMaxBallsTraced = 2000;

explain::PathStep step_of(const TracedBall& traced) {
  const double offset = traced.ball.offset;
  std::string move =
      fmt::format("phase {}: {} {}", traced.phase, traced.ball.is_energy ? "energy" : "obstacle",
                  offset == 0 ? "dead ahead" : fmt::format("{:.1f} p off line", std::abs(offset)));
  if (traced.ball.slips) move += ", slips";
  if (traced.passage.steered) move += ", steers";
  if (traced.passage.brakes > 0)
    move += fmt::format(", brakes {}", counted(traced.passage.brakes, "time"));
  move += !traced.passage.reached  ? ", out of energy"
          : traced.passage.touched ? ", hit"
                                   : ", missed";
  return {static_cast<double>(traced.number), move,
          fmt::format("at {:.1f} s and {:.2f} km: {:.1f} p/s, energy {:.0f}%", traced.time,
                      traced.km, traced.speed, 100 * traced.energy)};
}

explain::Trace told(const RaceTrace& played) {
  explain::Trace trace;
  for (const TracedBall& ball : played.balls) trace.moves.push_back(step_of(ball));
  if (played.last.number > played.balls.size()) trace.moves.push_back(step_of(played.last));
  trace.ended = played.end == CarProgress::kOutOfEnergy ? "the energy is spent"
                : played.end == CarProgress::kCutOff    ? "cut off"
                                                        : "the last phase is over";
  return trace;
}

explain::Trace told(const std::vector<Press>& presses) {
  explain::Trace trace{.ended = "the script is over"};
  for (const Press& press : std::span(presses).first(std::min(presses.size(), kMaxBallsTraced))) {
    trace.moves.push_back({static_cast<double>(press.number),
                           std::string(kKeyNames[static_cast<std::size_t>(press.key)]),
                           fmt::format("at {} s: place ({}, {}), speed ({}, {})",
                                       readable(press.time), readable(press.x), readable(press.y),
                                       readable(press.vx), readable(press.vy))});
  }
  if (presses.size() > kMaxBallsTraced)
    trace.ended = "not over after " + counted(kMaxBallsTraced, "key");
  return trace;
}

void write_trajectory(const std::vector<Press>& presses, explain::TextPage& page) {
  page.title("Trajectory, just after each press");
  TextRows rows{{"key", "time", "x", "y", "vx", "vy"}};
  for (const Press& press : presses) {
    rows.push_back({std::string(kKeyNames[static_cast<std::size_t>(press.key)]),
                    readable(press.time), readable(press.x), readable(press.y), readable(press.vx),
                    readable(press.vy)});
  }
  page.table(rows, explain::kBars);
}

void write_speeds(const SpeedOverTime& speeds, explain::TextPage& page) {
  page.title(fmt::format("Speed over time in p/s, of {}: the median, and 10% to 90%",
                         counted(speeds.races, "race")));
  std::vector<std::string> labels, remarks;
  std::vector<double> sizes;
  for (std::size_t i = 0; i < speeds.samples.size();
       i += speeds.samples.size() / explain::kBars + 1) {
    const SpeedSample& sample = speeds.samples[i];
    labels.push_back(readable_duration(sample.time));
    sizes.push_back(sample.p50);
    remarks.push_back(fmt::format("{} ({} to {}), {:.0f}% racing", readable(sample.p50, 4),
                                  readable(sample.p10, 4), readable(sample.p90, 4),
                                  100 * sample.racing));
  }
  page.bars(labels, sizes, remarks);
}

void explain_keys(const std::vector<Press>& presses, Json& json, explain::Sections& sections) {
  if (sections.wants_trace) sections.trace = told(presses);
  if (!presses.empty()) write_trajectory(presses, sections.text);
  for (const Press& press : presses) {
    json["trajectory"].push_back({{"key", kKeyNames[static_cast<std::size_t>(press.key)]},
                                  {"time", json_of(press.time)},
                                  {"x", json_of(press.x)},
                                  {"y", json_of(press.y)},
                                  {"vx", json_of(press.vx)},
                                  {"vy", json_of(press.vy)}});
  }
}

void explain_course(const Course& course, const SimulationOptions& options, Json& json,
                    explain::Sections& sections) {
  if (sections.wants_trace) sections.trace = told(trace_of(course, options, kMaxBallsTraced));
  const SpeedOverTime speeds = speed_over_time(course, options);
  write_speeds(speeds, sections.text);
  for (const SpeedSample& sample : speeds.samples) {
    json["speed_over_time"].push_back({{"time", json_of(sample.time)},
                                       {"racing", json_of(sample.racing)},
                                       {"p10", json_of(sample.p10)},
                                       {"p50", json_of(sample.p50)},
                                       {"p90", json_of(sample.p90)}});
  }
}

}  // namespace

void explain_race(const Race& model, const Task& task, explain::Sections& sections) {
  sections.continuous = "a race's speeds and times are real numbers";
  const Constants constants = model.constants(task.inputs);
  const Steering steering(constants);
  sections.text.title("Speeds");
  sections.text.line(fmt::format(
      "critical {} p/s; {} p/s by steering alone; {} energy balls to an obstacle break even",
      readable(steering.critical_speed()), readable(steering.steering_speed()),
      readable(constants.break_even_ratio())));
  Json json{{"critical_speed", json_of(steering.critical_speed())},
            {"steering_speed", json_of(steering.steering_speed())},
            {"break_even_ratio", json_of(constants.break_even_ratio())}};
  if (const std::optional<Band> band = model.band(task.inputs)) json["band"] = *band;
  std::vector<Press> presses;
  if (const std::optional<KeyScript>& script = model.script()) {
    script->play(constants, task.inputs, [&](const Press& press) {
      if (presses.size() < kMaxPressesShown) presses.push_back(press);
    });
  }
  explain_keys(presses, json, sections);
  if (const std::optional<Course> course = model.course(task.inputs))
    explain_course(*course, task.options.simulation, json, sections);
  sections.json.emplace_back("race", json_text(json));
}

}  // namespace oddsmith::race

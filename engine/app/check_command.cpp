#include "app/command.h"
#include "base/parallel.h"
#include "base/simd.h"
#include "base/text.h"
#include "batch/forecast.h"
#include "batch/shares.h"

namespace oddsmith {
namespace {

constexpr std::size_t kValuesShown = 6;

void print_part(std::string_view title, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  fmt::print("{}\n", title);
  for (const std::string& line : lines) fmt::print("  {}\n", printable(line));
  fmt::print("\n");
}

void print_model(const Study& study) {
  const std::optional<std::uint64_t> number = first_readable_point(study);
  if (!number) return;
  const Points point = study.grid().points(*number, 1);
  const std::string where = study.grid().describe(*number);
  print_part(where.empty() ? "Model" : "Model at " + where,
             study.variant(point.variants[0])->model->describe(point.inputs(0)));
}

std::vector<std::string> axis_lines(const Grid& grid) {
  std::vector<std::string> lines;
  for (const Axis& axis : grid.axes()) {
    std::vector<std::string> values;
    for (std::uint64_t i = 0; i < axis.size; ++i) {
      if (i == kValuesShown / 2 && axis.size > kValuesShown) {
        values.emplace_back("...");
        i = axis.size - 1;
      }
      values.push_back(axis.describe(i).substr(axis.name.size() + 3));
    }
    lines.push_back(
        fmt::format("{}: {} ({})", axis.name, join(values, ", "), counted(axis.size, "value")));
  }
  return lines;
}

std::vector<std::string> analysis_lines(const Study& study) {
  const SimulationOptions& simulation = study.analysis().simulation;
  std::vector<std::string> metrics, lines;
  for (const Metric& metric : study.query().metrics) metrics.push_back(metric.name);
  lines.push_back("metrics: " + abridged(metrics, 20));
  if (study.method() != Method::kSimulate) {
    lines.push_back(fmt::format("exact, with the solver `{}`",
                                kSolverNames[static_cast<std::size_t>(study.analysis().solver)]));
  }
  if (plays_games(study)) {
    lines.push_back(fmt::format(
        "simulated, {}, seed {}",
        simulation.precision ? fmt::format("to within {}%", readable(100 * *simulation.precision))
                             : counted(simulation.games, "game") + " a point",
        simulation.seed));
  }
  if (!study.why_exact().empty()) lines.push_back(study.why_exact());
  for (const std::string& caveat : study.caveats()) {
    if (std::ranges::count(study.notes(), caveat) == 0) lines.push_back(caveat);
  }
  return lines;
}

std::vector<std::string> estimate_lines(const Forecast& found) {
  const std::string_view about = found.at_least ? "more than" : "about";
  return {fmt::format("time: {} {} on {} ({})", about,
                      readable_duration(found.seconds_of_shard(1, worker_count())),
                      counted(found.busy(worker_count()), "thread"), instruction_set_in_use()),
          fmt::format("memory: {} {}", about, readable_bytes(found.bytes_on(worker_count()))),
          fmt::format("disk: about {}", readable_bytes(found.disk_bytes))};
}

void print_troubles(const Study& study, const Forecast& found) {
  for (std::size_t s = 1; s < kStatusNames.size(); ++s) {
    const std::optional<Reason>& reason = found.reasons[s];
    if (found.counts[s] == 0 || !reason) continue;
    const std::string where = study.grid().describe(reason->row);
    fmt::print("{} of the {} tried {} {}{}:\n  {}\n\n", with_commas(found.counts[s]),
               counted(found.points_tried, "point"), found.counts[s] == 1 ? "is" : "are",
               kStatusNames[s], where.empty() ? "" : ", as at " + where, reason->text);
  }
}

int check(const Arguments& arguments) {
  const Study study(config_of(arguments), arguments.stop);
  const Forecast found = forecast(study, arguments.stop);
  print_model(study);
  require_valid_point(study, found);
  print_part("Tables", study.notes());
  print_part("Sweep of " + counted(study.grid().size(), "point"), axis_lines(study.grid()));
  print_part("Analysis", analysis_lines(study));
  print_part("Methods", {found.methods.begin(), found.methods.end()});
  print_part("Estimates, from a trial of " + counted(found.points_tried, "point"),
             estimate_lines(found));
  print_troubles(study, found);
  fmt::print("The config is valid, with {}.\n", counted(study.grid().size(), "point"));
  return 0;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operand = "CONFIG",
          .summary = "Validate a config, show it as understood, and estimate its cost",
          .details =
              "Shows the model with its chances resolved, what was read from table files, and the\n"
              "points. It tries a sample of them to estimate time, memory and disk, and writes "
              "nothing.\n"
              "CONFIG is a file or the name of an example.\n\n"
              "Example: oddsmith check chutes-and-ladders --set games=10000000",
          .options = {kSetOption},
          .run = check};
}

}  // namespace oddsmith

#include "app/command.h"
#include "app/output/search_display.h"
#include "app/output/tuning_output.h"
#include "base/text.h"
#include "results/view/terminal.h"

namespace oddsmith {
namespace {

namespace fs = std::filesystem;

/// Refuses before the search what could not or must not be written after it.
void check_output(const fs::path& output, const Arguments& arguments, const Config& config) {
  const Location location = Location::of("-o " + printable(output.string()));
  std::error_code ignored;
  std::vector<fs::path> inputs{arguments.operand.value()};
  for (const auto& [name, bytes] : config.files->contents())
    inputs.push_back(config.files->folder() / name);
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(input, output, ignored)) continue;
    throw InputError(location,
                     "this is an input of the search, which is never replaced; name another file");
  }
  if (output.empty() || fs::is_directory(output, ignored)) {
    throw InputError(location, "this needs the name of a file, such as tuned.toml");
  }
  if (output.extension() == ".h5") {
    throw InputError(location, "`tune` writes a config, not results; name one such as tuned.toml");
  }
  if (!fs::is_directory(output.parent_path() / ".", ignored)) {
    throw InputError(location, "there is no folder {}; make it first",
                     ticked(output.parent_path().string()));
  }
  if (fs::is_regular_file(output, ignored) && !arguments.has("force")) {
    throw InputError(location, "this file exists; name another, or replace it with --force");
  }
}

tune::Tuning search_with_display(const tune::Problem& problem, tune::TuningOptions options,
                                 bool quiet) {
  SearchDisplay display(problem.goal);
  if (!quiet) options.watcher = [&](const tune::Rank& rank) { display.update(rank); };
  return tune::find_settings(problem, options);
}

int tune_config(const Arguments& arguments) {
  const bool json = arguments.choice("format", {"table", "json"}) == "json";
  const double seconds = arguments.amount("time-limit").value_or(kInfinity);
  const std::optional<fs::path> output = arguments.text("output");
  const tune::Problem problem = tune::read_problem(config_of(arguments), arguments.stop);
  if (output) check_output(*output, arguments, problem.reader.study().config());

  const tune::Tuning tuning =
      search_with_display(problem, {.seconds = seconds, .stop = arguments.stop}, arguments.quiet());
  fmt::print("{}", json ? tuning_as_json(tuning) : tuning_as_text(tuning));
  std::fflush(stdout);
  if (output && tuning.config) {
    write_file(*output, tuning_as_config(tuning, output->parent_path()));
    if (!arguments.quiet()) {
      say(fmt::format("Wrote {}; next: oddsmith run {}", printable(output->string()),
                      shell_word(output->string())));
    }
  }
  throw_if_stopped(arguments.stop);
  if (!tuning.met && json && !arguments.quiet())
    say("The goal is not met. " + join(tuning.caveats, " "));
  return tuning.met ? 0 : 1;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .operand = "CONFIG",
      .summary = "Search for the settings that meet a target",
      .details =
          "The config's [tune] section says what to vary, and gives a target or something to\n"
          "minimize or maximize, with any constraints. The exit status is 1 if that is missed.\n"
          "At the time limit or Ctrl-C, the best so far is printed and written.\n\n"
          "  oddsmith tune tune-pseudo-random\n"
          "  oddsmith tune tune-layout --set 'tune.target={mean=40}' -o board.toml",
      .options = {{"output,o", "TUNED.toml", "write a config with the values that were found"},
                  kSetOption,
                  {"time-limit", "SECONDS", "for the search; by default it ends by itself"},
                  {"format", "FORMAT", "table (the default) or json"},
                  {"force", "", "replace the output file if it exists"}},
      .run = tune_config};
}

}  // namespace oddsmith

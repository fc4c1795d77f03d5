#include "app/command.h"
#include "base/text.h"
#include "batch/parts/parts_folder.h"
#include "batch/shards.h"
#include "batch/slurm/submit.h"
#include "results/view/terminal.h"

namespace oddsmith {
namespace {

namespace fs = std::filesystem;

slurm::SubmitOptions submit_options(const Arguments& arguments, const fs::path& output) {
  slurm::SubmitOptions options{.shards = arguments.count("shards"),
                               .sbatch_words = arguments.passed_on,
                               .dry_run = arguments.has("dry-run"),
                               .on_warning = say};
  // Set apart, since g++ 12 destroys a nested aggregate twice if a later initializer throws.
  options.run = {.output = output, .force = arguments.has("force"), .stop = arguments.stop};
  if (!arguments.quiet()) options.run.on_message = say;
  if (const auto threads = arguments.count("threads")) {
    options.sbatch_words.insert(options.sbatch_words.begin(),
                                fmt::format("--cpus-per-task={}", *threads));
  }
  if (options.run.force) options.program_options.emplace_back("--force");
  if (const auto simd = arguments.text("simd")) {
    options.program_options.push_back("--simd=" + shell_word(*simd));
  }
  return options;
}

int already_complete(const fs::path& output, const Arguments& arguments) {
  if (arguments.quiet()) return 0;
  say(fmt::format("{} is complete, so nothing is queued.", printable(output.string())));
  return 0;
}

int submit_job(const Study& study, const fs::path& output, const Arguments& arguments) {
  const slurm::SubmitOptions options = submit_options(arguments, output);
  const slurm::SubmitOutcome outcome = slurm::submit(study, options);
  if (outcome.is_complete) return already_complete(output, arguments);
  if (options.dry_run) {
    fmt::print("{}", outcome.preview);
    return 0;
  }
  options.run.on_message(fmt::format("Follow it with `oddsmith status {}`. The logs go to {}.",
                                     shell_word(output.string()),
                                     printable(PartsFolder(output).path().string())));
  fmt::print("{}\n", outcome.merge);
  return 0;
}

int submit(const Arguments& arguments) {
  const std::string operand = arguments.operand.value_or("");
  if (const std::optional<fs::path> output = PartsFolder::output_of(operand)) {
    if (arguments.has("set") || arguments.has("output")) {
      throw InputError(Location::of(printable(operand)),
                       "this is sent again as it was frozen; leave out --set and -o");
    }
    if (is_unfinished(*output)) {
      return submit_job(Study(frozen_config(*output), arguments.stop), *output, arguments);
    }
    read_stored_config(*output);  // Refuses whatever is no result.
    return already_complete(*output, arguments);
  }
  const Study study(config_of(arguments), arguments.stop);
  return submit_job(study, arguments.text("output").value_or(study.config().name + ".h5"),
                    arguments);
}

}  // namespace

Command submit_command() {
  return {
      .name = "submit",
      .operand = "CONFIG",
      .summary = "Run a config on Slurm, as a job array and a merge job that follows it",
      .details =
          "The config and its tables are frozen in FILE.h5.parts, where the logs go too. Tasks "
          "save and\nrequeue before their time limit, and the same command again sends only what "
          "is missing.\nOptions after -- go to sbatch, and --threads N asks for N CPUs a task. "
          "They are kept for the next\nsubmit. Without --time and --mem it asks for what a trial "
          "suggests. The merge job's id is printed.\n\n"
          "  oddsmith submit board.toml --shards 64 -- --time=2:00:00 --cpus-per-task=8",
      .options = {{"output,o", "FILE.h5", "the result file; by default, the config's name"},
                  {"shards", "N", "how many tasks share the work; by default, as many as before"},
                  kSetOption,
                  {"dry-run", "", "print the sbatch commands and scripts, and change nothing"},
                  {"force", "", "replace an existing result, or another config's parts"}},
      .passes_on = true,
      .is_serial = true,
      .run = submit};
}

}  // namespace oddsmith

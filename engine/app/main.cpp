#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>

#include "app/command_line.h"
#include "app/signals.h"
#include "base/parallel.h"
#include "base/simd.h"
#include "base/text.h"
#include "base/version.h"
#include "evaluate/threads.h"
#include "results/view/terminal.h"

namespace oddsmith {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr std::uint64_t kMaxThreads = 4096;

std::vector<Command> all_commands() {
  return {init_command(),    check_command(),   run_command(),  show_command(),
          explain_command(), solvers_command(), tune_command(), report_command(),
          submit_command(),  status_command(),  merge_command()};
}

std::string overview() {
  std::string text =
      "oddsmith computes the odds in games, exactly and by simulation.\n\n"
      "Usage: oddsmith COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : all_commands())
    text += fmt::format("  {:8} {}\n", command.name, command.summary);
  return text +
         "\nStart with `oddsmith run chutes-and-ladders`, or list the examples with `oddsmith "
         "init`.\n"
         "`oddsmith COMMAND --help` describes a command, and `oddsmith --version` gives the "
         "version.\n";
}

Command command_named(std::string_view word) {
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (command.name == word) return command;
    names.emplace_back(command.name);
  }
  throw InputError(Location::of("oddsmith"), "{} is no command; {}", ticked(word),
                   suggestion(word, names));
}

int print(const std::string& text) {
  fmt::print("{}", text);
  return 0;
}

int dispatch(std::span<const std::string> words, const std::stop_token& stop) {
  const std::string version = fmt::format("oddsmith {}\n", program_version());
  if (words.empty()) {
    fmt::print(stderr, "{}", overview());
    return kBadInput;
  }
  if (words[0] == "--version") return print(version);
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    return print(words.size() > 1 ? help_for(command_named(words[1])) : overview());
  }
  const Command command = command_named(words[0]);
  Arguments arguments = parse_arguments(command, words.subspan(1));
  if (arguments.has("help")) return print(help_for(command));
  if (arguments.has("version")) return print(version);
  arguments.stop = stop;
  use_instruction_set(arguments.text("simd").value_or("auto"));
  const std::uint64_t threads = arguments.count("threads").value_or(available_threads());
  if (threads > kMaxThreads)
    throw InputError(Location::of("--threads"), "the limit is {}", kMaxThreads);
  int status = 0;
  const std::size_t wanted = command.is_serial ? 1 : threads;
  with_threads(wanted, [&] {
    if (worker_count() < wanted && !arguments.quiet()) {
      say(fmt::format("The system has room for only {} of {}.", worker_count(),
                      counted(wanted, "thread")));
    }
    status = command.run(arguments);
  });
  return status;
}

int run_program(std::span<const std::string> words) {
  const StopSignals signals;
  try {
    const int status = dispatch(words, signals.token());
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw Failure("cannot write the output: {}", std::strerror(errno));
    }
    return status;
  } catch (const Stopped&) {
    return signals.exit_status();
  } catch (const InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    std::fputs("oddsmith: out of memory; try fewer --threads, or a lower `analysis.max_states`\n",
               stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "oddsmith: %s\n", error.what());
  }
  return kFailed;
}

}  // namespace
}  // namespace oddsmith

int main(int count, char** words) {
  return oddsmith::run_program(std::vector<std::string>(words + 1, words + count));
}

#include "base/subprocess.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/version.hpp>
#include <csignal>
#include <future>
#if BOOST_VERSION >= 108800
#include <boost/process/v1.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
namespace process = boost::process;
#endif

#include "base/error.h"
#include "base/text.h"

namespace oddsmith {
namespace {

/// As `execve` takes it. Boost 1.74's own `environment` reads past the ends of its entries.
std::vector<char*> environment_without(std::span<const std::string_view> withheld) {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto begins = [&](std::string_view prefix) {
      return std::string_view(*entry).starts_with(prefix);
    };
    if (std::ranges::none_of(withheld, begins)) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

/// Our threads block the signals that stop a program, and a child would inherit that.
void obey_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const std::string found = process::search_path(name).string();
  return found.empty() ? std::nullopt : std::optional(std::filesystem::absolute(found));
}

SubprocessOutcome run_subprocess(const std::filesystem::path& program,
                                 const std::vector<std::string>& arguments,
                                 const SubprocessOptions& options) try {
  // If whoever started us ignores this signal, a child's exit status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<char*> environment = environment_without(options.withheld);
  const auto start = [&](auto&&... streams) {
    return process::child(
        process::exe = program.string(), process::args = arguments,
        process::start_dir = options.folder.string(),
        process::extend::on_setup([&](auto& executor) { executor.env = environment.data(); }),
        process::std_in < process::null,
        process::extend::on_exec_setup([](auto&) { obey_signals(); }),
        std::forward<decltype(streams)>(streams)...);
  };
  boost::asio::io_context events;
  std::future<std::string> output, errors;
  // The child's destructor kills it.
  process::child child = options.captures
                             ? start(process::std_out > output, process::std_err > errors, events)
                             : start(process::std_out > stderr, events);
  while (!events.stopped()) {
    events.run_for(std::chrono::milliseconds(20));
    throw_if_stopped(options.stop);
  }
  child.wait();
  const int status = child.native_exit_code();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output.valid() ? output.get() : "",
          errors.valid() ? errors.get() : ""};
} catch (const process::process_error& error) {
  throw Failure("cannot run {}: {}", printable(program.string()), error.code().message());
}

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "input/config/config.h"

namespace oddsmith {

struct Option {
  std::string_view name;   ///< "output,o" has a short form too.
  std::string_view value;  ///< What its value is called in the help; empty for a switch.
  std::string_view help;
};

/// A command line, parsed. Functions that read an option throw InputError if it is malformed.
struct Arguments {
  std::optional<std::string> operand;
  std::map<std::string, std::vector<std::string>, std::less<>> options;
  std::vector<std::string> passed_on;  ///< What follows `--`.
  /// Requested by SIGINT, SIGTERM or SIGUSR1. Letting Stopped through gives exit status 128 + N.
  std::stop_token stop;

  bool has(std::string_view option) const { return options.contains(option); }
  std::optional<std::string> text(std::string_view option) const;
  /// Every value of an option that may be repeated, such as `--set`.
  std::vector<std::string> all(std::string_view option) const;
  /// A whole number of at least 1.
  std::optional<std::uint64_t> count(std::string_view option) const;
  /// A number above 0.
  std::optional<double> amount(std::string_view option) const;
  /// One of `choices`; the first if the option is absent.
  std::string_view choice(std::string_view option,
                          std::initializer_list<std::string_view> choices) const;
  bool quiet() const { return has("quiet"); }
};

/// Every command also takes --threads, --simd, --quiet, --help and --version, which are in force
/// when `run` is called. Data goes to standard output, messages to standard error.
struct Command {
  std::string_view name;
  std::string_view operand;  ///< "CONFIG", or "[NAME]" if it may be left out.
  std::string_view summary;  ///< One line.
  std::string_view details;  ///< The rest of its help, with an example.
  std::vector<Option> options;
  bool passes_on = false;                  ///< Whether it takes anything after `--`.
  bool is_serial = false;                  ///< Whether it has no use for more threads.
  int (*run)(const Arguments& arguments);  ///< Returns the exit status.
};

inline constexpr Option kSetOption{
    "set", "NAME=VALUE", "set a parameter, model key or analysis key, or pin an axis; may repeat"};

/// The config that the operand names (a file, an example or a result file), after every `--set`.
Config config_of(const Arguments& arguments);

Command init_command();
Command check_command();
Command run_command();
Command show_command();
Command explain_command();
Command solvers_command();
Command tune_command();
Command report_command();
Command submit_command();
Command status_command();
Command merge_command();

}  // namespace oddsmith

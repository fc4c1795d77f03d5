#include "app/command_line.h"

#include <algorithm>
#include <array>
#include <boost/program_options.hpp>
#include <sstream>

#include "base/text.h"

namespace oddsmith {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;
constexpr std::array<Option, 5> kCommonOptions{
    {{"threads", "N", "use N threads (default: the CPUs that this process may use)"},
     {"simd", "SET", "auto, avx512, avx512f, avx2 or scalar; the results are the same"},
     {"quiet,q", "", "print no progress or remarks, only data and errors"},
     {"help,h", "", "print this help"},
     {"version", "", "print the version"}}};

po::options_description describe(std::span<const Option> options, const std::string& title) {
  po::options_description description(title, kHelpWidth);
  for (const Option& option : options) {
    const std::string name(option.name), help(option.help);
    if (option.value.empty()) {
      description.add_options()(name.c_str(), help.c_str());
    } else {
      description.add_options()(name.c_str(),
                                po::value<std::string>()->value_name(std::string(option.value)),
                                help.c_str());
    }
  }
  return description;
}

/// Every option of the command, with its dashes.
std::vector<std::string> option_names(const Command& command) {
  std::vector<std::string> names;
  for (const auto options : {std::span(command.options), std::span<const Option>(kCommonOptions)}) {
    for (const Option& option : options) {
      names.push_back(fmt::format("--{}", option.name.substr(0, option.name.find(','))));
    }
  }
  return names;
}

std::vector<po::option> parse_words(const Command& command, const std::vector<std::string>& words,
                                    const Location& location) {
  po::options_description all;
  all.add(describe(command.options, "")).add(describe(kCommonOptions, ""));
  try {
    // An abbreviation that works today would stop working when an option is added.
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(all).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string name = error.get_option_name();
    throw InputError(location, "unknown option {}; {}", ticked(name),
                     suggestion(name.substr(0, name.find('=')), option_names(command)));
  } catch (const po::error& error) {
    throw InputError(location, "{}; see `oddsmith {} --help`",
                     printable(std::string_view(error.what()).substr(0, 200)), command.name);
  }
}

}  // namespace

Arguments parse_arguments(const Command& command, std::span<const std::string> words) {
  const Location location = Location::of(fmt::format("oddsmith {}", command.name));
  Arguments arguments;
  const auto dashes = command.passes_on ? std::ranges::find(words, "--") : words.end();
  if (dashes != words.end()) arguments.passed_on.assign(dashes + 1, words.end());
  for (const po::option& option : parse_words(command, {words.begin(), dashes}, location)) {
    if (option.position_key < 0) {
      std::vector<std::string>& values = arguments.options[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    } else if (arguments.operand) {
      throw InputError(location, "{} is one word too many; the command takes one {}",
                       ticked(option.value.at(0)), command.operand);
    } else {
      arguments.operand = option.value.at(0);
    }
  }
  const bool excused =
      arguments.has("help") || arguments.has("version") || command.operand.starts_with('[');
  if (!arguments.operand && !excused) {
    throw InputError(location, "{} is missing; see `oddsmith {} --help`", command.operand,
                     command.name);
  }
  return arguments;
}

std::string help_for(const Command& command) {
  std::ostringstream help;
  help << fmt::format("Usage: oddsmith {} {} [OPTIONS]{}\n\n{}\n\n{}\n\n", command.name,
                      command.operand, command.passes_on ? " [-- OPTIONS TO PASS ON]" : "",
                      command.summary,
                      command.details.substr(0, command.details.find_last_not_of('\n') + 1));
  if (!command.options.empty()) help << describe(command.options, "Options") << "\n";
  help << describe(kCommonOptions, "Common options");
  return help.str();
}

}  // namespace oddsmith

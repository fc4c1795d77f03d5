#include <algorithm>
#include <filesystem>

#include "app/command.h"
#include "base/embedded.h"
#include "base/text.h"

namespace oddsmith {
namespace {

int list_examples(const Arguments& arguments) {
  TextRows rows{{"example", "what it shows"}};
  for (const EmbeddedFile& example : embedded_examples()) {
    const std::string_view summary = example.text.substr(0, example.text.find('\n')).substr(2);
    rows.push_back({std::string(example.name), std::string(summary)});
  }
  std::sort(rows.begin() + 1, rows.end());
  fmt::print("{}", aligned_table(rows));
  if (!arguments.quiet()) {
    std::fflush(stdout);
    fmt::print(stderr,
               "\nRun one with `oddsmith run NAME`, or copy it with `oddsmith init NAME`.\n");
  }
  return 0;
}

int write_example(const EmbeddedFile& example, const Arguments& arguments) {
  const std::string path = arguments.text("output").value_or(fmt::format("{}.toml", example.name));
  if (path == "-") {
    fmt::print("{}", example.text);
    return 0;
  }
  FileContents files{{path, std::string(example.text)}};
  for (const auto& [name, text] : example_files(example.name)) {
    files.emplace(std::filesystem::path(path).replace_filename(name), text);
  }
  std::vector<std::string> names;
  for (const auto& [name, text] : files) {
    names.push_back(printable(name));
    if (!std::filesystem::exists(name) || arguments.has("force")) continue;
    throw InputError(Location::of(printable(name)),
                     "this file exists; name another with -o, or replace it with --force");
  }
  for (const auto& [name, text] : files) write_file(name, text);
  if (!arguments.quiet()) {
    fmt::print(stderr,
               "Wrote {1}. Edit {2}, then try `oddsmith check {0}` and `oddsmith run {0}`.\n",
               printable(path), join(names, " and "), names.size() > 1 ? "them" : "it");
  }
  return 0;
}

int init(const Arguments& arguments) {
  if (!arguments.operand) return list_examples(arguments);
  std::vector<std::string> names;
  for (const EmbeddedFile& example : embedded_examples()) {
    if (example.name == *arguments.operand) return write_example(example, arguments);
    names.emplace_back(example.name);
  }
  throw InputError(Location::of("oddsmith init"), "there is no example {}; {}",
                   ticked(*arguments.operand), suggestion(*arguments.operand, names));
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .operand = "[NAME]",
          .summary = "List the examples, or write one out as a commented config",
          .details =
              "Without NAME, lists the examples. With it, writes NAME.toml here, and its script or "
              "sheet if "
              "any.\n\n"
              "Example: oddsmith init gacha",
          .options = {{"output,o", "FILE", "write to FILE instead, or to standard output for -"},
                      {"force", "", "replace the file if it exists"}},
          .is_serial = true,
          .run = init};
}

}  // namespace oddsmith

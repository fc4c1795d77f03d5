#include "models/script/summary.h"

#include "base/text.h"

namespace oddsmith::script {
namespace {

constexpr std::size_t kNamesShown = 20;
/// The name of counter 0, which `max_turns` limits.
constexpr std::string_view kClockName = "while_passes";

std::string lines_in_words(const std::set<std::uint32_t>& lines) {
  std::vector<std::string> numbers;
  numbers.reserve(lines.size());
  for (const std::uint32_t line : lines) numbers.push_back(std::to_string(line));
  return fmt::format("{} {}", lines.size() == 1 ? "line" : "lines", abridged(numbers, kNamesShown));
}

void add_list(std::vector<std::string>& lines, std::string_view title,
              const std::vector<std::string>& names) {
  if (!names.empty()) lines.push_back(fmt::format("{}: {}", title, abridged(names, kNamesShown)));
}

}  // namespace

Vocabulary vocabulary_of(const Measured& measured) {
  Vocabulary words{.counters = {std::string(kClockName)}, .endings = measured.endings};
  words.series = measured.series;
  words.has_history = false;
  words.subject = measured.numbers.empty() ? kLength : 1;
  for (const Measured::Number& number : measured.numbers) {
    if (number.name == "turns") words.subject = words.counters.size();
    if (number.is_bool) words.bools.push_back(words.counters.size());
    words.counters.push_back(number.name);
  }
  if (measured.numbers.empty()) words.default_metrics = {"finish"};
  for (std::size_t counter = 1; counter < words.counters.size(); ++counter) {
    if (counter != words.subject)
      words.default_metrics.push_back("mean_" + words.counters[counter]);
  }
  for (const std::string& series : words.series) words.default_metrics.push_back("mean_" + series);
  for (const std::string& ending : words.endings) words.default_metrics.push_back("end_" + ending);
  if (words.endings.empty()) words.endings = {"returned"};
  return words;
}

std::vector<std::string> outline(const ScriptSource& source, const CompiledScript& compiled,
                                 const program::NameRoles& roles) {
  std::vector<std::string> lines{fmt::format("one game is a call of {}, at {}",
                                             ticked(source.game().text),
                                             locate(source.origin(), source.game().at).text())};
  std::vector<std::string> parameters;
  for (const Settable& each : compiled.settable) {
    parameters.push_back(each.number ? fmt::format("{} = {}", each.name, readable(*each.number))
                                     : fmt::format("{} ({})", each.name, each.type));
  }
  add_list(lines, "parameters", parameters);

  const Vocabulary words = vocabulary_of(compiled.measured);
  std::vector<std::string> numbers(words.counters.begin() + 1, words.counters.end());
  if (numbers.size() > 1) numbers[words.subject - 1] += " (which a bare `mean` describes)";
  add_list(lines, "returns", numbers);
  add_list(lines, "series", words.series);
  add_list(lines, "endings", compiled.measured.endings);

  add_list(lines, "state", roles.state);
  add_list(lines, "counters, which add no states", roles.counters);
  add_list(lines, "bags, whose states go by what is left", roles.bags);

  if (!compiled.set_orders.empty()) {
    lines.push_back(fmt::format("a set is read in rising order on {}; Python's order may differ",
                                lines_in_words(compiled.set_orders)));
  }
  std::set<std::uint32_t> unused;
  for (const SyntaxNode* statement : source.passed_over()) {
    unused.insert(locate(source.origin(), statement->at).line);
  }
  if (!unused.empty()) {
    lines.push_back("passed over, since the game does not need it: " + lines_in_words(unused));
  }
  return lines;
}

}  // namespace oddsmith::script

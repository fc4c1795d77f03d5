#include "models/rules/rules_model.h"

#include "base/text.h"
#include "input/config/toml.h"
#include "models/rules/rule_faults.h"
#include "models/rules/rules_program.h"
#include "models/rules/summary.h"
#include "program/generator.h"

namespace oddsmith {
namespace {

constexpr std::size_t kLinesShown = 60;

std::string as_written(const Value& value) {
  if (value.type == Value::Type::kInput) return "(swept)";
  if (value.type == Value::Type::kList) return "[" + counted(value.items.size(), "value") + "]";
  return ticked(write_unquoted(value));
}

/// Such as "; sets level = `level + 1`", for each of the keys that a rule or an outcome has.
std::string clauses(const Value& table) {
  std::string text;
  if (const Value* when = table.find("when")) text += "; when " + as_written(*when);
  for (const std::string_view key : {"roll", "set", "cost"}) {
    const Value* entries = table.find(key);
    if (entries == nullptr || entries->items.empty()) continue;
    std::vector<std::string> parts;
    for (const Value& entry : entries->items)
      parts.push_back(entry.key + " = " + as_written(entry));
    text += fmt::format("; {}s {}", key, join(parts, ", "));
  }
  return text.empty() ? text : text.replace(0, 1, ":");
}

std::string aim_in_words(const Rulebook& book, const Objective& aim, const Value& choose) {
  std::string text = fmt::format(
      "the player picks among the rules that apply, for the {} {}",
      aim.maximize ? "highest" : "lowest",
      aim.of_ending
          ? "chance of the ending " + ticked(book.endings[aim.subject])
          : (aim.per_turn ? "rate of " : "mean of ") + ticked(book.counters[aim.subject]));
  if (const Value* opponent = choose.find("opponent")) {
    text += "; an opponent picks when " + as_written(*opponent);
  }
  return text;
}

/// The rules of `model`, from which `book` was read, in the order in which they take effect.
std::vector<std::string> outline(const Value& model, const Rulebook& book) {
  std::vector<std::string> lines;
  if (const Value* definitions = model.find("let")) {
    for (const Value& entry : definitions->items) {
      lines.push_back(fmt::format("let {} = {}", entry.key, as_written(entry)));
    }
  }
  for (const std::string& ending : book.endings) {
    lines.push_back(fmt::format("ends as {} when {}", ticked(ending),
                                as_written(*model.find("end")->find(ending))));
  }
  if (book.endings.empty()) lines.emplace_back("the game is endless");
  if (book.aim) lines.push_back(aim_in_words(book, *book.aim, *model.find("choose")));
  const std::span<const Value> rules = tables_of(*model.find("rule"));
  for (std::size_t number = 0; number < rules.size(); ++number) {
    lines.push_back(book.rules[number].title + clauses(rules[number]));
    const Value* outcomes = rules[number].find("outcomes");
    if (outcomes == nullptr) continue;
    for (const Value& outcome : tables_of(*outcomes)) {
      const Value* chance = outcome.find("p");
      lines.push_back("  with chance " + (chance ? as_written(*chance) : "1") + clauses(outcome));
    }
  }
  if (const std::size_t all = lines.size(); all > kLinesShown) {
    lines.resize(kLinesShown);
    lines.push_back("and " + counted(all - kLinesShown, "more line"));
  }
  return lines;
}

class RulesModel final : public Model {
 public:
  RulesModel(const Value& model, Scope& scope)
      : book_(std::make_shared<const Rulebook>(read_rulebook(model, scope))),
        outline_(outline(model, *book_)),
        executable_(std::make_shared<const program::Executable>(program_of(book_))) {}

  Vocabulary vocabulary() const override {
    return vocabulary_of(book_->counters, book_->endings, book_->variables);
  }

  std::shared_ptr<const program::Executable> executable(Inputs inputs) const override {
    check_start(*book_, inputs);
    return executable_;
  }

  std::unique_ptr<Rules> rules(const Point& point) const override {
    return program::make_generator(*executable(point.inputs), point);
  }

  std::vector<std::string> describe(Inputs inputs) const override {
    std::vector<std::string> lines = describe_first_moves(*rules({.inputs = inputs}), vocabulary());
    lines.insert(lines.begin(), outline_.begin(), outline_.end());
    return lines;
  }

 private:
  std::shared_ptr<const Rulebook> book_;
  std::vector<std::string> outline_;
  std::shared_ptr<const program::Executable> executable_;
};

}  // namespace

ModelKeys rules_keys() {
  return {.keys = {"state", "let", "end", "rule", "choose"},
          .real_keys = {"p", "weight", "weights"}};
}

std::unique_ptr<Model> read_rules_model(const Value& model, Scope& scope) {
  return std::make_unique<RulesModel>(model, scope);
}

}  // namespace oddsmith

#include "models/script/source.h"

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "base/text.h"
#include "models/script/syntax/changes.h"
#include "models/script/syntax/parser.h"

namespace oddsmith::script {
namespace {

/// As the position of a reader: a function, which reads its names while games are played.
constexpr std::size_t kInPlay = std::numeric_limits<std::size_t>::max();

/// A statement of the top level.
struct TopStatement {
  const SyntaxNode* node;
  Identifiers reads;
  NameChanges changes;
  bool guarded = false;  ///< By `if __name__ == "__main__"`.
  bool drives = false;   ///< It plays the game.
  bool needed = false;
};

/// By name: the position of the last statement that the game needs and that reads it.
using LastReaders = std::map<std::string, std::size_t>;

bool is_main_guard(const SyntaxNode& statement) {
  if (!statement.is(Syntax::kIf)) return false;
  bool is_negated = false;
  walk(statement[0], [&](const SyntaxNode& node) {
    is_negated = is_negated ||
                 (node.is(Syntax::kUnary) && (node.text == "!=" || node.text.starts_with("not")));
    return true;
  });
  return !is_negated && free_names(statement[0]).contains("__name__");
}

std::vector<TopStatement> top_statements(const SyntaxNode& module) {
  std::vector<TopStatement> statements;
  for (const SyntaxNode& outer : module.children) {
    const bool guarded = is_main_guard(outer);
    for (const SyntaxNode& node : guarded ? std::span(outer[1].children) : std::span(&outer, 1)) {
      Identifiers reads = free_names(node);
      if (node.is(Syntax::kFor)) {
        for (const std::string& name : target_names(node[0])) reads.erase(name);
        reads.merge(free_names(node[1]));
      }
      statements.push_back({&node, std::move(reads), {}, guarded});
    }
  }
  return statements;
}

const SyntaxNode& find_game(const SyntaxNode& module, const Location& origin,
                            const std::optional<std::string>& wanted, const Location& named_at) {
  std::map<std::string, const SyntaxNode*> functions;
  for (const SyntaxNode& statement : module.children) {
    if (statement.is(Syntax::kFunction)) functions[statement.text] = &statement;
  }
  if (functions.empty()) {
    throw InputError(locate(origin, {1, 1}),
                     "the script has no function. Put the lines that play one game under `def "
                     "game():`, indent them, and end with `return` and what is to be measured, "
                     "such as `return turns`");
  }
  if (const auto found = functions.find(wanted.value_or("game")); found != functions.end())
    return *found->second;
  std::vector<std::string> names;
  names.reserve(functions.size());
  for (const auto& [name, function] : functions) names.push_back(name);
  if (wanted)
    throw InputError(named_at, "the script has no function {}; {}", ticked(*wanted),
                     suggestion(*wanted, names));
  if (names.size() == 1) return *functions.begin()->second;
  throw InputError(locate(origin, {1, 1}),
                   "which of {} plays one game? Call it `game`, or name it with `--set "
                   "model.function=NAME`",
                   abridged(names, 10));
}

/// Marks the statements that call the game, if only through other functions.
void mark_drivers(std::vector<TopStatement>& statements, const std::string& game) {
  std::multimap<std::string, TopStatement*> readers;
  for (TopStatement& statement : statements) {
    for (const std::string& name : statement.reads) readers.emplace(name, &statement);
  }
  for (std::vector<std::string> pending{game}; !pending.empty();) {
    const auto [first, last] = readers.equal_range(pending.back());
    pending.pop_back();
    for (auto reader = first; reader != last; ++reader) {
      TopStatement& statement = *reader->second;
      statement.drives = !is_definition(*statement.node);
      if (!statement.drives) pending.push_back(statement.node->text);
    }
    readers.erase(first, last);
  }
}

bool defines_function(const SyntaxNode& statement) {
  bool found = false;
  walk(statement, [&](const SyntaxNode& node) {
    found = found || node.is(Syntax::kFunction) || node.is(Syntax::kLambda);
    return !found;
  });
  return found;
}

/// Marks the statements that make or change `names`, and those that they need in turn.
LastReaders mark_needed(std::vector<TopStatement>& statements, const Identifiers& names) {
  // By name, and by the position after which a reader needs it: the statements that write it.
  std::map<std::string, std::multimap<std::size_t, std::size_t>> writers;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    for (const std::string& name : statements[i].changes.bound) writers[name].emplace(i, i);
    for (const auto& [name, at] : statements[i].changes.mutated) writers[name].emplace(0, i);
  }
  std::vector<std::pair<std::string, std::size_t>> pending;
  for (const std::string& name : names) pending.emplace_back(name, kInPlay);
  LastReaders readers;
  while (!pending.empty()) {
    const auto [name, reader] = pending.back();
    pending.pop_back();
    readers[name] = std::max(readers[name], reader);
    for (auto& own = writers[name]; !own.empty() && own.begin()->first <= reader;) {
      const std::size_t position = own.extract(own.begin()).mapped();
      TopStatement& statement = statements[position];
      if (statement.drives || std::exchange(statement.needed, true)) continue;
      const std::size_t reads_at = defines_function(*statement.node) ? kInPlay : position;
      for (const std::string& read : statement.reads) pending.emplace_back(read, reads_at);
    }
  }
  return readers;
}

/// What the statement at `position` changes that the game, or a statement that it needs, can see.
Identifiers visible_changes(const NameChanges& changes, std::size_t position,
                            const LastReaders& readers) {
  Identifiers names;
  for (const std::string& name : changes.bound) {
    if (readers.contains(name) && readers.at(name) >= position) names.insert(name);
  }
  for (const auto& [name, at] : changes.mutated) {
    if (readers.contains(name)) names.insert(name);
  }
  return names;
}

}  // namespace

ScriptSource::ScriptSource(std::string_view text, Location origin,
                           const std::optional<std::string>& function, const Location& named_at,
                           const std::function<const Value*(const std::string&)>& given)
    : origin_(std::move(origin)),
      module_(parse_module(text, origin_)),
      game_(&find_game(module_, origin_, function, named_at)),
      top_names_(bound_names(module_)) {
  std::vector<TopStatement> statements = top_statements(module_);
  mark_drivers(statements, game_->text);
  std::vector<const SyntaxNode*> nodes(statements.size());
  std::ranges::transform(statements, nodes.begin(), &TopStatement::node);
  std::vector<NameChanges> changes = find_changes(nodes, *game_, origin_);
  for (std::size_t i = 0; i < nodes.size(); ++i) statements[i].changes = std::move(changes[i]);
  const LastReaders readers = mark_needed(statements, roots(given));

  std::map<std::string, int> assignments;
  bool played = false;
  for (std::size_t position = 0; position < statements.size(); ++position) {
    const TopStatement& statement = statements[position];
    played = played || statement.drives;
    const bool is_import = statement.node->is(Syntax::kImport);
    const bool is_late = (played || statement.guarded) && !is_import;
    for (const std::string& name : visible_changes(statement.changes, position, readers)) {
      // Late code may give a name its first value, if it does so before any game is played.
      if (is_late && (played || assignments.contains(name))) {
        const auto mutated = statement.changes.mutated.find(name);
        const bool is_bound = mutated == statement.changes.mutated.end();
        throw InputError(
            locate(origin_, is_bound ? statement.node->at : mutated->second),
            "this driver code may change {}, on which the game depends, so it is unclear "
            "which game is meant. {}, and vary it with `[sweep]` or `--set`",
            name == kAnyName ? "a name" : ticked(name),
            is_bound ? "Give it one value above" : "Work on a copy here");
      }
      if (++assignments[name] == 1 && statement.node->is(Syntax::kAssign)) constants_.insert(name);
      if (assignments[name] > 1 && statement.changes.bound.contains(name)) constants_.erase(name);
    }
    if (statement.needed) {
      setup_.push_back(statement.node);
    } else if (!is_import && !statement.node->is(Syntax::kText)) {
      passed_over_.push_back(statement.node);
    }
  }
}

Identifiers ScriptSource::roots(
    const std::function<const Value*(const std::string&)>& given) const {
  Identifiers functions;
  for (const SyntaxNode& statement : module_.children) {
    if (statement.is(Syntax::kFunction)) functions.insert(statement.text);
  }
  Identifiers wanted{game_->text, std::string(kAnyName)};
  const std::function<void(const Value*)> want = [&](const Value* value) {
    if (value == nullptr) return;
    if (functions.contains(value->text)) wanted.insert(value->text);
    for (const Value& item : value->items) want(&item);
  };
  for (const SyntaxNode& parameter : game()[0].children) want(given(parameter.text));
  for (const std::string& name : top_names_) want(given(name));
  return wanted;
}

std::vector<std::pair<std::string, SyntaxNode>> ScriptSource::parameters() const {
  std::vector<std::pair<std::string, SyntaxNode>> found;
  for (const SyntaxNode& parameter : game()[0].children)
    found.emplace_back(parameter.text, parameter[0]);
  for (const SyntaxNode* statement : setup_) {
    if (!statement->is(Syntax::kAssign)) continue;
    const SyntaxNode& targets = (*statement)[0];
    const SyntaxNode& values = statement->children.back();
    const bool in_step =
        targets.is(Syntax::kTuple) && values.is(Syntax::kTuple) && targets.size() == values.size();
    for (std::size_t i = 0; i < (in_step ? targets.size() : 1); ++i) {
      const SyntaxNode& target = in_step ? targets[i] : targets;
      if (target.is(Syntax::kName) && constants_.contains(target.text)) {
        found.emplace_back(target.text, in_step ? values[i] : values);
      }
    }
  }
  return found;
}

}  // namespace oddsmith::script

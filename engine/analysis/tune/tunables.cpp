#include "analysis/tune/tunables.h"

#include <algorithm>
#include <set>

#include "evaluate/settable_names.h"

namespace oddsmith::tune {
namespace {

using Path = std::vector<std::size_t>;

class TunableFinder {
 public:
  TunableFinder(const GameDefinition& game, const ModelSweep& sweep)
      : game_(game), family_(sweep.family()), scope_(game.params, {}, *sweep.config().files) {}

  std::vector<Tunable> find(const ModelSweep& sweep, std::uint64_t point) {
    for (const std::string& name : sweep.grid().input_names()) {
      if (std::ranges::count(family_.label_keys, name) > 0) continue;
      const Value* key = game_.model.find(name);
      add(name, key != nullptr ? *key : *game_.params.find(name), {});
    }
    visit_part(&GameDefinition::params, [&](const Value& param, const Path& path) {
      if (sweep.names_read().contains(param.key)) add_all(param.key, param, path);
    });
    for (const OwnParameter& own : own_parameters(game_.model, family_, scope_.files())) {
      if (own.usual && !scope_.declares(own.name)) add(own.name, Value::of_number(*own.usual), {});
    }
    const std::size_t first_real = tunables_.size();
    add_constants();
    visit_part(&GameDefinition::model,
               [&](const Value& key, const Path& path) { search(key.key, key, path); });
    add_file_numbers(sweep, point);
    for (Tunable& tunable : std::span(tunables_).subspan(first_real)) tunable.is_real = true;
    // Time may run out among the elements of a long array.
    std::stable_partition(tunables_.begin(), tunables_.end(),
                          [](const Tunable& tunable) { return tunable.is_named(); });
    return std::move(tunables_);
  }

 private:
  static Path below(Path path, std::size_t position) { return path.push_back(position), path; }

  template <typename Visit>
  void visit_part(Value GameDefinition::*part, Visit visit) {
    const std::size_t first = tunables_.size();
    for (std::size_t i = 0; i < (game_.*part).items.size(); ++i) visit((game_.*part).items[i], {i});
    for (Tunable& tunable : std::span(tunables_).subspan(first)) tunable.part = part;
  }

  void add(const std::string& name, const Value& value, Path path) {
    if (value.type != Value::Type::kNumber && value.type != Value::Type::kText) return;
    try {
      const double number = scope_.constant(value);
      if (number != 0 && names_.insert(name).second)
        tunables_.push_back({.name = name, .value = number, .path = std::move(path)});
    } catch (const InputError&) {
      // It is a word, or depends on the state of the game.
    }
  }

  void add_all(const std::string& name, const Value& value, const Path& path) {
    add(name, value, path);
    for (std::size_t i = 0; value.type == Value::Type::kList && i < value.items.size(); ++i) {
      add_all(fmt::format("{}[{}]", name, i), value.items[i], below(path, i));
    }
  }

  /// A number that reads a parameter is ranked through that parameter.
  bool reads_parameter(const Value& value) const {
    return std::ranges::any_of(words_in(value.text),
                               [&](std::string_view word) { return scope_.declares(word); });
  }

  void search(const std::string& name, const Value& value, const Path& path) {
    const bool is_real = std::ranges::count(family_.real_keys, value.key) > 0;
    if (is_real && !reads_parameter(value)) add(name, value, path);
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      const Value& item = value.items[i];
      const Value* own = item.type == Value::Type::kTable ? item.find("name") : nullptr;
      search(value.type == Value::Type::kTable
                 ? name + "." + item.key
                 : fmt::format("{}[{}]", name, own != nullptr ? own->text : std::to_string(i)),
             item, below(path, i));
    }
  }

  void add_file_numbers(const ModelSweep& sweep, std::uint64_t point) {
    const Points one = sweep.grid().points(point, 1);
    const ReadModel game = sweep.model(one.variants[0]);
    if (!game.file_numbers) return;
    for (const FileNumber& number : game.file_numbers(one.inputs(0))) {
      if (number.value != 0)
        tunables_.push_back({.name = number.name, .value = number.value, .in_file = number});
    }
  }

  void add_constants() {
    const Value& model = game_.model;
    for (const auto& [key, fallback] : family_.constants) {
      const Value* given = model.find(key);
      if (scope_.declares(key) || (given != nullptr && reads_parameter(*given))) continue;
      add(std::string(key), given != nullptr ? *given : Value::of_number(fallback), {});
    }
  }

  const GameDefinition& game_;
  const Family& family_;
  Scope scope_;
  std::set<std::string> names_;
  std::vector<Tunable> tunables_;
};

}  // namespace

GameDefinition Tunable::turned(const ModelSweep& sweep, GameDefinition game, double to) const {
  Value number = Value::of_number(nearly_whole(to), sweep.config().root.location);
  if (in_file) {
    Value* table = game.model.find(in_file->key);
    (table != nullptr ? *table : game.model.set(in_file->key, {})).set(in_file->entry, number);
  } else if (part == nullptr) {
    sweep.fix(game, name, number);
  } else {
    Value* place = &(game.*part);
    for (const std::size_t position : path) place = &place->items[position];
    number.key = place->key;
    *place = number;
  }
  return game;
}

std::vector<Tunable> find_tunables(const GameDefinition& game, const ModelSweep& sweep,
                                   std::uint64_t point) {
  return TunableFinder(game, sweep).find(sweep, point);
}

}  // namespace oddsmith::tune

#include "input/config/config.h"

#include <algorithm>

#include "base/embedded.h"
#include "base/text.h"
#include "expr/expr.h"
#include "input/config/toml.h"

namespace oddsmith {
namespace {

/// The config that a script stands for when it is given alone.
Config config_of_script(const std::filesystem::path& path, const Location& named) {
  Config config{.name = path.stem().string(),
                .root = Value{.location = named},
                .files = std::make_shared<Files>(path.parent_path())};
  Value& model = config.edit("model");
  model.set("kind", Value::of_text("script", named));
  model.set("file", Value::of_text(path.filename().string(), named));
  return config;
}

}  // namespace

std::string Config::text() const { return written.empty() ? write_toml(root) : written; }

const Value& Config::section(std::string_view key) const {
  static const Value empty;
  const Value* found = root.find(key);
  return found != nullptr ? *found : empty;
}

Value& Config::edit(std::string_view key) {
  written.clear();
  Value* found = root.find(key);
  return found != nullptr ? *found : root.set(key, Value{.location = root.location});
}

Config parse_config(std::string text, const std::string& shown_as, FileContents tables) {
  const Location file = Location::of(printable(shown_as));
  const std::filesystem::path path(shown_as);
  Config config{.name = path.stem().string(), .root = parse_toml(text, file)};
  config.written = std::move(text);
  config.root.location = file.at(1, 1);
  config.files = std::make_shared<Files>(path.parent_path(), std::move(tables));

  if (config.root.find("model") == nullptr && config.root.find("kind") != nullptr) {
    throw InputError(config.root.location,
                     "the keys of the model need the line `[model]` above them");
  }
  config.root.allow_only({"params", "model", "sweep", "analysis", "tune"});
  for (const Value& section : config.root.items) section.as_table();
  if (config.root.find("model") == nullptr) {
    throw InputError(
        config.root.location, "the config {}; `oddsmith init` lists examples to start from",
        config.root.items.empty() ? "is empty: it needs a `[model]`" : "has no `[model]`");
  }
  return config;
}

bool mentions(const Value& value, std::string_view name) {
  return std::ranges::count(words_in(value.text), name) > 0 ||
         std::ranges::any_of(value.items, [&](const Value& item) { return mentions(item, name); });
}

FileContents example_files(std::string_view example) {
  FileContents tables;
  for (const EmbeddedFile& table : embedded_example_tables()) {
    if (table.name == example) tables.emplace(fmt::format("{}.csv", table.name), table.text);
  }
  for (const EmbeddedFile& script : embedded_example_scripts()) {
    if (script.name == example) tables.emplace(fmt::format("{}.py", script.name), script.text);
  }
  return tables;
}

Config load_config(const std::string& source) {
  const Location named = Location::of(printable(source.substr(0, 300)));
  std::error_code ignored;
  const bool exists = std::filesystem::exists(source, ignored);
  if (!exists || std::filesystem::is_directory(source, ignored)) {
    std::vector<std::string> names;
    for (const EmbeddedFile& example : embedded_examples()) {
      if (example.name == source)
        return parse_config(std::string(example.text), source, example_files(source));
      names.emplace_back(example.name);
    }
    if (!exists) {
      throw InputError(named, "there is no such file, and no example of that name; {}",
                       suggestion(source, names));
    }
  }
  if (source.ends_with(".py")) return config_of_script(source, named);
  return parse_config(read_file(source, kMaxConfigBytes, "a config", named), source);
}

}  // namespace oddsmith

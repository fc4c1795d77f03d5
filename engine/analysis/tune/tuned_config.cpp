#include "analysis/tune/tuned_config.h"

#include <algorithm>

#include "input/config/toml.h"

namespace oddsmith::tune {
namespace {

namespace fs = std::filesystem;

void rename_files(Value& value, const std::map<std::string, std::string>& new_names) {
  const auto found = new_names.find(value.text);
  if (found != new_names.end()) value.text = found->second;
  for (Value& item : value.items) rename_files(item, new_names);
}

}  // namespace

Config tuned_config(Config config, const GameDefinition& game) {
  config.edit("model").items = game.model.items;
  if (!game.params.items.empty()) config.edit("params").items = game.params.items;
  for (const char* section : {"sweep", "tune"}) config.root.erase(section);
  return config;
}

std::string text_for_folder(const Config& config, const fs::path& folder) {
  std::map<std::string, std::string> new_names;
  for (const auto& [name, bytes] : config.files->contents()) {
    if (fs::path(name).is_absolute()) continue;
    const fs::path file = fs::absolute(config.files->folder() / name);
    // The file itself may be a link, whose target need not have the ending that tells its format.
    const fs::path way = fs::proximate(file.parent_path(), fs::absolute(folder / "."));
    new_names[name] = (way / file.filename()).lexically_normal().string();
  }
  Value root = config.root;
  rename_files(root, new_names);
  std::stable_partition(root.items.begin(), root.items.end(),
                        [](const Value& part) { return part.key == "params"; });
  return write_toml(root);
}

}  // namespace oddsmith::tune

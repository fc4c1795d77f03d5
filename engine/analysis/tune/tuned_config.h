#pragma once

#include <filesystem>

#include "evaluate/model_sweep.h"

namespace oddsmith::tune {

/// The config that `tune` writes: `config` with this game, and without its sweep and its `[tune]`.
Config tuned_config(Config config, const GameDefinition& game);

/// The text of `config` for a file in `folder`, from which it finds the same table files.
std::string text_for_folder(const Config& config, const std::filesystem::path& folder);

}  // namespace oddsmith::tune

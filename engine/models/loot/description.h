#pragma once

#include <string>
#include <vector>

#include "models/loot/drop_table.h"

namespace oddsmith::loot {

/// How the table is drawn, and its chances as resolved, in lines for people.
std::vector<std::string> describe_table(const Settings& settings, const DropTable& table);

}  // namespace oddsmith::loot

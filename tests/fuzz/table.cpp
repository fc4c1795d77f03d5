#include "fuzz.h"
#include "loot_table.h"

void oddsmith::read_input(const std::string& text) { read_loot_table(text); }

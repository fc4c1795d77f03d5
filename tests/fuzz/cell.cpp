#include "fuzz.h"
#include "loot_table.h"

/// The text is a rate and an amount in a table that is otherwise clean.
void oddsmith::read_input(const std::string& text) {
  read_loot_table("\xef\xbb\xbfname\trate\tamount\nsword\t" + text + "\t1\n");
  read_loot_table("\xef\xbb\xbfname\trate\tamount\nsword\t0.5\t" + text + "\n");
}

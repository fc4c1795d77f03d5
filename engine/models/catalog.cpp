#include "models/catalog.h"

#include <array>

#include "base/text.h"

namespace oddsmith {
namespace {

struct Entry {
  std::string_view kind;
  Family (*family)();
};

constexpr std::array<Entry, 5> kCatalog{{{"board", board_family},
                                         {"loot", loot_family},
                                         {"race", race_family},
                                         {"rules", rules_family},
                                         {"chain", chain_family}}};

}  // namespace

Family family_of(const Value& model) {
  const Value& kind = model.require("kind", "\"board\"");
  std::vector<std::string> kinds;
  for (const Entry& entry : kCatalog) {
    if (entry.kind == kind.as_text()) return entry.family();
    kinds.emplace_back(entry.kind);
  }
  throw InputError(kind.location, "there is no kind {}; {}", ticked(kind.text),
                   suggestion(kind.text, kinds));
}

}  // namespace oddsmith

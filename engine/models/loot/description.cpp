#include "models/loot/description.h"

#include <sstream>

#include "base/text.h"

namespace oddsmith::loot {
namespace {

constexpr std::size_t kMostRows = 200;

using Cells = std::vector<std::string>;

std::string headline(const Settings& settings, const DropTable& table) {
  constexpr std::array<std::string_view, 3> kByDrops{
      "exclusive drops (one item a draw at most)", "independent drops (each item on its own roll)",
      "grouped drops (one item of each group a draw at most)"};
  return fmt::format("{}, {} a turn{}", kByDrops[static_cast<std::size_t>(settings.drops)],
                     counted(table.draws, "draw"), table.distinct ? ", no kind twice" : "");
}

Cells chance_cells(const std::string& name, double chance) {
  return {printable(name), readable(100 * chance) + "%", chance > 0 ? readable(1 / chance) : "inf"};
}

Cells item_cells(const Settings& settings, const ItemRow& row, const Item& item) {
  Cells cells = chance_cells(row.name, item.chance.value);
  for (const std::int64_t number : {item.kinds, item.need, item.have}) {
    cells.push_back(std::to_string(number));
  }
  cells.push_back(item.amount.width() == 1
                      ? std::to_string(item.amount.most)
                      : fmt::format("{} to {}", item.amount.least, item.amount.most));
  if (settings.drops == Drops::kGrouped) {
    cells.push_back(row.group ? printable(settings.groups[*row.group].name) : "(own roll)");
  }
  return cells;
}

std::vector<Cells> table_cells(const Settings& settings, const DropTable& table) {
  std::vector<Cells> rows{{"item", "chance", "one in", "kinds", "need", "have", "amount"}};
  if (settings.drops == Drops::kGrouped) rows.front().emplace_back("group");
  for (std::size_t r = 0; r < std::min(table.items.size(), kMostRows); ++r) {
    rows.push_back(item_cells(settings, settings.rows[r], table.items[r]));
  }
  for (std::size_t g = 0; g < std::min(table.nothing.size(), kMostRows); ++g) {
    if (table.nothing[g].value == 0) continue;
    Cells& cells = rows.emplace_back(chance_cells("(nothing)", table.nothing[g].value));
    cells.resize(rows.front().size());
    if (settings.drops == Drops::kGrouped) cells.back() = printable(settings.groups[g].name);
  }
  return rows;
}

}  // namespace

std::vector<std::string> describe_table(const Settings& settings, const DropTable& table) {
  std::vector<std::string> lines{headline(settings, table)};
  std::istringstream text(aligned_table(table_cells(settings, table)));
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  if (table.items.size() > kMostRows) {
    lines.push_back(fmt::format("and {} more", counted(table.items.size() - kMostRows, "item")));
  }
  if (table.hopeless) {
    lines.emplace_back("an item that is needed never drops, so the collection is never complete");
  } else if (table.pools.empty()) {
    lines.emplace_back("nothing is missing, so the collection is complete at the start");
  }
  return lines;
}

}  // namespace oddsmith::loot

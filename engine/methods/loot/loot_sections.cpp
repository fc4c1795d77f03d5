#include <algorithm>

#include "base/text.h"
#include "methods/explain/sections.h"
#include "methods/loot/analysis.h"
#include "methods/loot/loot_game.h"
#include "results/json.h"

namespace oddsmith::loot {
namespace {

void write_items(std::span<const ItemReport> items, bool is_flat, explain::TextPage& page) {
  const bool has_kinds =
      std::ranges::any_of(items, [](const auto& item) { return item.kinds > 1; });
  page.title("Items");
  TextRows rows{{"item", "kinds", is_flat ? "chance a draw" : "chance a turn", "last one missing",
                 "spare copies"}};
  for (const ItemReport& item : items) {
    rows.push_back({item.name, has_kinds ? std::to_string(item.kinds) : "",
                    explain::percent(item.chance), explain::percent(item.last_missing),
                    readable(item.spare_copies)});
  }
  page.table(rows, explain::kMany);
}

void write_values(std::vector<ItemReport> items, explain::TextPage& page) {
  const auto size_of = [](const ItemReport& item) { return std::abs(item.value_a_turn()); };
  std::erase_if(items, [&](const ItemReport& item) { return !(size_of(item) > 0); });
  if (items.empty()) return;
  std::ranges::stable_sort(items, std::greater<>(), size_of);
  double total = 0;
  for (const ItemReport& item : items) total += item.value_a_turn();
  page.title("Where the value comes from");
  TextRows rows{{"item", "copies a turn", "value of one", "value a turn", "share"}};
  for (const ItemReport& item : items) {
    rows.push_back({item.name, readable(item.yield * static_cast<double>(item.kinds)),
                    readable(item.value), readable(item.value_a_turn()),
                    total > 0 ? explain::percent(item.value_a_turn() / total, 3) : ""});
  }
  page.table(rows, explain::kFew);
}

Json item_json(const ItemReport& item, bool has_values) {
  Json json{{"name", item.name},
            {"kinds", item.kinds},
            {"chance", json_of(item.chance)},
            {"last_missing", json_of(item.last_missing)},
            {"spare_copies", json_of(item.spare_copies)},
            {"drop_chance", json_of(item.drop_chance)},
            {"one_in", json_of(1 / item.drop_chance)},
            {"yield", json_of(item.yield)}};
  if (!has_values) return json;
  json["value"] = json_of(item.value);
  json["value_a_turn"] = json_of(item.value_a_turn());
  return json;
}

Json row_json(const TableSpec& table, const RowSpec& spec, const DropRow& row) {
  constexpr std::array kKeys{"item", "ref", "nothing"};
  Json json{{kKeys[static_cast<std::size_t>(spec.gives)], spec.name},
            {"chance", json_of(row.chance.value)},
            {"rolls", row.rolls},
            {"amount_from", row.amount.least},
            {"amount_to", row.amount.most}};
  if (table.drops == Drops::kGrouped && spec.group) json["group"] = table.groups[*spec.group].name;
  return json;
}

Json table_json(const DropTable& table) {
  const TableSpec& spec = *table.spec;
  Json json{{"name", spec.name},
            {"drops", kDropsNames[static_cast<std::size_t>(spec.drops)]},
            {"draws", Json::array()},
            {"distinct", table.distinct},
            {"limit", table.limit ? Json(*table.limit) : Json()},
            {"rows", Json::array()}};
  for (const Face& draws : table.draws) {
    json["draws"].push_back({{"count", draws.pips}, {"chance", json_of(draws.chance.value)}});
  }
  for (std::size_t r = 0; r < table.rows.size(); ++r) {
    json["rows"].push_back(row_json(spec, spec.rows[r], table.rows[r]));
  }
  return json;
}

}  // namespace

void explain_loot(const LootModel& model, const Task& task, explain::Sections& sections) {
  const DropTables tables = model.tables_at(task.inputs);
  const LootReport report = analyse(tables, task.options.exact.stop);
  sections.notes = report.notes;
  sections.is_compared = true;
  write_values(report.items, sections.text);
  write_items(report.items, tables.is_flat(), sections.text);
  Json items = Json::array();
  for (const ItemReport& item : report.items) {
    items.push_back(item_json(item, model.settings().has_values));
  }
  Json listed = Json::array({table_json(tables.root())});
  for (const auto& [number, table] : tables.by_number) {
    if (number != tables.root_number) listed.push_back(table_json(table));
  }
  sections.json.emplace_back("items", json_text(items));
  sections.json.emplace_back("tables", json_text(listed));
}

}  // namespace oddsmith::loot

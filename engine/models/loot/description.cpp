#include "models/loot/description.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "base/text.h"
#include "models/loot/references.h"
#include "models/loot/yields.h"

namespace oddsmith::loot {
namespace {

constexpr std::size_t kMostRows = 200;

using Cells = std::vector<std::string>;
using DescriptionLines = std::vector<std::string>;

void add_table(DescriptionLines& lines, const std::vector<Cells>& rows) {
  std::istringstream text(aligned_table(rows));
  for (std::string line; std::getline(text, line);) lines.push_back(line);
}

std::string range_in_words(std::int64_t least, std::int64_t most) {
  return least == most ? std::to_string(most) : fmt::format("{} to {}", least, most);
}

std::string draws_in_words(const DropTable& table) {
  return table.draws.size() == 1
             ? counted(table.draws[0].pips, "draw")
             : range_in_words(table.draws.front().pips, table.draws.back().pips) + " draws";
}

std::string limits_in_words(const DropTable& table) {
  const bool can_repeat = table.draws.back().pips > 1;
  return (table.distinct && can_repeat ? ", no kind twice" : "") +
         (table.limit ? fmt::format(", at most {}", counted(*table.limit, "drop")) : "");
}

std::string headline(const DropTable& root) {
  constexpr std::array<std::string_view, 3> kByDrops{
      "exclusive drops (one item a draw at most)", "independent drops (each item on its own roll)",
      "grouped drops (one item of each group a draw at most)"};
  const std::string& name = root.spec->name;
  return fmt::format("{}{}, {} a turn{}", name.empty() ? "" : printable(name) + ": ",
                     kByDrops[static_cast<std::size_t>(root.spec->drops)], draws_in_words(root),
                     limits_in_words(root));
}

Cells chance_cells(const std::string& name, double chance) {
  return {printable(name), readable(100 * chance) + "%", chance > 0 ? readable(1 / chance) : "inf"};
}

std::string group_in_words(const TableSpec& table, const RowSpec& row) {
  return row.group ? printable(table.groups[*row.group].name) : "(own roll)";
}

void add_flat_table(const DropTables& tables, DescriptionLines& lines) {
  const DropTable& table = tables.root();
  const bool grouped = table.spec->drops == Drops::kGrouped;
  std::vector<Cells> rows{{"item", "chance", "one in", "kinds", "need", "have", "amount"}};
  if (grouped) rows.front().emplace_back("group");
  for (std::size_t r = 0; r < std::min(table.rows.size(), kMostRows); ++r) {
    const RowSpec& spec = table.spec->rows[r];
    const DropRow& row = table.rows[r];
    if (spec.gives != RowSpec::Gives::kItem) continue;
    Cells& cells = rows.emplace_back(chance_cells(spec.name, row.chance.value));
    for (const auto count : {row.kinds, tables.need(spec.target), tables.have(spec.target)}) {
      cells.push_back(std::to_string(count));
    }
    cells.push_back(range_in_words(row.amount.least, row.amount.most));
    if (grouped) cells.push_back(group_in_words(*table.spec, spec));
  }
  for (std::size_t g = 0; g < std::min(table.nothing.size(), kMostRows); ++g) {
    if (table.nothing[g].value == 0) continue;
    Cells& cells = rows.emplace_back(chance_cells("(nothing)", table.nothing[g].value));
    cells.resize(rows.front().size());
    if (grouped) cells.back() = printable(table.spec->groups[g].name);
  }
  add_table(lines, rows);
  if (table.rows.size() > kMostRows)
    lines.push_back(fmt::format("and {} more", counted(table.rows.size() - kMostRows, "item")));
}

/// Lists each table's rows under the first row that refers to it.
class TreeListing {
 public:
  explicit TreeListing(const DropTables& tables) : tables_(&tables) { list(tables.root(), ""); }

  void add_to(DescriptionLines& lines) const {
    add_table(lines, rows_);
    if (left_out_ > 0) lines.push_back(fmt::format("and {} more", counted(left_out_, "row")));
  }

 private:
  void list(const DropTable& table, const std::string& indent) {
    const bool grouped = table.spec->drops == Drops::kGrouped;
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
      const RowSpec& spec = table.spec->rows[r];
      const DropRow& row = table.rows[r];
      if (spec.gives == RowSpec::Gives::kNothing) continue;
      Cells remarks;
      const bool is_table = spec.gives == RowSpec::Gives::kTable;
      const bool opens = is_table && listed_.insert(spec.target).second;
      if (is_table) remarks.push_back(opens ? table_in_words(spec.target) : "table, as above");
      if (row.rolls != 1) remarks.push_back(counted(row.rolls, "roll"));
      if (row.kinds != 1) remarks.push_back(counted(row.kinds, "kind"));
      if (grouped && spec.group) remarks.push_back("group " + group_in_words(*table.spec, spec));
      add(indent + spec.name, row.chance, range_in_words(row.amount.least, row.amount.most),
          join(remarks, ", "));
      if (opens) list(tables_->by_number.at(spec.target), indent + "  ");
    }
    for (std::size_t g = 0; g < table.nothing.size(); ++g) {
      if (table.nothing[g].value == 0) continue;
      add(indent + "(nothing)", table.nothing[g], "",
          grouped ? "group " + printable(table.spec->groups[g].name) : "");
    }
  }

  std::string table_in_words(std::size_t number) const {
    const DropTable& table = tables_->by_number.at(number);
    return fmt::format("table: {}, {}{}", kDropsNames[static_cast<std::size_t>(table.spec->drops)],
                       draws_in_words(table), limits_in_words(table));
  }

  void add(const std::string& name, Term chance, std::string amount, std::string remark) {
    if (rows_.size() > kMostRows) {
      ++left_out_;
      return;
    }
    Cells& cells = rows_.emplace_back(chance_cells(name, chance.value));
    cells.push_back(std::move(amount));
    cells.push_back(std::move(remark));
  }

  const DropTables* tables_;
  std::vector<Cells> rows_{{"row", "chance", "one in", "amount", ""}};
  std::set<std::size_t> listed_;
  std::size_t left_out_ = 0;
};

void add_final_chances(const DropTables& tables, const Yields& yields, DescriptionLines& lines) {
  const std::vector<std::size_t> items =
      reachable_items(*tables.settings, {&tables.root_number, 1});
  std::vector<Cells> rows{{"item", "chance a turn", "odds", "yield", "need"}};
  for (const std::size_t item : std::span(items).first(std::min(items.size(), kMostRows))) {
    const ItemYield yield = yields.of(item);
    const double chance = yield.chance;
    Cells& cells = rows.emplace_back(chance_cells(tables.settings->items[item].name, chance));
    cells[2] = chance == 0 ? "never" : cells[2] == "1" ? "always" : "1 in " + cells[2];
    cells.push_back(readable(yield.copies));
    cells.push_back(tables.need(item) > 0 ? std::to_string(tables.need(item)) : "");
  }
  if (yields.nothing > 0) {
    rows.emplace_back(chance_cells("(nothing)", yields.nothing))[2].insert(0, "1 in ");
    rows.back().resize(rows.front().size());
  }
  lines.emplace_back();
  add_table(lines, rows);
  if (items.size() > kMostRows) {
    lines.push_back(fmt::format("and {} more, which the metric `drop_chance` lists",
                                counted(items.size() - kMostRows, "item")));
  }
}

void add_whole_turn(const DropTables& tables, DescriptionLines& lines) {
  const Yields yields = yields_of(tables);
  if (!tables.is_flat() || tables.root().draws[0].pips > 1)
    add_final_chances(tables, yields, lines);
  if (tables.settings->has_values) {
    const ValueMoments value = value_moments_of(tables);
    lines.push_back(fmt::format("a turn is worth {} on average, and from {} to {}",
                                readable(value.mean), readable(value.least), readable(value.most)));
  }
  if (tables.lacking_items().empty()) {
    lines.emplace_back("nothing is missing, so the collection is complete at the start");
  } else if (!yields.can_complete(tables)) {
    lines.emplace_back("an item that is needed never drops, so the collection is never complete");
  }
}

}  // namespace

std::vector<std::string> describe_tables(const DropTables& tables) {
  DescriptionLines lines{headline(tables.root())};
  if (tables.is_flat()) {
    add_flat_table(tables, lines);
  } else {
    TreeListing(tables).add_to(lines);
  }
  try {
    add_whole_turn(tables, lines);
  } catch (const TooLarge& limit) {
    if (!tables.is_flat()) lines.push_back(fmt::format("no final chances: {}", limit.what()));
  }
  return lines;
}

}  // namespace oddsmith::loot

#include "models/loot/item_columns.h"

namespace oddsmith::loot {
namespace {

/// A column for one end of a range of amounts, with headers such as `MinAmount` and `count_max`.
TableColumn amount_end(const char* key, std::initializer_list<std::string> bounds) {
  TableColumn column{.key = key, .expressions = true, .refuses_near_misses = false};
  for (const std::string noun : {"amount", "amt", "count", "quantity", "qty", "num", "number",
                                 "stack", "drop", "数量", "數量", "个数"}) {
    for (const std::string& bound : bounds) {
      column.aliases.insert(column.aliases.end(), {bound + noun, noun + bound});
    }
  }
  column.aliases.push_back(*bounds.begin());
  return column;
}

}  // namespace

TableLayout item_layout(bool grouped, bool nested, const std::optional<std::string>& ungrouped) {
  using Holds = TableColumn::Holds;
  const auto of_nesting = [&](TableColumn column) {
    column.refuses_near_misses = false;
    if (nested) return column;
    column.skipped_because =
        "it is read only if `columns` names it, or the model has `want`, `root` or `tables`";
    return column;
  };
  const auto of_whole_table = [](TableColumn column) {
    column.expressions = true;
    column.refuses_near_misses = false;
    column.skipped_because = "it is read only if `columns` names it";
    return column;
  };
  return {.columns = {{.key = "name", .holds = Holds::kText},
                      {.key = "rate",
                       .holds = Holds::kChance,
                       .expressions = true,
                       .repeats_key = "rolls",
                       .if_over_one = ". If 40 means 1 in 40, add `(1 in)` to the header; if the "
                                      "numbers are weights, read the column as `weight`"},
                      {.key = "weight", .expressions = true},
                      {.key = "need", .expressions = true},
                      {.key = "have", .expressions = true},
                      {.key = "kinds", .expressions = true},
                      {.key = "amount", .expressions = true, .ranges = true},
                      amount_end("amount_from", {"min", "minimum", "from", "least", "low", "最小",
                                                 "最少", "下限"}),
                      amount_end("amount_to",
                                 {"max", "maximum", "to", "most", "high", "最大", "最多", "上限"}),
                      {.key = "group",
                       .holds = Holds::kText,
                       .groups_rows = grouped,
                       .no_group = ungrouped.value_or("")},
                      of_nesting({.key = "table", .holds = Holds::kText, .groups_rows = true}),
                      of_nesting({.key = "ref", .holds = Holds::kText}),
                      of_nesting({.key = "rolls", .expressions = true}),
                      of_whole_table({.key = "draws", .ranges = true}),
                      of_whole_table({.key = "limit"}),
                      {.key = "value",
                       .expressions = true,
                       .refuses_near_misses = false,
                       .is_incidental = true}},
          .one_of = {"rate", "weight"},
          .lists_drops = true};
}

}  // namespace oddsmith::loot

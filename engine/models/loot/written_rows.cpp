#include "models/loot/written_rows.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "input/config/toml.h"
#include "input/table/folding.h"
#include "input/table/phrases.h"
#include "input/table/table.h"
#include "models/loot/item_columns.h"

namespace oddsmith::loot {
namespace {

constexpr std::string_view kExampleItems = R"([{ name = "sword", rate = "5%" }])";
constexpr std::size_t kMaxRows = 2'000'000;

std::string label_or_empty(const Value& item, std::string_view key) {
  const Value* value = item.find(key);
  return value != nullptr ? label_of(*value) : "";
}

TableLayout layout_for(const Value& model) {
  const auto is_grouped = [](const Value& keys) {
    return label_or_empty(keys, "drops") == kDropsNames[static_cast<std::size_t>(Drops::kGrouped)];
  };
  const Value* tables = model.find("tables");
  const Value* ungrouped = model.find("ungrouped");
  return item_layout(
      is_grouped(model) || (tables && std::ranges::any_of(tables->as_table(), is_grouped)),
      tables || model.find("want") || model.find("root"),
      ungrouped ? std::optional(label_of(*ungrouped)) : std::nullopt);
}

/// Of a cell that the table reader has put in brackets, as it is no number.
bool says_no_price(const Value& value) {
  if (!value.text.starts_with('[') || !value.text.ends_with(']')) return false;
  const std::string words = table::folded(value.text.substr(1, value.text.size() - 2));
  constexpr std::array<std::string_view, 5> kUnsold{"not sold", "not for sale", "untradeable",
                                                    "untradable", "not tradeable"};
  return table::is_placeholder(words) || std::ranges::count(kUnsold, words) > 0;
}

class RowReader {
 public:
  RowReader(Scope& scope, bool from_file) : scope_(&scope), from_file_(from_file) {}

  void read(const Value& item) {
    if (item.type != Value::Type::kTable)
      item.refuse(fmt::format("a list such as {}", kExampleItems));
    item.allow_only({"name", "rate", "weight", "need", "have", "kinds", "amount", "group", "table",
                     "ref", "rolls", "value", "amount_from", "amount_to"});
    if (rows_.size() == kMaxRows) {
      throw InputError(item.location, "`items` passes the limit of {} rows", with_commas(kMaxRows));
    }
    const Value* name = item.find("name");
    const Value* ref = item.find("ref");
    const Value* shown = name != nullptr ? name : ref;
    const std::string label = shown ? label_of(*shown) : fmt::format("item {}", rows_.size() + 1);
    auto [least, most] = read_amount(item);
    // The types are named, or g++ 12 would destroy `row` twice if a later value is refused.
    rows_.push_back({.row = RowSpec{.name = label,
                                    .share = read_share(item, label),
                                    .rolls = read_count(item, "rolls", 1),
                                    .least_amount = std::move(least),
                                    .most_amount = std::move(most)},
                     .item = ItemSpec{.name = label,
                                      .need = read_count(item, "need", 1),
                                      .have = read_count(item, "have", 0),
                                      .kinds = read_count(item, "kinds", 1),
                                      .value = read_value(item)},
                     .table = label_or_empty(item, "table"),
                     .group = label_or_empty(item, "group"),
                     .ref = label_or_empty(item, "ref"),
                     .has_name = name != nullptr,
                     .has_weight = item.find("weight") != nullptr,
                     .has_need = item.find("need") != nullptr,
                     .has_have = item.find("have") != nullptr,
                     .has_kinds = item.find("kinds") != nullptr,
                     .has_value = item.find("value") != nullptr,
                     .ref_may_be_item = name && ref && name->location.line == ref->location.line &&
                                        name->location.column == ref->location.column &&
                                        from_file_});
  }

  /// Takes the keys of the whole table off a row of a sheet.
  void take_table_keys(Value& item) {
    for (const std::string_view key : {"draws", "limit"}) {
      const Value* given = item.find(key);
      if (given == nullptr) continue;
      Value& keys = table_keys_[label_or_empty(item, "table")];
      const Value* known = keys.find(key);
      if (known == nullptr) {
        keys.set(key, *given);
      } else if (write_inline(*known) != write_inline(*given)) {
        throw InputError(given->location,
                         "this table has another `{}` at {}, but that holds for all of its rows; "
                         "make them agree{}",
                         key, known->location.text(),
                         key == "draws" ? ", or read the column as `rolls`" : "");
      }
      item.erase(key);
    }
  }

  void take_no_price(Value& item) {
    const Value* value = item.find("value");
    if (value == nullptr || !says_no_price(*value)) return;
    if (!std::exchange(told_of_no_price_, true)) {
      scope_->note(fmt::format("{}: warning: a `value` of {} is read as none",
                               value->location.text(),
                               ticked(value->text.substr(1, value->text.size() - 2))));
    }
    item.erase("value");
  }

  /// A sheet may have had its column `value` before anything read it, so a cell that is no number
  /// costs it only the counter `value`, and not its other answers.
  WrittenItems finish() {
    if (unreadable_value_) {
      scope_->note(fmt::format("{}: warning: {}; so no `value` is read",
                               unreadable_value_->location().text(), unreadable_value_->cause()));
      for (WrittenRow& row : rows_) row.has_value = false;
    }
    return {std::move(rows_), std::move(table_keys_)};
  }

 private:
  /// Equal numbers share one expression, which halves the memory of a long table.
  Expr literal(double number, const Location& location) {
    auto known = literals_.find(number);
    if (known == literals_.end()) known = literals_.emplace(number, Expr::literal(number)).first;
    return known->second.at(location);
  }

  Expr read_count(const Value& item, std::string_view key, double fallback) {
    const Value* count = item.find(key);
    if (count == nullptr) return literal(fallback, item.location);
    return count->type == Value::Type::kNumber ? literal(count->number, count->location)
                                               : scope_->number(*count, Use::kShape);
  }

  Expr read_value(const Value& item) {
    const Value* value = item.find("value");
    try {
      if (value != nullptr) return scope_->number(*value, Use::kSlot);
    } catch (const InputError& error) {
      if (!from_file_) throw;
      if (!unreadable_value_) unreadable_value_ = error;
    }
    return literal(0, item.location);
  }

  Expr read_share(const Value& item, const std::string& name) {
    const Value* rate = item.find("rate");
    const Value* weight = item.find("weight");
    if (!rate && !weight) {
      throw InputError(item.location, "{} needs a `rate`, such as \"5%\", or a `weight`",
                       ticked(name));
    }
    if (rate && weight) {
      throw InputError(weight->location,
                       "{} has both a `rate` and a `weight`; keep one of them, or skip a column of "
                       "a table file as in columns = {{ weight = false }}",
                       ticked(name));
    }
    return scope_->number(rate ? *rate : *weight, Use::kSlot);
  }

  std::pair<Expr, Expr> read_amount(const Value& item) {
    const Value* amount = item.find("amount");
    const Value* from = item.find("amount_from");
    const Value* to = item.find("amount_to");
    if (amount && (from || to)) {
      throw InputError((from ? from : to)->location,
                       "this row has both an `amount` and `{}`; keep one of them, or skip a column "
                       "of a table file as in columns = {{ amount = false }}",
                       from ? "amount_from" : "amount_to");
    }
    if (from || to) {
      return {read_count(item, "amount_from", 1),
              read_count(item, to ? "amount_to" : "amount_from", 1)};
    }
    if (amount && amount->type == Value::Type::kList) {
      amount->refuse("a number, or a range such as { from = 1, to = 3 }");
    }
    if (!amount || amount->type != Value::Type::kTable) {
      const Expr copies = read_count(item, "amount", 1);
      return {copies, copies};
    }
    amount->allow_only({"from", "to"});
    return {scope_->number(amount->require("from", "1"), Use::kShape),
            scope_->number(amount->require("to", "3"), Use::kShape)};
  }

  Scope* scope_;
  bool from_file_;
  std::vector<WrittenRow> rows_;
  std::map<std::string, Value> table_keys_;
  std::map<double, Expr> literals_;
  std::optional<InputError> unreadable_value_;
  bool told_of_no_price_ = false;
};

}  // namespace

WrittenItems read_items(const Value& model, Scope& scope) {
  const Value& source = model.require("items", kExampleItems);
  RowReader reader(scope, names_table_file(source));
  if (names_table_file(source)) {
    read_table_rows(source, layout_for(model), scope, [&](Value item) {
      reader.take_table_keys(item);
      reader.take_no_price(item);
      reader.read(item);
    });
  } else {
    for (const Value& item : source.as_list()) reader.read(item);
  }
  WrittenItems items = reader.finish();
  if (items.rows.empty()) {
    throw InputError(source.location, "`items` is empty; list at least one, as in {}",
                     kExampleItems);
  }
  return items;
}

}  // namespace oddsmith::loot

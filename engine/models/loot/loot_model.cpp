#include "models/loot/loot_model.h"

#include <algorithm>

#include "models/loot/description.h"
#include "models/loot/loot_rules.h"

namespace oddsmith::loot {
namespace {

constexpr double kMostWorkForEachState = 20;

}  // namespace

bool fits(const GraphSize& size, const ExploreOptions& limits) {
  const auto most = static_cast<double>(limits.max_states);
  return size.states <= most &&
         size.work <= kMostWorkForEachState * std::max<double>(most, kDefaultMaxStates);
}

std::string size_in_words(const GraphSize& size) {
  if (!(size.work < 1e100)) return "more than 1e100 moves";
  return fmt::format("about {:.2g} states and {:.2g} moves", size.states, size.work);
}

Vocabulary LootModel::vocabulary() const {
  using Source = OwnMetric::Source;
  const auto by_item = [](const char* name, const char* meaning) {
    return Column{.name = name, .meaning = meaning, .dimension = std::string(kItemDimension)};
  };
  Vocabulary words{
      .counters = {"turns"},
      .endings = {"complete"},
      .own = {{by_item("yield", "copies a turn on average"), Source::kMean},
              {by_item("drop_chance", "chance of at least one in a turn"), Source::kChance},
              {{"nothing", "chance that a turn gives nothing"}, Source::kChance}}};
  if (settings_.has_values) {
    words.counters.emplace_back("value");
    if (!settings_.value_is_incidental)
      words.default_metrics.emplace(words.default_metrics.begin(), "rate_value");
  }
  return words;
}

std::unique_ptr<Rules> LootModel::rules(const Point& point) const {
  return make_rules(settings_, point);
}

std::vector<std::string> LootModel::describe(Inputs inputs) const {
  return describe_tables(tables_at(inputs));
}

bool LootModel::number_states(const Point& point, const ExploreOptions& options,
                              Shape& /*shape*/) const {
  Tape tape(point);
  const GraphSize size = estimate_graph(collection_of(DropTables(settings_, tape), tape).pools);
  if (fits(size, options)) return false;
  throw TooLarge(
      "the graph would have {}, too many for `max_states`; keep solver = \"auto\", or {}",
      size_in_words(size), kAdviceToSimulate);
}

DropTables LootModel::tables_at(Inputs inputs) const {
  Tape tape(Point{.inputs = inputs});
  return {settings_, tape};
}

ModelKeys loot_keys() {
  return {.keys = {"items", "drops", "draws", "distinct", "limit", "root", "tables", "want",
                   "ungrouped", "override"},
          .real_keys = {"rate", "weight"},
          .label_keys = {"root", "ungrouped"},
          .later_keys = {"limit", "root", "tables", "want", "ungrouped", "override"}};
}

}  // namespace oddsmith::loot

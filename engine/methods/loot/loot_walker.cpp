#include "methods/loot/loot_walker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "methods/loot/metric_roles.h"
#include "methods/loot/rare_drops.h"
#include "methods/loot/tree_sampler.h"
#include "models/loot/loot_model.h"
#include "simulate/simulation_plan.h"

namespace oddsmith::loot {
namespace {

/// Each game reads the yields and the rate of value over so many turns.
constexpr int kTurnsOfAReading = 32;
/// StreamAddress::purpose of the turns that are not the collection's.
constexpr std::uint32_t kStreamOfFreeTurns = 1;

/// What the turns of one reading gave.
class TurnCounts {
 public:
  explicit TurnCounts(std::size_t items) : counts_(items) {}

  struct Counted {
    double copies = 0;
    double turns = 0;  ///< In which it dropped.
    int last_turn = -1;
  };

  void restart() {
    for (const std::size_t item : seen_) counts_[item] = {};
    seen_.clear();
    turn_ = 0;
    empty_turns_ = 0;
  }

  void add_turn(std::span<const SampledDrop> drops) {
    bool is_empty = true;
    for (const auto& [kind, copies] : drops) {
      if (copies == 0) continue;
      is_empty = false;
      if (!kind.is_tracked()) continue;
      Counted& counted = counts_[kind.item];
      if (counted.turns == 0) seen_.push_back(kind.item);
      counted.copies += static_cast<double>(copies);
      counted.turns += std::exchange(counted.last_turn, turn_) != turn_ ? 1 : 0;
    }
    empty_turns_ += is_empty ? 1 : 0;
    ++turn_;
  }

  std::span<const std::size_t> seen() const { return seen_; }
  const Counted& of(std::size_t item) const { return counts_[item]; }
  double empty_turns() const { return empty_turns_; }

 private:
  std::vector<Counted> counts_;  ///< By item.
  std::vector<std::size_t> seen_;
  int turn_ = 0;
  double empty_turns_ = 0;
};

class LootWalker final : public Walker {
 public:
  LootWalker(const DropTables& tables, PlayerMaker players, const ItemLabels& labels,
             const Query& query, const SimulationOptions& options)
      : query_(&query),
        players_(std::move(players)),
        stop_(options.stop),
        plan_(part_of(query, kOfCollection), options),
        checkpoints_(checkpoints_of(query)) {
    if (!goes_beyond_length(query)) return;
    for (std::size_t item = 0; item < tables.settings->items.size(); ++item) {
      values_.push_back(tables.value(item));
    }
    rare_drops_ = RareDrops(tables, stop_);
    value_can_fall_ = std::ranges::any_of(values_, [](double value) { return value < 0; });
    for (std::size_t m = 0; m < query.metrics.size(); ++m) prepare(m, labels, options);
    if (takes_readings_ || last_valued_turn_ > 0)
      sampler_.emplace(tables, Tracking{[](std::size_t) { return 1; }}, stop_);
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    RandomStream random(address);
    Scratch scratch{RandomStream(address.with_purpose(kStreamOfFreeTurns)),
                    TurnCounts(values_.size())};
    const CollectionPlayer player = players_ ? players_(random) : nullptr;
    double all_turns = 0;
    for (std::uint64_t game = 0; game < games; ++game) {
      throw_if_stopped(stop_);
      const Collected end = player ? player(plan_.turns) : Collected{kInfinity};
      std::array<double, 2> totals{end.turns, end.value};
      GameRecord record{.totals = totals, .own = scratch.own};
      if (!player || end.turns > plan_.turns) {
        record.fate = !player && plan_.asks_for_end ? Fate::kStuck : plan_.fate_beyond;
        totals = {std::floor(plan_.turns) + 1, value_can_fall_ ? -kInfinity : end.value};
      }
      if (takes_readings_) take_readings(scratch, tally);
      if (!checkpoints_.empty()) record.history = history_of(end.turns, scratch);
      tally.add(record);
      all_turns += totals[kLength];
    }
    if (address.block > 0) return;
    tally.rare_outcomes().merge(
        rare_drops_.outcomes(*query_, kTurnsOfAReading, all_turns / static_cast<double>(games)));
  }

 private:
  struct Scratch {
    RandomStream random;
    TurnCounts counts;
    std::vector<SampledDrop> drops;
    std::vector<double> history;
    std::array<double, 3> own{};
  };

  void prepare(std::size_t m, const ItemLabels& labels, const SimulationOptions& options) {
    const Metric& metric = query_->metrics[m];
    const MetricRole role = role_of(metric);
    takes_readings_ |= role == MetricRole::kYield || metric.statistic == Statistic::kRate;
    if (role == MetricRole::kYield && has_readings(metric, query_->vocabulary))
      labels_ = labels.labels_in(query_->columns[metric.sim_column]);
    if (role != MetricRole::kValueSoFar || !metric.observation.is_timed()) return;
    last_valued_turn_ = std::max(last_valued_turn_, metric.observation.turns);
    if (last_valued_turn_ <= static_cast<double>(options.max_turns)) return;
    throw TooLarge("{} takes more turns than `max_turns`, which is {}; raise it",
                   ticked(metric.name), with_commas(options.max_turns));
  }

  double value_of(std::span<const SampledDrop> drops) const {
    double value = 0;
    for (const auto& [kind, copies] : drops)
      value += values_[kind.item] * static_cast<double>(copies);
    return value;
  }

  double play_free_turn(Scratch& scratch) const {
    scratch.drops.clear();
    if (sampler_) sampler_->play_turn(scratch.random, scratch.drops);
    return value_of(scratch.drops);
  }

  void take_readings(Scratch& scratch, Tally& tally) const {
    TurnCounts& counts = scratch.counts;
    counts.restart();
    double value = 0;
    for (int turn = 0; turn < kTurnsOfAReading; ++turn) {
      value += play_free_turn(scratch);
      counts.add_turn(scratch.drops);
    }
    scratch.own[static_cast<std::size_t>(TurnMetric::kNothing)] =
        counts.empty_turns() / kTurnsOfAReading;
    for (std::size_t m = 0; m < query_->metrics.size(); ++m) {
      const Metric& metric = query_->metrics[m];
      if (!has_readings(metric, query_->vocabulary)) continue;
      Readings& readings = tally.readings(m);
      readings.add_game();
      if (metric.statistic == Statistic::kRate) {
        readings.add(0, metric.subject == kLength ? 1 : value / kTurnsOfAReading);
        continue;
      }
      const bool of_copies = static_cast<TurnMetric>(metric.subject) == TurnMetric::kYield;
      for (const std::size_t item : counts.seen()) {
        const TurnCounts::Counted& counted = counts.of(item);
        readings.add(labels_[item],
                     (of_copies ? counted.copies : counted.turns) / kTurnsOfAReading);
      }
    }
  }

  std::span<const double> history_of(double length, Scratch& scratch) const {
    scratch.history.clear();
    double played = 0;
    double value = 0;
    for (const double checkpoint : checkpoints_) {
      while (played < std::min(checkpoint, last_valued_turn_)) {
        value += play_free_turn(scratch);
        ++played;
      }
      // Of a game that was cut off before then, the length is not known.
      if (checkpoint > std::max(plan_.turns, last_valued_turn_) && length > plan_.turns) break;
      scratch.history.push_back(std::min(checkpoint, length));
      if (query_->vocabulary.counters.size() > 1) scratch.history.push_back(value);
    }
    return scratch.history;
  }

  const Query* query_;
  PlayerMaker players_;
  std::stop_token stop_;
  SimulationPlan plan_;  ///< Of the collection.
  std::vector<double> checkpoints_;
  std::vector<double> values_;        ///< By item.
  std::vector<std::int64_t> labels_;  ///< By item.
  std::optional<TreeSampler> sampler_;
  RareDrops rare_drops_;
  bool value_can_fall_ = false;
  bool takes_readings_ = false;
  double last_valued_turn_ = 0;
};

}  // namespace

std::unique_ptr<Walker> make_walker(const DropTables& tables, PlayerMaker players,
                                    const ItemLabels& labels, const Query& query,
                                    const SimulationOptions& options) {
  return std::make_unique<LootWalker>(tables, std::move(players), labels, query, options);
}

}  // namespace oddsmith::loot

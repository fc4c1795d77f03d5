#include "simulate/tally.h"

#include <cmath>
#include <numeric>

#include "simulate/simulation_plan.h"

namespace oddsmith {

Tally::Tally(const Query& query) {
  for (const std::size_t counter : counters_asked(query)) {
    SampleNeeds needs;
    for (const Metric& metric : query.metrics) {
      if (is_about_totals(metric) && metric.subject == counter) needs.add(metric);
    }
    totals_.push_back({.counter = counter,
                       .ended = Sample(needs),
                       .open = Sample({.order = needs.order, .amounts = needs.amounts})});
  }
  for (std::size_t m = 0; m < query.metrics.size(); ++m) {
    const Metric& metric = query.metrics[m];
    if (is_formula(metric, query.vocabulary)) continue;
    if (has_readings(metric, query.vocabulary)) {
      readings_.resize(m + 1);
    } else if (metric.statistic == Statistic::kOwn) {
      own_.push_back({.number = metric.subject});
    } else if (metric.statistic == Statistic::kObserved &&
               std::ranges::count(observed_, metric.observation, &ObservedSamples::observation) ==
                   0) {
      observed_.emplace_back(metric.observation, query);
    }
  }
}

void Tally::add(const GameRecord& game, std::uint64_t times) {
  if (times == 0) return;
  fates_[static_cast<std::size_t>(game.fate)] += times;
  if (game.fate == Fate::kEnded) {
    if (index(game.ending) >= endings_.size()) endings_.resize(index(game.ending) + 1);
    endings_[index(game.ending)] += times;
    for (Totals& totals : totals_) totals.ended.add(game.totals[totals.counter], times);
  } else if (game.fate != Fate::kStuck) {
    for (Totals& totals : totals_) totals.open.add(game.totals[totals.counter], times);
  }
  for (Own& own : own_) {
    if (!std::isnan(game.own[own.number])) own.sums.add(game.own[own.number], times);
  }
  for (ObservedSamples& samples : observed_) samples.add(game, times);
}

void Tally::merge(const Tally& other) {
  for (std::size_t i = 0; i < fates_.size(); ++i) fates_[i] += other.fates_[i];
  add_counts(endings_, other.endings_);
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    totals_[i].ended.merge(other.totals_[i].ended);
    totals_[i].open.merge(other.totals_[i].open);
  }
  for (std::size_t i = 0; i < readings_.size(); ++i) readings_[i].merge(other.readings_[i]);
  for (std::size_t i = 0; i < own_.size(); ++i) own_[i].sums.merge(other.own_[i].sums);
  for (std::size_t i = 0; i < observed_.size(); ++i) observed_[i].merge(other.observed_[i]);
  rare_outcomes_.merge(other.rare_outcomes_);
}

std::uint64_t Tally::games() const {
  return std::accumulate(fates_.begin(), fates_.end(), std::uint64_t{0});
}

const Tally::Totals& Tally::totals(std::size_t counter) const {
  const auto found = std::ranges::find(totals_, counter, &Totals::counter);
  CHECK(found != totals_.end());
  return *found;
}

const PowerSums& Tally::own(std::size_t number) const {
  const auto found = std::ranges::find(own_, number, &Own::number);
  CHECK(found != own_.end());
  return found->sums;
}

const ObservedSamples& Tally::observed(const Observation& observation) const {
  const auto found = std::ranges::find(observed_, observation, &ObservedSamples::observation);
  CHECK(found != observed_.end());
  return *found;
}

std::string Tally::to_bytes() const {
  std::string bytes;
  ByteWriter out(bytes);
  for (const std::uint64_t count : fates_) out.number(count);
  out.array(endings_);
  for (const Totals& totals : totals_) {
    totals.ended.write(out);
    totals.open.write(out);
  }
  for (const Readings& readings : readings_) readings.write(out);
  for (const Own& own : own_) own.sums.write(out);

  for (const Totals& totals : totals_) totals.ended.write_negatives(out);
  for (const Readings& readings : readings_) readings.write_range(out);
  for (const ObservedSamples& samples : observed_) samples.write(out);
  rare_outcomes_.write(out);
  return bytes;
}

Tally Tally::from_bytes(const Query& query, std::string_view bytes) {
  Tally tally(query);
  ByteReader in(bytes);
  for (std::uint64_t& count : tally.fates_) count = in.number();
  in.array(tally.endings_);
  for (Totals& totals : tally.totals_) {
    totals.ended.read(in);
    totals.open.read(in);
  }
  for (Readings& readings : tally.readings_) readings.read(in);
  for (Own& own : tally.own_) own.sums.read(in);
  if (in.is_done()) return tally;

  for (Totals& totals : tally.totals_) totals.ended.read_negatives(in);
  for (Readings& readings : tally.readings_) readings.read_range(in);
  for (ObservedSamples& samples : tally.observed_) samples.read(in);
  tally.rare_outcomes_.read(in);
  return tally;
}

}  // namespace oddsmith

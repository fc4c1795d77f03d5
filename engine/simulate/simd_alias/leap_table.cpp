#include "simulate/simd_alias/leap_table.h"

#include <algorithm>
#include <bit>

#include "simulate/simulation_plan.h"

namespace oddsmith::simd_alias {
namespace {

/// They take 24 bytes each.
constexpr std::size_t kMaxColumns = std::size_t{1} << 23;

/// By state: a leap that leads there, without its slot. Empty if there are too many columns.
std::vector<std::uint64_t> arrivals_on(const walk::AliasGraph& track) {
  std::vector<std::uint64_t> arrivals(track.state_count());
  std::uint64_t columns = 0;
  for (std::size_t s = 0; s < arrivals.size(); ++s) {
    if (const walk::Place place = track.place(state_id(s)); place.is_over()) {
      arrivals[s] = leap::kOver | index(place.ending);
      continue;
    }
    const std::size_t size = track.columns(state_id(s)).size();
    arrivals[s] = columns | static_cast<std::uint64_t>(std::countr_zero(size)) << leap::kBitsShift;
    columns += size;
    if (columns > kMaxColumns) return {};
  }
  return arrivals;
}

void fill_costs(const walk::AliasGraph& track, LeapTable::Counter& counter) {
  for (std::size_t slot = 0; slot < track.slot_count(); ++slot) {
    counter.costs.push_back(track.costs(slot_id(slot))[counter.number]);
  }
  if (std::ranges::adjacent_find(counter.costs, std::not_equal_to()) == counter.costs.end()) {
    counter.costs.resize(1);
  }
}

}  // namespace

std::vector<LeapTable::Counter> leap_counters(const walk::AliasGraph& track, const Query& query) {
  std::vector<LeapTable::Counter> counters{
      {.number = kLength, .can_fall = track.can_lower(kLength)}};
  for (const std::size_t number : counters_asked(query)) {
    if (number != kLength)
      counters.push_back({.number = number, .can_fall = track.can_lower(number)});
  }
  return counters;
}

std::optional<LeapTable> leap_table(const walk::AliasGraph& track, const Query& query) {
  if (track.place(track.start()).is_over() || track.has_long_stays()) return std::nullopt;
  const std::vector<std::uint64_t> arrivals = arrivals_on(track);
  if (arrivals.empty()) return std::nullopt;

  LeapTable table{.start = arrivals[index(track.start())], .counters = leap_counters(track, query)};
  for (LeapTable::Counter& counter : table.counters) fill_costs(track, counter);
  for (std::size_t s = 0; s < arrivals.size(); ++s) {
    if (track.place(state_id(s)).is_over()) continue;
    const std::span<const AliasColumn> columns = track.columns(state_id(s));
    for (std::uint32_t own = 0; own < columns.size(); ++own) {
      const auto [threshold, alias] = columns[own];
      table.thresholds.push_back(threshold);
      for (const std::uint32_t branch : {threshold > 0 ? own : alias, alias}) {
        const Edge edge = track.edge(state_id(s), branch);
        table.leaps.push_back(arrivals[index(edge.to)] | index(edge.slot) << leap::kSlotShift);
      }
    }
  }
  return table;
}

}  // namespace oddsmith::simd_alias

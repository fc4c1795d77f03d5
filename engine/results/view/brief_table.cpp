#include "results/view/brief_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/view/cell_text.h"

namespace oddsmith {
namespace {

/// Who gets room first.
enum class ColumnRank : std::uint8_t { kAlways, kCheck, kMetric, kTwin };

/// "50.8% 49.2%", for the seats in play. Simulated chances share their largest error.
std::string by_seat(const Page& page, const ResultField& wins, Row row) {
  const CellText text(page.table(), wins);
  const ResultField* errors = page.table().find(wins.name + "_se");
  std::size_t seats = wins.width;
  while (seats > 1 && text(row, seats - 1) == "0") --seats;
  std::string cell;
  double error = 0;
  for (std::size_t seat = 0; seat < seats; ++seat) {
    const double chance = row[wins.offset + seat];
    if (std::isnan(chance)) return "nan";
    const bool rounds_well = (chance >= 0.001 && chance <= 0.999) || chance == 1;
    cell += (seat > 0 ? " " : "") +
            (rounds_well ? fmt::format("{:.1f}%", 100 * chance) : text(row, seat));
    if (errors != nullptr) error = std::max(error, row[errors->offset + seat]);
  }
  return error > 0 ? fmt::format("{} ± {:.2g}%", cell, 100 * error) : cell;
}

std::vector<TextColumn> brief_columns(const Page& page, const ResultField& field) {
  if (!field.is_by_seat()) return page.columns_of(field);
  TextColumn column{field.name + " by seat"};
  for (std::size_t i = 0; i < page.rows(); ++i) column.push_back(by_seat(page, field, page.row(i)));
  return {column};
}

std::multimap<ColumnRank, const ResultField*> ranked_fields(const Page& page) {
  const ResultTable& table = page.table();
  std::multimap<ColumnRank, const ResultField*> ranked;
  for (const ResultField& field : table.fields()) {
    if (CellText::is_companion(table, field) || !page.says_something(field)) continue;
    ColumnRank rank = field.array == nullptr || field.name == "status" ? ColumnRank::kAlways
                                                                       : ColumnRank::kMetric;
    if (table.exact_twin(field) != nullptr) {
      const bool checks = table.find("sim_mean") != nullptr ? field.name == "sim_mean"
                                                            : !ranked.contains(ColumnRank::kCheck);
      rank = checks ? ColumnRank::kCheck : ColumnRank::kTwin;
    }
    ranked.emplace(rank, &field);
  }
  return ranked;
}

}  // namespace

BriefTable brief_table(const Page& page, std::size_t room) {
  BriefTable brief;
  std::map<std::size_t, std::vector<TextColumn>> chosen;  // By place in the row.
  std::size_t used = 0;
  bool has_metric = false;
  for (const auto& [rank, field] : ranked_fields(page)) {
    std::vector<TextColumn> columns = brief_columns(page, *field);
    const bool is_needed =
        rank < ColumnRank::kMetric || (rank == ColumnRank::kMetric && !has_metric);
    if (!is_needed && used + width_of(columns) > room + 2) {
      brief.left_out.push_back(field->name);
      continue;
    }
    has_metric = has_metric || rank == ColumnRank::kMetric;
    used += width_of(columns);
    chosen[field->offset] = std::move(columns);
  }
  std::vector<TextColumn> columns;
  for (const auto& entry : chosen) std::ranges::copy(entry.second, std::back_inserter(columns));
  brief.text = lined_up(columns);
  return brief;
}

}  // namespace oddsmith

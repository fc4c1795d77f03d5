#include "brute_force.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace oddsmith {
namespace {

struct Kind {
  std::size_t row;
  double chance;
  int group;
};

/// The copies of each kind that a turn gave, or -1 if it did not drop.
using Haul = std::vector<int>;
using Hauls = std::map<Haul, double>;

std::vector<Kind> kinds_of(const SmallTable& table) {
  std::vector<Kind> kinds;
  std::map<int, double> totals;
  for (std::size_t r = 0; r < table.rows.size(); ++r) {
    const SmallTable::Row& row = table.rows[r];
    for (int k = 0; k < row.kinds; ++k) {
      const bool alone =
          table.drops == "independent" || (table.drops == "grouped" && row.group == 0);
      const int group = table.drops == "exclusive" ? 0 : alone ? -1 - int(kinds.size()) : row.group;
      kinds.push_back({r, row.share, group});
      totals[group] += row.share;
    }
  }
  for (Kind& kind : kinds) kind.chance /= table.weighted ? totals[kind.group] : 1;
  return kinds;
}

Hauls draw(const SmallTable& table, const std::vector<Kind>& kinds, int group,
           const Hauls& before) {
  Hauls after;
  for (const auto& [haul, chance] : before) {
    double nothing = 1;
    double allowed = 1;
    Hauls drawn;
    for (std::size_t k = 0; k < kinds.size(); ++k) {
      if (kinds[k].group != group || kinds[k].chance == 0) continue;
      const SmallTable::Row& row = table.rows[kinds[k].row];
      nothing -= kinds[k].chance;
      if (table.distinct && haul[k] >= 0) {
        allowed -= kinds[k].chance;
        continue;
      }
      for (int copies = row.least; copies <= row.most; ++copies) {
        Haul next = haul;
        next[k] = std::max(next[k], 0) + copies;
        drawn[next] += kinds[k].chance / (row.most - row.least + 1);
      }
    }
    if (nothing > 1e-9) drawn[haul] += nothing;
    if (drawn.empty()) after[haul] += chance;
    for (const auto& [next, share] : drawn) after[next] += chance * share / allowed;
  }
  return after;
}

Hauls turn_of(const SmallTable& table, const std::vector<Kind>& kinds) {
  std::map<int, int> groups;
  for (const Kind& kind : kinds) ++groups[kind.group];
  Hauls hauls{{Haul(kinds.size(), -1), 1}};
  for (int d = 0; d < table.draws; ++d) {
    for (const auto& [group, size] : groups) hauls = draw(table, kinds, group, hauls);
  }
  return hauls;
}

/// What the turns from one collection lead to. The empty collection is number 0.
struct Collection {
  std::vector<int> lacks;
  std::map<std::size_t, double> next;
  std::vector<double> spare;  ///< By kind, expected of one turn.
};

std::vector<Collection> collections_of(const std::vector<int>& start, const Hauls& hauls) {
  std::vector<Collection> all{{std::vector<int>(start.size())}, {start}};
  std::map<std::vector<int>, std::size_t> numbers{{start, 1}};
  numbers[all[0].lacks] = 0;
  for (std::size_t c = 1; c < all.size(); ++c) {
    all[c].spare.resize(start.size());
    for (const auto& [haul, chance] : hauls) {
      std::vector<int> lacks = all[c].lacks;
      for (std::size_t k = 0; k < lacks.size(); ++k) {
        lacks[k] -= std::max(haul[k], 0);
        all[c].spare[k] += chance * std::max(-lacks[k], 0);
        lacks[k] = std::max(lacks[k], 0);
      }
      if (numbers.try_emplace(lacks, all.size()).second) all.push_back({lacks});
      all[c].next[numbers[lacks]] += chance;
    }
  }
  return all;
}

}  // namespace

SmallTable SmallTable::random(std::uint32_t seed) {
  std::mt19937 bits(seed);
  const auto any = [&](std::initializer_list<int> values) {
    return values.begin()[bits() % values.size()];
  };
  SmallTable table{.drops = std::array{"exclusive", "independent", "grouped"}[seed % 3]};
  table.weighted = table.drops != "independent" && any({0, 1}) == 1;
  table.draws = any({1, 1, 2, 2, 3, 5});
  table.distinct = any({0, 1}) == 1;
  for (int left = table.draws == 5 ? 3 : any({2, 3, 4, 4}); left > 0;) {
    Row row{.share = table.weighted ? any({1, 1, 2, 3}) : any({15, 20, 20, 25}) / 100.,
            .need = any({0, 1, 1, 2, 3}),
            .have = any({0, 0, 0, 1}),
            .kinds = std::min(left, any({1, 1, 2, 3})),
            .least = any({0, 1, 1, 1, 1, 2}),
            .group = table.weighted ? any({1, 1, 2}) : any({0, 1, 1, 2})};
    row.most = std::max(1, row.least + any({0, 0, 0, 1}));
    if (table.drops == "independent" && any({0, 0, 0, 1}) == 1) row.share = 1;
    left -= row.kinds;
    table.rows.push_back(row);
  }
  return table;
}

std::string SmallTable::model() const {
  std::string text =
      fmt::format("[model]\nkind = 'loot'\ndrops = '{}'\ndraws = {}\ndistinct = {}\nitems = [\n",
                  drops, draws, distinct);
  for (const Row& row : rows) {
    text += fmt::format(
        "{{ {} = {}, need = {}, have = {}, kinds = {}, amount = {{ from = {}, to = {} }}{} }},\n",
        weighted ? "weight" : "rate", row.share, row.need, row.have, row.kinds, row.least, row.most,
        row.group == 0 ? "" : fmt::format(", group = {}", row.group));
  }
  return text + "]\n";
}

double Truth::within(std::size_t turns) const {
  return std::accumulate(pmf.begin(), pmf.begin() + std::min(turns + 1, pmf.size()), 0.);
}

double Truth::quantile(double share) const {
  std::size_t turns = 0;
  while (within(turns) < share - 1e-12) ++turns;
  return static_cast<double>(turns);
}

Truth brute_force(const SmallTable& table) {
  const std::vector<Kind> kinds = kinds_of(table);
  std::vector<int> start;
  std::vector<double> spare;
  for (const Kind& kind : kinds) {
    start.push_back(std::max(table.rows[kind.row].need - table.rows[kind.row].have, 0));
    spare.push_back(std::max(table.rows[kind.row].have - table.rows[kind.row].need, 0));
  }
  const std::vector<Collection> all = collections_of(start, turn_of(table, kinds));
  std::vector<double> last(kinds.size());
  std::vector<double> now(all.size());
  now[start == all[0].lacks ? 0 : 1] = 1;
  Truth truth{.pmf = {now[0]}};
  for (double left = 1 - now[0]; !(truth.bounded = left == 0) && left > 1e-15;) {
    std::vector<double> next(all.size());
    for (std::size_t c = 1; c < all.size(); ++c) {
      for (const auto& [to, chance] : all[c].next) {
        next[to] += now[c] * chance;
        for (std::size_t k = 0; to == 0 && k < kinds.size(); ++k) {
          last[k] += all[c].lacks[k] > 0 ? now[c] * chance : 0;
        }
      }
      for (std::size_t k = 0; k < kinds.size(); ++k) spare[k] += now[c] * all[c].spare[k];
    }
    now = next;
    truth.pmf.push_back(now[0]);
    left = std::accumulate(now.begin() + 1, now.end(), 0.);
  }
  for (std::size_t n = 0; n < truth.pmf.size(); ++n) truth.mean += double(n) * truth.pmf[n];
  for (std::size_t n = 0; n < truth.pmf.size(); ++n) {
    truth.sd += std::pow(double(n) - truth.mean, 2) * truth.pmf[n];
  }
  truth.sd = std::sqrt(truth.sd);
  for (std::size_t k = 0; k < kinds.size(); k += table.rows[kinds[k].row].kinds) {
    truth.last_missing.push_back(last[k]);
    truth.spare_copies.push_back(spare[k]);
  }
  return truth;
}

}  // namespace oddsmith

#include "ledger.h"

#include <algorithm>

namespace oddsmith {

Ledger::Ledger(const std::vector<std::string>& metrics, Method method) {
  const Vocabulary vocabulary{.counters = {"turns", "gold"}};
  std::vector<Metric> parsed;
  parsed.reserve(metrics.size());
  for (const std::string& name : metrics)
    parsed.push_back(parse_metric(name, vocabulary, Location::of("test")));
  query_ = make_query(vocabulary, parsed, method);
}

void Ledger::read(const Tally& tally, const SimulationOptions& options) {
  block_ = ResultBlock(query_.columns, 1);
  estimate(tally, query_, options, {block_, 0});
}

double& Ledger::operator[](std::string_view column) {
  const auto found = std::ranges::find(query_.columns, column, &Column::name);
  return block_.numbers.at(found - query_.columns.begin()).at(0);
}

void add_games(Tally& tally, double total, std::uint64_t times, Fate fate) {
  const std::array totals{total, total};
  tally.add({.fate = fate, .totals = totals}, times);
}

}  // namespace oddsmith

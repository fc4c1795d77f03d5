#include "evaluate/default_method.h"

#include <algorithm>

namespace oddsmith {

void DefaultMethod::probe(const Game& game, Inputs inputs) {
  if (method() == Method::kSimulate) return;
  const std::optional<std::string> lack = game.lacks_exact_method(inputs, solvable_);
  if (!lack) return;
  lack_ = *lack;
  Query alone = solvable_;
  std::set<Topic> tried;
  for (const Metric& metric : solvable_.metrics) {
    if (is_formula(metric, alone.vocabulary) || !tried.insert(topic_of(metric)).second) continue;
    alone.metrics = {metric};
    if (game.lacks_exact_method(inputs, alone)) unsolvable_.insert(topic_of(metric));
  }
  std::erase_if(solvable_.metrics, [&](const Metric& metric) { return only_simulates(metric); });
}

Method DefaultMethod::method() const {
  if (unsolvable_.empty()) return Method::kExact;
  const bool only_formulas = std::ranges::all_of(solvable_.metrics, [&](const Metric& metric) {
    return is_formula(metric, solvable_.vocabulary);
  });
  return only_formulas ? Method::kSimulate : Method::kBoth;
}

bool DefaultMethod::only_simulates(const Metric& metric) const {
  return unsolvable_.contains(topic_of(metric));
}

std::string DefaultMethod::caveat() const {
  return fmt::format("Simulated{}, since there is no exact method for {}.",
                     method() == Method::kBoth ? " too" : "", lack_);
}

void drop_exact_column(Query& query, std::size_t position) {
  const std::size_t dropped = std::exchange(query.metrics[position].column, kNoColumn);
  if (dropped == kNoColumn) return;
  query.columns.erase(query.columns.begin() + static_cast<std::ptrdiff_t>(dropped));
  const auto close_up = [&](std::size_t& column) {
    if (column != kNoColumn && column > dropped) --column;
  };
  for (Metric& metric : query.metrics) {
    for (std::size_t* column :
         {&metric.column, &metric.sim_column, &metric.sim_se_column, &metric.sim_low_column,
          &metric.sim_high_column, &metric.low_column, &metric.high_column}) {
      close_up(*column);
    }
  }
  close_up(query.sim_games_column);
  close_up(query.sim_cut_off_column);
}

}  // namespace oddsmith

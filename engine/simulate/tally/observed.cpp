#include "simulate/tally/observed.h"

#include <algorithm>

#include "simulate/simulation_plan.h"

namespace oddsmith {
namespace {

bool has_ending(const GameRecord& game, std::size_t ending) {
  return ending == Observation::kAnyEnding || index(game.ending) == ending;
}

}  // namespace

ObservedSamples::ObservedSamples(const Observation& observation, const Query& query)
    : observation_(observation),
      needs_{.coarse = observation.has_dimension()},
      row_width_(query.vocabulary.counters.size() + query.vocabulary.variables.size()),
      place_in_row_(observation.subject) {
  for (const Metric& metric : query.metrics) {
    if (metric.statistic == Statistic::kObserved && metric.observation == observation) {
      needs_.add(metric);
    }
  }
  if (observation.of == Observation::Of::kVariable) {
    place_in_row_ += query.vocabulary.counters.size();
  }
  if (observation.when == Observation::When::kAfter) {
    const std::vector<double> turns = checkpoints_of(query);
    first_row_ = std::ranges::find(turns, observation.turns) - turns.begin();
  }
  if (observation.when == Observation::When::kByTurn) {
    lengthen(static_cast<std::size_t>(observation.turns) + 1);
  } else if (observation.of != Observation::Of::kSeries) {
    lengthen(1);
  }
}

void ObservedSamples::add(const GameRecord& game, std::uint64_t times) {
  const bool has_ended = game.fate == Fate::kEnded;
  const bool is_stuck = game.fate == Fate::kStuck;
  if (observation_.is_conditional() || observation_.of == Observation::Of::kSeries) {
    if (!has_ended && !is_stuck) undecided_ += times;
    if (!has_ended || !counts(game)) return;
  }
  if (observation_.of == Observation::Of::kSeries) {
    const std::vector<double>& series = game.series[observation_.subject];
    lengthen(series.size());
    for (std::size_t i = 0; i < series.size(); ++i) cells_[i].known.add(series[i], times);
  } else if (observation_.is_timed()) {
    add_history(game, times);
  } else if (has_ended) {
    cells_[0].known.add(last_value(game), times);
  } else if (is_stuck) {
    cells_[0].stuck += times;
  } else {
    cells_[0].open.add(-kInfinity, times);
  }
}

bool ObservedSamples::counts(const GameRecord& game) const {
  if (observation_.given == Observation::Given::kTrue) {
    return game.totals[observation_.condition] != 0;
  }
  return !observation_.is_conditional() || has_ending(game, observation_.condition);
}

double ObservedSamples::last_value(const GameRecord& game) const {
  if (observation_.of == Observation::Of::kCounter) return game.totals[observation_.subject];
  if (observation_.of == Observation::Of::kEnding) return has_ending(game, observation_.subject);
  return static_cast<double>(game.variables[observation_.subject]);
}

void ObservedSamples::add_history(const GameRecord& game, std::uint64_t times) {
  const bool has_ended = game.fate == Fate::kEnded;
  const bool of_ending = observation_.of == Observation::Of::kEnding;
  const std::size_t rows = game.history.size() / row_width_;
  const double first_turn = observation_.has_dimension() ? 0 : observation_.turns;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const std::size_t row = first_row_ + i;
    if (row >= rows && !has_ended) {
      cells_[i].open.add(-kInfinity, times);
    } else if (row >= rows) {
      cells_[i].known.add(last_value(game), times);
    } else if (of_ending) {
      const bool is_over = has_ended && game.totals[kLength] <= first_turn + static_cast<double>(i);
      cells_[i].known.add(is_over ? last_value(game) : 0, times);
    } else {
      cells_[i].known.add(game.history[row * row_width_ + place_in_row_], times);
    }
  }
}

void ObservedSamples::lengthen(std::size_t cells) {
  while (cells_.size() < cells) {
    cells_.push_back({Sample(needs_), Sample({.order = needs_.order, .amounts = needs_.amounts})});
  }
}

void ObservedSamples::merge(const ObservedSamples& other) {
  undecided_ += other.undecided_;
  lengthen(other.cells_.size());
  for (std::size_t i = 0; i < other.cells_.size(); ++i) {
    cells_[i].known.merge(other.cells_[i].known);
    cells_[i].open.merge(other.cells_[i].open);
    cells_[i].stuck += other.cells_[i].stuck;
  }
}

void ObservedSamples::write(ByteWriter& out) const {
  out.number(undecided_);
  out.number(cells_.size());
  for (const Cell& cell : cells_) {
    cell.known.write(out);
    cell.known.write_negatives(out);
    cell.open.write(out);
    out.number(cell.stuck);
  }
}

void ObservedSamples::read(ByteReader& in) {
  undecided_ = in.number();
  for (std::uint64_t i = 0, cells = in.number(); i < cells; ++i) {
    lengthen(i + 1);
    cells_[i].known.read(in);
    cells_[i].known.read_negatives(in);
    cells_[i].open.read(in);
    cells_[i].stuck = in.number();
  }
}

}  // namespace oddsmith

#include "evaluate/study.h"

#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "base/unit.h"
#include "evaluate/default_method.h"
#include "evaluate/horizon.h"
#include "input/table/table.h"

namespace oddsmith {
namespace {

constexpr std::size_t kVariantsKept = 4096;
/// Points that are asked for caveats.
constexpr std::size_t kPointsAsked = 512;
/// Points that are asked whether they have an exact method, which may take as long as solving them.
constexpr std::size_t kPointsProbed = 32;
constexpr std::size_t kPointsForHorizon = 24;

Points sample_of(const Grid& grid, std::size_t count) {
  Points sample;
  for (const std::uint64_t number : grid.spread(count)) {
    const Points one = grid.points(number, 1);
    sample.add(number, one.variants[0], one.inputs(0));
  }
  return sample;
}

/// A metric may be unknown because a column of a table file was not read. The refusal then says so.
Metric read_metric(const Value& name, const Vocabulary& vocabulary,
                   std::span<const std::string> notes) {
  try {
    return parse_metric(name.text, vocabulary, name.location);
  } catch (const InputError& error) {
    std::istringstream parts(name.text);
    for (std::string part; std::getline(parts, part, '_');) {
      const std::string column = ticked(part);
      for (const std::string& note : notes) {
        if (!is_table_caveat(note) || note.find(column) == std::string::npos) continue;
        throw InputError(name.location, "{}\n{}", error.cause(), note);
      }
    }
    throw;
  }
}

}  // namespace

Study::Study(Config config, const std::stop_token& stop)
    : sweep_(load(std::move(config))), analysis_(sweep_->analysis()) {
  settle(nullptr, stop);
}

Study::Study(SharedSweep sweep, Analysis analysis, const Points* points,
             const std::stop_token& stop)
    : sweep_(std::move(sweep)), analysis_(std::move(analysis)) {
  settle(points, stop);
}

void Study::settle(const Points* points, const std::stop_token& stop) {
  const auto sample = [&](std::size_t count) {
    return points != nullptr ? *points : sample_of(grid(), count);
  };
  const Points probed = sample(kPointsProbed);
  const ReadModel first = sweep_->model(probed.variants[0]);
  const Vocabulary vocabulary = first.model->vocabulary();
  const auto required =
      analysis_.require.empty() ? std::span<const Reading>() : first.requirements.readings();
  choose_metrics(vocabulary, required);
  name_labels(vocabulary);
  method_ = analysis_.method.value_or(Method::kExact);
  query_ = query_for(vocabulary);
  std::ranges::copy_if(notes(), std::back_inserter(caveats_), is_table_caveat);
  add_caveats(probed);
  add_caveats(sample(kPointsAsked));
  if (!analysis_.method) choose_method(probed);
  if (!analysis_.method && first.simulates_if_large) choose_method_by_size(probed, stop);
  choose_horizons(sample(kPointsForHorizon), stop);
  // The method and the horizons shape the columns, so the query is made again.
  query_ = query_for(vocabulary);
  variants_.clear();
  for (const Reading& reading : required) metric_of(reading, query_);
  for (std::size_t input = 0; input < grid().input_names().size(); ++input) {
    const auto column =
        std::ranges::find(query_.columns, grid().input_names()[input], &Column::name);
    if (column == query_.columns.end()) continue;
    input_columns_.push_back({input, static_cast<std::size_t>(column - query_.columns.begin())});
  }
}

void Study::choose_metrics(const Vocabulary& vocabulary, std::span<const Reading> required) {
  std::vector<Value> asked = analysis_.metrics;
  if (asked.empty()) {
    for (const std::string& name : vocabulary.default_metrics)
      asked.push_back(Value::of_text(name, config().root.location));
  }
  for (const Reading& reading : required)
    asked.push_back(Value::of_text(reading.metric, reading.location));
  const auto add = [&](const std::string& name, const Location& location) {
    if (std::ranges::count(metric_names_, name, &Value::text) > 0) return;
    metric_names_.push_back(Value::of_text(name, location));
  };
  for (const Value& name : asked) {
    add(name.text, name.location);
    if (summary_of(read_metric(name, vocabulary, notes())) == Statistic::kPmf) {
      add("pmf_tail" + name.text.substr(3), name.location);
    }
  }
}

void Study::add_caveats(const Points& points) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    try {
      const auto caveat = variant(points.variants[i])->model->caveat(points.inputs(i));
      if (caveat && std::ranges::count(caveats_, *caveat) == 0) caveats_.push_back(*caveat);
    } catch (const InputError&) {
      // The point is invalid, which the run will say.
    }
  }
}

void Study::choose_method(const Points& probed) {
  DefaultMethod usual(query_);
  for (std::size_t i = 0; i < probed.size(); ++i) {
    try {
      usual.probe(*variant(probed.variants[i]), probed.inputs(i));
    } catch (const InputError&) {
      // The point is invalid, which the run will say.
    }
  }
  if (usual.method() == Method::kExact) return;
  method_ = usual.method();
  caveats_.push_back(usual.caveat());
  for (Metric& metric : query_.metrics) {
    if (usual.only_simulates(metric)) metric.column = kNoColumn;
  }
}

void Study::choose_method_by_size(const Points& probed, const std::stop_token& stop) {
  if (method_ == Method::kSimulate) return;
  SizeTrial trial = try_sizes(*sweep_, probed, analysis_.options(stop).limits);
  if (!trial.objection) {
    std::size_t most = 0;
    for (const TriedShape& tried : trial.shapes)
      most = std::max(most, tried.shape.graph.state_count());
    if (most > 0)
      why_exact_ = fmt::format("Solved exactly, since a trial found at most {} at a point.",
                               counted(most, "state"));
    tried_shapes_ = std::make_shared<const std::vector<TriedShape>>(std::move(trial.shapes));
    return;
  }
  if (method_ == Method::kBoth) caveats_.pop_back();
  method_ = Method::kSimulate;
  caveats_.push_back(fmt::format("Simulated, not solved: {}.", *trial.objection));
}

void Study::choose_horizons(const Points& points, const std::stop_token& stop) {
  for (const Metric& metric : query_.metrics) {
    const std::optional<std::string> subject = horizon_subject(metric, query_.vocabulary);
    if (!subject || horizons_.contains(*subject)) continue;
    horizons_[*subject] =
        analysis_.horizon ? *analysis_.horizon : choose_horizon(*this, points, *subject, stop);
  }
}

void Study::name_labels(const Vocabulary& vocabulary) {
  for (const Value& name : metric_names_) {
    const Metric metric = parse_metric(name.text, vocabulary, name.location);
    if (metric.statistic != Statistic::kOwn) continue;
    const std::string& dimension = vocabulary.own[metric.subject].column.dimension;
    if (dimension.empty() || label_names_.contains(dimension)) continue;
    label_names_[dimension] = sweep_->label_names(dimension);
  }
}

Query Study::query_for(Vocabulary vocabulary) const {
  for (OwnMetric& own : vocabulary.own) {
    const auto names = label_names_.find(own.column.dimension);
    if (names == label_names_.end() || names->second.empty()) continue;
    own.column.label_names = names->second;
    own.column.fixed_length = names->second.size();
  }
  std::vector<Metric> metrics;
  for (const Value& name : metric_names_) {
    Metric& metric = metrics.emplace_back(parse_metric(name.text, vocabulary, name.location));
    const auto horizon = horizons_.find(horizon_subject(metric, vocabulary).value_or(""));
    if (horizon != horizons_.end()) set_horizon(metric, static_cast<double>(horizon->second));
  }
  Query query =
      make_query(std::move(vocabulary), std::move(metrics), method_, analysis_.resolution);
  // What `choose_method` left to the simulation alone stays so.
  for (std::size_t m = 0; m < query_.metrics.size(); ++m) {
    if (query_.metrics[m].column == kNoColumn) drop_exact_column(query, m);
  }
  for (Column& column : query.columns) column.meaning = in_unit(column.meaning, analysis_.unit);
  for (const Axis& axis : grid().axes()) {
    for (const Setting& setting : axis.settings) {
      if (!axis.is_table || !setting.is_input()) continue;
      query.columns.push_back({setting.name, "as the table of points gives it"});
    }
  }
  return query;
}

std::shared_ptr<const Variant> Study::variant(std::uint64_t number) const {
  {
    const std::scoped_lock lock(mutex_);
    const auto known = variants_.find(number);
    if (known != variants_.end()) return known->second;
  }
  auto variant = std::make_shared<Variant>(Variant{sweep_->model(number)});
  variant->query = query_for(variant->model->vocabulary());
  variant->tried_shapes = tried_shapes_;
  if (!std::ranges::equal(variant->query.columns, query_.columns, {}, &Column::name,
                          &Column::name)) {
    throw InputError(config().section("sweep").location,
                     "the swept values make games with different metrics; sweep them apart");
  }
  const std::scoped_lock lock(mutex_);
  if (variants_.size() >= kVariantsKept) {
    std::erase_if(variants_, [](const auto& entry) { return entry.second.use_count() == 1; });
  }
  return variants_.emplace(number, std::move(variant)).first->second;
}

}  // namespace oddsmith

#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "analysis/explain/lead.h"
#include "analysis/tune/sensitivity.h"
#include "base/numbers.h"
#include "exact/fractions.h"
#include "graph/rules.h"
#include "input/config/config.h"
#include "methods/explain/sections.h"
#include "results/result_block.h"

// What `explain` finds out about one point. docs/guide/explain.md defines each field.
namespace oddsmith::explain {

struct Figure {
  std::string name;
  std::string meaning;
  double value = kNaN;
  double standard_error = kNaN;
  Series series;                         ///< Instead of `value`, if the metric has a dimension.
  bool is_length = false;                ///< It could be shown as playing time.
  std::vector<std::string> label_names;  ///< Of the labels of `series`, if they stand for text.
};

struct LengthDistribution {
  double width = 1;
  std::vector<double> lengths;
  std::vector<double> chances;
  std::vector<double> cumulative;
  double tail = 0;
};

struct Shortest {
  double length = 0;
  double chance = kNaN;
  std::vector<PathStep> moves;
};

struct StateFacts {
  std::string state;
  std::optional<int> cell;
  std::string ending;
  double turns_left = 0;
  double visits = 0;
  double visits_variance = kNaN;
  std::string choice;
  std::vector<NamedValue> variables;  ///< Only where there is a choice.
  double value = kNaN;
};

struct Transition {
  std::size_t from;
  std::size_t to;
  double chance;
};

struct Finish {
  std::string way;
  double chance;
};

struct StateDistribution {
  std::vector<double> entropy;
  std::size_t peak_turn = 0;
  std::vector<std::vector<double>> chances;
};

struct ClosedClass {
  std::vector<std::string> states;  ///< The first few, if it is large.
  std::vector<double> shares;
  std::size_t size = 0;
  bool trap = false;
  double chance = 0;
};

struct Rational {
  std::vector<std::pair<std::string, Fraction>> fractions;
  std::string reason;
};

struct Explanation {
  std::string point;
  std::uint64_t points = 1;
  std::string kind;
  std::vector<std::string> model;
  std::vector<std::string> notes;
  Status status = Status::kOk;
  bool simulated = false;
  bool endless = false;  ///< The model has no ending.
  std::string unit;      ///< Of a length, in the plural.
  std::string subject;   ///< What the bare metrics describe, if that is no length.
  std::string turn;      ///< The user's word for a turn.
  std::optional<double> seconds_per_turn;
  std::optional<Lead> lead;  ///< Set for a report. `distribution` is then of its total.
  std::vector<Figure> metrics;
  std::optional<LengthDistribution> distribution;
  std::optional<Shortest> shortest;
  std::size_t state_count = 0;
  std::vector<StateFacts> states;
  std::vector<Transition> transitions;
  std::vector<Finish> finishes;
  std::optional<StateDistribution> positions;
  std::vector<ClosedClass> closed_classes;
  std::optional<double> eigenvalue;
  Sections sections;
  std::string sensitive_metric;
  std::vector<Sensitivity> sensitivity;
  std::optional<Rational> rational;

  /// NaN if there is no such metric.
  double metric(std::string_view name) const;
};

struct Request {
  std::uint64_t point = 0;  ///< Its place in the sweep.
  bool trace = false;
  bool rational = false;
  std::optional<std::string> metric;  ///< For the sensitivity.
  bool is_for_page = false;           ///< Only what a report draws.
  bool is_animated = false;           ///< The report needs the positions of any game.
  std::stop_token stop;
};

/// Explains one point of `config`. Throws InputError if it is invalid.
Explanation explain(const Config& config, const Request& request);

/// The kind's own part alone, at the point of `config` that `Explanation::point` would describe so,
/// or at its only point. Empty if there is no such valid point.
std::optional<Sections> sections_at(const Config& config, std::string_view point,
                                    const std::stop_token& stop);

std::string to_json(const Sections& sections);
std::string to_text(const Explanation& explanation);
std::string to_json(const Explanation& explanation);

}  // namespace oddsmith::explain

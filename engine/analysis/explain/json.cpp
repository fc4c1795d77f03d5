#include "results/json.h"
#include "analysis/explain/explanation.h"

namespace oddsmith::explain {
namespace {

using oddsmith::json_of;

Json json_of(const PathStep& step) {
  return {{"turn", json_of(step.turn)}, {"move", step.move}, {"state", step.state}};
}

Json json_of(const StateFacts& facts) {
  Json json{{"state", facts.state}};
  if (facts.cell) json["cell"] = *facts.cell;
  if (!facts.ending.empty()) json["ending"] = facts.ending;
  json["turns_left"] = json_of(facts.turns_left);
  json["visits"] = json_of(facts.visits);
  json["visits_variance"] = json_of(facts.visits_variance);
  if (!facts.choice.empty()) json["choice"] = facts.choice;
  for (const auto& [name, value] : facts.variables) {
    const Json number = Json::parse(value, nullptr, false);
    json["variables"][name] = number.is_number() ? number : Json(value);
  }
  if (!std::isnan(facts.value)) json["value"] = json_of(facts.value);
  return json;
}

Json json_of(const Transition& move) {
  return {{"from", move.from}, {"to", move.to}, {"chance", move.chance}};
}

Json json_of(const Finish& finish) {
  return {{"way", finish.way}, {"chance", json_of(finish.chance)}};
}

Json json_of(const Sensitivity& effect) {
  Json json{
      {"name", effect.name}, {"value", json_of(effect.value)}, {"change", json_of(effect.change)}};
  if (!std::isnan(effect.standard_error)) json["standard_error"] = json_of(effect.standard_error);
  return json;
}

Json json_of(const ClosedClass& closed) {
  return {{"states", closed.states},
          {"size", closed.size},
          {"trap", closed.trap},
          {"chance", json_of(closed.chance)},
          {"shares", json_of(closed.shares)}};
}

template <typename Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const LengthDistribution& distribution) {
  return {{"width", json_of(distribution.width)},
          {"length", json_of(distribution.lengths)},
          {"chance", json_of(distribution.chances)},
          {"cumulative", json_of(distribution.cumulative)},
          {"tail", json_of(distribution.tail)}};
}

Json json_of(const Shortest& shortest) {
  return {{"length", json_of(shortest.length)},
          {"chance", json_of(shortest.chance)},
          {"one_in", json_of(1 / shortest.chance)},
          {"moves", json_of(shortest.moves)}};
}

Json json_of(const StateDistribution& positions) {
  return {{"entropy", json_of(positions.entropy)},
          {"peak_turn", positions.peak_turn},
          {"chances", json_of(positions.chances)}};
}

Json json_of(const Lead& lead) {
  if (!lead.has_total()) return {{"metric", lead.metric}};
  return {{"metric", lead.metric},   {"counter", lead.counter},     {"suffix", lead.suffix},
          {"subject", lead.subject}, {"is_length", lead.is_length}, {"is_binned", lead.is_binned}};
}

Json json_of(const Trace& trace) {
  return {{"moves", json_of(trace.moves)}, {"ended", trace.ended}};
}

Json json_of(const Rational& rational) {
  Json json;
  for (const auto& [name, fraction] : rational.fractions) json["fractions"][name] = fraction.text;
  if (!rational.reason.empty()) json["reason"] = rational.reason;
  return json;
}

template <typename Part>
void add(Json& json, const char* name, const std::optional<Part>& part) {
  if (part) json[name] = json_of(*part);
}

template <typename Item>
void add(Json& json, const char* name, const std::vector<Item>& items) {
  if (!items.empty()) json[name] = json_of(items);
}

void add_metrics(Json& json, const std::vector<Figure>& figures) {
  json["metrics"] = Json::object();
  for (const Figure& figure : figures) {
    json["metrics"][figure.name] =
        figure.series.labels.empty()
            ? json_of(figure.value)
            : Json{{"labels", figure.label_names.empty() ? Json(figure.series.labels)
                                                         : Json(figure.label_names)},
                   {"values", json_of(figure.series.values)}};
    if (!std::isnan(figure.standard_error))
      json["standard_errors"][figure.name] = json_of(figure.standard_error);
  }
}

}  // namespace

std::string to_json(const Sections& sections) {
  Json json = Json::object();
  for (const auto& [name, text] : sections.json) json[name] = Json::parse(text);
  return json_text(json) + "\n";
}

std::string to_json(const Explanation& explanation) {
  Json json{{"point", explanation.point},
            {"points", explanation.points},
            {"kind", explanation.kind},
            {"model", explanation.model},
            {"notes", explanation.notes},
            {"status", kStatusNames[static_cast<std::size_t>(explanation.status)]},
            {"simulated", explanation.simulated},
            {"endless", explanation.endless},
            {"unit", explanation.unit}};
  add(json, "seconds_per_turn", explanation.seconds_per_turn);
  add(json, "lead", explanation.lead);
  add_metrics(json, explanation.metrics);
  add(json, "distribution", explanation.distribution);
  add(json, "shortest", explanation.shortest);
  add(json, "states", explanation.states);
  add(json, "transitions", explanation.transitions);
  add(json, "finishes", explanation.finishes);
  add(json, "positions", explanation.positions);
  add(json, "closed_classes", explanation.closed_classes);
  add(json, "eigenvalue", explanation.eigenvalue);
  for (const auto& [name, text] : explanation.sections.json) json[name] = Json::parse(text);
  if (!explanation.sensitivity.empty()) {
    json["sensitivity"] = {{"metric", explanation.sensitive_metric},
                           {"parameters", json_of(config_numbers_first(explanation.sensitivity))}};
  }
  add(json, "trace", explanation.sections.trace);
  add(json, "rational", explanation.rational);
  return json_text(json) + "\n";
}

}  // namespace oddsmith::explain

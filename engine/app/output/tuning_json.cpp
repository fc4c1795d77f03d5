#include "app/output/tuning_output.h"
#include "results/json.h"

namespace oddsmith {
namespace {

Json json_of(const std::vector<Value>& values);

Json json_of(const Value& value) {
  if (value.type == Value::Type::kBoolean) return value.number != 0;
  if (value.type == Value::Type::kText) return value.text;
  if (value.type == Value::Type::kTable) return json_of(value.items);
  if (value.type == Value::Type::kNumber) {
    return value.integer ? Json(*value.integer) : Json(value.number);
  }
  Json list = Json::array();
  for (const Value& item : value.items) list.push_back(json_of(item));
  return list;
}

Json json_of(const std::vector<Value>& values) {
  Json named = Json::object();
  for (const Value& value : values) named[value.key] = json_of(value);
  return named;
}

Json json_of(const Sensitivity& one) {
  return {{"name", one.name},
          {"value", one.value},
          {"change", one.change},
          {"standard_error", one.standard_error}};
}

Json json_of(const tune::ConstraintCheck& verdict) {
  return {
      {"demand", verdict.demand}, {"holds", verdict.holds}, {"value", json_real(verdict.value)}};
}

template <typename Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

std::string tuning_as_json(const tune::Tuning& tuning) {
  constexpr std::array kEndings{"finished", "time_limit", "signal"};
  Json metrics = Json::object(), intervals = Json::object(), errors = Json::object();
  for (const auto& [name, estimate] : tuning.metrics) {
    metrics[name] = json_real(estimate.value);
    if (std::isnan(estimate.low)) continue;
    intervals[name] = Json::array({json_real(estimate.low), json_real(estimate.high)});
    errors[name] = estimate.error;
  }
  std::vector<std::string> notes = tuning.caveats;
  notes.insert(notes.end(), tuning.notes.begin(), tuning.notes.end());
  const Json whole{{"values", json_of(tuning.values)},
                   {"metrics", metrics},
                   {"met", tuning.met},
                   {"goal", list_of(tuning.verdicts)},
                   {"simulated", tuning.simulated},
                   {"intervals", intervals},
                   {"standard_errors", errors},
                   {"method", tuning.method},
                   {"proven", tuning.proven},
                   {"tried", tuning.tried},
                   {"ended", kEndings[static_cast<std::size_t>(tuning.ending)]},
                   {"solutions", list_of(tuning.solutions)},
                   {"sensitivity",
                    {{"metric", tuning.sensitive_metric},
                     {"parameters", list_of(config_numbers_first(tuning.sensitivity))}}},
                   {"notes", notes}};
  return json_text(whole, 2) + "\n";
}

}  // namespace oddsmith

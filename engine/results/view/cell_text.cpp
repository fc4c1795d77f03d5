#include "results/view/cell_text.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "results/store/layout.h"

namespace oddsmith {
namespace {

const ResultField* of_kind(const ResultField* field, std::string_view kind) {
  return field != nullptr && field->array != nullptr && field->array->kind == kind ? field
                                                                                   : nullptr;
}

/// The error to two digits, and the value to the same place.
std::string with_error(double value, double error) {
  if (!std::isfinite(value) || !std::isfinite(error) || error <= 0) return readable(value);
  const int places = 1 - static_cast<int>(std::floor(std::log10(error)));
  if (places <= 9 && std::abs(value) < 1e12) {
    return fmt::format("{0:.{2}f} ± {1:.{2}f}", value, error, std::max(places, 0));
  }
  return fmt::format("{:.6g} ± {:.2g}", value, error);
}

/// The upper limit of a chance, rounded up.
std::string never_seen(double bound) {
  const double unit = std::pow(10, std::floor(std::log10(bound)) - 1);
  return fmt::format("under {:.2g}", std::ceil(bound / unit) * unit);
}

}  // namespace

CellText::CellText(const ResultTable& table, const ResultField& field)
    : field_(&field),
      error_(of_kind(table.find(field.name + "_se"), kStandardErrorKind)),
      low_(of_kind(table.find(field.name + "_low"), kLimitKind)),
      high_(of_kind(table.find(field.name + "_high"), kLimitKind)) {
  if (field.is_simulated() && of_kind(&field, kChanceKind) != nullptr) {
    games_ = table.find("sim_games");
    exact_ = table.exact_twin(field);
    if (field.is_by_seat()) players_ = table.find("players");
  }
}

std::string CellText::operator()(Row row, std::size_t cell) const {
  const auto at = [&](const ResultField* field) { return row[field->offset + cell]; };
  const double value = at(field_);
  if (const std::string* text = field_->text_of(value)) return *text;
  if (field_->is_boolean) return value != 0 ? "true" : "false";
  if (field_->array == nullptr) return readable(value, 10);
  if (value == 0 && games_ != nullptr && row[games_->offset] > 0) {
    const bool is_impossible =
        (exact_ != nullptr && at(exact_) == 0) ||
        (players_ != nullptr && players_->texts.empty() && row[players_->offset] <= cell);
    if (is_impossible) return "0";
    // A file of release 1.0 has no limits for its chances, and so gets the rule of three.
    const bool has_limit = high_ != nullptr && at(high_) > 0;
    return never_seen(has_limit ? at(high_) : -std::expm1(std::log(0.05) / row[games_->offset]));
  }
  if (error_ != nullptr) return with_error(value, at(error_));
  if (low_ != nullptr && high_ != nullptr && at(low_) < at(high_)) {
    return fmt::format("{} ({} to {})", readable(value), readable(at(low_)), readable(at(high_)));
  }
  // A chance just short of certainty must not be rounded to it.
  const bool almost_one = of_kind(field_, kChanceKind) != nullptr && value > 0.999999 && value < 1;
  return almost_one && 1 - value > 1e-12
             ? readable(value, 2 - static_cast<int>(std::log10(1 - value)))
             : readable(value);
}

std::vector<std::string> CellText::companions(const std::string& name) {
  if (!name.starts_with("sim_")) return {name + "_low", name + "_high"};
  return {name + "_se", name + "_low", name + "_high", "sim_games"};
}

bool CellText::is_companion(const ResultTable& table, const ResultField& field) {
  return (of_kind(&field, kStandardErrorKind) != nullptr ||
          of_kind(&field, kLimitKind) != nullptr) &&
         table.find(field.name.substr(0, field.name.rfind('_'))) != nullptr;
}

}  // namespace oddsmith

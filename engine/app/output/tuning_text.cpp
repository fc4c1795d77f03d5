#include <algorithm>

#include "analysis/tune/tuned_config.h"
#include "app/output/tuning_output.h"
#include "base/text.h"
#include "input/config/toml.h"

namespace oddsmith {
namespace {

using tune::Tuning;

constexpr std::size_t kSensitivitiesShown = 10;
constexpr int kExactDigits = 10;

std::string assignment(const Value& value) {
  return printable(value.key + " = " + write_inline(value));
}

std::string headline(const Tuning& tuning) {
  std::string tried = counted(tuning.tried, "point");
  if (tuning.ending != tune::StopReason::kFinished) {
    tried += tuning.ending == tune::StopReason::kSignal ? ", until interrupted"
                                                        : ", until the time limit";
  }
  if (!tuning.config) return fmt::format("Nothing usable among {}.", tried);
  if (!tuning.met) {
    return fmt::format("Not met. The nearest {} {}:", tuning.proven ? "of all" : "found among",
                       tried);
  }
  if (tuning.verdicts[0].is_requirement) {
    return fmt::format("Met after trying {}{}:", tuning.proven ? "all " : "", tried);
  }
  return tuning.proven ? fmt::format("The best of all {}:", tried)
                       : fmt::format("Found, but not proven best, after trying {}:", tried);
}

std::string goal_table(const Tuning& tuning) {
  TextRows rows{{"goal", "holds", "value"}};
  for (const tune::ConstraintCheck& verdict : tuning.verdicts) {
    const char* holds = verdict.holds ? "yes" : "NO";
    // A simulated 0 is only a bound, which the table of metrics gives.
    const bool unknown = std::isnan(verdict.value) || (tuning.simulated && verdict.value == 0);
    rows.push_back({printable(verdict.demand), verdict.is_requirement ? holds : "",
                    unknown ? "" : readable(verdict.value, tuning.simulated ? 6 : kExactDigits)});
  }
  return aligned_table(rows);
}

std::string metric_table(const Tuning& tuning) {
  TextRows rows{{"metric", "value"}};
  if (tuning.simulated) rows[0].emplace_back("95% interval");
  for (const auto& [name, estimate] : tuning.metrics) {
    const bool unseen =
        estimate.value == 0 && estimate.low == 0 && estimate.error == 0 && estimate.high > 0;
    rows.push_back({name, unseen
                              ? "under " + readable(estimate.high, 2)
                              : readable(estimate.value, estimate.simulated ? 6 : kExactDigits)});
    if (!tuning.simulated) continue;
    rows.back().push_back(
        std::isnan(estimate.low) ? "" : readable(estimate.low) + " to " + readable(estimate.high));
  }
  return aligned_table(rows);
}

std::string sensitivity_table(const Tuning& tuning) {
  TextRows rows{{"1% more of", "now", "moves " + printable(tuning.sensitive_metric) + " by"}};
  if (tuning.simulated) rows[0].emplace_back("standard error");
  for (const Sensitivity& one : tuning.sensitivity) {
    if (rows.size() > kSensitivitiesShown || (rows.size() > 1 && one.change == 0)) break;
    rows.push_back({printable(one.name), readable(one.value), readable(one.change, 4)});
    if (!tuning.simulated) continue;
    rows.back().push_back(std::isnan(one.standard_error) ? "" : readable(one.standard_error, 2));
  }
  return aligned_table(rows);
}

std::string solution_list(const Tuning& tuning) {
  std::string text;
  for (const std::vector<Value>& values : tuning.solutions) {
    std::vector<std::string> parts(values.size());
    std::ranges::transform(values, parts.begin(), assignment);
    text += "  " + join(parts, ", ") + "\n";
  }
  return text;
}

}  // namespace

std::string tuning_as_text(const Tuning& tuning) {
  std::vector<std::string> parts{headline(tuning) + "\n"};
  for (const Value& value : tuning.values) parts[0] += "  " + assignment(value) + "\n";
  if (!tuning.caveats.empty()) parts.push_back(join(tuning.caveats, "\n") + "\n");
  if (tuning.solutions.size() > 1) parts.back() += solution_list(tuning);
  if (!tuning.verdicts.empty()) parts.push_back(goal_table(tuning));
  if (!tuning.metrics.empty()) parts.push_back(metric_table(tuning));
  if (!tuning.sensitivity.empty()) parts.push_back(sensitivity_table(tuning));
  if (!tuning.notes.empty()) parts.push_back(join(tuning.notes, "\n") + "\n");
  return join(parts, "\n");
}

std::string tuning_as_config(const Tuning& tuning, const std::filesystem::path& folder) {
  std::string text =
      fmt::format("# Written by `oddsmith tune` from {}{}\n", printable(tuning.config.value().name),
                  tuning.met ? "" : "; the goal was NOT met");
  for (const tune::ConstraintCheck& verdict : tuning.verdicts) {
    text += fmt::format("#   {}{}\n", printable(verdict.demand), verdict.holds ? "" : " (missed)");
  }
  return text + "\n" + tune::text_for_folder(tuning.config.value(), folder);
}

}  // namespace oddsmith

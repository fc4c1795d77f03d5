#include "models/chain/scaling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/numbers.h"
#include "base/text.h"
#include "program/case_chances.h"

namespace oddsmith {
namespace {

/// The most that chances saved to two places are likely to miss 1 by.
constexpr double kRoundedSlack = 0.0301;

/// Adds by halves, which keeps the expression shallow.
Expr sum_of_chances(std::span<const Outcome> outcomes, const Location& location) {
  if (outcomes.size() == 1) return outcomes[0].chance.value_or(Expr());
  const std::size_t half = outcomes.size() / 2;
  return Expr::apply(Op::kAdd,
                     std::array{sum_of_chances(outcomes.first(half), location),
                                sum_of_chances(outcomes.subspan(half), location)},
                     location);
}

bool must_add_up(const ChainState& state) {
  return state.ending == kNotEnded && !state.outcomes.empty() &&
         std::ranges::all_of(state.outcomes, [](const Outcome& o) { return o.chance.has_value(); });
}

void scale(ChainState& state, const Expr& sum) {
  for (Outcome& outcome : state.outcomes) {
    const Expr share = outcome.chance.value_or(Expr());
    const Location& place = share.location();
    // Dividing by the sum's size keeps a negative share negative, and so refused in play.
    const Expr size = Expr::apply(Op::kAbs, std::array{sum}, place);
    outcome.chance = Expr::apply(Op::kDivide, std::array{share, size}, place);
  }
}

void refuse_if_unscaled(const ChainState& state) {
  if (!must_add_up(state)) return;
  const double sum = sum_of_chances(state.outcomes, state.location).constant().value_or(1);
  const bool has_counts = sum > 1.5 && std::ranges::all_of(state.outcomes, [](const Outcome& o) {
                            return o.chance && is_whole(o.chance->constant().value_or(0.5));
                          });
  const double gap = std::abs(sum - 1);
  if (gap <= program::kChanceSlack || (gap > kRoundedSlack && !has_counts)) return;
  throw InputError(
      state.location,
      "the chances add up to {}, not 1, in the state {}; mend them, or if they are {}, "
      "add `normalize = true` to `[model]`",
      readable(sum, 12), ticked(state.name), has_counts ? "counts" : "only rounded");
}

}  // namespace

void normalize_chances(Chain& chain, Scope& scope) {
  std::vector<std::pair<double, const ChainState*>> sums;
  std::size_t varying = 0;
  for (ChainState& state : chain.states) {
    if (!must_add_up(state)) continue;
    const Expr sum = sum_of_chances(state.outcomes, state.location);
    const std::optional<double> known = sum.constant();
    if (known == 0) continue;
    scale(state, sum);
    if (!known) ++varying;
    if (known && std::abs(*known - 1) > program::kChanceSlack) sums.emplace_back(*known, &state);
  }
  const std::string place = chain.states.front().location.at(0, 0).text();
  if (varying > 0) {
    scope.note(fmt::format("{}: scaled the chances of {} at each point, by sums that vary", place,
                           counted(varying, "state")));
  }
  if (sums.empty()) return;
  const auto [least, most] = std::ranges::minmax(sums);
  const auto shown = [](const auto& sum) {
    return fmt::format("{} in {}", readable(sum.first, 10), ticked(sum.second->name));
  };
  scope.note(fmt::format("{}: scaled the chances of {} to 1; they added up to {}{}", place,
                         counted(sums.size(), "state"), sums.size() > 1 ? "between " : "",
                         sums.size() > 1 ? shown(least) + " and " + shown(most) : shown(least)));
}

void refuse_unscaled_chances(const Chain& chain) {
  const std::optional<double> start = chain.start.constant();
  if (!start || !is_whole(*start)) return;
  const auto first = chain.by_number.find(static_cast<std::int64_t>(*start));
  if (first == chain.by_number.end()) return;
  std::vector<bool> reached(chain.states.size());
  std::vector<std::size_t> queue{first->second};
  reached[first->second] = true;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const ChainState& state = chain.states[queue[next]];
    refuse_if_unscaled(state);
    for (std::size_t row = 0; state.ending == kNotEnded && row < state.targets.size(); ++row) {
      const std::optional<Expr>& chance = state.outcomes[row].chance;
      if (!chance || chance->constant() <= 0 || reached[state.targets[row]]) continue;
      reached[state.targets[row]] = true;
      queue.push_back(state.targets[row]);
    }
  }
}

}  // namespace oddsmith

#include <algorithm>
#include <charconv>
#include <set>

#include "analysis/tune/methods.h"

namespace oddsmith::tune {
namespace {

/// Scores that differ by less than this share differ by the rounding of a solver alone.
constexpr double kSolverNoise = 1e-14;

double to_digits(double value, std::size_t digits) {
  const std::string text = fmt::format("{:.{}e}", value, digits - 1);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// The number of so many significant digits that is nearest to `value`, or with a `side` of -1 or
/// 1, nearest on that side. Only 0 has no digits.
double rounded(double value, std::size_t digits, int side) {
  if (digits == 0 || value == 0) return 0;
  const double nearest = to_digits(value, digits);
  if ((nearest - value) * side >= 0) return nearest;
  const double power = std::floor(std::log10(std::abs(value))) + 1 - static_cast<double>(digits);
  return to_digits(nearest + side * std::pow(10, power), digits);
}

bool is_as_good(const Search& search, const Score& score, const Score& best) {
  const bool has_objective = search.goal().has_objective();
  // Among simulated places that meet the goal, which is nearer is a matter of luck.
  if (search.is_simulated() && !has_objective && score.is_met()) return true;
  const double noise = kSolverNoise * std::max(std::abs(best.cost), has_objective ? 0 : 0.1);
  return score.violation <= best.violation * (1 + kSolverNoise) && (best.misses || !score.misses) &&
         score.cost <= best.cost + noise;
}

/// `trial` with the fewest digits in `dimensions` that score as well as `best`.
Trial shortened(Search& search, const Trial& trial, std::span<const std::size_t> dimensions,
                const Score& best) {
  std::set<Coordinates> seen;
  for (std::size_t digits = 0; digits <= search.effort(8, 4); ++digits) {
    for (const int side : {0, -1, 1}) {
      Coordinates place = trial.place;
      for (const std::size_t d : dimensions) {
        const Dimension& one = search.space().dimensions[d];
        place[d] = std::clamp(rounded(place[d], digits, side), one.low, one.high);
      }
      if (place == trial.place) return trial;
      if (!seen.insert(place).second) continue;
      Trial shorter = search.try_one(std::move(place));
      if (is_as_good(search, shorter.score, best)) return shorter;
    }
  }
  return trial;
}

}  // namespace

void round_best(Search& search, SearchResult& findings) {
  const Trial found = search.best();
  if (!found.score.is_usable()) return;
  const std::vector<std::size_t> real = search.space().real_dimensions();
  // Together first, since a constraint may hold them to each other.
  Trial trial = real.size() > 1 ? shortened(search, found, real, found.score) : found;
  for (const std::size_t& d : real) trial = shortened(search, trial, {&d, 1}, found.score);
  search.choose(trial);
  std::ranges::replace(findings.solutions, found.place, trial.place);
}

}  // namespace oddsmith::tune

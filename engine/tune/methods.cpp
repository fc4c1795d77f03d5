#include "tune/methods.h"

#include <algorithm>

namespace oddsmith::tune {
namespace {

constexpr std::size_t kPlacesAtOnce = 16384;
constexpr std::size_t kSolutionsKept = 1000;

/// The same jumps in another order are the same board.
bool has_jumps_in_order(const Space& space, const Place& place) {
  for (std::size_t d = space.named_count() + 2; d < space.size(); d += 2) {
    if (place[d - 2] > place[d]) return false;
  }
  return true;
}

void try_everything(Search& search, Findings& findings) {
  const Space& space = search.space();
  const auto count = static_cast<std::uint64_t>(space.place_count());
  std::vector<Trial> line;
  for (std::uint64_t number = 0; number < count;) {
    std::vector<Place> places;
    for (; number < count && places.size() < kPlacesAtOnce; ++number) {
      Place place = space.place(number);
      if (space.allows(place) && has_jumps_in_order(space, place))
        places.push_back(std::move(place));
    }
    for (Trial& trial : search.try_all(std::move(places))) {
      if (space.size() == 1) {
        line.push_back(std::move(trial));
      } else if (trial.score.is_met() && search.goal().target_count() > 0 &&
                 findings.solutions.size() < kSolutionsKept) {
        findings.solutions.push_back(std::move(trial.place));
      }
    }
  }
  findings.tried_all = true;
  if (space.size() == 1) review_line(search, line, findings);
}

}  // namespace

void find_best(Search& search, Findings& findings) {
  const Space& space = search.space();
  const std::size_t few = search.effort(space.jump_count > 0 ? 1'000'000 : 100'000, 300);
  if (space.place_count() <= static_cast<double>(few)) {
    findings.method = "exhaustive";
    try_everything(search, findings);
  } else if (space.jump_count > 0) {
    findings.method = "layout";
    search_by_walks(search);
  } else if (space.size() == 1) {
    findings.method = "bracket";
    search_line(search, findings);
  } else {
    findings.method = "nlopt";
    search_globally(search);
    if (std::isfinite(space.place_count()) && !search.is_simulated()) search_by_walks(search);
  }
}

}  // namespace oddsmith::tune

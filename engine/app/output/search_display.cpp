#include "app/output/search_display.h"

#include <algorithm>

#include "base/text.h"

namespace oddsmith {
namespace {

std::string describe(const tune::Goal& goal, const tune::Trial& best) {
  if (!best.score.is_usable()) return "none usable yet";
  if (best.score.violation > 0) return "none keeps the constraints yet";
  const tune::Demand& aim = goal.demands()[0];
  if (aim.is_constraint()) return "the constraints hold";
  return fmt::format("best so far: {} = {}", printable(aim.text),
                     readable(aim.value_of(best.terms.values[0]), 10));
}

}  // namespace

void SearchDisplay::update(const tune::Rank& rank) {
  const double now = watch_.seconds();
  if (now < next_showing_) return;
  line_.show(fmt::format("{} tried in {}; {}", counted(rank.tried, "point"), readable_duration(now),
                         describe(goal_, rank.best)));
  next_showing_ = now + (line_.width() ? 0.1 : std::clamp(now / 2, 5.0, 600.0));
}

}  // namespace oddsmith

#include "results/view/selection.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace oddsmith {
namespace {

constexpr std::size_t kRanksAPass = 1 << 21;
constexpr std::size_t kCellsHeld = 1 << 22;

}  // namespace

bool Selection::Ranked::operator<(const Ranked& other) const {
  if (std::isnan(key) != std::isnan(other.key)) return std::isnan(other.key);
  return key < other.key || (!(other.key < key) && point < other.point);
}

Selection::Selection(const ResultReader& reader, const RowFilter& query, std::stop_token stop)
    : keys_(reader), reverse_(query.reverse), top_(query.top), stop_(std::move(stop)) {
  for (const std::string& text : query.where)
    where_.push_back(table_formula(text, keys_, "--where"));
  if (query.sort) sort_ = table_formula(*query.sort, keys_, "--sort");
}

std::uint64_t Selection::visit(const ResultTable& table,
                               const std::function<void(Row)>& visit_row) const {
  std::uint64_t shown = 0;
  if (!sort_ && !reverse_) {
    scan([&](std::vector<Ranked>& page) {
      page.resize(std::min<std::uint64_t>(page.size(), top_ - shown));
      fetch(table, page, visit_row);
      return (shown += page.size()) < top_;
    });
    return shown;
  }
  for (std::optional<Ranked> last; shown < top_;) {
    const std::size_t wanted = std::min<std::uint64_t>(top_ - shown, kRanksAPass);
    const std::vector<Ranked> best = best_after(last, wanted);
    fetch(table, best, visit_row);
    shown += best.size();
    if (best.size() < wanted) break;
    last = best.back();
  }
  return shown;
}

void Selection::scan(const std::function<bool(std::vector<Ranked>&)>& take) const {
  const std::uint64_t page_rows = std::min<std::size_t>(keys_.page_rows(), 1 << 15);
  std::vector<std::uint64_t> points;
  std::vector<Ranked> matches;
  for (std::uint64_t first = 0; first < keys_.points(); first += page_rows) {
    throw_if_stopped(stop_);
    points.resize(std::min(page_rows, keys_.points() - first));
    std::iota(points.begin(), points.end(), first);
    matches.clear();
    keys_.visit(points, [&](std::size_t i, Row row) {
      const auto holds = [&](const Formula& condition) { return std::abs(condition({}, row)) > 0; };
      if (!std::ranges::all_of(where_, holds)) return;
      const double key = sort_ ? (*sort_)({}, row) : static_cast<double>(points[i]);
      matches.push_back({reverse_ ? -key : key, points[i]});
    });
    if (!take(matches)) return;
  }
}

std::vector<Selection::Ranked> Selection::best_after(const std::optional<Ranked>& last,
                                                     std::size_t count) const {
  std::vector<Ranked> best;
  std::optional<Ranked> too_far;
  const auto trim = [&] {
    if (best.size() <= count) return;
    std::nth_element(best.begin(), best.begin() + static_cast<std::ptrdiff_t>(count), best.end());
    too_far = best[count];
    best.resize(count);
  };
  scan([&](const std::vector<Ranked>& page) {
    for (const Ranked& ranked : page) {
      if ((last && !(*last < ranked)) || (too_far && *too_far < ranked)) continue;
      best.push_back(ranked);
      if (best.size() == 2 * count) trim();
    }
    return true;
  });
  trim();
  std::sort(best.begin(), best.end());
  return best;
}

void Selection::fetch(const ResultTable& table, std::span<const Ranked> chosen,
                      const std::function<void(Row)>& visit_row) const {
  const std::size_t width = table.width();
  std::vector<double> cells;
  while (!chosen.empty()) {
    throw_if_stopped(stop_);
    const std::size_t count = std::min(chosen.size(), kCellsHeld / (width + 2) + 1);
    // The file is read in its own order.
    std::vector<std::size_t> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::size_t place) { return chosen[place].point; });
    std::vector<std::uint64_t> points(count);
    for (std::size_t i = 0; i < count; ++i) points[i] = chosen[places[i]].point;
    cells.resize(count * width);
    table.visit(points, [&](std::size_t i, Row row) {
      std::ranges::copy(row, cells.data() + places[i] * width);
    });
    for (std::size_t i = 0; i < count; ++i) visit_row(Row(cells).subspan(i * width, width));
    chosen = chosen.subspan(count);
  }
}

}  // namespace oddsmith

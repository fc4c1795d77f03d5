#include "analysis/tune/space.h"

#include "base/numbers.h"

namespace oddsmith::tune {

std::vector<std::size_t> Space::real_dimensions() const {
  std::vector<std::size_t> real;
  for (std::size_t d = 0; d < size(); ++d) {
    if (!dimensions[d].discrete) real.push_back(d);
  }
  return real;
}

double Space::place_count() const {
  double count = 1;
  for (const Dimension& one : dimensions)
    count *= one.discrete ? one.high - one.low + 1 : kInfinity;
  return count;
}

Coordinates Space::place(std::uint64_t number) const {
  Coordinates found(size());
  for (std::size_t d = size(); d-- > 0;) {
    const auto count = static_cast<std::uint64_t>(dimensions[d].high - dimensions[d].low + 1);
    found[d] = dimensions[d].low + static_cast<double>(number % count);
    number /= count;
  }
  return found;
}

bool Space::has_direction(const Coordinates& place, std::size_t d) const {
  if (!snake_count) return place[d] != place[d + 1];
  return d < named_count() + 2 * *snake_count ? place[d + 1] < place[d] : place[d + 1] > place[d];
}

bool Space::allows(const Coordinates& place) const {
  for (std::size_t d = named_count(); d < size(); d += 2) {
    const double start = place[d];
    if (!has_direction(place, d)) return false;
    if (std::ranges::binary_search(fixed_jumps, start, {}, &std::pair<double, double>::first)) {
      return false;
    }
    for (std::size_t earlier = named_count(); earlier < d; earlier += 2) {
      if (place[earlier] == start) return false;
    }
  }
  return true;
}

Value Space::jumps_at(const Coordinates& place) const {
  std::vector<std::pair<double, double>> pairs = fixed_jumps;
  for (std::size_t d = named_count(); d < size(); d += 2)
    pairs.emplace_back(place[d], place[d + 1]);
  std::sort(pairs.begin() + std::ssize(fixed_jumps), pairs.end());
  Value jumps = Value::of_list({});
  for (const auto& [from, to] : pairs) {
    jumps.items.push_back(Value::of_list({Value::of_number(from), Value::of_number(to)}));
  }
  return jumps;
}

}  // namespace oddsmith::tune

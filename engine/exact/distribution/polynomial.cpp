#include "exact/distribution/polynomial.h"

#include <algorithm>

#include "exact/distribution/kernels.h"

namespace oddsmith::distribution {

void Polynomial::add(std::size_t total, double chance) {
  cover(total, 1);
  chances[total - lowest] += chance;
}

void Polynomial::add(const Polynomial& other) {
  if (other.empty()) return;
  cover(other.lowest, other.chances.size());
  add_multiple(1, other.chances, &chances[other.lowest - lowest]);
}

void Polynomial::trim(double floor) {
  while (!empty() && chances.back() < floor) chances.pop_back();
  const auto first = std::ranges::find_if(chances, [&](double chance) { return chance >= floor; });
  lowest += first - chances.begin();
  chances.erase(chances.begin(), first);
}

void Polynomial::cover(std::size_t first, std::size_t count) {
  if (empty()) lowest = first;
  if (first < lowest) {
    chances.insert(chances.begin(), lowest - first, 0);
    lowest = first;
  }
  chances.resize(std::max(chances.size(), first + count - lowest));
}

Polynomial product(const Polynomial& left, const Polynomial& right, double floor) {
  if (left.empty() || right.empty()) return {};
  Polynomial result{left.lowest + right.lowest,
                    std::vector<double>(left.chances.size() + right.chances.size() - 1)};
  for (std::size_t i = 0; i < right.chances.size(); ++i) {
    add_multiple(right.chances[i], left.chances, &result.chances[i]);
  }
  result.trim(floor);
  return result;
}

}  // namespace oddsmith::distribution

#include "simulate/walk/token.h"

#include <algorithm>

namespace oddsmith::walk {
namespace {

/// Below this, drawing the moves one by one is as quick as a logarithm.
constexpr double kLikelyStay = 0.96;

}  // namespace

std::optional<Loop> Loop::find(std::span<const Branch> branches, std::vector<double>& exits) {
  exits.resize(branches.size());
  std::ranges::transform(branches, exits.begin(), &Branch::chance);
  const auto likeliest = std::ranges::max_element(
      branches, {}, [](const Branch& branch) { return branch.stays ? branch.chance : 0; });
  if (!likeliest->stays) return std::nullopt;

  const auto is_alike = [&](const Branch& branch) {
    return branch.stays && std::ranges::equal(branch.costs, likeliest->costs);
  };
  // Add up the exits rather than take 1 - stay: the subtraction ruins rare drop rates.
  double stay = 0;
  double leave = 0;
  for (const Branch& branch : branches) (is_alike(branch) ? stay : leave) += branch.chance;
  if (stay < kLikelyStay) return std::nullopt;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    if (is_alike(branches[i])) exits[i] = 0;
  }
  return Loop(likeliest - branches.begin(), leave / (stay + leave));
}

}  // namespace oddsmith::walk

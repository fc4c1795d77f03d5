#pragma once

#include <cstddef>

#include "base/numbers.h"

namespace oddsmith::distribution {

/// A chance below this counts as 0, so that no long run computes with denormal numbers.
inline constexpr double kLeastChance = 1e-290;
/// A chance below this, even a billion times over, is lost in the rounding of a chance near 1.
inline constexpr double kNegligible = 1e-25;
/// Where a sum may leave out some chance, each state may leave out this share of it.
inline constexpr double kFloorBelowRest = 1e-6;
/// The relative error of one operation.
inline constexpr double kRoundoff = kEpsilon / 2;

/// With more edges, it pays to follow only the states that games are in.
inline constexpr std::size_t kManyEdges = 20'000;

// Work is counted, never timed, so that every machine gives up at the same place. Each budget is
// for one counter at one point, and takes some seconds at most.

/// Moves followed forwards.
inline constexpr double kForwardBudget = 6e8;
/// Terms of a band's steps, where a vector of them counts once.
inline constexpr double kBandBudget = 2e10;
/// Edges times steps, backwards.
inline constexpr double kBackwardBudget = 3e9;
/// Multiplications of dense matrices and of lists of chances.
inline constexpr double kProductBudget = 2e10;
/// Totals whose chances are listed one by one.
inline constexpr std::size_t kMostTotals = 5'000'000;
/// Numbers in the matrices of repeated squaring, or in the layers of backward stepping.
inline constexpr double kMostNumbers = 5e7;

}  // namespace oddsmith::distribution

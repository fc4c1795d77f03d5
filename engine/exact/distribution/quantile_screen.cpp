#include "exact/distribution/quantile_screen.h"

#include <cmath>
#include <limits>

#include "base/numbers.h"

namespace oddsmith::distribution {
namespace {

/// Further out, rounding would leave too many quantiles in doubt.
constexpr std::size_t kMostMoves = 1024;
/// Ended games are worth this and not 0, which keeps every number clear of the denormal ones.
/// It is less than a rounding of kTie, the least target.
constexpr float kFloor = 1e-20F;

std::size_t most_terms(const StepTable& table) {
  std::size_t most = table.alike_slots.size();
  for (std::size_t row = 1; row < table.first_term.size(); ++row) {
    most = std::max(most, table.row(row - 1).size());
  }
  return most;
}

/// A term is rounded as a chance, as a product, and in each sum that it enters. The last factor
/// covers the products of those errors.
double error_of_a_move(const StepTable& table) {
  constexpr double kFloatRoundoff = std::numeric_limits<float>::epsilon() / 2;
  const double first_order = kFloatRoundoff * static_cast<double>(most_terms(table) + 1);
  return first_order * std::exp(2 * first_order * kMostMoves);
}

}  // namespace

QuantileScreen::QuantileScreen(StepTable table, StateId start)
    : table_(std::move(table)), start_(start), error_per_move_(error_of_a_move(table_)) {}

void QuantileScreen::step(const Weights& weights, double least) {
  lanes_ = weights.lanes();
  chances_.assign(weights.chances(), weights.chances() + weights.slot_count() * lanes_);
  Ring<float> later(table_, lanes_);
  std::ranges::fill(later.all(), 1);
  std::ranges::fill(later.ended(), kFloor);
  history_.resize((kMostMoves + 1) * lanes_);
  std::fill_n(history_.begin(), lanes_, 1);
  // The lane that is waited for. Those before it are done, and stay so.
  std::size_t lane = 0;
  for (moves_ = 0; moves_ < kMostMoves && lane < lanes_;) {
    later.advance(chances_.data(), kFloor);
    const std::span<const float> chances = later.cell(index(start_));
    std::ranges::copy(chances, &history_[++moves_ * lanes_]);
    while (lane < lanes_ && chances[lane] <= least * (1 - error(moves_))) ++lane;
  }
}

double QuantileScreen::first_with_later(double later, std::size_t lane) const {
  const auto chance = [&](std::size_t moves) { return history_[moves * lanes_ + lane]; };
  if (chance(0) <= later || chance(moves_) > later) return kNaN;
  std::size_t moves = moves_;
  for (std::size_t too_few = 0; too_few + 1 < moves;) {
    const std::size_t middle = (too_few + moves) / 2;
    (chance(middle) > later ? too_few : moves) = middle;
  }
  const bool sure =
      chance(moves) <= later * (1 - error(moves)) && chance(moves - 1) > later * (1 + error(moves));
  return sure ? static_cast<double>(moves) : kNaN;
}

}  // namespace oddsmith::distribution

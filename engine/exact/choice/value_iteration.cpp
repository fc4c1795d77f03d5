#include "exact/choice/value_iteration.h"

#include <cmath>

#include "base/large_vector.h"
#include "base/parallel.h"

namespace oddsmith {
namespace {

constexpr double kUnitRoundoff = kEpsilon / 2;
/// The relative change in a sweep at which values count as settled.
constexpr double kSettled = 2e-14;
/// What each move adds to the bound beyond need, so that the bound need not settle.
constexpr double kSpareBound = 1e-13;
constexpr std::uint64_t kMaxValueSweeps = 1500;
constexpr std::uint64_t kSweepsBetweenForecasts = 16;
constexpr std::size_t kBlocksInSweep = 256;
constexpr std::size_t kLeastStatesInBlock = 1024;
constexpr std::size_t kStatesInPiece = 128;

/// A state's new number, and how far it moved relative to its scale.
struct Update {
  double value;
  double change;
};

class ValueIteration {
 public:
  ValueIteration(CostModel& cost_model, const Component& component, Strategy& strategy)
      : model_(cost_model),
        component_(component),
        strategy_(strategy),
        states_(component.states.begin(), component.states.end()) {
    // Against the order of exploring: memory is read in order, and successors mostly come first.
    std::ranges::sort(states_, std::greater());
    fresh_.resize(std::max(kLeastStatesInBlock, states_.size() / kBlocksInSweep));
  }

  Accuracy run() {
    const bool settled = settle_values();
    sweep([&](std::size_t state) { return choose(state); }, [](std::size_t, double) {});
    const double error = settled ? prove() : kInfinity;
    return {Solver::kGaussSeidel, error, error <= kMaxRegret, sweeps_};
  }

 private:
  struct SweepChanges {
    double largest = 0;
    double sum = 0;
  };

  /// Block after block. The states of a block are updated side by side from the numbers before it,
  /// so no number depends on the threads.
  template <typename Compute, typename Store>
  SweepChanges sweep(Compute compute, Store store) {
    model_.arena.check_stop();
    if (model_.options.progress != nullptr) model_.options.progress->show_iterating(sweeps_);
    ++sweeps_;
    SweepChanges all;
    for (std::size_t first = 0; first < states_.size(); first += fresh_.size()) {
      const auto block =
          std::span(states_).subspan(first, std::min(fresh_.size(), states_.size() - first));
      changes_.resize((block.size() + kStatesInPiece - 1) / kStatesInPiece);
      parallel_for(changes_.size(), [&](std::size_t piece, std::size_t /*worker*/) {
        SweepChanges changes;
        const std::size_t last = std::min(block.size(), (piece + 1) * kStatesInPiece);
        for (std::size_t at = piece * kStatesInPiece; at < last; ++at) {
          const Update update = compute(index(block[at]));
          fresh_[at] = update.value;
          changes = {std::max(changes.largest, update.change), changes.sum + update.change};
        }
        changes_[piece] = changes;
      });
      for (std::size_t at = 0; at < block.size(); ++at) store(index(block[at]), fresh_[at]);
      for (const SweepChanges& changes : changes_)
        all = {std::max(all.largest, changes.largest), all.sum + changes.sum};
    }
    return all;
  }

  OptionWorth<double> worth(std::uint32_t option) const {
    OptionWorth<double> worth{0, model_.least_scale};
    for (const Edge& edge : model_.arena.edges(option)) {
      const double part = model_.weights.chance(edge.slot) *
                          (model_.costs[index(edge.slot)] + model_.values[index(edge.to)]);
      worth.value += part;
      worth.scale += std::abs(part);
    }
    return worth;
  }

  OptionWorth<double> best_worth(std::size_t state) const {
    const OptionRange options = model_.arena.options(state);
    const double sign = model_.hostile[state] != 0 ? -1 : 1;
    double best = kInfinity;
    for (const std::uint32_t option : options) best = std::min(best, sign * worth(option).value);
    return {sign * best, std::abs(best) + model_.least_scale};
  }

  bool settle_values() {
    const auto compute = [&](std::size_t state) {
      const OptionWorth<double> best = best_worth(state);
      return Update{best.value, std::abs(best.value - model_.values[state]) / best.scale};
    };
    const auto store = [&](std::size_t state, double value) { model_.values[state] = value; };
    double earlier_sum = kInfinity;
    while (sweeps_ < kMaxValueSweeps) {
      const SweepChanges changes = sweep(compute, store);
      if (!std::isfinite(changes.sum)) return false;
      if (changes.largest <= kSettled) return true;
      if (sweeps_ % kSweepsBetweenForecasts != 0) continue;
      const double pace = std::log(changes.sum / earlier_sum) / kSweepsBetweenForecasts;
      earlier_sum = changes.sum;
      if (pace * kMaxValueSweeps <= std::log(kSettled)) continue;
      // Too slow, or else down to rounding.
      return changes.largest <= kTie;
    }
    return false;
  }

  Update choose(std::size_t state) const {
    const OptionWorth<double> best = best_worth(state);
    strategy_[state] = model_.arena.options(state).find([&](std::uint32_t option) {
      const bool is_last = option + 1 == model_.arena.options(state).last;
      return is_last || std::abs(worth(option).value - best.value) <= kTie * best.scale;
    });
    return {};
  }

  /// The least w(state) that the bounds of its successors allow.
  double bound_needed(std::size_t state) const {
    const double value = model_.values[state];
    double needed = 0;
    for (const std::uint32_t option : model_.arena.options(state)) {
      const std::span<const Edge> edges = model_.arena.edges(option);
      const OptionWorth<double> found = worth(option);
      const double rise = found.value - value;
      const double gain = option == strategy_[state]   ? std::abs(rise)
                          : model_.hostile[state] != 0 ? rise
                                                       : -rise;
      double bound = gain + static_cast<double>(2 * edges.size() + 4) * kUnitRoundoff * found.scale;
      for (const Edge& edge : edges)
        bound += model_.weights.chance(edge.slot) * bounds_[component_.place_of(edge.to)];
      needed = std::max(needed, bound);
    }
    return needed;
  }

  double scale_of(std::size_t state) const {
    return std::abs(model_.values[state]) + model_.least_scale;
  }

  /// The bounds only rise. Once none rises by half its spare in a sweep, they are checked as they
  /// stand.
  double prove() {
    bounds_ = large_vector<double>(component_.size() + 1);
    const auto bound_of = [&](std::size_t state) -> double& {
      return bounds_[component_.place_of(state_id(state))];
    };
    const auto raise = [&](std::size_t state) {
      const double bound = bound_needed(state) + kSpareBound * scale_of(state);
      return Update{bound, (bound - bound_of(state)) / scale_of(state)};
    };
    const auto check = [&](std::size_t state) {
      const bool holds = bound_needed(state) * (1 + kTie) <= bound_of(state);
      return Update{0, holds ? bound_of(state) / scale_of(state) : kInfinity};
    };
    for (const std::uint64_t most = 2 * sweeps_ + kSweepsBetweenForecasts; sweeps_ < most;) {
      if (sweep(raise, [&](std::size_t state, double bound) { bound_of(state) = bound; }).largest >
          kSpareBound / 2)
        continue;
      const double error = sweep(check, [](std::size_t, double) {}).largest;
      if (error != kInfinity) return error;
    }
    return kInfinity;
  }

  CostModel& model_;
  const Component& component_;
  Strategy& strategy_;
  std::vector<StateId> states_;
  std::vector<double> fresh_;          ///< By state of the block in hand.
  std::vector<SweepChanges> changes_;  ///< By piece of that block.
  std::vector<double> bounds_;         ///< By place, and then 0 for all that is outside.
  std::uint64_t sweeps_ = 0;
};

}  // namespace

Accuracy iterate_values(CostModel& cost_model, const Component& component, Strategy& strategy) {
  return ValueIteration(cost_model, component, strategy).run();
}

}  // namespace oddsmith

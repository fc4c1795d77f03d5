#pragma once

#include <map>

#include "graph/explore.h"
#include "graph/reach.h"
#include "models/prism/instance.h"
#include "models/prism/property.h"

namespace oddsmith::prism {

/// What a thread takes at a time in a pass over the states.
inline constexpr std::size_t kStatesInRange = 16'384;

/// The reachable states of a model, which its properties share. No state has ended. A large model
/// is not explored past the states in which every property is decided: those loop on themselves.
struct StateSpace {
  /// Counts only what `properties` read. Throws TooLarge and InputError.
  StateSpace(const Instance& bound, std::span<const Property* const> properties,
             const ExploreOptions& limits);

  /// The states that meet a parsed condition. Null is met by all.
  StateMask where(const StateExpr& condition) const;
  /// The counter that a property adds up, or whose rate it is.
  std::size_t counter_of(const Property& property) const;
  /// The same states, but those of `reached` and `missed` have ended so.
  StateGraph stopped_at(const StateMask& reached, const StateMask& missed) const;

  const Instance& instance;
  StateGraph graph;
  Weights weights;
  std::vector<StateId> initial;

 private:
  /// Changes nothing if it throws.
  void explore_from(std::span<const std::vector<std::int64_t>> starts,
                    std::span<const RewardStructure> rewards, const StateExpr& decided,
                    const ExploreOptions& limits);

  std::map<const Property*, std::size_t> counters_;
};

/// A bound on steps, or `otherwise` if there is none.
double steps_of(const StateExpr& bound, const Instance& instance, double otherwise);

}  // namespace oddsmith::prism

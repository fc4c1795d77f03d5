#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "graph/ids.h"
#include "simulate/lottery.h"
#include "simulate/random.h"

namespace oddsmith {
class DrawSteering;
}

namespace oddsmith::walk {

/// What is known of a state.
struct Place {
  EndingId ending = kNotEnded;
  bool stuck : 1 = false;      ///< No ending can be reached.
  bool frozen : 1 = false;     ///< Nor can a move that takes any turns.
  bool transient : 1 = false;  ///< Every game leaves it for good, sooner or later.

  bool has_ended() const { return ending != kNotEnded; }
  bool is_over() const { return has_ended() || stuck; }
};

/// A move, or a run of alike moves that stay in their state.
struct Step {
  const double* costs = nullptr;  ///< Of one move, by counter.
  double moves = 1;               ///< Infinite in a state that cannot be left.
  double usual_moves = 1;         ///< How long such a run is on average, if it ends.
};

/// One seat's state in a game without choices. Serves one thread.
class Token {
 public:
  virtual ~Token() = default;

  /// Goes to the start.
  virtual Place restart() = 0;
  /// Draws the next step, whose costs stay valid until it is taken. The game has not ended.
  virtual void draw(RandomStream& random, Step& step) = 0;
  virtual Place take_step() = 0;
  /// Leaves its draws to `steering`, which outlives it, if it can.
  virtual bool steer(DrawSteering& /*steering*/) { return false; }

  virtual std::int64_t value(std::size_t variable) const = 0;
  /// Whether some move is known to lower the counter.
  virtual bool can_lower(std::size_t counter) const = 0;
};

/// May be called from any thread.
using TokenMaker = std::function<std::unique_ptr<Token>()>;

/// One of the moves of a state.
struct Branch {
  double chance = 0;
  bool stays = false;
  std::span<const double> costs;
};

/// Alike moves that stay in their state, and are so likely that a whole run of them is drawn at
/// once. A drop of one in a billion then takes two draws.
class Loop {
 public:
  /// Looks for a loop among `branches`, and puts the chance of each branch outside it in `exits`.
  static std::optional<Loop> find(std::span<const Branch> branches, std::vector<double>& exits);

  /// One of the branches that make it up.
  std::size_t branch() const { return branch_; }
  bool can_be_left() const { return leave_ > 0; }
  /// The moves before the next exit, which may be none.
  Step draw(const double* costs, RandomStream& random) const {
    return {costs, stays_.failures(random.next()), can_be_left() ? 1 / leave_ : 1};
  }

 private:
  Loop(std::size_t branch, double leave) : branch_(branch), leave_(leave), stays_(leave) {}

  std::size_t branch_;
  double leave_;
  Geometric stays_;
};

}  // namespace oddsmith::walk

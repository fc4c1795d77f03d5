#include "graph/endless_growth.h"

#include <cmath>
#include <optional>
#include <stdexcept>

namespace oddsmith {
namespace {

using Numbers = std::vector<std::int64_t>;

constexpr std::size_t kLongestRound = 32;
/// A round is sought at the start of a climb, and again after so many moves.
constexpr std::size_t kMovesBetweenTries = 256;
constexpr int kTries = 4;

/// Takes the move that carries one variable furthest from the start.
class Climb {
 public:
  Climb(Rules& rules, State from) : rules_(rules) {
    const Numbers start = rules.start();
    double furthest = 0;
    for (std::size_t v = 0; v < start.size(); ++v) {
      const double distance = static_cast<double>(from[v]) - static_cast<double>(start[v]);
      if (!rules.is_plain_number(v) || std::abs(distance) <= furthest) continue;
      furthest = std::abs(distance);
      variable_ = v;
      rises_ = distance > 0;
    }
  }

  /// Gives the move that it took, if the game has not ended.
  std::optional<std::size_t> step(Numbers& state) {
    moves_.clear();
    rules_.expand(state, moves_);
    if (moves_.size() == 0) return std::nullopt;
    std::size_t best = 0;
    for (std::size_t m = 1; m < moves_.size(); ++m) {
      const std::int64_t value = moves_.target(m)[variable_], held = moves_.target(best)[variable_];
      if (rises_ ? value > held : value < held) best = m;
    }
    state.assign(moves_.target(best).begin(), moves_.target(best).end());
    return best;
  }

 private:
  Rules& rules_;
  Moves moves_;
  std::size_t variable_ = 0;
  bool rises_ = true;
};

/// `from`, shifted so many times as it is to `to`. Empty if that cannot be.
Numbers shifted(const Numbers& from, const Numbers& to, std::size_t times, const Rules& rules) {
  Numbers state = from;
  for (std::size_t v = 0; v < state.size(); ++v) {
    std::int64_t shift = 0;
    if ((from[v] != to[v] && !rules.is_plain_number(v)) ||
        __builtin_sub_overflow(to[v], from[v], &shift) ||
        __builtin_mul_overflow(shift, times, &shift) ||
        __builtin_add_overflow(from[v], shift, &state[v])) {
      return {};
    }
  }
  return state;
}

/// Whether the round of moves from `first` to `last` can be repeated so many times.
bool repeats(const Numbers& first, const Numbers& last, std::size_t moves, std::size_t times,
             Climb& climb, Rules& rules) {
  Numbers near = first, far = shifted(first, last, times, rules);
  if (far.empty() || first == last) return false;
  for (; moves > 0; --moves) {
    if (!rules.is_affine_between(near, far) || climb.step(near) != climb.step(far)) return false;
  }
  return far == shifted(first, last, times + 1, rules);
}

}  // namespace

bool grows_beyond(std::size_t states, State from, Rules& rules) try {
  Climb climb(rules, from);
  Numbers state(from.begin(), from.end());
  for (int tries = 0; tries < kTries; ++tries) {
    const Numbers first = state;
    for (std::size_t moves = 1; moves <= kMovesBetweenTries; ++moves) {
      if (!climb.step(state)) return false;
      if (moves <= kLongestRound && repeats(first, state, moves, states, climb, rules)) return true;
    }
  }
  return false;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace oddsmith

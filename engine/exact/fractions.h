#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "graph/state_graph.h"

namespace oddsmith {

struct Fraction {
  std::string text;  ///< "70/3", "7" or "inf".
  double value = 0;
};

/// One seat's game with no rounding.
struct FractionAnswers {
  std::string obstacle;  ///< Why there are none, if so.
  Fraction finish;
  std::vector<Fraction> endings;
  std::vector<Fraction> means;  ///< By counter. If the game may never end, only the length's.
};

/// `graph` has no choices, and `slots` were made for a Point with `for_fractions`.
FractionAnswers solve_in_fractions(const StateGraph& graph, const Slots& slots,
                                   const std::stop_token& stop);

}  // namespace oddsmith

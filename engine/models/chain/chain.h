#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "graph/ids.h"
#include "models/rules/outcome.h"

namespace oddsmith {

/// A state of a chain, with the rows that leave it.
struct ChainState {
  std::string name;
  /// Its value of the variable `state`: the name if all names are whole numbers, else its position.
  std::int64_t number = 0;
  EndingId ending = kNotEnded;
  Location location;  ///< Of the first row that leaves it, or else that leads to it.
  std::vector<Outcome> outcomes;
  std::vector<std::size_t> targets;  ///< By outcome: positions among the states.
  std::vector<std::uint32_t> lines;  ///< By outcome.
};

/// A `[model]` of `kind = "chain"`, compiled.
struct Chain {
  std::vector<ChainState> states;  ///< In the order in which the rows first name them.
  std::unordered_map<std::int64_t, std::size_t> by_number;
  bool numbered = false;  ///< Whether the states' names are their numbers.
  Expr start;             ///< A state's number.
  std::vector<std::string> endings;
  std::vector<std::string> counters{"turns"};
};

Chain read_chain(const Value& model, Scope& scope);

}  // namespace oddsmith

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "methods/explain/text_page.h"

namespace oddsmith::explain {

struct PathStep {
  double turn = 0;
  std::string move;
  std::string state;
};

struct Trace {
  std::vector<PathStep> moves;
  std::string ended;
};

/// A kind's own part of an explanation, and the words for its games.
struct Sections {
  bool wants_trace = false;

  TextPage text;
  std::vector<std::pair<std::string, std::string>> json;  ///< Fields, each with its JSON.
  /// Whether a report sets these fields against those of the same point before a patch.
  bool is_compared = false;
  std::vector<std::string> notes;
  /// Set if a game has no states, and its length is a time in seconds. The text says why there
  /// are no exact fractions.
  std::optional<std::string> continuous;
  std::optional<Trace> trace;  ///< Unless the rules can give it.
};

/// Runs `add`. If its part is too large, a note says so and the rest is still explained.
template <typename Add>
void attempt(std::string_view part, std::vector<std::string>& notes, Add add) {
  try {
    add();
  } catch (const TooLarge& limit) {
    // After its semicolon a limit advises simulation, which would not bring this part back.
    const std::string_view why = limit.what();
    notes.push_back(fmt::format("No {}: {}.", part, why.substr(0, why.find(';'))));
  }
}

}  // namespace oddsmith::explain

#pragma once

#include <string_view>
#include <vector>

#include "models/script/syntax/points_to.h"

namespace oddsmith::script {

/// The arguments of a call.
struct AbstractArguments {
  std::vector<Objects> by_position;
  std::map<std::string, Objects, std::less<>> by_keyword;
  Objects unplaced;  ///< From `*` on, and from `**`.

  Objects at(std::size_t position) const {
    return position < by_position.size() ? by_position[position] : unplaced;
  }
  Objects all() const;
};

/// What a call of something that is not the script's own may do.
struct LibraryEffects {
  Objects result;
  Objects changed;
  Objects doubted;  ///< Handed to a module of which nothing is known.
  /// Functions that it may call with `passed`. What they give becomes an item of `collector`.
  Objects called;
  Objects passed;
  Objects collector;
};

/// Of a function such as "len" or "heapq.heappush".
LibraryEffects function_effects(PointsTo& heap, const SyntaxNode& call, std::string_view path,
                                const AbstractArguments& arguments);
/// Of a method of a list, set or dict, or of what a library has made.
LibraryEffects method_effects(PointsTo& heap, const SyntaxNode& call, std::string_view method,
                              const Objects& owners, const AbstractArguments& arguments);
/// A new container with the items of those among `sources`, as `+` or a slice makes it.
Objects copy_of(PointsTo& heap, const SyntaxNode& node, const Objects& sources);

}  // namespace oddsmith::script

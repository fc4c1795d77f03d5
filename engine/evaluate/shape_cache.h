#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include "evaluate/study.h"
#include "exact/best_play.h"
#include "exact/exact_plan.h"

namespace oddsmith {

/// A shape, and what has been worked out about it.
struct CachedShape {
  /// Best play at one point, which simulation needs again after solving.
  struct Played {
    std::vector<double> inputs;
    StateGraph graph;
    Accuracy accuracy;
  };

  std::shared_ptr<const Variant> variant;
  ExploreOptions limits;
  Shape shape;
  bool numbered = false;
  /// If set there is no graph, but the slots still tell which points would meet the same limit.
  std::optional<std::string> too_large;
  std::unique_ptr<ExactPlan> plan;
  std::optional<Played> played;
};

/// The shapes that one thread met last, within a budget of memory.
class ShapeCache {
 public:
  /// A shape that `inputs` fits, built if need be. It lives until the next call, and longer only
  /// if `keep` is called. Throws InputError if the point is invalid.
  CachedShape& find(const std::shared_ptr<const Variant>& variant, Inputs inputs,
                    const ExploreOptions& limits);
  /// Keeps the shape that `find` returned last.
  void keep();
  /// Frees the edges of a large shape whose best play serves all its points, unless told not to.
  void drop_unplayed_moves(CachedShape& known) const;
  void keep_unplayed_moves() { keeps_unplayed_moves_ = true; }

 private:
  bool serves(const CachedShape& known, const Variant& variant, Inputs inputs,
              const ExploreOptions& limits);
  void make_room();

  std::list<CachedShape> kept_;  ///< The latest first.
  /// One shape, whose memory is used again and again when no shape serves two points.
  std::list<CachedShape> newest_;
  bool newest_was_returned_ = false;
  bool keeps_unplayed_moves_ = false;
  Weights scratch_;
};

}  // namespace oddsmith

#include "evaluate/shape_cache.h"

namespace oddsmith {
namespace {

constexpr std::size_t kShapesKept = 64;
constexpr std::size_t kEdgesKept = 2'000'000;

/// A small shape of a single point, such as one layout of many, is quick to number again. Keeping
/// dozens of them would only push the one in hand out of the processor's cache.
bool is_disposable(const CachedShape& known) {
  constexpr std::size_t kFewEdges = 10'000;
  return known.numbered && known.shape.slots.is_fixed() && !known.played &&
         known.shape.graph.edges.size() < kFewEdges;
}

bool copy_tried_shape(CachedShape& known, Inputs inputs, Weights& scratch) {
  const Variant& variant = *known.variant;
  if (!variant.tried_shapes || known.limits.turns) return false;
  for (const TriedShape& tried : *variant.tried_shapes) {
    if (tried.model != variant.model || tried.shape.graph.state_count() > known.limits.max_states ||
        !fits(tried.shape, variant, inputs, scratch)) {
      continue;
    }
    known.shape = tried.shape;
    return true;
  }
  return false;
}

void explore_into(CachedShape& known, const Point& point) {
  std::unique_ptr<Rules> rules = known.variant->model->rules(point);
  known.shape = {};
  try {
    known.shape.graph = explore(*rules, known.limits);
    known.shape.graph.states.drop_index();
  } catch (const TooLarge& limit) {
    known.too_large = limit.what();
  }
  known.shape.slots = std::move(rules->slots());
  if (known.too_large) known.shape.slots.drop_slots();
}

}  // namespace

bool ShapeCache::serves(const CachedShape& known, const Variant& variant, Inputs inputs,
                        const ExploreOptions& limits) {
  if (known.variant.get() != &variant || known.limits.turns != limits.turns) return false;
  if (known.too_large && known.limits.max_states < limits.max_states) return false;
  return fits(known.shape, variant, inputs, scratch_);
}

CachedShape& ShapeCache::find(const std::shared_ptr<const Variant>& variant, Inputs inputs,
                              const ExploreOptions& limits) {
  newest_was_returned_ = false;
  for (auto known = kept_.begin(); known != kept_.end(); ++known) {
    if (!serves(*known, *variant, inputs, limits)) continue;
    kept_.splice(kept_.begin(), kept_, known);
    return kept_.front();
  }
  if (newest_.empty() && !kept_.empty() && is_disposable(kept_.front())) {
    kept_.front().plan.reset();
    newest_.splice(newest_.begin(), kept_, kept_.begin());
  }
  make_room();
  if (newest_.empty() || !newest_.front().numbered) newest_ = std::list<CachedShape>(1);
  CachedShape& known = newest_.front();
  if (known.variant != variant) known.variant = variant;
  known.limits = limits;
  known.played.reset();
  const Point point = variant->point(inputs);
  known.numbered = !limits.turns && variant->model->number_states(point, limits, known.shape);
  if (!known.numbered && !copy_tried_shape(known, inputs, scratch_)) explore_into(known, point);
  newest_was_returned_ = true;
  return known;
}

void ShapeCache::keep() {
  if (std::exchange(newest_was_returned_, false)) kept_.splice(kept_.begin(), newest_);
}

void ShapeCache::drop_unplayed_moves(CachedShape& known) const {
  std::vector<Edge>& edges = known.shape.graph.edges;
  if (!keeps_unplayed_moves_ && edges.size() > kEdgesKept) std::vector<Edge>().swap(edges);
}

void ShapeCache::make_room() {
  std::size_t shapes = 0, edges = 0;
  kept_.remove_if([&](const CachedShape& known) {
    const std::vector<std::uint32_t>& rows = known.shape.graph.first_edge;
    edges += (rows.empty() ? 0 : rows.back()) + known.shape.slots.tape().steps().size();
    return ++shapes >= kShapesKept || edges > kEdgesKept;
  });
}

}  // namespace oddsmith

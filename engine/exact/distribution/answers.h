#pragma once

#include <functional>
#include <optional>

#include "exact/distribution/curve.h"
#include "results/metric.h"

namespace oddsmith::distribution {

/// Whether the metric is the least or the greatest total, as p0 and p100 are.
bool is_extreme(const Metric& metric);

/// Whether such a metric is the greatest total.
bool is_greatest(const Metric& metric);

/// Whether `read` answers it.
bool is_read_off(const Metric& metric);

/// Adds to the query's needs what `read` takes for the first of `seats` to end.
void add_needs(const Metric& metric, std::size_t seats, DistributionQuery& asked);

/// Answers a mode, a quantile, `within_N`, `at_least_N`, `pmf` or `pmf_tail`. Throws TooLarge.
void read(const Metric& metric, const Distribution& totals, const Costs& costs,
          const ResultRow& row);

/// What `read` writes, unless that is a `pmf`.
double number_from(const Metric& metric, const Distribution& totals, const Costs& costs);

/// Calls `answer`. If that throws TooLarge, marks the row with the reason and the remedy.
void attempt(const Metric& metric, const ResultRow& row, const std::function<void()>& answer);

/// Notes how far the equations behind some answers can be trusted.
void record(const std::optional<Accuracy>& accuracy, const ResultRow& row);

}  // namespace oddsmith::distribution

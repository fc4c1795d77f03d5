#include "input/sweep/sample_axis.h"

#include <boost/random/sobol.hpp>
#include <random>

#include "input/sweep/dimension.h"

namespace oddsmith {
namespace {

constexpr std::int64_t kMaxSamples = 1 << 22;

/// The coordinates of the sequence's first `count` points, from 0 to 1, by dimension.
std::vector<std::vector<double>> sobol_shares(std::size_t dimensions, std::size_t count) {
  boost::random::sobol_engine<std::uint32_t, 32> sequence(dimensions);
  std::vector<std::uint32_t> shifts(dimensions);
  std::ranges::generate(shifts, std::mt19937());
  std::vector<std::vector<double>> shares(dimensions);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t d = 0; d < dimensions; ++d) {
      // Boost leaves out the origin, without which a power of two of points is not balanced.
      const std::uint32_t digits = (i == 0 ? 0 : sequence()) ^ shifts[d];
      shares[d].push_back((digits + 0.5) * 0x1p-32);
    }
  }
  return shares;
}

}  // namespace

bool is_sample_axis(const Value& entry) {
  return entry.key == "sample" && entry.type == Value::Type::kTable &&
         entry.find("vary") != nullptr;
}

Axis read_sample_axis(const Value& entry, Scope& scope) {
  entry.allow_only({"count", "vary", "row"});

  const std::int64_t count =
      scope.whole_constant(entry.require("count", "4096"), "`count`", 1, kMaxSamples);
  const Value* row = entry.find("row");
  const std::int64_t first =
      row != nullptr ? scope.whole_constant(*row, "the row of `sample`", 0, count - 1) : 0;
  const auto end = static_cast<std::size_t>(row != nullptr ? first + 1 : count);
  const Value& vary = *entry.find("vary");
  if (vary.as_table().empty() || vary.items.size() > kMaxInputs) {
    throw InputError(vary.location,
                     "`vary` needs from 1 to {} names, such as {{ c = {{ from = 0, to = 1 }} }}",
                     kMaxInputs);
  }

  Axis axis{.name = entry.key,
            .location = entry.key_location,
            .size = end - first,
            .labels = {.name = entry.key, .type = AxisLabels::Type::kWhole},
            .is_table = true};
  const std::vector<std::vector<double>> shares = sobol_shares(vary.items.size(), end);
  for (std::size_t d = 0; d < shares.size(); ++d) {
    const Dimension dimension = read_dimension(vary.items[d], scope);
    Setting& setting = axis.settings.emplace_back(Setting{dimension.name, dimension.location});
    for (const double share : std::span(shares[d]).subspan(first)) {
      if (dimension.is_number()) {
        setting.numbers.push_back(dimension.value(dimension.at_share(share)));
      } else {
        setting.values.emplace_back(dimension.setting(dimension.at_share(share)))
            .rename(setting.name);
      }
    }
  }
  share_choices(axis);
  for (std::size_t i = first; i < end; ++i) axis.labels.numbers.push_back(static_cast<double>(i));
  return axis;
}

}  // namespace oddsmith

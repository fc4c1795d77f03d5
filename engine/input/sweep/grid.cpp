#include "input/sweep/grid.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace oddsmith {
namespace {

/// netCDF allows 32 dimensions, and a metric may add two of its own.
constexpr std::size_t kMaxAxes = 29;

}  // namespace

void Points::add(std::uint64_t number, std::uint64_t variant, Inputs inputs) {
  input_count = inputs.size();
  numbers.push_back(number);
  variants.push_back(variant);
  values.insert(values.end(), inputs.begin(), inputs.end());
}

Grid::Grid(std::vector<Axis> axes, std::uint64_t max_points) : axes_(std::move(axes)) {
  if (axes_.size() > kMaxAxes) {
    throw InputError(
        axes_[kMaxAxes].location,
        "the sweep passes the limit of {} axes; a table of `points` can hold more names", kMaxAxes);
  }
  std::set<std::string> names;
  for (const Axis& axis : axes_) {
    if (axis.size > max_points / size_) {
      throw InputError(axis.location,
                       "with this axis the sweep passes the limit of {} points; take fewer values, "
                       "or raise `analysis.max_points`",
                       with_commas(max_points));
    }
    size_ *= axis.size;
    for (const Setting& setting : axis.settings) {
      if (!names.insert(setting.name).second) {
        throw InputError(setting.location, "{} is swept twice; keep one", ticked(setting.name));
      }
      if (setting.is_input()) input_names_.push_back(setting.name);
    }
    if (input_names_.size() > kMaxInputs) {
      throw InputError(axis.location, "more numbers are swept than the limit of {}", kMaxInputs);
    }
  }
}

Points Grid::points(std::uint64_t first, std::size_t count) const {
  CHECK(first + count <= size_);
  const std::size_t width = input_names_.size();
  Points points{width, std::vector<std::uint64_t>(count), std::vector<std::uint64_t>(count, 0),
                std::vector<double>(count * width)};
  std::iota(points.numbers.begin(), points.numbers.end(), first);
  // An axis keeps its value for `stride` points in a row, so it is filled in runs.
  std::uint64_t stride = size_;
  std::size_t first_input = 0;
  for (const Axis& axis : axes_) {
    stride /= axis.size;
    std::uint64_t position = first / stride % axis.size;
    std::size_t end = std::min<std::uint64_t>(count, stride - first % stride);
    for (std::size_t begin = 0; begin < count;
         begin = end, end += std::min<std::uint64_t>(count - end, stride)) {
      std::size_t input = first_input;
      for (const Setting& setting : axis.settings) {
        if (!setting.is_input()) continue;
        const double value = setting.number(position);
        for (std::size_t row = begin; row < end; ++row) points.values[row * width + input] = value;
        ++input;
      }
      for (std::size_t row = begin; row < end && !axis.choices.empty(); ++row) {
        points.variants[row] = points.variants[row] * axis.choice_count + axis.choices[position];
      }
      if (++position == axis.size) position = 0;
    }
    first_input +=
        static_cast<std::size_t>(std::ranges::count_if(axis.settings, &Setting::is_input));
  }
  return points;
}

std::vector<Value> Grid::settings(std::uint64_t variant) const {
  std::vector<Value> values;
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    for (const Setting& setting : axis->settings) {
      if (!setting.is_input()) values.push_back(setting.values[variant % axis->choice_count]);
    }
    variant /= axis->choice_count;
  }
  return values;
}

std::vector<std::uint64_t> Grid::covering_variants() const {
  std::vector<std::uint64_t> variants{0};
  std::uint64_t stride = 1;
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    for (std::uint64_t choice = 1; choice < axis->choice_count; ++choice) {
      variants.push_back(choice * stride);
    }
    stride *= axis->choice_count;
  }
  return variants;
}

std::vector<std::uint64_t> Grid::spread(std::size_t count) const {
  const std::uint64_t taken = std::min<std::uint64_t>(count, size_);
  std::vector<std::uint64_t> numbers(taken);
  const auto boundary = [&](std::uint64_t i) {
    return static_cast<std::uint64_t>(static_cast<unsigned __int128>(size_) * i / taken);
  };
  for (std::uint64_t i = 1; i < taken; ++i) {
    // Evenly spaced points could all share their value of a short axis.
    numbers[i] = boundary(i) + mix_bits(i) % (boundary(i + 1) - boundary(i));
  }
  if (taken > 1) numbers.back() = size_ - 1;
  return numbers;
}

std::set<std::uint64_t> Grid::extremes(std::size_t most) const {
  std::set<std::uint64_t> numbers;
  std::uint64_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.size;
    const auto add = [&](std::uint64_t position) {
      numbers.insert({position * stride, size_ - 1 - (axis.size - 1 - position) * stride});
    };
    add(0);
    add(axis.size - 1);
    for (const Setting& setting : axis.settings) {
      if (setting.numbers.empty()) continue;
      const auto [least, greatest] = std::ranges::minmax_element(setting.numbers);
      for (const auto at : {least, greatest})
        add(static_cast<std::uint64_t>(at - setting.numbers.begin()));
    }
    std::set<std::uint32_t> choices;
    for (std::uint64_t at = 0; at < axis.choices.size() && numbers.size() <= most; ++at) {
      if (choices.insert(axis.choices[at]).second) add(at);
    }
  }
  return numbers;
}

std::string Grid::describe(std::uint64_t point) const {
  std::vector<std::string> parts(axes_.size());
  for (std::size_t a = axes_.size(); a-- > 0; point /= axes_[a].size) {
    parts[a] = axes_[a].describe(point % axes_[a].size);
  }
  return join(parts, ", ");
}

}  // namespace oddsmith

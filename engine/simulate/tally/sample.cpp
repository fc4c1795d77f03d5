#include "simulate/tally/sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace oddsmith {
namespace {

/// Three costs of 0.1 add up to a little over 0.3.
bool is_within(double total, double amount) {
  return total <= amount || (!is_whole(total) && total - amount <= 1e-11 * std::abs(amount));
}

}  // namespace

void add_counts(std::vector<std::uint64_t>& sums, std::span<const std::uint64_t> counts) {
  if (sums.size() < counts.size()) sums.resize(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) sums[i] += counts[i];
}

void SampleNeeds::add(const Metric& metric) {
  using enum Statistic;
  const Statistic asked = summary_of(metric);
  moments |= asked == kMean || asked == kMeanIfFinished || asked == kSd;
  order |= asked == kMode || asked == kQuantile;
  if (asked >= kWithin && asked <= kPmfTail) amounts.push_back(threshold_of(metric));
  if (asked == kPmf) horizon = metric.argument;
}

double threshold_of(const Metric& metric) {
  if (summary_of(metric) != Statistic::kAtLeast) return metric.argument;
  return metric.argument - std::clamp(2e-11 * std::abs(metric.argument), 1e-13, 0.5);
}

Sample::Sample(SampleNeeds needs)
    : needs_(std::move(needs)), within_(needs_.amounts.size()), histogram_(needs_.coarse) {}

void Sample::add_other(double total, std::uint64_t times) {
  range_ = {std::min(range_.low, total), std::max(range_.high, total), range_.count + times};
  for (std::size_t i = 0; i < within_.size(); ++i) {
    if (is_within(total, needs_.amounts[i])) within_[i] += times;
  }
  if (needs_.horizon >= 0 && is_within(total, needs_.horizon) && total >= -kMaxNegatives) {
    const double below = std::floor(total);
    const double whole = below + !is_within(total, below);
    std::vector<std::uint64_t>& counts = whole < 0 ? by_negative_ : by_whole_;
    const auto place = static_cast<std::size_t>(whole < 0 ? -1 - whole : whole);
    if (place >= counts.size()) counts.resize(place + 1);
    counts[place] += times;
  }
  if (needs_.moments) powers_.add(total, times);
  if (needs_.order) histogram_.add(std::isnan(total) ? kInfinity : total, times);
}

void Sample::merge(const Sample& other) {
  add_counts(small_, other.small_);
  range_ = {std::min(range_.low, other.range_.low), std::max(range_.high, other.range_.high),
            range_.count + other.range_.count};
  add_counts(within_, other.within_);
  add_counts(by_whole_, other.by_whole_);
  add_counts(by_negative_, other.by_negative_);
  powers_.merge(other.powers_);
  histogram_.merge(other.histogram_);
}

std::uint64_t Sample::count() const {
  return std::accumulate(small_.begin(), small_.end(), range_.count);
}

SampleMoments Sample::moments() const {
  CHECK(needs_.moments);
  PowerSums all = powers_;
  for (std::size_t total = 0; total < small_.size(); ++total) {
    if (small_[total] > 0) all.add(static_cast<double>(total), small_[total]);
  }
  return all.moments();
}

std::vector<Bin> Sample::bins() const {
  CHECK(needs_.order);
  std::vector<Bin> bins = histogram_.bins();
  const auto others = static_cast<std::ptrdiff_t>(bins.size());
  for (std::size_t total = 0; total < small_.size(); ++total) {
    const auto value = static_cast<double>(total);
    if (small_[total] > 0) bins.push_back({value, value, small_[total]});
  }
  std::ranges::inplace_merge(bins, bins.begin() + others, {}, &Bin::low);
  return bins;
}

double Sample::least() const {
  const auto first = std::ranges::find_if(small_, [](std::uint64_t count) { return count > 0; });
  if (first == small_.end()) return range_.low;
  return std::min(range_.low, static_cast<double>(first - small_.begin()));
}

double Sample::greatest() const {
  if (small_.empty()) return range_.high;
  return std::max(range_.high, static_cast<double>(small_.size() - 1));
}

std::uint64_t Sample::count_within(double amount) const {
  const auto asked = std::ranges::find(needs_.amounts, amount);
  CHECK(asked != needs_.amounts.end());
  const double end = std::clamp(std::floor(amount) + 1, 0.0, static_cast<double>(small_.size()));
  return std::accumulate(small_.begin(), small_.begin() + static_cast<std::ptrdiff_t>(end),
                         within_[asked - needs_.amounts.begin()]);
}

std::vector<std::uint64_t> Sample::counts_by_whole() const {
  if (range_.low < -kMaxNegatives) return {};
  std::vector<std::uint64_t> counts = by_whole_;
  add_counts(counts, small_);
  counts.resize(static_cast<std::size_t>(needs_.horizon) + 1);
  counts.insert(counts.begin(), by_negative_.rbegin(), by_negative_.rend());
  return counts;
}

void Sample::write(ByteWriter& out) const {
  for (const auto* counts : {&small_, &within_, &by_whole_}) out.array(*counts);
  out.real(range_.low);
  out.real(range_.high);
  out.number(range_.count);
  powers_.write(out);
  histogram_.write(out);
}

void Sample::read(ByteReader& in) {
  for (auto* counts : {&small_, &within_, &by_whole_}) in.array(*counts);
  range_ = {in.real(), in.real(), in.number()};
  within_.resize(needs_.amounts.size());
  powers_.read(in);
  histogram_.read(in);
}

}  // namespace oddsmith

#include "simulate/dice/die_stream.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/error.h"
#include "simulate/dice/kernels.h"
#include "simulate/lottery.h"

namespace oddsmith::dice {
namespace {

/// Gives each weight its share of all words. The likeliest takes the rounding of the others.
std::vector<std::uint64_t> first_words_for(std::vector<double> weights) {
  while (!weights.empty() && weights.back() == 0) weights.pop_back();
  if (weights.empty()) return {};
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::size_t likeliest = std::ranges::max_element(weights) - weights.begin();
  std::vector<std::uint64_t> words(weights.size());
  for (std::size_t face = 0; face < weights.size(); ++face) {
    if (face == likeliest) continue;
    words[face] = words_for(weights[face] / total);
    words[likeliest] -= words[face];  // Modulo 2^64.
  }
  words.pop_back();
  std::partial_sum(words.begin(), words.end(), words.begin());
  return words;
}

}  // namespace

ByteDie::ByteDie(std::span<const double> chances) {
  CHECK(chances.size() <= kMaxFaces);
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  face_of_value.fill(static_cast<std::uint8_t>(chances.size()));
  std::vector<double> remainders;
  int given = 0;
  for (const double chance : chances) {
    const double share = kValues * (chance / total);
    const int values = static_cast<int>(share);
    std::fill_n(face_of_value.begin() + given, values, faces());
    given += values;
    last_value.push_back(static_cast<std::int8_t>(given - 1));
    remainders.push_back(share - values);
  }
  first_words = first_words_for(std::move(remainders));
}

std::span<const std::uint8_t> ResidualRolls::ahead() {
  if (const std::size_t left = rolls_.size() - used_; left <= kVectorBytes) {
    alignas(kVectorBytes) std::array<std::uint64_t, kBatch> words;
    random_.fill(words);
    std::memcpy(&rolls_[0], &rolls_[kBatch], kVectorBytes);
    roll_words(*die_, words, &rolls_[kVectorBytes]);
    used_ = kVectorBytes - left;
  }
  return std::span(rolls_).subspan(used_);
}

DieStream::DieStream(const ByteDie& die, StreamAddress address, std::size_t most_at_once)
    : die_(&die),
      random_(address),
      residual_(die, address.with_purpose(kResidualPurpose)),
      lines_((most_at_once + 2 * kRollBatch) / kVectorBytes + 3),
      next_(reinterpret_cast<std::uint8_t*>(lines_.data())),
      end_(next_) {}

const std::uint8_t* DieStream::take(std::size_t count) {
  if (const auto left = static_cast<std::size_t>(end_ - next_); left < count) {
    // What is left, under a batch, goes just before the place where new batches begin.
    end_ = reinterpret_cast<std::uint8_t*>(lines_.data()) + kRollBatch;
    next_ = static_cast<std::uint8_t*>(std::memmove(end_ - left, next_, left));
    for (; end_ < next_ + count; end_ += kRollBatch) {
      random_.fill(words_);
      roll_bytes(*die_, reinterpret_cast<const std::uint8_t*>(words_.data()), residual_, end_);
    }
  }
  next_ += count;
  return next_ - count;
}

}  // namespace oddsmith::dice

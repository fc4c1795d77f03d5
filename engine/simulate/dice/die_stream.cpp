#include "simulate/dice/die_stream.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/error.h"
#include "simulate/dice/kernels.h"

namespace oddsmith::dice {
namespace {

StreamAddress of_residual(StreamAddress address) {
  address.purpose = kResidualPurpose;
  return address;
}

}  // namespace

ByteDie::ByteDie(std::span<const double> chances) {
  CHECK(chances.size() <= kMaxFaces);
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  face_of_byte.fill(static_cast<std::uint8_t>(chances.size()));
  std::vector<double> remainders;
  int given = 0;
  for (const double chance : chances) {
    const double share = 256 * (chance / total);
    const int values = static_cast<int>(share);
    std::fill_n(face_of_byte.begin() + given, values, faces());
    given += values;
    last_byte.push_back(given - 1);
    remainders.push_back(share - values);
  }
  if (given == 256) remainders = {1};  // No byte stands for this die, but it is rolled ahead.
  residual = alias_columns(remainders);
}

std::span<const std::uint8_t> ResidualRolls::ahead() {
  if (rolls_.size() - used_ <= kVectorBytes) {
    std::array<std::uint64_t, sizeof(rolls_)> all_words;
    const std::span<std::uint64_t> words(all_words.data(), used_);
    random_.fill(words);
    std::uint8_t* roll = std::copy(rolls_.begin() + used_, rolls_.end(), rolls_.begin());
    const std::span<const AliasColumn> columns = die_->residual;
    for (const std::uint64_t word : words) *roll++ = draw_outcome(columns, word);
    used_ = 0;
  }
  return std::span(rolls_).subspan(used_);
}

DieStream::DieStream(const ByteDie& die, StreamAddress address, std::size_t most_at_once)
    : die_(&die),
      random_(address),
      residual_(die, of_residual(address)),
      lines_((most_at_once + 2 * kBatch) / kVectorBytes + 3),
      next_(reinterpret_cast<std::uint8_t*>(lines_.data())),
      end_(next_) {}

const std::uint8_t* DieStream::take(std::size_t count) {
  if (const auto left = static_cast<std::size_t>(end_ - next_); left < count) {
    // What is left, under a batch, goes just before the place where new batches begin.
    end_ = reinterpret_cast<std::uint8_t*>(lines_.data()) + kBatch;
    next_ = static_cast<std::uint8_t*>(std::memmove(end_ - left, next_, left));
    while (end_ < next_ + count) add_batch();
  }
  next_ += count;
  return next_ - count;
}

void DieStream::add_batch() {
  random_.fill(words_);
  std::span bytes(reinterpret_cast<const std::uint8_t*>(words_.data()), kBatch);
  while (!bytes.empty()) {
    const Rolled rolled = roll_bytes(*die_, bytes, residual_.ahead(), end_);
    residual_.use(rolled.residuals);
    bytes = bytes.subspan(rolled.bytes);
    end_ += rolled.bytes;
  }
}

}  // namespace oddsmith::dice

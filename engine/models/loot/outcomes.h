#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "expr/tape.h"
#include "graph/ids.h"

namespace oddsmith::loot {

/// Different positions of one width, each with its chance, in the order in which they came.
class Outcomes {
 public:
  std::size_t size() const { return chances_.size(); }
  Term chance(std::size_t i) const { return chances_[i]; }
  State position(std::size_t i) const { return State(positions_).subspan(i * width_, width_); }

  /// Keeps the memory.
  void clear() {
    chances_.clear();
    positions_.clear();
    buckets_.assign(kFewestBuckets, 0);
  }

  void add(Term chance, State to, Tape& tape) {
    width_ = to.size();
    std::uint32_t& number = bucket_of(to);
    if (number != 0) {
      chances_[number - 1] = tape.add(chances_[number - 1], chance);
      return;
    }
    chances_.push_back(chance);
    positions_.insert(positions_.end(), to.begin(), to.end());
    number = static_cast<std::uint32_t>(size());
    if (2 * size() < buckets_.size()) return;
    buckets_.assign(4 * buckets_.size(), 0);
    for (std::uint32_t i = 0; i < size(); ++i) bucket_of(position(i)) = i + 1;
  }

 private:
  static constexpr std::size_t kFewestBuckets = 64;

  std::uint32_t& bucket_of(State wanted) {
    std::uint64_t hash = 0;
    for (const std::int64_t number : wanted) hash = hash * 1'000'003 + number;
    for (hash = mix_bits(hash);; ++hash) {
      std::uint32_t& number = buckets_[hash & (buckets_.size() - 1)];
      if (number == 0 || std::ranges::equal(position(number - 1), wanted)) return number;
    }
  }

  std::size_t width_ = 0;
  std::vector<Term> chances_;
  std::vector<std::int64_t> positions_;
  /// An outcome's number from 1, or 0 where there is none.
  std::vector<std::uint32_t> buckets_ = std::vector<std::uint32_t>(kFewestBuckets);
};

}  // namespace oddsmith::loot

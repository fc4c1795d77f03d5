#include "program/generator/outcome_table.h"

#include <bit>

namespace oddsmith::program {
namespace {

/// So many rows are searched faster than they are hashed.
constexpr std::size_t kFewRows = 8;

bool are_equal(std::span<const Word> a, std::span<const Word> b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

}  // namespace

std::uint32_t& OutcomeTable::bucket_of(std::span<const Word> words) {
  std::uint64_t hash = 0;
  for (const Word word : words) {
    hash = std::rotl(hash ^ static_cast<std::uint64_t>(word), 23) * 0x9e3779b97f4a7c15;
  }
  for (std::size_t place = mix_bits(hash);; ++place) {
    std::uint32_t& bucket = buckets_[place & (buckets_.size() - 1)];
    if (bucket == 0 || are_equal(row(bucket - 1), words)) return bucket;
  }
}

std::size_t OutcomeTable::add() {
  const std::size_t count = size();
  if (count < kFewRows) {
    for (std::size_t r = 0; r < count; ++r) {
      if (are_equal(row(r), row(count))) return r;
    }
  } else {
    if (2 * count >= buckets_.size()) {
      buckets_.assign(std::bit_ceil(8 * count), 0);
      for (std::uint32_t r = 0; r < count; ++r) bucket_of(row(r)) = r + 1;
    }
    std::uint32_t& bucket = bucket_of(row(count));
    if (bucket != 0) return bucket - 1;
    bucket = static_cast<std::uint32_t>(count + 1);
  }
  chances_.emplace_back();
  return count;
}

void OutcomeTable::clear() {
  chances_.clear();
  stories_.clear();
  buckets_.clear();
}

}  // namespace oddsmith::program

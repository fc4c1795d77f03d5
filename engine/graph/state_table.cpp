#include "graph/state_table.h"

#include <algorithm>

#include "base/numbers.h"

namespace oddsmith {
namespace {

constexpr std::uint32_t kEmpty = ~std::uint32_t{0};
/// A variable that outgrows this many bits gets some to spare, since packing anew is then slow.
constexpr unsigned kManyBits = 10;
constexpr unsigned kMostBitsSpared = 32;
constexpr unsigned kSpareBits = 6;
constexpr std::size_t kPrefetchAhead = 16;

std::uint64_t hash_of(const std::uint64_t* words, std::size_t count) {
  std::uint64_t hash = 0;
  for (std::size_t w = 0; w < count; ++w) hash = mix_bits(hash + words[w]);
  return hash;
}

/// A bucket holds a state's number in its low bits, and in the others this part of its hash. Most
/// other states are then passed over without a look at their words, which would miss the cache.
std::uint32_t tag_of(std::uint64_t hash, std::size_t bucket_count) {
  return static_cast<std::uint32_t>((hash >> 32) & ~(bucket_count - 1));
}

std::uint64_t mask_of(unsigned bits) {
  return bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
}

std::uint64_t distance(std::int64_t low, std::int64_t high) {
  return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
}

}  // namespace

StateTable::StateTable(std::size_t width) : fields_(width) {}

std::size_t StateTable::bytes() const { return words_.size() * 8 + buckets_.size() * 4; }

StateId StateTable::insert(State state) {
  if (2 * size_ >= buckets_.size()) rehash(std::max<std::size_t>(64, 2 * buckets_.size()));
  // The state is packed where it would be kept, one past the last.
  words_.resize((size_ + 1) * words_per_state_);
  const bool laid_out = fields_.empty() || fields_[0].bits > 0;
  if (!laid_out || !pack(state, &words_[size_ * words_per_state_])) {
    widen(state);
    return insert(state);
  }
  const std::uint64_t* words = &words_[size_ * words_per_state_];
  std::uint32_t& bucket = buckets_[bucket_of(words)];
  if (bucket == kEmpty) {
    bucket = tag_of(hash_of(words, words_per_state_), buckets_.size()) | size_++;
  }
  return state_id(bucket & (buckets_.size() - 1));
}

std::optional<StateId> StateTable::find(State state) const {
  // Most states take one word, and then nothing is allocated.
  std::uint64_t word = 0;
  std::vector<std::uint64_t> several(words_per_state_ > 1 ? words_per_state_ : 0);
  std::uint64_t* words = several.empty() ? &word : several.data();
  if (size_ == 0 || !pack(state, words)) return std::nullopt;
  const std::uint32_t bucket = buckets_[bucket_of(words)];
  if (bucket == kEmpty) return std::nullopt;
  return state_id(bucket & (buckets_.size() - 1));
}

std::int64_t StateTable::value(StateId state, std::size_t variable) const {
  const Field& field = fields_[variable];
  const std::uint64_t word = words_[index(state) * words_per_state_ + field.word];
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(field.lowest) +
                                   ((word >> field.shift) & mask_of(field.bits)));
}

void StateTable::read(StateId state, std::span<std::int64_t> into) const {
  for (std::size_t v = 0; v < width(); ++v) into[v] = value(state, v);
}

std::vector<std::int64_t> StateTable::at(StateId state) const {
  std::vector<std::int64_t> values(width());
  read(state, values);
  return values;
}

bool StateTable::pack(State state, std::uint64_t* words) const {
  words[0] = 0;
  for (std::size_t v = 0; v < width(); ++v) {
    const Field& field = fields_[v];
    const std::uint64_t offset = distance(field.lowest, state[v]);
    if (offset > mask_of(field.bits)) return false;
    words[field.word] = (field.shift == 0 ? 0 : words[field.word]) | offset << field.shift;
  }
  return true;
}

std::size_t StateTable::bucket_of(const std::uint64_t* words) const {
  const std::uint64_t hash = hash_of(words, words_per_state_);
  const std::uint32_t tag = tag_of(hash, buckets_.size());
  for (std::size_t bucket = hash;; ++bucket) {
    bucket &= buckets_.size() - 1;
    if (buckets_[bucket] == kEmpty) return bucket;
    const std::size_t state = buckets_[bucket] ^ tag;
    if (state >= buckets_.size()) continue;
    const std::uint64_t* kept = &words_[state * words_per_state_];
    std::size_t equal = 0;
    while (equal < words_per_state_ && kept[equal] == words[equal]) ++equal;
    if (equal == words_per_state_) return bucket;
  }
}

void StateTable::widen(State state) {
  StateTable wider(width());
  wider.size_ = size_;
  unsigned used = 0;
  for (std::size_t v = 0; v < width(); ++v) {
    Field field = fields_[v];
    if (size_ == 0) field.lowest = state[v];
    const auto fits = [&] { return distance(field.lowest, state[v]) <= mask_of(field.bits); };
    const bool falls = state[v] < field.lowest;
    const bool spares = !fits() && field.bits >= kManyBits && field.bits <= kMostBitsSpared;
    const unsigned least_bits = spares ? field.bits + kSpareBits : 1;
    // Each round adds a bit, on the side to which the variable is moving.
    while (field.bits < least_bits || !fits()) {
      if (falls) {
        field.lowest = static_cast<std::int64_t>(static_cast<std::uint64_t>(field.lowest) -
                                                 mask_of(field.bits) - 1);
      }
      ++field.bits;
    }
    if (used + field.bits > 64) {
      ++wider.words_per_state_;
      used = 0;
    }
    field.word = static_cast<std::uint32_t>(wider.words_per_state_ - 1);
    field.shift = static_cast<std::uint8_t>(used);
    used += field.bits;
    wider.fields_[v] = field;
  }
  wider.words_.resize(size_ * wider.words_per_state_);
  std::vector<std::int64_t> values(width());
  for (std::size_t s = 0; s < size_; ++s) {
    read(state_id(s), values);
    wider.pack(values, &wider.words_[s * wider.words_per_state_]);
  }
  const std::size_t bucket_count = buckets_.size();
  *this = std::move(wider);
  rehash(bucket_count);
}

void StateTable::rehash(std::size_t bucket_count) {
  buckets_.assign(bucket_count, kEmpty);
  const auto hash = [&](std::size_t s) {
    return hash_of(&words_[s * words_per_state_], words_per_state_);
  };
  for (std::size_t s = 0; s < size_; ++s) {
    const std::size_t ahead = std::min(s + kPrefetchAhead, size_ - 1);
    __builtin_prefetch(&buckets_[hash(ahead) & (bucket_count - 1)]);
    buckets_[bucket_of(&words_[s * words_per_state_])] = tag_of(hash(s), bucket_count) | s;
  }
}

}  // namespace oddsmith

#include "graph/state_table.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "base/large_vector.h"
#include "base/numbers.h"
#include "base/parallel.h"

namespace oddsmith {
namespace {

constexpr std::uint32_t kEmpty = ~std::uint32_t{0};
/// States whose buckets are fetched from memory together.
constexpr std::size_t kPrefetched = 64;
constexpr std::size_t kRehashedTogether = 16'384;

/// A bucket holds a state's number in its low bits, and in the others this part of its hash. Most
/// other states are then passed over without a look at their words, which would miss the cache.
std::uint32_t tag_of(std::uint64_t hash, std::size_t bucket_count) {
  return static_cast<std::uint32_t>((hash >> 32) & ~(bucket_count - 1));
}

}  // namespace

std::size_t StateTable::bytes() const { return words_.size() * 8 + buckets_.size() * 4; }

std::optional<StateId> StateTable::find(State state) const {
  // Most states take one word, and then nothing is allocated.
  std::uint64_t word = 0;
  std::vector<std::uint64_t> several(layout_.words() > 1 ? layout_.words() : 0);
  std::uint64_t* words = several.empty() ? &word : several.data();
  if (size_ == 0 || !layout_.pack(state, words)) return std::nullopt;
  const StateId number = find_hashed(words, hash_of(words));
  return number == kUnnumbered ? std::nullopt : std::optional(number);
}

void StateTable::read(StateId state, std::span<std::int64_t> into) const {
  layout_.unpack(words_of(index(state)), into.data());
}

std::vector<std::int64_t> StateTable::at(StateId state) const {
  std::vector<std::int64_t> values(width());
  read(state, values);
  return values;
}

inline std::uint64_t StateTable::hash_of(const std::uint64_t* words) const {
  std::uint64_t hash = mix_bits(words[0]);
  for (std::size_t w = 1; w < layout_.words(); ++w) hash = mix_bits(hash + words[w]);
  return hash;
}

/// The bucket that holds the state, or else the empty one that would.
[[gnu::always_inline]] inline std::size_t StateTable::bucket_of(const std::uint64_t* words,
                                                                std::uint64_t hash) const {
  const std::size_t count = buckets_.size();
  const std::uint32_t tag = tag_of(hash, count);
  for (std::size_t bucket = hash;; ++bucket) {
    bucket &= count - 1;
    if (buckets_[bucket] == kEmpty) return bucket;
    const std::size_t state = buckets_[bucket] ^ tag;
    if (state >= count) continue;
    const std::uint64_t* kept = words_of(state);
    if (kept[0] != words[0]) continue;
    std::size_t equal = 1;
    while (equal < layout_.words() && kept[equal] == words[equal]) ++equal;
    if (equal == layout_.words()) return bucket;
  }
}

inline StateId StateTable::find_hashed(const std::uint64_t* words, std::uint64_t hash) const {
  if (!buckets_.empty()) {
    const std::uint32_t bucket = buckets_[bucket_of(words, hash)];
    return bucket == kEmpty ? kUnnumbered : state_id(bucket & (buckets_.size() - 1));
  }
  for (std::size_t s = 0; s < size_; ++s) {
    if (std::equal(words, words + layout_.words(), words_of(s))) return state_id(s);
  }
  return kUnnumbered;
}

[[gnu::always_inline]] inline StateId StateTable::insert_hashed(const std::uint64_t* words,
                                                                std::uint64_t hash) {
  std::uint32_t& bucket = buckets_[bucket_of(words, hash)];
  if (bucket == kEmpty) {
    bucket = tag_of(hash, buckets_.size()) | static_cast<std::uint32_t>(size_++);
    for (std::size_t w = 0; w < layout_.words(); ++w) words_.push_back(words[w]);
  }
  return state_id(bucket & (buckets_.size() - 1));
}

StateId StateTable::insert(State state) {
  if (size_ == 0) layout_ = StateLayout::around(state);
  newest_.resize(layout_.words());
  if (!layout_.pack(state, newest_.data())) {
    widen(state);
    return insert(state);
  }
  make_room(1);
  return insert_hashed(newest_.data(), hash_of(newest_.data()));
}

/// A look-up misses the cache twice, at the bucket and at the state. Each miss gets a pass.
template <typename Resolve>
void StateTable::resolve_packed(std::span<const std::uint64_t> packed, std::span<StateId> numbers,
                                Resolve resolve) const {
  struct Wanted {
    std::size_t at;
    std::uint64_t hash;
  };
  const std::size_t mask = buckets_.size() - 1;
  std::array<Wanted, kPrefetched> group;  // NOLINT(*-member-init): filled before it is read.
  for (std::size_t at = 0; at < numbers.size();) {
    std::size_t size = 0;
    for (; at < numbers.size() && size < group.size(); ++at) {
      if (numbers[at] != kUnnumbered) continue;
      group[size] = {at, hash_of(&packed[at * layout_.words()])};
      __builtin_prefetch(&buckets_[group[size++].hash & mask]);
    }
    for (const Wanted& wanted : std::span(group).first(size)) {
      const std::size_t state = buckets_[wanted.hash & mask] ^ tag_of(wanted.hash, mask + 1);
      __builtin_prefetch(words_of(state < size_ ? state : 0));
    }
    for (const Wanted& wanted : std::span(group).first(size)) {
      numbers[wanted.at] = resolve(&packed[wanted.at * layout_.words()], wanted.hash);
    }
  }
}

void StateTable::find_packed(std::span<const std::uint64_t> packed,
                             std::span<StateId> numbers) const {
  if (buckets_.empty()) return;
  resolve_packed(packed, numbers, [this](const std::uint64_t* words, std::uint64_t hash) {
    return find_hashed(words, hash);
  });
}

void StateTable::insert_packed(std::span<const std::uint64_t> packed, std::span<StateId> numbers) {
  make_room(static_cast<std::size_t>(std::ranges::count(numbers, kUnnumbered)));
  resolve_packed(packed, numbers, [this](const std::uint64_t* words, std::uint64_t hash) {
    return insert_hashed(words, hash);
  });
}

StateTable StateTable::only(std::span<const StateId> kept) const {
  StateTable part;
  part.layout_ = layout_;
  if (size_ == 0) return part;
  part.size_ = kept.size();
  part.words_.reserve(kept.size() * layout_.words());
  for (const StateId state : kept) {
    const std::uint64_t* words = words_of(index(state));
    part.words_.insert(part.words_.end(), words, words + layout_.words());
  }
  return part;
}

StateTable StateTable::slice(std::size_t first, std::size_t last) const {
  StateTable part;
  part.layout_ = layout_;
  part.size_ = last - first;
  part.words_.assign(words_of(first), words_of(last));
  return part;
}

void StateTable::drop_index() { std::vector<std::uint32_t>().swap(buckets_); }

/// At most five buckets in eight are in use.
void StateTable::make_room(std::size_t more) {
  reserve_more(words_, more * layout_.words());
  const std::size_t needed = (size_ + more) * 8 / 5 + 1;
  if (needed > buckets_.size()) rehash(std::max<std::size_t>(64, std::bit_ceil(needed)));
}

void StateTable::widen(State state) {
  StateLayout wider = layout_.widened_for(state);
  const std::size_t added = size_ * wider.words() - words_.size();
  reserve_more(words_, added);
  words_.resize(words_.size() + added);
  // From the back, so that no state is overwritten before it is read.
  std::vector<std::int64_t> values(width());
  for (std::size_t s = size_; s-- > 0;) {
    read(state_id(s), values);
    wider.pack(values, &words_[s * wider.words()]);
  }
  layout_ = std::move(wider);
  if (!buckets_.empty()) rehash(buckets_.size());
}

void StateTable::rehash(std::size_t bucket_count) {
  if (bucket_count == buckets_.size()) {
    std::ranges::fill(buckets_, kEmpty);
  } else {
    drop_index();
    buckets_ = large_vector(bucket_count, kEmpty);
  }
  const std::size_t mask = bucket_count - 1;
  // Which bucket a state gets may depend on the threads. Its number does not.
  const auto claim = [&](std::size_t bucket, std::uint32_t entry) {
    const std::atomic_ref place(buckets_[bucket]);
    std::uint32_t seen = place.load(std::memory_order_relaxed);
    return seen == kEmpty && place.compare_exchange_strong(seen, entry, std::memory_order_relaxed);
  };
  parallel_for_ranges(size_, kRehashedTogether, [&](std::size_t first, std::size_t last) {
    for (std::size_t s = first; s < last; ++s) {
      const std::size_t ahead = std::min(s + kPrefetched / 2, last - 1);
      __builtin_prefetch(&buckets_[hash_of(words_of(ahead)) & mask]);
      const std::uint64_t hash = hash_of(words_of(s));
      const std::uint32_t entry = tag_of(hash, bucket_count) | static_cast<std::uint32_t>(s);
      for (std::size_t bucket = hash; !claim(bucket & mask, entry);) ++bucket;
    }
  });
}

}  // namespace oddsmith

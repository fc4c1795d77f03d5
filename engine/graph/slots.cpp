#include "graph/slots.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace oddsmith {

Weights Weights::only(std::size_t lane) const {
  Weights one;
  one.points_ = 1;
  one.slot_count_ = slot_count_;
  one.counter_count_ = counter_count_;
  one.values_.resize(slot_count_ * (counter_count_ + 1));
  for (std::size_t i = 0; i < one.values_.size(); ++i) one.values_[i] = values_[i * lanes() + lane];
  return one;
}

void Slots::reset(const Point& point, std::size_t counter_count) {
  tape_.reset(point);
  counter_count_ = counter_count;
  terms_.clear();
  buckets_.clear();
}

void Slots::drop_slots() {
  std::vector<Term>().swap(terms_);
  std::vector<Bucket>().swap(buckets_);
}

SlotId Slots::add(Term chance, std::span<const Term> costs) {
  CHECK(costs.size() == counter_count_);
  CHECK(tape_.sign(chance) > 0);
  const SlotId slot = slot_id(size());
  terms_.push_back(chance);
  for (const Term& cost : costs) {
    tape_.sign(cost);
    terms_.push_back(cost);
  }
  return slot;
}

SlotId Slots::intern(Term chance, std::span<const Term> costs) {
  if (3 * terms_.size() >= 2 * buckets_.size() * (counter_count_ + 1)) grow_buckets();
  std::uint64_t mixed = mix_bits(chance.identity());
  for (const Term& cost : costs) mixed = mix_bits(mixed + cost.identity());
  const std::uint32_t hash = std::max<std::uint32_t>(mixed >> 32, 1);
  for (std::size_t place = hash;; ++place) {
    Bucket& bucket = buckets_[place & (buckets_.size() - 1)];
    if (bucket.hash == 0) bucket = {hash, add(chance, costs)};
    if (bucket.hash != hash) continue;
    const Term* terms = &terms_[index(bucket.slot) * (counter_count_ + 1)];
    if (terms[0].is_same(chance) &&
        std::equal(costs.begin(), costs.end(), terms + 1, std::mem_fn(&Term::is_same))) {
      return bucket.slot;
    }
  }
}

void Slots::grow_buckets() {
  const std::size_t count = std::bit_ceil(2 * size() + 16);
  for (const Bucket& bucket : std::exchange(buckets_, std::vector<Bucket>(count))) {
    if (bucket.hash == 0) continue;
    std::size_t place = bucket.hash;
    while (buckets_[place & (count - 1)].hash != 0) ++place;
    buckets_[place & (count - 1)] = bucket;
  }
}

std::uint32_t Slots::weigh(std::span<const Inputs> points, Weights& weights) const {
  CHECK(!points.empty() && points.size() <= kLanes);
  const std::uint32_t fits = tape_.replay(points, weights.steps_);
  size_up(weights, points.size());
  double* value = weights.values_.data();
  for (std::size_t part = 0; part <= counter_count_; ++part) {
    for (std::size_t i = part; i < terms_.size(); i += counter_count_ + 1) {
      const Term& term = terms_[i];
      if (points.size() == 1) {
        *value++ = term.is_literal() ? term.value : weights.steps_[term.step][0];
      } else if (term.is_literal()) {
        value = std::fill_n(value, kLanes, term.value);
      } else {
        value = std::copy_n(weights.steps_[term.step].begin(), kLanes, value);
      }
    }
  }
  return fits;
}

Weights Slots::own_weights() const {
  Weights weights;
  size_up(weights, 1);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    weights.values_[i % (counter_count_ + 1) * size() + i / (counter_count_ + 1)] = terms_[i].value;
  }
  return weights;
}

void Slots::size_up(Weights& weights, std::size_t points) const {
  weights.points_ = points;
  weights.slot_count_ = size();
  weights.counter_count_ = counter_count_;
  weights.values_.resize(terms_.size() * weights.lanes());
}

}  // namespace oddsmith

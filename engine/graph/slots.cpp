#include "graph/slots.h"

#include <algorithm>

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
  if (!interned_.empty()) interned_.clear();
}

void Slots::drop_slots() {
  std::vector<Term>().swap(terms_);
  decltype(interned_)().swap(interned_);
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
  std::uint64_t hash = mix_bits(chance.identity());
  for (const Term& cost : costs) hash = mix_bits(hash + cost.identity());
  const auto [first, last] = interned_.equal_range(hash);
  for (auto entry = first; entry != last; ++entry) {
    const Term* terms = &terms_[index(entry->second) * (counter_count_ + 1)];
    if (terms[0].is_same(chance) &&
        std::equal(costs.begin(), costs.end(), terms + 1, std::mem_fn(&Term::is_same))) {
      return entry->second;
    }
  }
  return interned_.emplace(hash, add(chance, costs))->second;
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

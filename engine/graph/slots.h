#pragma once

#include <span>
#include <vector>

#include "expr/tape.h"
#include "graph/ids.h"

namespace oddsmith {

/// The values of a shape's slots at one point, or at up to kLanes points side by side.
class Weights {
 public:
  /// The points held.
  std::size_t points() const { return points_; }
  /// The numbers kept for each slot: 1 for one point, else kLanes, the last point repeating.
  std::size_t lanes() const { return points_ == 1 ? 1 : kLanes; }
  std::size_t slot_count() const { return slot_count_; }
  std::size_t counter_count() const { return counter_count_; }

  /// `lanes()` numbers. The slots follow each other; there is no promise of alignment.
  const double* chances(SlotId slot = {}) const { return values_.data() + index(slot) * lanes(); }
  const double* costs(std::size_t counter, SlotId slot = {}) const {
    return chances(slot) + (counter + 1) * slot_count_ * lanes();
  }
  double chance(SlotId slot, std::size_t lane = 0) const { return chances(slot)[lane]; }
  double cost(std::size_t counter, SlotId slot, std::size_t lane = 0) const {
    return costs(counter, slot)[lane];
  }

  /// One of the points alone.
  Weights only(std::size_t lane) const;

 private:
  friend class Slots;

  std::size_t points_ = 0;
  std::size_t slot_count_ = 0;
  std::size_t counter_count_ = 0;
  std::vector<double> values_;
  std::vector<Tape::Lanes> steps_;  ///< Scratch for replaying the tape.
};

/// How each slot of a shape follows from a point's inputs.
class Slots {
 public:
  Slots() = default;
  Slots(const Point& point, std::size_t counter_count) { reset(point, counter_count); }
  /// Starts again with no slots, keeping the memory.
  void reset(const Point& point, std::size_t counter_count);

  /// Frees the slots. The tape still tells which points fit.
  void drop_slots();

  Tape& tape() { return tape_; }
  const Tape& tape() const { return tape_; }

  /// A new slot, with a cost for each counter. The chance must be above 0. Its sign and those of
  /// the costs become part of the shape.
  SlotId add(Term chance, std::span<const Term> costs);
  /// The same, but an equal slot that was interned before is used again.
  SlotId intern(Term chance, std::span<const Term> costs);

  std::size_t size() const { return terms_.size() / (counter_count_ + 1); }
  std::size_t counter_count() const { return counter_count_; }
  std::size_t bytes() const {
    return terms_.size() * sizeof(Term) + buckets_.size() * sizeof(Bucket);
  }
  Term chance(SlotId slot) const { return terms_[index(slot) * (counter_count_ + 1)]; }
  Term cost(std::size_t counter, SlotId slot) const {
    return terms_[index(slot) * (counter_count_ + 1) + counter + 1];
  }

  /// Whether the values are the same at every point that fits.
  bool is_fixed() const { return tape_.steps().empty(); }
  /// Fills `weights` for up to kLanes points, and returns a bit for each point that fits.
  std::uint32_t weigh(std::span<const Inputs> points, Weights& weights) const;
  /// The values at the point for which the slots were made.
  Weights own_weights() const;

 private:
  /// A place in the hash table of interned slots.
  struct Bucket {
    std::uint32_t hash = 0;  ///< 0 if the place is free.
    SlotId slot{};
  };

  void grow_buckets();
  void size_up(Weights& weights, std::size_t points) const;

  Tape tape_;
  std::size_t counter_count_ = 0;
  std::vector<Term> terms_;
  std::vector<Bucket> buckets_;
};

}  // namespace oddsmith

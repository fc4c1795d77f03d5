#include "simulate/tally/rare_outcomes.h"

namespace oddsmith {

void RareOutcomes::merge(const RareOutcomes& other) {
  tails.insert(tails.end(), other.tails.begin(), other.tails.end());
  found_trap |= other.found_trap;
  if (averaged.empty()) averaged = other.averaged;
}

void RareOutcomes::write(ByteWriter& out) const {
  out.number(found_trap ? 1 : 0);
  out.array(averaged);
  out.number(tails.size());
  for (const Tail& tail : tails) {
    out.number(tail.metric);
    out.number(tail.label);
    out.real(tail.usual_low);
    out.real(tail.usual_high);
    out.array(tail.outcomes);
    out.array(tail.sought);
  }
}

void RareOutcomes::read(ByteReader& in) {
  found_trap = in.number() != 0;
  in.array(averaged);
  for (std::uint64_t left = in.number(); left > 0; --left) {
    Tail& tail = tails.emplace_back();
    tail.metric = in.number();
    tail.label = in.number();
    tail.usual_low = in.real();
    tail.usual_high = in.real();
    in.array(tail.outcomes);
    in.array(tail.sought);
  }
}

}  // namespace oddsmith

#include "simulate/random.h"

#include <Random123/philox.h>

#include <algorithm>

namespace oddsmith {

XoshiroLanes first_state(const StreamAddress& address) {
  XoshiroLanes state;
  for (std::size_t lane = 0; lane < kStreamLanes; ++lane) {
    const auto words = r123::Philox4x64()({{address.point, address.block, lane, 0}},
                                          {{address.seed, address.purpose}});
    for (std::size_t word = 0; word < state.size(); ++word) state[word][lane] = words[word];
  }
  return state;
}

void RandomStream::fill(std::span<std::uint64_t> words) {
  const std::size_t waiting = std::min(words.size(), ahead_.size() - used_);
  std::copy_n(ahead_.begin() + used_, waiting, words.begin());
  used_ += waiting;
  words = words.subspan(waiting);

  const std::size_t direct = words.size() - words.size() % kStreamLanes;
  if (direct > 0) run_xoshiro(state_, words.first(direct));
  for (std::uint64_t& word : words.subspan(direct)) word = next();
}

void RandomStream::refill() {
  run_xoshiro(state_, ahead_);
  used_ = 0;
}

}  // namespace oddsmith

#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>

namespace oddsmith {

struct SimulationOptions {
  std::uint64_t games = 100'000;
  /// If set, games are played until the mean's 95% half-width is this share of it.
  std::optional<double> precision;
  std::uint64_t max_turns = 1'000'000;
  std::uint64_t seed = 1;
  std::stop_token stop;
};

}  // namespace oddsmith

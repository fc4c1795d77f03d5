#pragma once

#include <string>
#include <vector>

#include "simulate/estimate.h"

namespace oddsmith {

/// Query about made-up games that count `turns` and `gold`, and the estimates of a tally.
class Ledger {
 public:
  explicit Ledger(const std::vector<std::string>& metrics, Method method = Method::kSimulate);

  const Query& query() const { return query_; }
  ResultBlock& block() { return block_; }
  /// Fills the block anew.
  void read(const Tally& tally, const SimulationOptions& options = {});
  double& operator[](std::string_view column);

 private:
  Query query_;
  ResultBlock block_;
};

/// Adds games that have `total` of both counters.
void add_games(Tally& tally, double total, std::uint64_t times = 1, Fate fate = Fate::kEnded);

}  // namespace oddsmith

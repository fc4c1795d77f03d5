#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "program/decision.h"

namespace oddsmith::program {

struct SeenRange {
  double low = kInfinity;
  double high = -kInfinity;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double width() const { return high - low; }
  double distance_to(double value) const { return std::max({low - value, value - high, 0.0}); }
};

/// A game, and the branches that it is forced to take when it first comes to them.
struct Route {
  GameSeed seed{};
  std::vector<WantedBranch> forced;
};

/// Keeps the ways that decisions have gone, and knows those that no game has gone yet.
class BranchCoverage {
 public:
  /// `bytecode` outlives it.
  explicit BranchCoverage(const Bytecode& bytecode);

  /// The machine, on `route`, is at a decision that goes `way` by itself.
  void add(const Machine& machine, Word way, const Route& route);

  /// Routes that each end in an untaken branch of the newest decision that has any, so that a prize
  /// behind several tests is reached soon. Each is given once. The rows of tables come last, and
  /// only `with_rows`.
  std::vector<Route> take_untried(bool with_rows);

 private:
  /// The largest in size that a lookup could have read at some position.
  struct Record {
    double value = 0;
    Route route;
  };
  struct Site {
    WantedBranch branch;  ///< As it first went.
    Route route;          ///< Of the first game that came here.
    bool goes_both_ways = false;
    double visits = 0;
    SeenRange gaps;

    // Of a lookup:
    std::vector<Record> records;
    std::size_t records_scanned = 0;
    Word last_table = 0;
    SeenRange values_read;
  };

  void add_to_site(const Machine& machine, const WantedBranch& branch, const Route& route);
  static void scan_list(const Machine& machine, const Route& route, Site& site);
  std::vector<Route> untaken_from(const Site& site) const;

  const Bytecode& bytecode_;
  /// By instruction: an operand of a comparison that comes from a constant table, or kNone.
  std::vector<Register> row_operands_;
  std::vector<std::map<std::optional<Word>, Site>> sites_;  ///< By instruction and key.
  std::vector<const Site*> untried_;
  std::vector<const Site*> untried_rows_;
};

}  // namespace oddsmith::program

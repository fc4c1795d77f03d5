#include "simulate/simd_alias/simd_alias_walker.h"

#include <algorithm>
#include <bit>

#include "simulate/simd_alias/leap_table.h"
#include "simulate/simd_alias/run_table.h"
#include "simulate/simulation_plan.h"
#include "simulate/walk/seat.h"

namespace oddsmith::simd_alias {
namespace {

constexpr std::uint64_t kSweepsBetweenChecks = 1024;

/// The games of a block that are under way. One that is over makes room for the next.
class LaneGames {
 public:
  LaneGames(const LeapTable& table, const SimulationPlan& plan, std::uint64_t games, Tally& tally)
      : table_(table),
        plan_(plan),
        tally_(tally),
        size_(std::min<std::uint64_t>(games, kGamesAtOnce)),
        waiting_(games - size_),
        totals_(table.counters.size()),
        record_(table.counters.back().number + 1) {
    leaps_.fill(table.start);
  }

  void play(RandomStream& random, const SimulationOptions& options) {
    GameRow<std::uint64_t> words{};
    while (size_ > 0) {
      random.fill(words);
      std::uint64_t over = leap_all(table_, size_, words, leaps_, totals_.data(), limit());
      ++sweeps_;
      // The last first, since a game that leaves is replaced by the last one.
      for (std::size_t game = 0; over != 0; over ^= std::uint64_t{1} << game) {
        game = std::bit_width(over) - 1;
        if (game < size_) {
          finish(game, fate_of(game));
        } else {
          restart(game);
        }
      }
      if (sweeps_ % kSweepsBetweenChecks != 1) continue;
      throw_if_stopped(options.stop);
      cut_off_spinning(options);
    }
  }

 private:
  double limit() const { return plan_.turns + walk::kTurnSlack; }
  EndingId ending_of(std::size_t game) const { return ending_id(leaps_[game] & leap::kColumnMask); }

  Fate fate_of(std::size_t game) const {
    if (totals_[0][game] > limit()) return plan_.fate_beyond;
    return ending_of(game) == kNotEnded ? Fate::kStuck : Fate::kEnded;
  }

  void cut_off_spinning(const SimulationOptions& options) {
    for (std::size_t game = size_; game-- > 0;) {
      const std::uint64_t steps = sweeps_ - first_sweeps_[game];
      if (walk::is_spinning(steps, totals_[0][game], options)) finish(game, Fate::kCutOff);
    }
  }

  void finish(std::size_t game, Fate fate) {
    for (std::size_t c = 0; c < totals_.size(); ++c) {
      const LeapTable::Counter& counter = table_.counters[c];
      record_[counter.number] =
          fate != Fate::kEnded && counter.can_fall ? -kInfinity : totals_[c][game];
    }
    tally_.add({.fate = fate, .ending = ending_of(game), .totals = record_});
    if (waiting_ > 0) {
      --waiting_;
      return restart(game);
    }
    --size_;
    leaps_[game] = leaps_[size_];
    first_sweeps_[game] = first_sweeps_[size_];
    for (GameRow<double>& totals : totals_) totals[game] = totals[size_];
    restart(size_);  // The idle lanes of a vector must hold a state too.
  }

  void restart(std::size_t game) {
    leaps_[game] = table_.start;
    first_sweeps_[game] = sweeps_;
    for (GameRow<double>& totals : totals_) totals[game] = 0;
  }

  GameRow<std::uint64_t> leaps_;  ///< The last move of each game.
  GameRow<std::uint64_t> first_sweeps_{};
  const LeapTable& table_;
  const SimulationPlan& plan_;
  Tally& tally_;
  std::size_t size_;
  std::uint64_t waiting_;
  std::uint64_t sweeps_ = 0;
  std::vector<GameRow<double>> totals_;  ///< By the table's counters.
  std::vector<double> record_;           ///< By the game's counters.
};

class SimdAliasWalker final : public Walker {
 public:
  SimdAliasWalker(LeapTable table, SimulationPlan plan, SimulationOptions options)
      : table_(std::move(table)), plan_(std::move(plan)), options_(std::move(options)) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    RandomStream random(address);
    LaneGames(table_, plan_, games, tally).play(random, options_);
  }

 private:
  LeapTable table_;
  SimulationPlan plan_;
  SimulationOptions options_;
};

}  // namespace

std::unique_ptr<Walker> simd_alias_walker(const StateGraph& graph, const Weights& weights,
                                          const walk::AliasGraph& track, const Query& query,
                                          const SimulationOptions& options) {
  SimulationPlan plan(query, options);
  if (!plan.is_only_about_ends()) return nullptr;
  std::optional<LeapTable> table = run_table(graph, weights, track, query);
  if (!table) table = leap_table(track, query);
  if (!table) return nullptr;
  return std::make_unique<SimdAliasWalker>(std::move(*table), std::move(plan), options);
}

}  // namespace oddsmith::simd_alias

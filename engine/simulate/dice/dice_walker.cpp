#include "simulate/dice/dice_walker.h"

#include <algorithm>
#include <utility>

#include "simulate/dice/kernels.h"
#include "simulate/simulation_plan.h"

namespace oddsmith::dice {
namespace {

constexpr std::size_t kMaxSeats = 256;
constexpr std::uint64_t kRoundsBetweenChecks = 64;

class DiceWalker final : public Walker {
 public:
  DiceWalker(MoveTable table, std::size_t seats, SimulationPlan plan, std::stop_token stop)
      : table_(std::move(table)),
        die_(table_.chances),
        seats_(seats),
        plan_(std::move(plan)),
        stop_(std::move(stop)) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    DieStream rolls(die_, address, games * seats_);
    const std::size_t lines_per_seat = games * sizeof(std::uint32_t) / sizeof(VectorLine) + 2;
    std::vector<VectorLine> tokens(lines_per_seat * seats_);
    std::vector<std::uint64_t> finished(seats_ == 1 ? table_.outcomes.size() : seats_);
    std::vector<double> totals(table_.costs.size());
    Round round{.games = games,
                .seats = seats_,
                .tokens = tokens.data(),
                .lines_per_seat = lines_per_seat,
                .finished = finished.data()};

    const auto max_rounds = static_cast<std::uint64_t>(plan_.turns);
    for (std::uint64_t played = 0; round.games > 0 && played < max_rounds; ++played) {
      if (played % kRoundsBetweenChecks == 0) throw_if_stopped(stop_);
      round.rolls = rolls.take(round.games * seats_);
      round.games = play_round(table_, round);
      for (std::size_t way = 0; way < finished.size(); ++way) {
        if (finished[way] > 0)
          tally.add(record(played, way, totals), std::exchange(finished[way], 0));
      }
    }
    if (round.games > 0) tally.add(open_record(max_rounds, totals), round.games);
  }

 private:
  /// Of a game that is over in the round after `rounds`, by an outcome or else by a seat's win.
  GameRecord record(std::uint64_t rounds, std::size_t way, std::vector<double>& totals) const {
    const std::size_t seat = seats_ == 1 ? 0 : way;
    const auto moves = static_cast<double>(rounds * seats_ + seat + 1);
    for (std::size_t c = 0; c < totals.size(); ++c) totals[c] = moves * table_.costs[c];
    totals[kLength] = static_cast<double>(rounds + 1);
    const EndingId ending = seats_ == 1 ? table_.outcomes[way] : ending_id(seat);
    return {.fate = ending == kNotEnded ? Fate::kStuck : Fate::kEnded,
            .ending = ending,
            .totals = totals};
  }

  GameRecord open_record(std::uint64_t rounds, std::vector<double>& totals) const {
    GameRecord game = record(rounds, 0, totals);
    game.fate = plan_.fate_beyond;
    std::ranges::replace_if(
        totals, [](double total) { return total < 0; }, -kInfinity);
    return game;
  }

  MoveTable table_;
  ByteDie die_;
  std::size_t seats_;
  SimulationPlan plan_;
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<Walker> dice_walker(const StateGraph& graph, const Weights& weights,
                                    const Query& query, const SimulationOptions& options) {
  SimulationPlan plan(query, options);
  const std::size_t seats = graph.traits.copies;
  if (!plan.is_only_about_ends() || seats > kMaxSeats) return nullptr;
  std::optional<MoveTable> table = move_table(graph, weights, query);
  if (!table) return nullptr;
  // A seat that is stuck does not finish the game.
  if (seats > 1 && std::ranges::count(table->outcomes, kNotEnded) > 0) return nullptr;
  return std::make_unique<DiceWalker>(std::move(*table), seats, std::move(plan), options.stop);
}

}  // namespace oddsmith::dice

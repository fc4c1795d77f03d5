#include "methods/board/capture_walker.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "graph/reach.h"
#include "models/board/board_rules.h"
#include "simulate/lottery.h"
#include "simulate/simulation_plan.h"

namespace oddsmith {
namespace {

constexpr std::size_t kRolls = 1;  ///< The counter.
constexpr std::uint64_t kMovesBetweenChecks = 1 << 16;

/// A state of the lone token.
struct Spot {
  std::uint32_t first_move = 0;
  std::uint32_t moves = 0;
  Cell cell = 0;
  bool rolls = false;     ///< Its moves are rolls.
  bool captures = false;  ///< The token has come to rest, and not on the start.
  bool ends_turn = false;
  bool stuck = false;

  bool has_won() const { return moves == 0; }
};

std::vector<Spot> spots_of(const StateGraph& lone, const Weights& weights) {
  using Stage = BoardRules::Stage;
  const StateMask can_end = states_that_can_end(lone);
  const Cell start = BoardRules::cell_of(lone.states.at(lone.start));
  std::vector<Spot> spots;
  for (std::size_t s = 0; s < lone.state_count(); ++s) {
    const std::vector<std::int64_t> state = lone.states.at(state_id(s));
    const std::span<const Edge> edges = lone.edges_of(state_id(s));
    const Stage stage = BoardRules::stage_of(state);
    const Cell cell = BoardRules::cell_of(state);
    spots.push_back(
        {.first_move = lone.first_edge[s],
         .moves = static_cast<std::uint32_t>(edges.size()),
         .cell = cell,
         .rolls = !edges.empty() && weights.cost(kRolls, edges[0].slot) > 0,
         .captures = cell != start && (stage == Stage::kBegin || stage == Stage::kRollAgain),
         .ends_turn = stage == Stage::kBegin,
         .stuck = can_end[s] == 0});
  }
  return spots;
}

/// Whether every stuck token keeps its cell and passes the turn on. A game is then stuck as soon as
/// all of its seats are.
bool stuck_tokens_are_idle(const StateGraph& lone, const std::vector<Spot>& spots) {
  return std::ranges::all_of(spots, [&](const Spot& from) {
    const auto edges = std::span(lone.edges).subspan(from.first_move, from.moves);
    const auto stays = [&](Edge edge) { return spots[index(edge.to)].cell == from.cell; };
    const auto passes = [&](Edge edge) { return spots[index(edge.to)].ends_turn; };
    return !from.stuck || (std::ranges::all_of(edges, stays) && std::ranges::any_of(edges, passes));
  });
}

class CaptureWalker final : public Walker {
 public:
  CaptureWalker(const StateGraph& lone, const Weights& weights, std::vector<Spot> spots,
                std::size_t seats, SimulationPlan plan, std::stop_token stop)
      : spots_(std::move(spots)),
        edges_(lone.edges),
        start_(&spots_[index(lone.start)]),
        seats_(seats),
        plan_(std::move(plan)),
        stop_(std::move(stop)) {
    std::vector<double> chances;
    for (std::size_t s = 0; s < spots_.size(); ++s) {
      chances.clear();
      for (const Edge edge : lone.edges_of(state_id(s)))
        chances.push_back(weights.chance(edge.slot));
      std::ranges::copy(alias_columns(chances), std::back_inserter(columns_));
    }
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    const Cell last_cell = std::ranges::max(spots_, {}, &Spot::cell).cell;
    Block block{.random = RandomStream(address),
                .last_visitors = std::vector<std::uint8_t>(last_cell + 1)};
    tally.list_seats(seats_);
    for (std::uint64_t game = 0; game < games; ++game) play_game(block, tally);
  }

 private:
  /// What the games of one block are played with.
  struct Block {
    RandomStream random;
    std::vector<std::uint8_t> last_visitors;  ///< By cell, a seat. It may have moved on since.
    std::vector<const Spot*> tokens;          ///< By seat.
    std::vector<double> history;
    std::uint64_t moves = 0;
    std::uint64_t rolls = 0;  ///< Of the present game.
  };

  void play_game(Block& block, Tally& tally) const {
    block.tokens.assign(seats_, start_);
    block.rolls = 0;
    block.history.clear();
    double round = 1;
    const auto record = [&](Fate fate, std::size_t winner = 0) {
      const std::array totals{round, static_cast<double>(block.rolls)};
      tally.add(
          {.fate = fate, .ending = ending_id(winner), .totals = totals, .history = block.history});
    };
    const auto pass_checkpoint = [&] {
      const std::size_t row = block.history.size() / 2;
      if (row == plan_.checkpoints.size() || plan_.checkpoints[row] >= round) return;
      block.history.insert(block.history.end(), {round - 1, static_cast<double>(block.rolls)});
    };
    for (; round <= plan_.turns; ++round) {
      pass_checkpoint();
      for (std::size_t seat = 0; seat < seats_; ++seat) {
        play_turn(seat, block);
        if (block.tokens[seat]->has_won()) return record(Fate::kEnded, seat);
      }
      if (!std::ranges::all_of(block.tokens, &Spot::stuck)) continue;
      if (block.history.size() == 2 * plan_.checkpoints.size()) return record(Fate::kStuck);
    }
    pass_checkpoint();
    record(plan_.fate_beyond);
  }

  void play_turn(std::size_t seat, Block& block) const {
    const Spot*& token = block.tokens[seat];
    do {
      if (block.moves++ % kMovesBetweenChecks == 0) throw_if_stopped(stop_);
      block.rolls += token->rolls ? 1 : 0;
      const auto lottery = std::span(columns_).subspan(token->first_move, token->moves);
      const Edge edge = edges_[token->first_move + draw_outcome(lottery, block.random.next())];
      const Spot& next = spots_[index(edge.to)];
      if (next.captures) {
        const std::size_t rival =
            std::exchange(block.last_visitors[next.cell], static_cast<std::uint8_t>(seat));
        // A token that stays finds itself here, and is put back below.
        if (block.tokens[rival]->cell == next.cell) block.tokens[rival] = start_;
      }
      token = &next;
    } while (!token->ends_turn);
  }

  std::vector<Spot> spots_;
  std::vector<Edge> edges_;
  std::vector<AliasColumn> columns_;  ///< By edge: the lotteries of all spots.
  const Spot* start_;
  std::size_t seats_;
  SimulationPlan plan_;
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<Walker> capture_walker(const StateGraph& lone, const Weights& weights,
                                       std::size_t seats, const Query& query,
                                       const SimulationOptions& options) {
  CHECK(seats <= std::numeric_limits<std::uint8_t>::max());
  std::vector<Spot> spots = spots_of(lone, weights);
  if (!stuck_tokens_are_idle(lone, spots)) return nullptr;
  return std::make_unique<CaptureWalker>(lone, weights, std::move(spots), seats,
                                         SimulationPlan(query, options), options.stop);
}

}  // namespace oddsmith

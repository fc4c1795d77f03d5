#include "methods/program/program_walker.h"

#include <bit>

#include "methods/program/history_reader.h"
#include "methods/program/program_token.h"
#include "methods/program/steering_guide.h"
#include "program/branch_search.h"
#include "simulate/walk/rules_token.h"
#include "simulate/walk/token_walker.h"

namespace oddsmith {
namespace {

/// A game that is this many times as long as the pilot's longest may be stuck.
constexpr double kSuspectLength = 64;
constexpr double kLeastSuspectMoves = 1024;

class GameWalker final : public Walker {
 public:
  GameWalker(std::shared_ptr<const program::Executable> executable, const Task& task,
             std::shared_ptr<const native::TieredPlayer> player, std::optional<double> max_turns)
      : executable_(std::move(executable)),
        inputs_(task.inputs.begin(), task.inputs.end()),
        options_(task.options.simulation),
        plan_(task.query, options_),
        player_(std::move(player)),
        max_turns_(max_turns.value_or(plan_.turns)) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    play_block(address, games, [&](const program::PlayedGame& game) { add(game, tally); });
  }

  std::unique_ptr<SteeredPlayer> steered_player() const override {
    return std::make_unique<SteeredSampler>(*this);
  }

  void play_block(const StreamAddress& address, std::uint64_t games,
                  const native::GameSink& sink) const {
    throw_if_stopped(options_.stop);
    player_->play({inputs_, max_turns_, game_seeds(address, games), options_.games, options_.stop},
                  sink);
  }

 private:
  /// Steered games are always interpreted.
  class SteeredSampler final : public SteeredPlayer {
   public:
    explicit SteeredSampler(const GameWalker& walker)
        : walker_(walker),
          sampler_(*walker.executable_, walker.inputs_, walker.max_turns_, walker.options_.stop) {}

    void play(DrawSteering& steering, Tally& tally) override {
      if (!guide_) sampler_.follow(guide_.emplace(steering));
      RandomStream& random = steering.plain_random();
      walker_.add(sampler_.play({random.next(), random.next()}), tally);
      steering.count_steps(sampler_.effort().steps);
    }

    void seek_jackpots(RandomStream& random, const Tally& empty,
                       const std::function<bool(const Tally&)>& is_wanted,
                       const std::function<void(const Tally&)>& sink) override {
      const auto tally_of = [&](const program::PlayedGame& game) {
        Tally tally = empty;
        walker_.add(game, tally);
        return tally;
      };
      const program::Executable& executable = *walker_.executable_;
      program::Sampler unguided(executable, walker_.inputs_, walker_.max_turns_,
                                walker_.options_.stop);
      find_jackpots(
          unguided, executable.bytecode(), program::GameRandom({random.next(), random.next()}),
          [&](const program::PlayedGame& game) { return is_wanted(tally_of(game)); },
          [&](const program::PlayedGame& game) { sink(tally_of(game)); });
    }

   private:
    const GameWalker& walker_;
    std::optional<SteeringGuide> guide_;
    program::Sampler sampler_;
  };

  void add(const program::PlayedGame& game, Tally& tally) const {
    if (game.ending != kNotEnded) {
      return tally.add({.ending = game.ending,
                        .totals = game.totals,
                        .variables = game.observed,
                        .series = game.series});
    }
    std::vector<double> least = game.totals;
    ++least[kLength];
    tally.add({.fate = plan_.fate_beyond, .totals = least, .variables = game.observed});
  }

  std::shared_ptr<const program::Executable> executable_;
  std::vector<double> inputs_;
  SimulationOptions options_;
  SimulationPlan plan_;
  std::shared_ptr<const native::TieredPlayer> player_;
  double max_turns_;
};

/// Plays a block's games in one go each. If one is suspiciously long or meets a fault, the very
/// same games are played again move by move, which is slower but can tell what is the matter.
class HopefulWalker final : public Walker {
 public:
  HopefulWalker(const Task& task, std::shared_ptr<const native::TieredPlayer> player,
                double max_turns, program::HistoryPlan history, std::size_t endings,
                std::unique_ptr<Walker> careful)
      : query_(task.query),
        plan_(task.query, task.options.simulation),
        history_(std::move(history)),
        endings_(endings),
        quick_(nullptr, task, std::move(player), max_turns),
        careful_(std::move(careful)) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    try {
      Tally block(query_);
      HistoryReader reader(query_, plan_, history_, endings_);
      quick_.play_block(address, games, [&](const program::PlayedGame& game) {
        if (!reader.add(game, block)) throw Unfinished();
      });
      tally.merge(block);
    } catch (const Unfinished&) {
      careful_->play(address, games, tally);
    } catch (const InputError&) {
      careful_->play(address, games, tally);
    }
  }

  std::unique_ptr<SteeredPlayer> steered_player() const override {
    return careful_->steered_player();
  }

 private:
  struct Unfinished : std::exception {};

  const Query& query_;
  SimulationPlan plan_;
  program::HistoryPlan history_;
  std::size_t endings_;
  GameWalker quick_;
  std::unique_ptr<Walker> careful_;
};

}  // namespace

std::vector<program::GameSeed> game_seeds(const StreamAddress& address, std::uint64_t games) {
  RandomStream random(address);
  std::vector<program::GameSeed> seeds(games);
  for (program::GameSeed& seed : seeds) seed = {random.next(), random.next()};
  return seeds;
}

std::unique_ptr<Walker> game_walker(std::shared_ptr<const program::Executable> executable,
                                    const Task& task,
                                    std::shared_ptr<const native::TieredPlayer> player) {
  return std::make_unique<GameWalker>(std::move(executable), task, std::move(player), std::nullopt);
}

std::unique_ptr<Walker> move_walker(std::shared_ptr<const Model> model, const Task& task,
                                    Players& players, const Pilot& pilot) {
  const SimulationOptions& options = task.options.simulation;
  const std::shared_ptr<const program::Executable> executable = model->executable(task.inputs);
  // Listing a state's moves costs more than drawing one, but lets a whole wait be drawn at once.
  constexpr double kMostMovesListed = 1000;
  if ((pilot.unfinished > 0 || task.query.vocabulary.endless) &&
      pilot.widest_move <= kMostMovesListed && mostly_stays(*executable, task.inputs)) {
    const auto make_rules = [model, inputs = std::vector(task.inputs.begin(), task.inputs.end())] {
      return model->rules({.inputs = inputs});
    };
    return walk::token_walker(walk::tokens_under(make_rules), 1, task.query, options);
  }
  std::unique_ptr<Walker> careful = walk::token_walker(
      program_tokens(std::move(model), task.inputs, pilot.longest_steps), 1, task.query, options);
  const SimulationPlan plan(task.query, options);
  if (!plays_in_one_go(plan, pilot)) return careful;
  // A power of two, so that the points of a sweep share their code.
  const auto most_moves = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(
      kSuspectLength * (pilot.steps / pilot.games + kLeastSuspectMoves))));
  program::HistoryPlan history = history_plan(task.query, plan, most_moves);
  const double max_turns = history.leaves_early
                               ? kSuspectLength * (plan.turns + 1)
                               : std::min(plan.turns, kSuspectLength * (pilot.longest_turns + 1));
  std::shared_ptr<const native::TieredPlayer> player = players.of(executable, history);
  return std::make_unique<HopefulWalker>(task, std::move(player), max_turns, std::move(history),
                                         executable->program().ending_count, std::move(careful));
}

}  // namespace oddsmith

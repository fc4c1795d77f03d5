#include "methods/program/program_walker.h"

#include <bit>

#include "methods/program/history_reader.h"
#include "methods/program/jackpot_search.h"
#include "methods/program/program_token.h"
#include "methods/program/steering_guide.h"
#include "simulate/walk/rules_token.h"
#include "simulate/walk/token_walker.h"

namespace oddsmith {
namespace {

/// A game that is this many times as long as the pilot's longest may be stuck.
constexpr double kSuspectLength = 64;
constexpr double kLeastSuspectMoves = 1024;

class GameWalker final : public Walker {
 public:
  GameWalker(const Task& task, std::shared_ptr<const native::TieredPlayer> player,
             std::optional<double> max_turns)
      : search_(task),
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

  void seek_jackpots(RandomStream& random, const JackpotSeeker& seeker) const override {
    seek_jackpots(random, seeker, [&](const auto& game, Tally& tally) { add(game, tally); });
  }

  void seek_jackpots(RandomStream& random, const JackpotSeeker& seeker,
                     const JackpotSearch::GameReader& read) const {
    search_.in_games(player_->executable(), max_turns_, random, seeker, read);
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
          sampler_(walker.player_->executable(), walker.inputs_, walker.max_turns_,
                   walker.options_.stop) {}

    void play(DrawSteering& steering, Tally& tally) override {
      if (!guide_) sampler_.follow(guide_.emplace(steering));
      RandomStream& random = steering.plain_random();
      walker_.add(sampler_.play({random.next(), random.next()}), tally);
      steering.count_steps(sampler_.effort().steps);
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

  JackpotSearch search_;
  std::vector<double> inputs_;
  SimulationOptions options_;
  SimulationPlan plan_;
  std::shared_ptr<const native::TieredPlayer> player_;
  double max_turns_;
};

/// For rules. Where it can, it plays a block's games in one go each. If one is suspiciously long or
/// meets a fault, the very same games are played again move by move, which is slower but can tell
/// what is the matter.
class MoveWalker final : public Walker {
 public:
  MoveWalker(std::shared_ptr<const program::Executable> executable, const Task& task,
             Players& players, const Pilot& pilot, std::unique_ptr<Walker> careful)
      : executable_(std::move(executable)),
        query_(task.query),
        plan_(task.query, task.options.simulation),
        search_(task),
        careful_(std::move(careful)) {
    if (!has_whole_games(plan_, pilot)) return;
    // A power of two, so that the points of a sweep share their code.
    const auto most_moves = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(
        kSuspectLength * (pilot.steps / pilot.games + kLeastSuspectMoves))));
    history_ = history_plan(query_, plan_, most_moves);
    const double max_turns =
        history_.leaves_early ? kSuspectLength * (plan_.turns + 1)
                              : std::min(plan_.turns, kSuspectLength * (pilot.longest_turns + 1));
    quick_.emplace(task, players.of(executable_, history_), max_turns);
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    if (!quick_ || !plan_.long_runs.empty()) return careful_->play(address, games, tally);
    try {
      Tally block(query_);
      HistoryReader reader = history_reader();
      quick_->play_block(address, games, [&](const program::PlayedGame& game) {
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

  void seek_jackpots(RandomStream& random, const JackpotSeeker& seeker) const override {
    search_.in_long_run(executable_->program(), random, seeker);
    if (!quick_) return;
    HistoryReader reader = history_reader();
    quick_->seek_jackpots(random, seeker,
                          [&](const auto& game, Tally& tally) { reader.add(game, tally); });
  }

 private:
  struct Unfinished : std::exception {};

  HistoryReader history_reader() const {
    return {query_, plan_, history_, executable_->program().ending_count};
  }

  std::shared_ptr<const program::Executable> executable_;
  const Query& query_;
  SimulationPlan plan_;
  JackpotSearch search_;
  program::HistoryPlan history_;
  std::optional<GameWalker> quick_;
  std::unique_ptr<Walker> careful_;
};

}  // namespace

std::vector<program::GameSeed> game_seeds(const StreamAddress& address, std::uint64_t games) {
  RandomStream random(address);
  std::vector<program::GameSeed> seeds(games);
  for (program::GameSeed& seed : seeds) seed = {random.next(), random.next()};
  return seeds;
}

std::unique_ptr<Walker> game_walker(const Task& task,
                                    std::shared_ptr<const native::TieredPlayer> player) {
  return std::make_unique<GameWalker>(task, std::move(player), std::nullopt);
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
  return std::make_unique<MoveWalker>(
      executable, task, players, pilot,
      walk::token_walker(program_tokens(std::move(model), task.inputs, pilot.longest_steps), 1,
                         task.query, options));
}

}  // namespace oddsmith

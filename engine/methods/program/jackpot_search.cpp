#include "methods/program/jackpot_search.h"

#include <algorithm>

#include "program/branch_search.h"
#include "program/history.h"

namespace oddsmith {

JackpotSearch::JackpotSearch(const Task& task)
    : query_(task.query),
      inputs_(task.inputs.begin(), task.inputs.end()),
      stop_(task.options.simulation.stop) {}

void JackpotSearch::in_games(const program::Executable& executable, double max_turns,
                             RandomStream& random, const JackpotSeeker& seeker,
                             const GameReader& read, double games) const {
  const auto tally_of = [&](const program::PlayedGame& game) {
    Tally tally(query_);
    read(game, tally);
    return tally;
  };
  program::Sampler sampler(executable, inputs_, max_turns, stop_);
  find_jackpots(
      sampler, executable.bytecode(), program::GameRandom({random.next(), random.next()}),
      [&](const program::PlayedGame& game) { return seeker.is_wanted(tally_of(game)); },
      [&](const program::PlayedGame& game, double chance) {
        seeker.add(tally_of(game), chance * games);
      });
}

void JackpotSearch::in_long_run(const program::Program& program, RandomStream& random,
                                const JackpotSeeker& seeker) const {
  constexpr double kTurns = 64;
  constexpr std::int64_t kMostMoves = 4096;
  constexpr int kPlainGames = 32;
  if (std::ranges::count(query_.metrics, Statistic::kRate, &Metric::statistic) == 0) return;
  const program::Executable opening(with_history(
      program,
      {.turns = {kTurns}, .counters = {kLength}, .leaves_early = true, .most_moves = kMostMoves}));
  std::vector<double> usual(program.counter_count);
  try {
    program::Sampler sampler(opening, inputs_, kInfinity, stop_);
    for (int game = 0; game < kPlainGames; ++game) {
      std::ranges::transform(usual, sampler.play({random.next(), random.next()}).totals,
                             usual.begin(),
                             [](double sum, double total) { return sum + total / kPlainGames; });
    }
  } catch (const InputError&) {
    return;  // A fault is reported if one of the point's own games meets it.
  } catch (const TooLarge&) {
    return;
  }
  // What an opening pays beyond the usual is spread over a whole reading.
  const auto read = [&](const program::PlayedGame& game, Tally& tally) {
    for (std::size_t m = 0; m < query_.metrics.size(); ++m) {
      if (query_.metrics[m].statistic != Statistic::kRate) continue;
      const std::size_t counter = query_.metrics[m].subject;
      tally.readings(m).add_game();
      tally.readings(m).add(0,
                            usual[counter] / usual[kLength] +
                                (game.totals[counter] - usual[counter]) / seeker.turns_of_reading);
    }
  };
  if (usual[kLength] > 0)
    in_games(opening, kInfinity, random, seeker, read, seeker.turns_of_reading / usual[kLength]);
}

}  // namespace oddsmith

#pragma once

#include "methods/method.h"
#include "program/sampler.h"
#include "simulate/walker.h"

namespace oddsmith {

/// Runs program/branch_search.h at one point, for Walker::seek_jackpots.
class JackpotSearch {
 public:
  using GameReader = std::function<void(const program::PlayedGame&, Tally&)>;

  explicit JackpotSearch(const Task& task);

  /// In whole games, which `read` tallies. Each stands for `games` of those that are simulated.
  void in_games(const program::Executable& executable, double max_turns, RandomStream& random,
                const JackpotSeeker& seeker, const GameReader& read, double games = 1) const;
  /// For the rates of a program whose moves are passes, in the first turns of its games.
  void in_long_run(const program::Program& program, RandomStream& random,
                   const JackpotSeeker& seeker) const;

 private:
  const Query& query_;
  std::vector<double> inputs_;
  std::stop_token stop_;
};

}  // namespace oddsmith

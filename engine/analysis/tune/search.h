#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "analysis/tune/problem.h"

namespace oddsmith::tune {

/// A place that has been tried.
struct Trial {
  Coordinates place;
  Terms terms;  ///< Without values if the place has no usable answer.
  Score score;

  /// A total order, so that the best of some trials does not depend on which thread ended first.
  bool operator<(const Trial& other) const {
    return score != other.score ? score < other.score : place < other.place;
  }
};

/// What a search has done so far.
struct Rank {
  Trial best;
  std::uint64_t tried = 0;
  std::uint64_t invalid = 0;
  std::uint64_t never_finishing = 0;
  std::uint64_t unanswered = 0;  ///< Too large, or not converged: any of them might be the best.
  /// The least place of each sort, so that a message does not depend on the order of the threads.
  Coordinates first_invalid;
  Coordinates first_valid_unusable;
};

/// Tries places for the methods of search, and keeps the best. Simulated places all get the same
/// random numbers. Threads may share it. Every function that tries throws Stopped when called off.
class Search {
 public:
  /// Called after each few trials, by one thread at a time.
  using Watcher = std::function<void(const Rank&)>;

  /// `problem` outlives the search, and may be changed only before the first trial.
  Search(const Problem& problem, std::stop_token stop, Watcher watcher = {});
  ~Search();

  const Space& space() const { return problem_.space; }
  const Goal& goal() const { return problem_.goal; }
  bool is_simulated() const { return problem_.reader.is_simulated(); }
  std::uint64_t seed() const { return problem_.reader.study().analysis().simulation.seed; }
  /// How much of some work to do: simulated trials are slow, and fine steps drown in their noise.
  std::size_t effort(std::size_t exact, std::size_t simulated) const {
    return is_simulated() ? simulated : exact;
  }

  /// In batches, on all idle threads.
  std::vector<Trial> try_all(std::vector<Coordinates> places);
  Trial try_one(Coordinates place);
  /// A quick look, with the terms of the targets alone. It never changes the best.
  std::vector<Trial> screen_all(std::vector<Coordinates> places);
  bool can_screen() const { return problem_.screen.has_value(); }

  /// Read these only while no thread is trying.
  const Rank& rank() const { return rank_; }
  const Trial& best() const { return rank_.best; }
  /// Whether nothing can be better than the best.
  bool is_done() const { return best().score.is_met() && !goal().has_objective(); }

  /// Takes `trial` as the best if it is as good.
  void prefer(const Trial& trial);
  /// Takes `trial` as the best, whatever its score.
  void choose(const Trial& trial) { rank_.best = trial; }

 private:
  struct Workers;
  std::vector<Trial> spread(std::vector<Coordinates> places, Workers& workers);
  void try_batch(std::span<Trial> trials, Workers& workers);
  void record(std::span<const Trial> trials, const ResultBlock& block, bool is_complete);

  const Problem& problem_;
  Watcher watcher_;
  bool accepts_never_finishing_;
  std::stop_token stop_;
  std::unique_ptr<Workers> workers_;
  std::unique_ptr<Workers> screeners_;
  std::mutex mutex_;  ///< For `rank_` and `watcher_`.
  Rank rank_;
};

/// What a method of search has to say, beside the best trial.
struct SearchResult {
  std::string method;
  bool tried_all = false;
  std::vector<Coordinates> solutions;  ///< Places apart from each other that meet the targets.
  std::vector<std::string> notes;
  std::string if_missed;  ///< The cause, should the target be missed in the end.
};

}  // namespace oddsmith::tune

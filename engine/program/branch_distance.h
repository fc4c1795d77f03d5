#pragma once

#include <compare>
#include <optional>

#include "program/decision.h"

namespace oddsmith::program {

/// A game as one random word for each draw, and for each card of a shuffle. A change of one word
/// leaves the other draws as they were, and a small change moves its draw a little.
using DrawWords = std::vector<std::uint64_t>;

/// An earlier decision that is to go one way as often as it can. It gives a slope where the wanted
/// branch has none, as behind a flag: Ferguson and Korel, "The chaining approach for software test
/// data generation" (1996).
struct Subgoal {
  WantedBranch branch;
  /// Whether a game that comes to the wanted decision is nearer than any that does not.
  bool keeps_reach = true;
};

/// How far a game is from the wanted branches. Less is nearer.
struct BranchDistance {
  std::size_t branches_left = 0;
  bool is_unreached = false;       ///< The game never came to the next one's decision.
  std::int64_t subgoal_lack = 0;   ///< Minus the times that the subgoal was met.
  double subgoal_gap = kInfinity;  ///< The least by which it was missed.
  double gap = kInfinity;          ///< The least by which the next branch was missed.

  /// The furthest that a game can be once it has come this far, whatever the subgoal.
  BranchDistance stage() const { return {branches_left, is_unreached, 1}; }

  auto operator<=>(const BranchDistance&) const = default;
};

/// Plays games from their words, and measures their BranchDistance.
class DistanceMeter final : public DecisionWatcher {
 public:
  /// All but `work` outlive it.
  DistanceMeter(Sampler& sampler, const Bytecode& bytecode, GameRandom& source, std::int64_t work);

  /// `words` gains those that the game lacks, and loses those that it leaves over. Nothing if the
  /// game does not end.
  std::optional<BranchDistance> measure(DrawWords& words);
  /// The same for a random change of `words`, which it leaves in `changed`. The change is as likely
  /// as its reverse, unless it `may_copy` one word to another.
  std::optional<BranchDistance> measure_change(const DrawWords& words, DrawWords& changed,
                                               bool may_copy = false);
  /// The game that was measured last, unless it was left after a round.
  const PlayedGame* game() const { return game_; }
  /// The comparisons of a game up to the one after its nearest miss, each once, the latest first.
  std::vector<std::uint32_t> comparisons_before_miss(DrawWords words);

  GameRandom& random;
  std::vector<WantedBranch> wanted;  ///< In the order in which a game is to take them.
  std::optional<Subgoal> subgoal;
  /// If not kNone, games are left after the first round of the loop with this kHead.
  std::uint32_t one_round_of = kNone;

 private:
  Word decide(const Machine& machine, Word way) override;
  void draw(Machine& machine, ChanceSource& chance) override;
  bool begin_round(std::uint32_t head) override;
  void sort_by_words(std::size_t length);
  void deal_by_words(std::size_t count, std::size_t length);
  std::uint64_t next_word();

  Sampler& sampler_;
  std::vector<std::pair<std::uint64_t, std::size_t>> order_;  ///< Scratch: words and positions.
  std::vector<bool> is_dealt_;

  // Of the game in hand:
  DrawWords* words_ = nullptr;
  std::size_t used_ = 0;
  int rounds_ = 0;
  BranchDistance distance_;
  std::vector<std::uint32_t> comparisons_;
  std::size_t comparisons_before_miss_ = 0;
  const PlayedGame* game_ = nullptr;
};

}  // namespace oddsmith::program

#include "simulate/walker.h"

#include "simulate/dice/dice_walker.h"
#include "simulate/rare/averaging.h"
#include "simulate/rare/payouts.h"
#include "simulate/simd_alias/simd_alias_walker.h"
#include "simulate/walk/alias_graph.h"
#include "simulate/walk/rules_token.h"
#include "simulate/walk/token_walker.h"

namespace oddsmith {
namespace {

/// A fast walker, with what its games alone do not tell.
class AnnotatedWalker final : public Walker {
 public:
  struct Notes {
    std::size_t seats = 0;                          ///< Those that `win` lists.
    std::vector<std::uint64_t> averaged;            ///< As in RareOutcomes.
    std::unique_ptr<Walker> steerable;              ///< Of the same game, if the fast one is not.
    std::shared_ptr<const walk::AliasGraph> graph;  ///< Null for several tokens, or a plain die.
  };

  AnnotatedWalker(std::unique_ptr<Walker> walker, Notes notes)
      : walker_(std::move(walker)), notes_(std::move(notes)) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    tally.list_seats(notes_.seats);
    if (!notes_.averaged.empty()) tally.rare_outcomes().averaged = notes_.averaged;
    walker_->play(address, games, tally);
  }

  std::unique_ptr<SteeredPlayer> steered_player() const override {
    return (notes_.steerable ? notes_.steerable : walker_)->steered_player();
  }

  std::vector<Payout> payouts(std::size_t counter, double least) const override {
    return notes_.graph ? payouts_on(*notes_.graph, counter, least) : std::vector<Payout>();
  }

 private:
  std::unique_ptr<Walker> walker_;
  Notes notes_;
};

std::size_t seats_listed(const GameTraits& traits, const Query& query) {
  return query.vocabulary.has_seats ? std::max(traits.copies, traits.ending_count) : 0;
}

std::unique_ptr<Walker> fastest_walker(const StateGraph& graph, const Weights& weights,
                                       const Query& query, const SimulationOptions& options,
                                       AnnotatedWalker::Notes notes) {
  notes.seats = seats_listed(graph.traits, query);
  std::unique_ptr<Walker> fast = dice::dice_walker(graph, weights, query, options);
  // One ordinary die, with the same costs at every roll, has no outcome to look for.
  if (fast && !has_rare_slot(weights)) {
    return std::make_unique<AnnotatedWalker>(std::move(fast), std::move(notes));
  }
  auto track = std::make_shared<const walk::AliasGraph>(graph, weights, query);
  if (graph.traits.copies == 1) notes.graph = track;
  if (!fast && graph.traits.copies == 1)
    fast = simd_alias::simd_alias_walker(graph, weights, *track, query, options);
  (fast ? notes.steerable : fast) =
      walk::token_walker(walk::tokens_on(std::move(track)), graph.traits.copies, query, options);
  return std::make_unique<AnnotatedWalker>(std::move(fast), std::move(notes));
}

}  // namespace

std::unique_ptr<Walker> graph_walker(const StateGraph& graph, const Weights& weights,
                                     const Query& query, const SimulationOptions& options) {
  CHECK(!graph.has_choices());
  std::optional<AveragedGame> game = average_rare_payouts(graph, weights, query);
  if (!game) return fastest_walker(graph, weights, query, options, {});
  return fastest_walker(game->graph, game->weights, query, options, {.averaged = game->counters});
}

std::unique_ptr<Walker> rules_walker(std::function<std::unique_ptr<Rules>()> make_rules,
                                     const Query& query, const SimulationOptions& options) {
  const GameTraits traits = make_rules()->traits();
  walk::TokenMaker tokens = walk::tokens_under(std::move(make_rules));
  return std::make_unique<AnnotatedWalker>(
      walk::token_walker(std::move(tokens), traits.copies, query, options),
      AnnotatedWalker::Notes{seats_listed(traits, query)});
}

}  // namespace oddsmith

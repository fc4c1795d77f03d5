#include "simulate/walker.h"

#include "simulate/dice/dice_walker.h"
#include "simulate/walk/abreast_walker.h"
#include "simulate/walk/rules_token.h"
#include "simulate/walk/token_walker.h"
#include "simulate/walk/track.h"

namespace oddsmith {

std::unique_ptr<Walker> graph_walker(const StateGraph& graph, const Weights& weights,
                                     const Questions& questions, const SimulationOptions& options) {
  CHECK(!graph.has_choices());
  if (auto walker = dice::dice_walker(graph, weights, questions, options)) return walker;
  auto track = std::make_shared<const walk::Track>(graph, weights, questions);
  if (graph.traits.copies == 1) {
    if (auto walker = walk::abreast_walker(track, questions, options)) return walker;
  }
  return walk::token_walker(walk::tokens_on(std::move(track)), graph.traits.copies, questions,
                            options);
}

std::unique_ptr<Walker> rules_walker(std::function<std::unique_ptr<Rules>()> make_rules,
                                     const Questions& questions, const SimulationOptions& options) {
  const std::size_t seats = make_rules()->traits().copies;
  return walk::token_walker(walk::tokens_under(std::move(make_rules)), seats, questions, options);
}

}  // namespace oddsmith

#include "methods/board/board_game.h"

#include <algorithm>
#include <utility>

#include "exact/best_play.h"
#include "graph/reach.h"
#include "methods/board/capture_walker.h"

namespace oddsmith {
namespace {

/// Up to these sizes, games with capture are simulated on their joint graph.
constexpr Cell kSmallBoard = 128;
constexpr std::size_t kSmallJointGame = 4096;
/// Beyond this, even a lone token is played without a graph.
constexpr std::size_t kMaxLoneStates = std::size_t{1} << 21;

std::optional<StateGraph> graph_within(Rules& rules, std::size_t max_states,
                                       const std::stop_token& stop) {
  try {
    return explore(rules, {.max_states = max_states, .stop = stop});
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

SoloPolicy best_solo_policy(Rules& alone) {
  StateGraph graph = explore(alone);
  BestPlay best = find_best_play(graph, alone.slots().own_weights(), {});
  if (!best.accuracy.converged) throw TooLarge("the best solo policy could not be established");
  return {std::move(graph.states), std::move(best.policy)};
}

/// The long run is read off one state, which must then hold every seat.
Declined play_seats_together(const BoardModel& model, const Task& task,
                             std::unique_ptr<Walker>& walker) {
  if (std::ranges::none_of(task.query.metrics, is_long_run)) return "no metric is of the long run";
  if (model.rules({.inputs = task.inputs})->traits().copies == 1) return "a state holds every seat";
  Board board = model.config().at(task.inputs);
  board.keeps_seats_together = true;
  const auto make_rules = [&model, board,
                           kept = std::vector(task.inputs.begin(), task.inputs.end())] {
    return model.rules_on(board, {.inputs = kept});
  };
  walker = rules_walker(make_rules, task.query, task.options.simulation);
  return {};
}

Declined play_with_capture(const BoardModel& model, const Task& task,
                           std::unique_ptr<Walker>& walker) {
  if (!model.config().may_capture(task.inputs)) return "nothing is captured";
  if (std::ranges::any_of(task.query.metrics, is_long_run)) return "a metric is of the long run";
  const SimulationOptions& options = task.options.simulation;
  Board board = model.config().at(task.inputs);
  if (!board.capture || (board.players == 2 && board.goal <= kSmallBoard))
    return "the joint graph is small";
  const std::unique_ptr<Rules> joint = model.rules({.inputs = task.inputs});
  if (joint->traits().aim) return "best play needs the joint graph";
  // Where the dice leave little to chance, captures can go round for ever. Such a game is small,
  // and its graph shows the trap.
  if (graph_within(*joint, kSmallJointGame, options.stop)) return "the joint graph is small";
  const auto seats = static_cast<std::size_t>(std::exchange(board.players, 1));
  board.capture = false;
  const std::unique_ptr<Rules> alone = model.rules_on(std::move(board), {.inputs = task.inputs});
  std::optional<StateGraph> graph = graph_within(*alone, kMaxLoneStates, options.stop);
  if (!graph) return "even one token has too many states";
  const Weights weights = alone->slots().own_weights();
  if (states_that_can_end(*graph)[index(graph->start)] != 0) {
    walker = capture_walker(*graph, weights, seats, task.query, options);
  } else {
    // No token can reach the goal, so captures change nothing.
    graph->traits.copies = seats;
    walker = graph_walker(*graph, weights, task.query, options);
  }
  return {};
}

std::optional<std::string> board_obstacle(const BoardModel& model, Inputs inputs,
                                          const Query& query) {
  const BoardConfig& config = model.config();
  const auto needs_all_seats = [](const Metric& metric) {
    return metric.statistic == Statistic::kObserved && metric.column != kNoColumn;
  };
  if (std::ranges::any_of(query.metrics, needs_all_seats) &&
      config.players(inputs) > kMaxJointSeats) {
    return "`_after_N`, `_by_turn` or `_if_` with three or more seats";
  }
  if (!config.may_capture(inputs) || config.players(inputs) <= kMaxJointSeats) return std::nullopt;
  return "three or more seats with `capture`";
}

}  // namespace

Game read_board_game(const Value& model, Scope& scope) {
  const auto board = std::make_shared<const BoardModel>(model, scope, best_solo_policy);
  const auto of_board = [&](auto function) { return std::bind_front(function, std::cref(*board)); };
  return {.model = board,
          .simulation_methods = {{"all seats in one state", of_board(play_seats_together)},
                                 {"one seat's graph, with captures", of_board(play_with_capture)}},
          .obstacle = of_board(board_obstacle),
          .explain = of_board(explain_board)};
}

}  // namespace oddsmith

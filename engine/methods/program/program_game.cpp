#include "methods/program/program_game.h"

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "methods/explain/sections.h"
#include "methods/program/history_reader.h"
#include "methods/program/program_walker.h"
#include "simulate/simulation_plan.h"

namespace oddsmith {
namespace {

using program::Executable;
using program::Program;

/// A graph of this many moves is explored in about a millisecond, and may serve a whole sweep.
constexpr double kMovesAlwaysExplored = 1 << 15;
/// Beyond that, a graph may have one move for so many steps of the games, which keeps exploring to
/// a few per cent of playing.
constexpr double kStepsPerMove = 1000;
constexpr double kCompiledStepsPerMove = 50'000;
constexpr double kMaxStatesToSimulate = 1 << 21;
constexpr std::size_t kMaxDrawsTraced = 2000;

bool asks_for_series(const Query& query) {
  return std::ranges::any_of(query.metrics, [](const Metric& metric) {
    return metric.observation.of == Observation::Of::kSeries;
  });
}

/// A power of two, so that points that are alike meet the same limit.
std::size_t states_for(double moves, const Pilot& pilot) {
  return std::bit_floor(
      static_cast<std::size_t>(std::min(moves / pilot.widest_move, kMaxStatesToSimulate)));
}

PlayChoice choose_play(const std::shared_ptr<const Model>& model, Players& players,
                       const Task& task, const GraphWithin& graph_within) {
  const std::shared_ptr<const Executable> executable = model->executable(task.inputs);
  const Program& program = executable->program();
  const SimulationOptions& options = task.options.simulation;
  const bool needs_series = asks_for_series(task.query);
  if (program.aim && needs_series) {
    throw TooLarge("a returned list cannot be measured under best play; return numbers");
  }
  if (program.aim) return {.needs_whole_graph = true};

  const bool skips_graph = needs_series || native::way_asked_for() != native::WayToPlay::kAuto;
  const std::size_t few =
      skips_graph ? 0 : states_for(kMovesAlwaysExplored, glance_at(*executable, task));
  if (auto walker = few > 1 ? graph_within(few) : nullptr) return {std::move(walker)};

  const SimulationPlan plan(task.query, options);
  const Pilot pilot = pilot_games(*executable, task, plan);
  const double steps = pilot.steps / pilot.games * static_cast<double>(options.games);
  const bool is_compiled = plan.long_runs.empty() && has_whole_games(plan, pilot);
  const double moves = steps / (is_compiled ? kCompiledStepsPerMove : kStepsPerMove);
  const std::size_t more = skips_graph ? 0 : states_for(moves, pilot);
  if (auto walker = more > std::max<std::size_t>(few, 1) ? graph_within(more) : nullptr) {
    return {std::move(walker)};
  }

  PlayChoice choice{.not_on_graph = needs_series  ? "a returned list is asked for"
                                    : skips_graph ? "another way to play is asked for"
                                                  : "exploring it would take longer than playing"};
  const bool may_give_up = !program.moves_are_passes && plan.fate_beyond == Fate::kCutOff;
  if (const auto reason = may_give_up ? why_hopeless(pilot, options) : std::nullopt) {
    choice.given_up = *reason;
  } else if (program.moves_are_passes) {
    choice.walker = move_walker(model, task, players, pilot);
  } else {
    choice.walker = game_walker(task, players.of(executable));
  }
  return choice;
}

/// A game of rules, or one under best play, is traced on its states instead.
void add_trace(const Model& model, const Task& task, explain::Sections& sections) {
  const std::shared_ptr<const Executable> executable = model.executable(task.inputs);
  const Program& program = executable->program();
  if (!sections.wants_trace || program.aim) return;
  if (program.moves_are_passes && glance_at(*executable, task).widest_move < kMovesAlwaysExplored) {
    return;
  }
  const SimulationOptions& options = task.options.simulation;
  program::Sampler sampler(*executable, task.inputs, static_cast<double>(options.max_turns),
                           options.stop);
  const program::GameSeed seed = game_seeds({.seed = options.seed}, 1)[0];
  const program::PlayedGame game = sampler.play(seed);
  explain::Trace& trace = sections.trace.emplace();
  const program::Story story = sampler.tell(seed, kMaxDrawsTraced);
  for (const program::Story::Event& event : story.events) {
    trace.moves.push_back({event.turn, event.what, event.variables});
  }
  const Vocabulary& words = task.query.vocabulary;
  if (game.ending == kNotEnded) {
    trace.ended = "not over at `max_turns`";
    return;
  }
  std::vector<std::string> parts;
  if (index(game.ending) < words.endings.size()) parts.push_back(words.endings[index(game.ending)]);
  for (std::size_t c = 1; c < words.counters.size(); ++c) {
    parts.push_back(words.counters[c] + " = " + readable(game.totals[c]));
  }
  trace.ended = parts.empty() ? "the game ends" : join(parts, ", ");
  if (story.count > story.events.size()) {
    trace.ended += ", after " + counted(story.count - story.events.size(), "more draw");
  }
}

}  // namespace

Game program_game(const std::shared_ptr<const Model>& model) {
  Game game{.model = model};
  game.choose_play = [model, players = std::make_shared<Players>()](const Task& task,
                                                                    const GraphWithin& graph) {
    return choose_play(model, *players, task, graph);
  };
  game.explain = [model](const Task& task, explain::Sections& sections) {
    add_trace(*model, task, sections);
  };
  return game;
}

}  // namespace oddsmith

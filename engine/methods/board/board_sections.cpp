#include <gmpxx.h>

#include <algorithm>

#include "base/text.h"
#include "methods/board/board_game.h"
#include "methods/explain/sections.h"
#include "methods/explain/visits.h"
#include "results/json.h"

namespace oddsmith {
namespace {

constexpr Cell kMaxCellsForRoutes = 20'000;

struct JumpFacts {
  int from;
  int to;
  double uses;
  double danger;
};

struct BoardFacts {
  int cells = 0;
  int start = 0;
  std::vector<double> landings;
  std::vector<double> visits;
  std::vector<double> turns_left;
  std::vector<JumpFacts> jumps;
  std::string routes;
};

/// The paths from the start to an ending, in a graph without cycles.
std::string count_paths(const StateGraph& forward) {
  std::vector<mpz_class> paths(forward.state_count());
  for (const StateId state : find_components(forward, reachable_states(forward)).states) {
    if (forward.has_ended(state)) paths[index(state)] = 1;
    for (const Edge& edge : forward.edges_of(state)) paths[index(state)] += paths[index(edge.to)];
  }
  return paths[index(forward.start)].get_str();
}

BoardFacts facts_of(const BoardRules& rules, const explain::PlayedChain& game) {
  const explain::Visits visits(game);
  const Board& board = rules.board();
  const StateGraph& graph = game.graph();
  const auto cell_of = [&](StateId state) { return BoardRules::cell_of(game.values_of(state)); };
  const std::vector<double> zeros(board.jump.size(), 0);
  BoardFacts facts{.cells = board.goal, .start = board.start, .landings = zeros, .visits = zeros};
  std::vector<double> uses = zeros;
  // The moves of routes: a roll must gain ground, and a jump taken later must not lose it.
  StateGraph forward{.start = graph.start, .endings = graph.endings, .first_edge = {0}};

  for (std::size_t s = 0; s < graph.state_count(); ++s) {
    throw_if_stopped(game.options().stop);
    const StateId state = state_id(s);
    const std::span<const Edge> edges =
        visits.reached[s] != 0 ? graph.edges_of(state) : std::span<const Edge>();
    const std::size_t first = edges.empty() ? 0 : game.noted_moves(state).first;
    const Cell cell = cell_of(state);
    if (BoardRules::stage_of(game.values_of(state)) == BoardRules::Stage::kBegin &&
        !edges.empty()) {
      facts.visits[cell] += visits.mean[s];
    }
    for (std::size_t e = 0; e < edges.size(); ++e) {
      const BoardRules::Events& events = rules.events()[first + e];
      const double times = visits.mean[s] * game.chance(edges[e]);
      if (events.landed) facts.landings[*events.landed] += times;
      for (const Cell start : events.jumps) uses[start] += times;
      if (cell_of(edges[e].to) >= cell + (events.rolled ? 1 : 0)) forward.edges.push_back(edges[e]);
    }
    forward.first_edge.push_back(static_cast<std::uint32_t>(forward.edges.size()));
  }
  for (Cell cell = 0; cell <= board.goal; ++cell) {
    facts.turns_left.push_back(
        visits.turns_left[index(game.find(BoardRules::resting_on(cell)).value())]);
  }
  for (Cell cell = 0; cell < board.goal; ++cell) {
    if (!board.has_jump(cell)) continue;
    const Cell rest = board.destination(cell);
    const double wait = board.waits.empty() ? 0 : board.waits[rest];
    facts.jumps.push_back({cell, board.jump[cell], uses[cell],
                           facts.turns_left[rest] + wait - facts.turns_left[cell]});
  }
  std::ranges::stable_sort(facts.jumps, std::greater(), [](const JumpFacts& jump) {
    return std::isnan(jump.danger) ? 0 : jump.danger;
  });
  if (board.goal <= kMaxCellsForRoutes) facts.routes = count_paths(forward);
  return facts;
}

void write_board(const BoardFacts& board, explain::TextPage& page) {
  page.title("Cells and jumps, for a lone token");
  TextRows rows{{"jump", "uses a game", "danger in turns"}};
  for (const JumpFacts& jump : board.jumps) {
    rows.push_back(
        {fmt::format("{} {} to {}", jump.to > jump.from ? "ladder" : "snake", jump.from, jump.to),
         readable(jump.uses, 9), explain::with_sign(jump.danger, 10)});
  }
  if (!board.jumps.empty()) page.table(rows, explain::kMany);
  const auto inner = std::span(board.landings).subspan(1, board.landings.size() - 2);
  if (!inner.empty()) {
    const auto [least, most] = std::ranges::minmax_element(inner);
    page.line(fmt::format("landings a game: most on {} ({}), fewest on {} ({})",
                          most - inner.begin() + 1, readable(*most, 9), least - inner.begin() + 1,
                          readable(*least, 9)));
  }
  if (board.routes.empty()) return;
  page.line("routes that move forward at every roll: " +
            (board.routes.size() <= 60
                 ? board.routes
                 : fmt::format("a number of {} digits", board.routes.size())));
}

Json board_json(const BoardFacts& board) {
  Json json{{"cells", board.cells},
            {"start", board.start},
            {"landings", json_of(board.landings)},
            {"visits", json_of(board.visits)},
            {"turns_left", json_of(board.turns_left)},
            {"jumps", Json::array()}};
  for (const JumpFacts& jump : board.jumps) {
    json["jumps"].push_back({{"from", jump.from},
                             {"to", jump.to},
                             {"uses", json_of(jump.uses)},
                             {"danger", json_of(jump.danger)}});
  }
  if (!board.routes.empty()) json["routes"] = board.routes;
  return json;
}

}  // namespace

void explain_board(const BoardModel& model, const Task& task, explain::Sections& sections) {
  explain::attempt("analysis of cells", sections.notes, [&] {
    BoardRules alone = model.lone_token({.inputs = task.inputs});
    std::vector<std::vector<std::int64_t>> cells;
    for (Cell cell = 0; cell <= alone.board().goal; ++cell)
      cells.push_back(BoardRules::resting_on(cell));
    const BoardFacts facts =
        facts_of(alone, {alone, task.query.vocabulary, task.options.limits, cells});
    write_board(facts, sections.text);
    sections.json.emplace_back("board", json_text(board_json(facts)));
  });
}

}  // namespace oddsmith

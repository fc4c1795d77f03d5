#include <algorithm>

#include "analysis/explain/explanation.h"
#include "base/text.h"
#include "base/unit.h"
#include "methods/explain/text_page.h"

namespace oddsmith::explain {
namespace {

constexpr std::size_t kAllStates = 110;

std::string precise(double value) { return std::isnan(value) ? "" : readable(value, 10); }

/// Whether it only says again what another figure does.
bool is_redundant(const Figure& figure, const Explanation& all) {
  if (figure.name == "mean_if_finished") return all.metric("finish") == 1;
  if (figure.name == "mean_rolls")
    return std::abs(figure.value - all.metric("mean")) <= kTie * figure.value;
  return figure.name == "win" && figure.series.labels.size() == 1;
}

void write_metrics(const Explanation& all, TextPage& page) {
  page.title(fmt::format("Metrics, {}{}", all.simulated ? "simulated" : "exact",
                         all.subject.empty() ? "; lengths are in " + all.unit : ""));
  TextRows rows{{"metric", "value", "standard error", "playing time", "meaning"}};
  for (const Figure& figure : all.metrics) {
    if (is_redundant(figure, all)) continue;
    for (std::size_t i = 0; i < std::min(figure.series.labels.size(), kMany); ++i) {
      const std::string label = figure.label_names.empty() ? std::to_string(figure.series.labels[i])
                                                           : figure.label_names[i];
      rows.push_back({fmt::format("{}[{}]", figure.name, label), precise(figure.series.values[i]),
                      "", "", i == 0 ? figure.meaning : ""});
    }
    if (!figure.series.labels.empty()) continue;
    const bool timed = figure.is_length && all.seconds_per_turn && std::isfinite(figure.value);
    rows.push_back({figure.name, readable(figure.value, all.simulated ? 6 : 12),
                    figure.standard_error > 0 ? readable(figure.standard_error, 2) : "",
                    timed ? readable_duration(figure.value * all.seconds_per_turn.value_or(0)) : "",
                    figure.meaning});
  }
  page.table(rows, 10 * kMany);
}

void write_distribution(const LengthDistribution& distribution, const Explanation& all,
                        TextPage& page) {
  const std::vector<double>& cumulative = distribution.cumulative;
  const auto position = [&](double share) {
    return static_cast<std::size_t>(
        std::ranges::upper_bound(cumulative, share * cumulative.back()) - cumulative.begin());
  };
  const std::size_t first = position(1e-4), last = std::min(position(0.99), cumulative.size() - 1);
  if (first > last) return;
  const std::size_t step = (last - first) / kBars + 1;
  const bool by_turn = distribution.lengths[0] == 0;
  std::vector<std::string> labels, remarks;
  std::vector<double> sizes;
  for (std::size_t begin = first; begin <= last; begin += step) {
    const std::size_t end = std::min(begin + step, cumulative.size()) - 1;
    const double low = distribution.lengths[begin] - (by_turn ? 0 : distribution.width);
    const double high = distribution.lengths[end];
    labels.push_back(low == high ? readable(low)
                                 : fmt::format("{}-{}", readable(low), readable(high)));
    sizes.push_back(cumulative[end] - (begin > 0 ? cumulative[begin - 1] : 0));
    remarks.push_back(fmt::format("{:5.1f}%  {:5.1f}%", 100 * sizes.back(), 100 * cumulative[end]));
  }
  page.title(
      all.subject.empty()
          ? fmt::format("Length in {}: the share of games, and of those over by then", all.unit)
          : fmt::format("Distribution of {}: the share of games, and of those with no more",
                        all.subject));
  page.bars(labels, sizes, remarks);
}

void write_moves(const std::vector<PathStep>& moves, const std::string& first, std::size_t most,
                 TextPage& page) {
  TextRows rows{{first, "move", "then"}};
  for (auto step = moves.begin(); step != moves.end();) {
    const auto next = std::find_if(step, moves.end(), [&](const PathStep& other) {
      return other.move != step->move || other.state != step->state;
    });
    const std::string repeats = next - step > 1 ? fmt::format(", {} times", next - step) : "";
    rows.push_back({readable(std::prev(next)->turn), step->move + repeats, step->state});
    step = next;
  }
  if (!moves.empty()) page.table(rows, most);
}

void write_shortest(const Shortest& shortest, const Explanation& all, TextPage& page) {
  const std::string unit = shortest.length != 1   ? all.unit
                           : all.unit == "rounds" ? "round"
                                                  : all.turn;
  const double one_in = 1 / shortest.chance;
  page.title(
      fmt::format("Shortest game: {} {}, {}", readable(shortest.length), unit,
                  std::isfinite(one_in) ? "1 in " + readable(one_in) : "all but impossible"));
  write_moves(shortest.moves, all.turn, kBars, page);
}

void write_states(const Explanation& all, TextPage& page) {
  std::vector<StateFacts> states = all.states;
  std::erase_if(states, [](const StateFacts& facts) { return !facts.ending.empty(); });
  const bool chooses = !std::isnan(all.states[0].value);
  const bool abridges = states.size() > kAllStates;
  if (states.empty() || (all.endless && !chooses)) return;
  if (abridges)
    std::stable_sort(states.begin() + 1, states.end(),
                     [](const auto& a, const auto& b) { return a.visits > b.visits; });
  page.title(fmt::format("{}{}{}", counted(all.state_count, "state"),
                         chooses ? " under best play" : "", abridges ? "; the most visited" : ""));
  TextRows rows{{"state", in_unit("turns left", all.turn), "visits a game", "their variance",
                 "best choice", "value"}};
  for (const StateFacts& facts : states) {
    rows.push_back({facts.state, precise(facts.turns_left), precise(facts.visits),
                    precise(facts.visits_variance), facts.choice, precise(facts.value)});
  }
  page.table(rows, abridges ? kBars : kAllStates);
}

/// The list of states has the choices too, unless it is abridged.
void write_decisions(const Explanation& all, TextPage& page) {
  std::vector<StateFacts> states = all.states;
  std::erase_if(states, [](const StateFacts& facts) { return facts.choice.empty(); });
  if (states.empty() || all.states.size() <= kAllStates) return;
  std::ranges::stable_sort(states, std::greater(), &StateFacts::visits);
  page.title("Best play: the commonest decisions");
  TextRows rows{{"state", "best choice", "value", "times a game"}};
  for (const StateFacts& facts : states) {
    rows.push_back({facts.state, facts.choice, precise(facts.value), precise(facts.visits)});
  }
  page.table(rows, kBars);
}

void write_finishes(const std::vector<Finish>& finishes, TextPage& page) {
  page.title("Ways of finishing");
  TextRows rows{{"way", "chance"}};
  for (const Finish& finish : finishes) rows.push_back({finish.way, readable(finish.chance, 9)});
  page.table(rows, kFew);
}

void write_shares(const ClosedClass& closed, TextPage& page) {
  page.title("In the long run, the commonest states");
  TextRows rows{{"state", "share of moves"}};
  for (std::size_t i = 0; i < closed.states.size(); ++i)
    rows.push_back({closed.states[i], precise(closed.shares[i])});
  page.table(rows, kBars);
}

void write_steady_states(const Explanation& all, TextPage& page) {
  const std::string trap = all.endless ? "play goes on here" : "a trap: it never ends";
  page.title("Steady states");
  TextRows rows{{"where", "what", "chance"}};
  for (const ClosedClass& closed : all.closed_classes) {
    rows.push_back(
        {closed.states[0] + (closed.size > 1 ? fmt::format(" and {} more", closed.size - 1) : ""),
         closed.trap ? trap : "an ending", readable(closed.chance, 9)});
  }
  // Traps come first, or many endings could hide one.
  std::stable_partition(rows.begin() + 1, rows.end(),
                        [&](const auto& row) { return row[1] == trap; });
  page.table(rows, kFew);
  if (all.eigenvalue) page.line("largest eigenvalue below 1: " + precise(*all.eigenvalue));
  if (!all.positions || all.positions->peak_turn == 0) return;
  page.line(fmt::format("the position is least certain after {} {} of the first {}: {} nats",
                        all.turn, all.positions->peak_turn, all.positions->entropy.size() - 1,
                        readable(all.positions->entropy[all.positions->peak_turn], 9)));
}

void write_sensitivity(const Explanation& all, TextPage& page) {
  TextRows rows{{"parameter", "value", "change", "standard error"}};
  for (const Sensitivity& effect : all.sensitivity) {
    if (effect.change == 0) continue;
    rows.push_back({effect.name, readable(effect.value), with_sign(effect.change, 4),
                    std::isnan(effect.standard_error) ? "" : readable(effect.standard_error, 2)});
  }
  if (rows.size() == 1) return;
  page.title(fmt::format("What 1% more of each parameter does to {}", all.sensitive_metric));
  page.table(rows, kFew);
}

void write_rational(const Rational& rational, TextPage& page) {
  page.title("Exact fractions");
  for (const auto& [name, fraction] : rational.fractions)
    page.line(fmt::format("{} = {}", name, fraction.text));
  if (!rational.reason.empty()) page.line("There are none: " + rational.reason + ".");
}

}  // namespace

std::string to_text(const Explanation& all) {
  TextPage page;
  page.title(all.point.empty() ? "Model"
             : all.points == 1 ? "Model at " + all.point
                               : fmt::format("Model at {} (the first of {}; --set picks another)",
                                             all.point, counted(all.points, "point")));
  for (const std::string& line : all.model) page.line(line);
  write_metrics(all, page);
  if (all.distribution) write_distribution(*all.distribution, all, page);
  if (all.shortest) write_shortest(*all.shortest, all, page);
  page.append(all.sections.text);
  if (!all.finishes.empty()) write_finishes(all.finishes, page);
  if (!all.closed_classes.empty()) write_steady_states(all, page);
  if (all.endless && all.closed_classes.size() == 1) write_shares(all.closed_classes[0], page);
  if (!all.states.empty()) write_states(all, page);
  write_decisions(all, page);
  write_sensitivity(all, page);
  if (all.sections.trace) {
    page.title("One game");
    write_moves(all.sections.trace->moves, all.sections.continuous ? "number" : all.turn,
                all.sections.trace->moves.size(), page);
    page.line("end: " + all.sections.trace->ended);
  }
  if (all.rational) write_rational(*all.rational, page);
  if (!all.notes.empty()) page.title("Notes");
  for (const std::string& note : all.notes) page.line(note);
  return page.text();
}

}  // namespace oddsmith::explain

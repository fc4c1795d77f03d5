#include "models/rules/referee.h"

#include <algorithm>

#include "base/text.h"

namespace oddsmith {
namespace {

/// Of all rules together, beyond one for each.
constexpr std::size_t kMaxRolls = 1'000'000;
/// Past this many, the chances of a state are worked out again each time.
constexpr std::size_t kMaxBranchesKept = 2'000'000;
constexpr std::size_t kRulesShown = 5;

[[noreturn]] void refuse_no_rule(const Rulebook& book) {
  std::vector<std::string> titles;
  for (const Rule& rule : std::span(book.rules).first(std::min(kRulesShown, book.rules.size()))) {
    titles.push_back(rule.title);
  }
  if (book.rules.size() > kRulesShown) titles.emplace_back("and the others");
  throw InputError(book.rules.front().when.location(),
                   "no rule applies and no ending holds: `when` is false for {}; add a rule or an "
                   "ending for this state",
                   join(titles, ", "));
}

}  // namespace

Referee::Referee(const Rulebook& book, const Point& point)
    : Rules(point, book.counters.size()),
      book_(book),
      inputs_(slots().tape().inputs()),
      lottery_(slots()),
      values_(book.variables.size()) {
  std::size_t spare_rolls = kMaxRolls;
  for (const Rule& rule : book.rules) {
    odds_.push_back(roll_dice(rule, spare_rolls));
    spare_rolls -= odds_.back().roll_chances.size() - 1;
    values_.resize(std::max(values_.size(), book.variables.size() + rule.dice.size()));
  }
}

Referee::Odds Referee::roll_dice(const Rule& rule, std::size_t max_rolls) {
  Tape& tape = slots().tape();
  Odds odds{.roll_chances = {Term{1}}, .keys = StateTable(rule.odds_variables.size())};
  std::vector<Face> faces;
  for (std::size_t rolled = 0; rolled < rule.dice.size(); ++rolled) {
    rule.dice[rolled].die.faces(tape, faces);
    if (odds.roll_chances.size() * faces.size() > max_rolls) {
      throw InputError(rule.location,
                       "with {}, the dice can fall in more ways than the limit of {}; if only "
                       "their total matters, roll them as one, such as \"3d6\"",
                       rule.title, with_commas(kMaxRolls));
    }
    const std::vector<Term> chances = std::exchange(odds.roll_chances, {});
    const std::vector<double> pips = std::exchange(odds.pips, {});
    for (std::size_t roll = 0; roll < chances.size(); ++roll) {
      const auto others = std::span(pips).subspan(roll * rolled, rolled);
      for (const Face& face : faces) {
        odds.roll_chances.push_back(tape.multiply(chances[roll], face.chance));
        odds.pips.insert(odds.pips.end(), others.begin(), others.end());
        odds.pips.push_back(static_cast<double>(face.pips));
      }
    }
  }
  return odds;
}

GameTraits Referee::traits() const {
  return {.ending_count = book_.endings.size(), .aim = book_.aim};
}

std::vector<std::int64_t> Referee::start() const {
  constexpr auto kMost = static_cast<std::int64_t>(kMaxWhole) - 1;
  std::vector<std::int64_t> state(book_.variables.size());
  for (std::size_t v = 0; v < state.size(); ++v) {
    const std::string what = "the first value of " + ticked(book_.variables[v]);
    state[v] = book_.start[v].whole(inputs_, what, -kMost, kMost);
  }
  return state;
}

void Referee::expand(State from, Moves& moves) {
  std::ranges::copy(from, values_.begin());
  for (std::size_t ending = 0; ending < book_.endings.size(); ++ending) {
    if (holds(book_.conditions[ending], "the ending", book_.endings[ending])) {
      return moves.finish(ending_id(ending));
    }
  }
  find_rules();
  if (book_.aim && holds(book_.opponent, "`choose.opponent`")) moves.opponent_chooses();
  for (const std::size_t number : applying_) {
    const Rule& rule = book_.rules[number];
    moves.option();
    if (moves.noted()) moves.note_option(rule.name);
    try {
      apply(rule, odds_[number], from, moves);
    } catch (const InputError& error) {
      throw InputError(error.location(), "{}{}: {}", rule.title,
                       rule.dice.empty() ? "" : ", with " + roll_text(rule), error.cause());
    }
  }
}

bool Referee::holds(const Expr& condition, std::string_view what, std::string_view name) const {
  try {
    return condition(inputs_, values_) != 0;
  } catch (const InputError& error) {
    throw InputError(error.location(), "{}{}: {}", what, name.empty() ? "" : " " + ticked(name),
                     error.cause());
  }
}

void Referee::find_rules() {
  applying_.clear();
  for (std::size_t number = 0; number < book_.rules.size(); ++number) {
    const Rule& rule = book_.rules[number];
    if (holds(rule.when, rule.title)) applying_.push_back(number);
  }
  if (applying_.empty()) refuse_no_rule(book_);
  if (applying_.size() == 1 || book_.aim) return;
  const Rule& second = book_.rules[applying_[1]];
  throw InputError(second.when.location(),
                   "two rules apply, {} and {}; make their `when` exclude each other, or let a "
                   "player pick with `choose = {{ minimize = \"turns\" }}`",
                   book_.rules[applying_[0]].title, second.title);
}

void Referee::apply(const Rule& rule, Odds& odds, State from, Moves& moves) {
  for (const Branch& branch : branches(rule, odds, from)) {
    show_roll(rule, odds, branch.roll);
    next_.assign(from.begin(), from.end());
    for (const Assignment& assignment : rule.effects[branch.outcome].assignments) {
      next_[assignment.variable] = value_of(assignment);
    }
    moves.add(branch.slot, next_);
    if (moves.noted()) moves.note_move(move_text(rule, branch.outcome));
  }
}

std::span<const Referee::Branch> Referee::branches(const Rule& rule, Odds& odds, State from) {
  if (rule.odds_variables.empty() && !odds.branches.empty()) return odds.branches;
  key_.clear();
  for (const std::size_t variable : rule.odds_variables) key_.push_back(from[variable]);
  if (const std::optional<StateId> known = odds.keys.find(key_)) {
    const std::uint32_t* first = &odds.first_branch[index(*known)];
    return std::span(odds.branches).subspan(first[0], first[1] - first[0]);
  }

  fresh_.clear();
  for (std::uint32_t roll = 0; roll < odds.roll_chances.size(); ++roll) {
    show_roll(rule, odds, roll);
    const auto drawn =
        lottery_.draw_up(rule.outcomes, rule.outcomes_location, values_, odds.roll_chances[roll]);
    for (std::uint32_t outcome = 0; outcome < drawn.size(); ++outcome) {
      if (const std::optional<SlotId> slot = drawn[outcome]) fresh_.push_back({roll, outcome, *slot});
    }
  }
  if (branches_kept_ < kMaxBranchesKept) {
    branches_kept_ += fresh_.size();
    odds.keys.insert(key_);
    odds.branches.insert(odds.branches.end(), fresh_.begin(), fresh_.end());
    odds.first_branch.push_back(odds.branches.size());
  }
  return fresh_;
}

/// Lets expressions see the dice of `roll`.
void Referee::show_roll(const Rule& rule, const Odds& odds, std::size_t roll) {
  const std::size_t dice = rule.dice.size();
  for (std::size_t die = 0; die < dice; ++die) {
    values_[book_.variables.size() + die] = odds.pips[roll * dice + die];
  }
}

std::int64_t Referee::value_of(const Assignment& assignment) const {
  const double value = assignment.value(inputs_, values_);
  const std::string& name = book_.variables[assignment.variable];
  if (std::abs(value) >= kMaxWhole) {
    throw TooLarge("{} keeps growing, past the limit of {}. Bound it with `min(...)` or an ending",
                   ticked(name), with_commas(static_cast<std::uint64_t>(kMaxWhole) - 1));
  }
  const auto whole = static_cast<std::int64_t>(value);
  if (static_cast<double>(whole) == value) return whole;
  const double rounded = nearly_whole(value);
  if (is_whole(rounded)) return static_cast<std::int64_t>(rounded);
  throw InputError(assignment.value.location(),
                   "{} would be set to {}, but a state variable must be a whole number (an "
                   "integer); use `floor`, `ceil` or `round`",
                   ticked(name), readable(value, 15));
}

std::string Referee::roll_text(const Rule& rule) const {
  std::vector<std::string> parts(rule.dice.size());
  for (std::size_t die = 0; die < parts.size(); ++die) {
    parts[die] = rule.dice[die].name + " = " + readable(values_[book_.variables.size() + die]);
  }
  return join(parts, ", ");
}

std::string Referee::move_text(const Rule& rule, std::size_t outcome) const {
  std::vector<std::string> parts;
  if (!rule.dice.empty()) parts.push_back(roll_text(rule));
  if (const std::string& name = rule.effects[outcome].name; !name.empty()) {
    parts.push_back(name);
  } else if (rule.outcomes.size() > 1) {
    parts.push_back(fmt::format("outcome {}", outcome + 1));
  }
  return join(parts, ", ");
}

}  // namespace oddsmith

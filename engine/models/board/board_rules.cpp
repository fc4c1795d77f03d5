#include "models/board/board_rules.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "results/metric.h"

namespace oddsmith {
namespace {

// A state is these numbers, and then those of each token.
enum TurnField : std::uint8_t { kMover, kStage, kStreak, kTurnSize };
enum TokenField : std::uint8_t { kCell, kWaiting, kJumpDue, kTokenSize };

template <typename Number>
std::span<Number> token_of(std::span<Number> state, std::size_t seat) {
  return state.subspan(kTurnSize + seat * kTokenSize, kTokenSize);
}

template <typename Number>
std::span<Number> mover_of(std::span<Number> state) {
  return token_of(state, static_cast<std::size_t>(state[kMover]));
}

/// Whether the next move is a roll, rather than a lost turn, a late jump or a decision.
bool is_to_roll(State state) {
  const BoardRules::Stage stage = BoardRules::stage_of(state);
  if (stage != BoardRules::Stage::kBegin) return stage == BoardRules::Stage::kRollAgain;
  return mover_of(state)[kWaiting] == 0 && mover_of(state)[kJumpDue] == 0;
}

}  // namespace

/// One move in the making: it edits the state, and tells what happened if asked to.
class BoardRules::Move {
 public:
  Move(const BoardRules& rules, std::span<std::int64_t> state, bool noted)
      : board_(rules.board_),
        tokens_(rules.tokens_),
        state_(state),
        token_(mover_of(state)),
        noted_(noted) {}

  State state() const { return state_; }
  const std::string& story() const { return story_; }
  const Events& events() const { return events_; }

  void roll(std::int64_t pips) {
    tell("rolls {}", pips);
    events_.rolled = true;
    const bool again = board_.earns_another(pips);
    if (again && board_.bust && ++state_[kStreak] == board_.bust->after) return go_bust();
    if (const std::optional<Cell> to = board_.landing(cell(), pips)) return land(*to, again);
    tell("stays");
    go_on(again);
  }

  /// Begins a turn that is lost, or has a jump due.
  void begin_without_roll() {
    if (token_[kWaiting] == 0) return follow_jumps(true);
    --token_[kWaiting];
    tell("loses the turn");
    go_on(false);
  }

  void decide_ladder(bool climbs) {
    const bool again = stage_of(state_) == Stage::kLadderThenRoll;
    if (climbs) take_jump();
    if (climbs && board_.chain_jumps) return follow_jumps(again);
    arrive(again);
  }

 private:
  template <typename... Args>
  void tell(fmt::format_string<Args...> format, Args&&... args) {
    if (!noted_) return;
    story_ += (story_.empty() ? "" : ", ") + fmt::format(format, std::forward<Args>(args)...);
  }

  void go_bust() {
    tell("bust: back to {}", board_.bust->to);
    token_[kCell] = board_.bust->to;
    token_[kJumpDue] = 0;
    arrive(false);
  }

  void land(Cell to, bool rolls_again) {
    tell("lands on {}", to);
    events_.landed = to;
    token_[kCell] = to;
    if (!board_.late_jumps) return follow_jumps(rolls_again);
    token_[kJumpDue] = board_.has_jump(to) ? 1 : 0;
    arrive(rolls_again);
  }

  void follow_jumps(bool rolls_again) {
    token_[kJumpDue] = 0;
    for (bool first = true; board_.has_jump(cell()) && (first || board_.chain_jumps);
         first = false) {
      if (board_.optional_ladders && board_.jump[cell()] > cell()) {
        return set_stage(rolls_again ? Stage::kLadderThenRoll : Stage::kLadderThenPass);
      }
      take_jump();
    }
    arrive(rolls_again);
  }

  void take_jump() {
    const Cell to = board_.jump[cell()];
    tell("{} to {}", to > cell() ? "ladder" : "snake", to);
    if (noted_) events_.jumps.push_back(cell());
    token_[kCell] = to;
  }

  void arrive(bool rolls_again) {
    if (board_.capture && cell() != board_.start) capture();
    token_[kWaiting] = board_.waits.empty() ? 0 : board_.waits[cell()];
    if (noted_ && token_[kWaiting] > 0) tell("must wait {}", counted(token_[kWaiting], "turn"));
    go_on(rolls_again && token_[kWaiting] == 0 && cell() != board_.goal);
  }

  void go_on(bool rolls_again) {
    set_stage(rolls_again ? Stage::kRollAgain : Stage::kBegin);
    if (rolls_again) return;
    state_[kStreak] = 0;
    // The winner stays the seat to move, which is how an ending is told.
    if (cell() == board_.goal) return;
    if (++state_[kMover] == static_cast<std::int64_t>(tokens_)) state_[kMover] = 0;
  }

  Cell cell() const { return static_cast<Cell>(token_[kCell]); }
  void set_stage(Stage stage) { state_[kStage] = static_cast<std::int64_t>(stage); }

  void capture() {
    for (std::size_t seat = 0; seat < tokens_; ++seat) {
      const std::span<std::int64_t> other = token_of(state_, seat);
      if (other.data() == token_.data() || other[kCell] != cell()) continue;
      tell("captures seat {}", seat + 1);
      std::ranges::fill(other, 0);
      other[kCell] = board_.start;
    }
  }

  const Board& board_;
  std::size_t tokens_;
  std::span<std::int64_t> state_;
  std::span<std::int64_t> token_;
  bool noted_;
  std::string story_;
  Events events_;
};

BoardRules::BoardRules(const Point& point, Board board, const std::vector<Die>& dice,
                       std::optional<SoloPolicy> policy)
    : Rules(point, kBoardCounters),
      board_(std::move(board)),
      policy_(std::move(policy)),
      has_choices_(!policy_ && (dice.size() > 1 || board_.optional_ladders)) {
  for (const Die& die : dice) {
    dice_.push_back({die.name()});
    die.faces(slots().tape(), dice_.back().faces);
    // A policy was made for these chances and no others.
    if (!policy_) continue;
    for (const Face& face : dice_.back().faces) slots().tape().pin(face.chance);
  }
  // A seat whose turn may never end holds up the others.
  const auto earns_another = [&](const Face& face) { return board_.earns_another(face.pips); };
  const auto never_passes = [&](const RolledDie& die) {
    return !board_.bust && std::ranges::all_of(die.faces, earns_another);
  };
  if (board_.capture || has_choices_ || board_.keeps_seats_together ||
      std::ranges::any_of(dice_, never_passes)) {
    tokens_ = static_cast<std::size_t>(board_.players);
  }
  next_.resize(kTurnSize + tokens_ * kTokenSize);
}

GameTraits BoardRules::traits() const {
  GameTraits traits{.ending_count = tokens_,
                    .copies = static_cast<std::size_t>(board_.players) / tokens_};
  if (has_choices_) {
    traits.aim = tokens_ == 1 ? Objective{.subject = kLength}
                              : Objective{.maximize = true, .of_ending = true};
  }
  return traits;
}

std::vector<std::string> BoardRules::variables() const {
  std::vector<std::string> names{"mover", "stage", "streak"};
  for (std::size_t seat = 1; seat <= tokens_; ++seat) {
    for (const char* name : {"cell", "waiting", "jump_due"}) {
      names.push_back(tokens_ == 1 ? name : fmt::format("{}_{}", name, seat));
    }
  }
  return names;
}

std::vector<std::int64_t> BoardRules::start() const {
  std::vector<std::int64_t> state(next_.size(), 0);
  for (std::size_t seat = 0; seat < tokens_; ++seat) {
    token_of(std::span(state), seat)[kCell] = board_.start;
  }
  return state;
}

Cell BoardRules::cell_of(State state) { return static_cast<Cell>(mover_of(state)[kCell]); }

BoardRules::Stage BoardRules::stage_of(State state) { return static_cast<Stage>(state[kStage]); }

std::vector<std::int64_t> BoardRules::resting_on(Cell cell) { return {0, 0, 0, cell, 0, 0}; }

void BoardRules::expand(State from, Moves& moves) {
  if (cell_of(from) == board_.goal) {
    return moves.finish(ending_id(static_cast<std::size_t>(from[kMover])));
  }
  if (moves.noted()) events_.clear();
  const bool rolls = is_to_roll(from);
  if (!rolls && stage_of(from) == Stage::kBegin) {
    Move move = move_from(from, moves);
    move.begin_without_roll();
    return add(move, from, {1}, moves);
  }
  if (has_choices_ && from[kMover] == 1) moves.opponent_chooses();
  const std::optional<std::size_t> forced = forced_option(from);
  for (std::size_t option = 0; option < (rolls ? dice_.size() : 2); ++option) {
    if (forced && *forced != option) continue;
    moves.option();
    rolls ? roll(from, dice_[option], moves) : decide_ladder(from, option == 0, moves);
  }
}

BoardRules::Move BoardRules::move_from(State from, const Moves& moves) {
  std::ranges::copy(from, next_.begin());
  return {*this, next_, moves.noted()};
}

std::optional<std::size_t> BoardRules::forced_option(State from) const {
  if (!policy_) return std::nullopt;
  std::array<std::int64_t, std::size_t{kTurnSize} + kTokenSize> alone{0, from[kStage],
                                                                      from[kStreak]};
  std::ranges::copy(mover_of(from), alone.begin() + kTurnSize);
  return policy_->options[index(policy_->states.find(alone).value())];
}

void BoardRules::roll(State from, const RolledDie& die, Moves& moves) {
  if (moves.noted() && dice_.size() > 1) moves.note_option(die.name);
  for (const Face& face : die.faces) {
    Move move = move_from(from, moves);
    move.roll(face.pips);
    add(move, from, face.chance, moves);
  }
}

void BoardRules::decide_ladder(State from, bool climbs, Moves& moves) {
  if (moves.noted()) moves.note_option(climbs ? "climb" : "refuse the ladder");
  Move move = move_from(from, moves);
  move.decide_ladder(climbs);
  add(move, from, {1}, moves);
}

void BoardRules::add(const Move& move, State from, Term chance, Moves& moves) {
  const bool begins_round = from[kMover] == 0 && stage_of(from) == Stage::kBegin;
  const std::array costs{Term{begins_round ? 1.0 : 0.0}, Term{is_to_roll(from) ? 1.0 : 0.0}};
  moves.add(slots().intern(chance, costs), move.state());
  if (!moves.noted()) return;
  events_.push_back(move.events());
  moves.note_move((tokens_ == 1 ? "" : fmt::format("seat {} ", from[kMover] + 1)) + move.story());
}

std::string BoardRules::describe(State state) const {
  std::vector<std::string> tokens;
  for (std::size_t seat = 0; seat < tokens_; ++seat) {
    const State token = token_of(state, seat);
    tokens.push_back(fmt::format(
        "{}{}{}", token[kCell],
        token[kWaiting] > 0 ? fmt::format(" (waits {})", token[kWaiting]) : std::string(),
        token[kJumpDue] > 0 ? " (jump due)" : ""));
  }
  std::string text = (tokens_ == 1 ? "cell " : "cells ") + join(tokens, " and ");
  if (tokens_ > 1) {
    text += fmt::format(", seat {} {}", state[kMover] + 1,
                        cell_of(state) == board_.goal ? "has won" : "to move");
  }
  constexpr std::array kStages{"", ", rolls again", ", at a ladder, then rolls", ", at a ladder"};
  text += kStages[static_cast<std::size_t>(state[kStage])];
  return state[kStreak] > 0 ? fmt::format("{} ({} in a row)", text, state[kStreak]) : text;
}

std::string BoardRules::describe_finish(State from, const Moves& /*moves*/, std::size_t move,
                                        const std::string& ending) const {
  const std::vector<Cell>& jumps = events_[move].jumps;
  return (tokens_ > 1 ? ending + " " : "") +
         (jumps.empty() ? fmt::format("by a roll from {}", cell_of(from))
                        : fmt::format("by the ladder on {}", jumps.back()));
}

}  // namespace oddsmith

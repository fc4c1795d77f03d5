#include "models/board/board_rules.h"

#include <array>

#include "base/metric.h"
#include "base/text.h"

namespace oddsmith {
namespace {

// A state is these numbers, and then those of each token.
enum Turn : std::uint8_t { kMover, kStage, kStreak, kTurnSize };
enum Token : std::uint8_t { kCell, kWaiting, kJumpDue, kTokenSize };

template <typename Number>
std::span<Number> token_of(std::span<Number> state, std::size_t seat) {
  return state.subspan(kTurnSize + seat * kTokenSize, kTokenSize);
}

template <typename Number>
std::span<Number> mover_of(std::span<Number> state) {
  return token_of(state, static_cast<std::size_t>(state[kMover]));
}

}  // namespace

/// One move in the making: it edits a copy of the state, and tells what happened if asked to.
class BoardRules::Move {
 public:
  Move(BoardRules& rules, State from, bool noted)
      : board_(rules.board_), tokens_(rules.tokens_), state_(rules.next_), noted_(noted) {
    std::ranges::copy(from, state_.begin());
    token_ = mover_of(state_);
  }

  State state() const { return state_; }
  const std::string& story() const { return story_; }
  const Events& events() const { return events_; }

  template <typename... Args>
  void tell(fmt::format_string<Args...> format, Args&&... args) {
    if (!noted_) return;
    story_ += (story_.empty() ? "" : ", ") + fmt::format(format, std::forward<Args>(args)...);
  }

  void lose_turn() {
    --token_[kWaiting];
    tell("loses the turn");
    go_on(false);
  }

  void go_bust(Cell to) {
    tell("bust: back to {}", to);
    token_[kCell] = to;
    token_[kJumpDue] = 0;
    arrive(false);
  }

  void count_streak() { ++state_[kStreak]; }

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
    if (token_[kWaiting] > 0) tell("must wait {}", counted(token_[kWaiting], "turn"));
    go_on(rolls_again && token_[kWaiting] == 0 && cell() != board_.goal);
  }

  void go_on(bool rolls_again) {
    set_stage(rolls_again ? Stage::kRollAgain : Stage::kBegin);
    if (rolls_again) return;
    state_[kStreak] = 0;
    // The winner stays the seat to move, which is how an ending is told.
    if (cell() == board_.goal) return;
    state_[kMover] = (state_[kMover] + 1) % static_cast<std::int64_t>(tokens_);
  }

 private:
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
      has_choices_(!policy_ && (dice.size() > 1 || board_.optional_ladders)),
      tokens_(board_.capture || has_choices_ ? static_cast<std::size_t>(board_.players) : 1),
      next_(kTurnSize + tokens_ * kTokenSize) {
  for (const Die& die : dice) {
    dice_.push_back({die.name()});
    die.faces(slots().tape(), dice_.back().faces);
    // A policy was made for these chances and no others.
    if (!policy_) continue;
    for (const Face& face : dice_.back().faces) slots().tape().pin(face.chance);
  }
}

GameTraits BoardRules::traits() const {
  GameTraits traits{.ending_count = tokens_,
                    .copies = static_cast<std::size_t>(board_.players) / tokens_};
  if (has_choices_) {
    traits.aim = tokens_ == 1 ? Aim{.subject = kLength} : Aim{.maximize = true, .of_ending = true};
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
  const State token = mover_of(from);
  const bool rolls =
      stage_of(from) == Stage::kRollAgain ||
      (stage_of(from) == Stage::kBegin && token[kWaiting] == 0 && token[kJumpDue] == 0);
  if (!rolls && stage_of(from) == Stage::kBegin) {
    Move move(*this, from, moves.noted());
    token[kWaiting] > 0 ? move.lose_turn() : move.follow_jumps(true);
    return add(move, from, {1}, 0, moves);
  }
  if (has_choices_ && from[kMover] == 1) moves.opponent_chooses();
  const std::optional<std::size_t> forced = forced_option(from);
  for (std::size_t option = 0; option < (rolls ? dice_.size() : 2); ++option) {
    if (forced && *forced != option) continue;
    moves.option();
    rolls ? roll(from, dice_[option], moves) : decide_ladder(from, option == 0, moves);
  }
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
    Move move(*this, from, moves.noted());
    move.tell("rolls {}", face.pips);
    const bool again = board_.earns_another(face.pips);
    if (again && board_.bust) move.count_streak();
    if (again && board_.bust && from[kStreak] + 1 == board_.bust->after) {
      move.go_bust(board_.bust->to);
    } else if (const std::optional<Cell> to = board_.landing(cell_of(from), face.pips)) {
      move.land(*to, again);
    } else {
      move.tell("stays");
      move.go_on(again);
    }
    add(move, from, face.chance, 1, moves);
  }
}

void BoardRules::decide_ladder(State from, bool climbs, Moves& moves) {
  if (moves.noted()) moves.note_option(climbs ? "climb" : "refuse the ladder");
  const bool again = stage_of(from) == Stage::kLadderThenRoll;
  Move move(*this, from, moves.noted());
  if (climbs) move.take_jump();
  climbs&& board_.chain_jumps ? move.follow_jumps(again) : move.arrive(again);
  add(move, from, {1}, 0, moves);
}

void BoardRules::add(const Move& move, State from, Term chance, double rolls, Moves& moves) {
  const bool begins_round = from[kMover] == 0 && stage_of(from) == Stage::kBegin;
  const std::array<Term, kBoardCounters> costs{Term{begins_round ? 1.0 : 0.0}, Term{rolls}};
  moves.add(slots().intern(chance, costs), move.state());
  if (!moves.noted()) return;
  events_.push_back(move.events());
  events_.back().rolled = rolls > 0;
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

}  // namespace oddsmith

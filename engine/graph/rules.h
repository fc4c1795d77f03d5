#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graph/ids.h"
#include "graph/slots.h"

namespace oddsmith {

class StateTable;
struct PackedMoves;

/// What can happen in one state: an ending, or options that are each a lottery over next states.
/// Where there is no choice, `add` may be called without `option`.
class Moves {
 public:
  /// With `noted`, the rules also say in words what each option and move is.
  explicit Moves(bool noted = false) : noted_(noted) {}

  void finish(EndingId ending) { ending_ = ending; }
  /// Begins another option. Of equally good options, the first is taken.
  void option() { option_starts_.push_back(slots_.size()); }
  /// The options are the opponent's.
  void opponent_chooses() { opponent_ = true; }
  /// The chances of an option's moves add up to 1.
  void add(SlotId slot, State to) {
    if (option_starts_.empty()) option();
    width_ = to.size();
    const std::size_t first = slots_.size() * width_;
    if (first + width_ > targets_.size()) targets_.resize(2 * (first + width_));
    // A state is a few numbers, which a loop copies faster than a call to memmove.
    std::int64_t* target = targets_.data() + first;
    for (const std::int64_t value : to) *target++ = value;
    slots_.push_back(slot);
  }

  bool noted() const { return noted_; }
  /// Names the last option ("hold"), or tells of the last move ("rolls 4, ladder to 14").
  void note_option(std::string text);
  void note_move(std::string text);

  void clear();
  EndingId ending() const { return ending_; }
  bool is_opponents() const { return opponent_; }
  std::size_t option_count() const { return option_starts_.size(); }
  /// An option's moves run from its own first move to the next option's, or to `size()`.
  std::size_t first_move(std::size_t option) const {
    return option < option_starts_.size() ? option_starts_[option] : size();
  }
  std::size_t size() const { return slots_.size(); }
  SlotId slot(std::size_t move) const { return slots_[move]; }
  State target(std::size_t move) const { return State(targets_).subspan(move * width_, width_); }
  /// Empty if there was no note.
  std::string option_note(std::size_t option) const;
  std::string move_note(std::size_t move) const;
  std::size_t option_of(std::size_t move) const;
  /// Both notes of a move.
  std::string story(std::size_t move) const;

 private:
  bool noted_;
  bool opponent_ = false;
  EndingId ending_ = kNotEnded;
  std::size_t width_ = 0;
  std::vector<std::size_t> option_starts_;
  std::vector<SlotId> slots_;
  std::vector<std::int64_t> targets_;  ///< `width_` numbers a move, and room for more.
  std::vector<std::string> option_notes_;
  std::vector<std::string> move_notes_;
};

/// What is true of a game as a whole.
struct GameTraits {
  std::size_t ending_count = 1;  ///< 0 for an endless game. On a board, one for each seat.
  /// If above 1, the rules are those of one seat, and this many seats play them apart. They take
  /// turns in order and the first to end wins. Length counts rounds; other counters add up all
  /// seats. Every turn then begins with one move of length 1, and other moves have length 0.
  std::size_t copies = 1;
  std::optional<Objective> aim;  ///< Set if some state may have several options.
};

/// A variable of a state, as its user would write it.
struct NamedValue {
  std::string name;
  std::string value;

  bool operator==(const NamedValue&) const = default;
};

/// "level = 3, pity = 0"
std::string in_words(std::span<const NamedValue> values);

/// The rules of a game at one point. They name chances, and never solve or draw anything.
/// An object serves one thread, since expanding a state may add slots.
class Rules {
 public:
  Rules(const Point& point, std::size_t counter_count) : slots_(point, counter_count) {}
  virtual ~Rules() = default;

  virtual GameTraits traits() const = 0;
  /// The names of the numbers of a state.
  virtual std::vector<std::string> variables() const = 0;
  virtual std::vector<std::int64_t> start() const = 0;
  /// Fills `moves`, which is empty. A move of chance 0 is left out. May throw InputError.
  virtual void expand(State from, Moves& moves) = 0;
  /// Adds a state to `moves` in a quicker way, if the rules have one. If this gives false they are
  /// as they were, and `expand` must be asked.
  virtual bool expand_packed(const StateTable& /*states*/, StateId /*from*/,
                             PackedMoves& /*moves*/) {
    return false;
  }
  virtual std::vector<NamedValue> named_values(State state) const;
  /// The named values, unless the family has better words.
  virtual std::string describe(State state) const;
  /// How a game ends by `move` of `moves`, which were the last to be expanded, and with notes.
  virtual std::string describe_finish(State from, const Moves& moves, std::size_t move,
                                      const std::string& ending) const;
  /// Whether a state's numbers mean something to a reader, so that states are listed in their
  /// order.
  virtual bool has_readable_variables() const { return true; }
  /// Whether this number of a state is the variable's value, and not a code for it.
  virtual bool is_plain_number(std::size_t /*variable*/) const { return true; }
  /// Whether each state on the line between these two is known to have their moves, with its
  /// targets on the lines between theirs. May throw as `expand` does.
  virtual bool is_affine_between(State /*a*/, State /*b*/) { return false; }
  /// The memory behind such codes. Only these rules and their clones can read them.
  virtual std::size_t stored_bytes() const { return 0; }
  /// Where the token stands, if the game is that of one token on a track.
  virtual std::optional<int> token_cell(State /*state*/) const { return std::nullopt; }
  /// The same rules for another thread, with slots of their own. A state means the same to both.
  /// Null if the game is to be explored on one thread.
  virtual std::unique_ptr<Rules> clone() const { return nullptr; }
  /// The inputs that decide nothing but the start, so that all their values can share one graph.
  virtual InputSet start_inputs() const { return {}; }
  /// The start of a point that differs from this one in `start_inputs()` alone. Nothing if that
  /// point needs rules of its own, as an invalid one does.
  virtual std::optional<std::vector<std::int64_t>> start_at(Inputs /*inputs*/) {
    return std::nullopt;
  }

  Slots& slots() { return slots_; }
  const Slots& slots() const { return slots_; }

 private:
  Slots slots_;
};

}  // namespace oddsmith

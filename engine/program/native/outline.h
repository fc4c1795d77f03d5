#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "program/sampler.h"

namespace oddsmith::native {

/// By variable: whether it may still be read.
using LiveSet = std::vector<bool>;

/// What some statements hold, with all that is nested in them.
struct Contents {
  std::size_t size = 0;  ///< About the instructions that they take.
  bool has_draws = false;
  bool has_lists = false;
  bool has_main_loop = false;
};

/// What the translation must know of a program in advance.
class Outline {
 public:
  explicit Outline(const program::Executable& executable);

  /// The first so many statements do the same in every game and leave no list that a game changes,
  /// so they run just once for many games.
  std::size_t opening_size() const { return opening_size_; }

  const LiveSet& live_at_start() const { return live_at_start_; }
  const LiveSet& live_at_finish() const { return live_at_finish_; }
  /// Of a kIf, kLoop or kBlock.
  const LiveSet& live_after(const program::Statement& statement) const;
  /// At the start of each pass.
  const LiveSet& live_in(const program::Statement& loop) const { return live_in_.at(&loop); }

  const Contents& contents(const program::Statements& statements) const;
  /// The main loops are the largest loop that draws, the largest such loop in it, and so on. Games
  /// spend their time there, so that is where lanes are refilled.
  bool is_main(const program::Statement& loop) const { return main_loops_.contains(&loop); }
  /// The inputs that it reads, each with whether as a real.
  const std::set<std::pair<program::Word, bool>>& inputs() const { return inputs_; }
  bool has_arguments(std::uint32_t die) const { return dice_with_arguments_.contains(die); }
  /// Whether it is a real that is always whole, or else not finite.
  bool is_whole(const program::Node& node) const;
  bool is_whole(program::VariableId variable) const { return is_whole_[index(variable)]; }
  bool is_whole_counter(std::uint32_t counter) const {
    return !counters_of_fractions_.contains(counter);
  }
  /// Whether some loop may take a turn and come round again without a draw.
  bool may_idle() const { return may_idle_; }
  /// Whether every kTurn adds a whole literal.
  bool has_whole_turns() const { return has_whole_turns_; }

 private:
  struct Targets {
    const LiveSet* of_break = nullptr;
    const LiveSet* of_continue = nullptr;
  };

  void trace_back(const program::Statements& statements, LiveSet& live);
  void trace_back(const program::Statement& statement, LiveSet& live);
  Contents measure(const program::Statements& statements);
  void measure(const program::Node& node, Contents& contents);
  void find_fractions(const program::Statement& statement);
  void find_main_loops(const program::Statements& statements);

  LiveSet live_at_start_;
  LiveSet live_at_finish_;
  std::unordered_map<const program::Statement*, LiveSet> live_after_;
  std::unordered_map<const program::Statement*, LiveSet> live_in_;
  std::map<std::uint32_t, Targets> labels_;
  bool has_grown_ = true;
  std::unordered_map<const program::Statements*, Contents> contents_;
  std::unordered_set<const program::Statement*> main_loops_;
  std::set<std::pair<program::Word, bool>> inputs_;
  std::set<std::uint32_t> dice_with_arguments_;
  bool has_whole_turns_ = true;
  bool may_idle_ = false;
  std::vector<bool> is_whole_;  ///< By variable.
  std::set<std::uint32_t> counters_of_fractions_;
  std::size_t opening_size_ = 0;
};

}  // namespace oddsmith::native

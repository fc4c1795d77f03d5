#include "program/sampler.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/override.h"
#include "base/text.h"
#include "program/captions.h"
#include "program/chance_source.h"
#include "program/decision.h"
#include "program/native/pass_code.h"

namespace oddsmith::program {
namespace {

/// A game is looked at after this many passes, in case it is to stop or goes in circles.
constexpr std::int64_t kPassesPerLook = 1 << 14;
constexpr std::size_t kDrawsShown = 12;
constexpr std::uint64_t kDrawsMeasured = 64;

void append_contents(const Heap& heap, Word list, std::vector<Word>& seen,
                     std::vector<Word>& words) {
  if (list < heap.first_mutable()) return words.push_back(list);
  const auto known = std::ranges::find(seen, list);
  words.push_back(heap.first_mutable() + (known - seen.begin()));
  if (known != seen.end()) return;
  seen.push_back(list);
  words.push_back(heap.header(list).length);
  const std::vector<std::uint32_t>& fields = heap.class_of(list).field_classes;
  for (std::size_t i = 0; i < heap.header(list).length; ++i) {
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const Word word = heap.record(list, i)[f];
      fields[f] == kNone ? words.push_back(word) : append_contents(heap, word, seen, words);
    }
  }
}

/// Finds a loop that repeats without a draw, by Brent's method of finding cycles.
class CycleFinder {
 public:
  /// The machine is at a pass.
  bool repeats(const Machine& machine, const GameRandom& random) {
    if (std::exchange(random_, random) != random) {
      looks_ = 0;
      return false;
    }
    std::vector<Word> now = position_of(machine);
    if (looks_ > 0 && now == marked_) return true;
    if (std::has_single_bit(++looks_)) marked_ = std::move(now);
    return false;
  }

 private:
  /// All that the course of the game depends on.
  static std::vector<Word> position_of(const Machine& machine) {
    const Bytecode& bytecode = *machine.bytecode;
    std::vector<Word> words{machine.pc}, seen;
    for (const VariableId observed : bytecode.program->observed) {
      words.push_back(machine.registers[index(observed)]);
    }
    const auto add = [&](Register r) {
      if (bytecode.class_of[r] == kNone) return words.push_back(machine.registers[r]);
      append_contents(machine.heap, machine.registers[r], seen, words);
    };
    for (const RegisterUse& use : bytecode.checkpoints[bytecode.checkpoint_at[machine.pc]].live) {
      if (!use.is_additive()) add(use.source);
    }
    // A loop of the prologue changes what is invariant later.
    for (Register r = 0; r < bytecode.first_counter && machine.stops_at_heads; ++r) {
      if (bytecode.is_invariant[r]) add(r);
    }
    return words;
  }

  GameRandom random_;
  std::uint64_t looks_ = 0;
  std::vector<Word> marked_;
};

}  // namespace

class Sampler::Player {
 public:
  Player(const Bytecode& bytecode, Inputs inputs, double max_turns, std::stop_token stop)
      : bytecode_(bytecode),
        inputs_(inputs.begin(), inputs.end()),
        max_turns_(max_turns),
        stop_(std::move(stop)),
        machine_(bytecode, inputs),
        chance_(bytecode, inputs) {
    game_.totals.resize(bytecode.program->counter_count);
    game_.series.resize(bytecode.program->series_count);
    game_.observed.resize(bytecode.program->observed.size());
  }

  const PlayedGame& play(const GameSeed& seed) {
    try {
      begin_game();
      play_on(seed);
    } catch (const Fault& fault) {
      diagnose(machine_, inputs_, {});
      const Location location = bytecode_.location(machine_.pc);
      throw InputError(location, "{}{}", fault.what(), circumstances(seed));
    }
    return game_;
  }

  const PlayedGame& play_watched(const GameSeed& seed, DecisionWatcher& watcher) {
    throw_if_stopped(stop_);
    begin_game();
    const Override<DecisionWatcher*> watching(watcher_, &watcher);
    play_on(seed);
    return game_;
  }

  void follow(DrawGuide& guide) { chance_.follow(bytecode_, guide); }

  GameEffort effort() const {
    return {opening_passes_left_ - passes_left_ - static_cast<double>(machine_.fuel) +
                static_cast<double>(draws_),
            widest_move_, bytecode_.location(machine_.pc)};
  }

  Story tell(const GameSeed& seed, std::size_t most) {
    Story story;
    replay(seed, [&](const std::string& event) {
      const double turn = machine_.real(bytecode_.first_counter);
      if (event.empty()) {
        if (story.count > 0 && story.count <= most)
          story.events.back().variables = changing_variables();
      } else if (++story.count <= most) {
        story.events.push_back({turn, event, ""});
      }
    });
    return story;
  }

  const Heap& heap() const { return machine_.heap; }

 private:
  /// Is told of each draw and note in words; and with no words before each, and at the end.
  using Narrator = std::function<void(const std::string&)>;

  void restart() {
    opening_.reset();
    machine_ = Machine(bytecode_, inputs_);
    machine_.max_turns = max_turns_;
    passes_left_ = max_turns_ * kPassesPerTurn;
    for (std::vector<double>& series : game_.series) series.clear();
  }

  /// What comes before the first draw is played once, and every game goes on from there.
  void play_prologue() {
    restart();
    drive();
    machine_.stops_at_heads = false;
    machine_.heap.collect_garbage(machine_.registers, true);
    opening_ = machine_;
    opening_passes_left_ = passes_left_ + static_cast<double>(machine_.fuel);
    opening_series_ = game_.series;
  }

  void begin_game() {
    if (!opening_) play_prologue();
    std::ranges::copy(opening_->registers, machine_.registers.begin());
    machine_.heap.reset_to(opening_->heap);
    machine_.pc = opening_->pc;
    machine_.fuel = 0;
    passes_left_ = opening_passes_left_;
    for (std::size_t s = 0; s < game_.series.size(); ++s) game_.series[s] = opening_series_[s];
  }

  void play_on(const GameSeed& seed) {
    chance_.random = GameRandom(seed);
    draws_ = 0;
    widest_move_ = ways_ = 1;
    drive();
    const bool has_ended = machine_.instruction().op == Opcode::kFinish;
    game_.ending =
        has_ended ? static_cast<EndingId>(machine_.registers[machine_.instruction().b]) : kNotEnded;
    for (std::size_t c = 0; c < game_.totals.size(); ++c) {
      const double total = machine_.real(bytecode_.first_counter + static_cast<Register>(c));
      if (has_ended && !std::isfinite(total)) {
        throw Fault("the game ends with a total of {}, but it must be finite", total);
      }
      const bool only_rises = c == 0 || bytecode_.program->moves_are_passes;
      game_.totals[c] = has_ended || only_rises ? total : -kInfinity;
    }
    for (std::size_t v = 0; v < game_.observed.size(); ++v) {
      game_.observed[v] = machine_.registers[index(bytecode_.program->observed[v])];
    }
  }

  /// Plays until the game ends or is cut off. In the prologue, it stops at that one's end too.
  void drive() {
    CycleFinder cycles;
    const std::span<const Instruction> code =
        watcher_ != nullptr ? watcher_->code() : bytecode_.code;
    for (bool is_first_look = true;;) {
      machine_.run(code);
      const Instruction& i = machine_.instruction();
      if (watcher_ != nullptr && code[machine_.pc].op == Opcode::kOnTape) {
        if (!watcher_->step(machine_, chance_)) return;
      } else if (is_draw(i.op)) {
        if (machine_.stops_at_heads) return;
        draw();
      } else if (i.op == Opcode::kFinish || i.op == Opcode::kHead) {
        return;
      } else if (i.op == Opcode::kTurn || i.op == Opcode::kPass) {
        if (!may_pass(std::exchange(is_first_look, false) ? nullptr : &cycles)) return;
      } else if (i.op == Opcode::kSeries) {
        keep_series(i);
      } else if (i.op == Opcode::kNote) {
        narrate(statement_text(machine_, {}));
        ++machine_.pc;
      } else {
        machine_.step();
      }
    }
  }

  void draw() {
    if (narrator_ != nullptr) (*narrator_)("");
    const double ways = chance_.draw(machine_);
    if (++draws_ <= kDrawsMeasured) {
      // Outcomes merge from one pass to the next, unless they are kept in a list.
      const bool is_kept = bytecode_.code[machine_.pc + 1].op == Opcode::kAppend;
      if (std::exchange(fuel_at_draw_, machine_.fuel) != machine_.fuel && !is_kept) ways_ = 1;
      widest_move_ = std::max(widest_move_, ways_ *= ways);
    }
    if (narrator_ != nullptr) narrate(draw_text(machine_, {}));
    ++machine_.pc;
  }

  /// Removes whatever stopped the machine at a pass, or gives false if the game is cut off there.
  bool may_pass(CycleFinder* cycles) {
    const Instruction& i = machine_.instruction();
    if (i.op == Opcode::kTurn &&
        !(machine_.real(bytecode_.first_counter) + machine_.real(i.b) <= max_turns_)) {
      return false;
    }
    if (machine_.heap.size() > machine_.heap_limit) machine_.tidy_heap();
    if (machine_.fuel > 0) return true;
    if (passes_left_ < 1) return false;
    if (cycles != nullptr) {
      throw_if_stopped(stop_);
      if (watcher_ != nullptr) watcher_->spend(kPassesPerLook);
      if (cycles->repeats(machine_, chance_.random)) {
        throw Fault("this loop never ends: it draws nothing, and comes back to where it was");
      }
    }
    machine_.fuel = static_cast<std::int64_t>(std::min<double>(passes_left_, kPassesPerLook));
    passes_left_ -= static_cast<double>(machine_.fuel);
    return true;
  }

  void keep_series(const Instruction& i) {
    const Word list = machine_.registers[i.b];
    std::vector<double>& series = game_.series[i.field];
    series.resize(machine_.heap.header(list).length);
    for (std::size_t at = 0; at < series.size(); ++at) {
      series[at] = real_of(*machine_.heap.record(list, at));
      if (!std::isfinite(series[at])) {
        throw Fault("the list holds {}, but its numbers must be finite", series[at]);
      }
    }
    ++machine_.pc;
  }

  /// Plays from the very start, with kUnset in the variables until they get a value.
  void replay(const GameSeed& seed, const Narrator& narrator) {
    restart();
    const Program& program = *bytecode_.program;
    for (Register r = 0; r < program.variables.size(); ++r) {
      const bool is_read = bytecode_.is_invariant[r] ||
                           std::ranges::binary_search(bytecode_.read_before_set, r) ||
                           std::ranges::count(program.observed, static_cast<VariableId>(r)) > 0;
      if (!is_read) machine_.registers[r] = kUnset;
    }
    machine_.stops_at_notes = true;
    const Override<const Narrator*> narrating(narrator_, &narrator);
    drive();
    machine_.stops_at_heads = false;
    play_on(seed);
    narrator("");
  }

  void narrate(const std::string& event) const {
    if (!event.empty()) (*narrator_)(event);
  }

  /// In the prologue, that is all of them.
  std::string changing_variables() const {
    return variables_text(machine_, [&](const SourceName& name) {
      return machine_.stops_at_heads || changes_in_play(bytecode_, name);
    });
  }

  /// The variables and the draws of the game that has just met a fault.
  std::string circumstances(const GameSeed& seed) {
    std::deque<std::string> draws;
    std::uint64_t count = 0;
    try {
      replay(seed, [&](const std::string& event) {
        if (event.empty()) return;
        draws.push_back(event);
        if (++count > kDrawsShown) draws.pop_front();
      });
    } catch (const Fault&) {
      const std::string variables = changing_variables();
      std::string text = variables.empty() ? "" : "\n  with " + variables;
      if (count == 0) return text;
      return fmt::format(
          "{}\n  after {}{}: {}", text, counted(count, "draw"),
          count > kDrawsShown ? fmt::format(", of which the last {} were", kDrawsShown) : "",
          join(std::vector(draws.begin(), draws.end()), "; "));
    }
    return "";
  }

  const Bytecode& bytecode_;
  std::vector<double> inputs_;
  double max_turns_;
  std::stop_token stop_;

  Machine machine_;
  ChanceSource chance_;
  double passes_left_ = 0;  ///< Beyond the machine's fuel.
  const Narrator* narrator_ = nullptr;
  DecisionWatcher* watcher_ = nullptr;
  PlayedGame game_;

  // For its effort:
  std::uint64_t draws_ = 0;
  std::int64_t fuel_at_draw_ = 0;
  double ways_ = 1;  ///< Of the draws since the last pass.
  double widest_move_ = 1;

  // The game at the end of the prologue:
  std::optional<Machine> opening_;
  double opening_passes_left_ = 0;
  std::vector<std::vector<double>> opening_series_;
};

Executable::Executable(std::shared_ptr<const Program> program)
    : program_(std::move(program)),
      bytecode_(std::make_shared<const Bytecode>(compile(*program_))),
      pass_code_(std::make_shared<native::LazyPassCode>()) {}

Sampler::Sampler(const Executable& executable, Inputs inputs, double max_turns,
                 std::stop_token stop)
    : player_(std::make_unique<Player>(executable.bytecode(), inputs, max_turns, std::move(stop))) {
}

Sampler::~Sampler() = default;

const PlayedGame& Sampler::play(const GameSeed& seed) { return player_->play(seed); }

const PlayedGame& Sampler::play_watched(const GameSeed& seed, DecisionWatcher& watcher) {
  return player_->play_watched(seed, watcher);
}

void Sampler::follow(DrawGuide& guide) { player_->follow(guide); }

GameEffort Sampler::effort() const { return player_->effort(); }

Story Sampler::tell(const GameSeed& seed, std::size_t most) { return player_->tell(seed, most); }

std::span<const std::uint32_t> Sampler::longest_lists() const { return player_->heap().longest(); }

}  // namespace oddsmith::program

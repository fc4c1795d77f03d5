#include "program/generator/move_finder.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "program/captions.h"
#include "program/generator/carried.h"

namespace oddsmith::program {
namespace {

/// After draws with more ways than this, the next one is put off.
constexpr std::uint64_t kWaysDepthFirst = 4;
/// A move with more levels, or more positions within it, is split: those become states.
constexpr std::size_t kMostLevels = 24;
constexpr std::size_t kMostPositions = 20'000;
constexpr std::size_t kMaxRowBytes = std::size_t{256} << 20;
constexpr std::uint64_t kMaxWaysOfState = 4 * Forks::kMaxWays;
constexpr std::uint64_t kMaxWaysOfPass = 2'000'000;
constexpr std::size_t kScratchBytesKept = std::size_t{16} << 20;

}  // namespace

MoveFinder::MoveFinder(PausedGame& game, Slots& slots)
    : game_(game),
      machine_(game.machine),
      symbols_(game.symbols),
      slots_(slots),
      moves_are_passes_(game.bytecode.program->moves_are_passes),
      forks_(game.machine, game.symbols, game.bags),
      later_(game.row_width()),
      level_(game.row_width()),
      outcomes_(game.row_width()),
      row_(game.row_width()),
      costs_(slots.counter_count()),
      carried_(game.bytecode.checkpoints.size()),
      summary_keys_(game.row_width()),
      new_summary_(game.row_width()) {}

std::vector<Word> MoveFinder::first_row(Inputs inputs) {
  moves_ = nullptr;
  game_.is_detailed = is_split_ = is_summarising_ = false;
  outcomes_.clear();
  story_.clear();
  try {
    game_.play_prologue(inputs);
    follow({.passed_head = true}, 0);
  } catch (const Fault& fault) {
    report(fault, false);
  }
  CHECK(outcomes_.size() == 1);
  return {outcomes_.row(0).begin(), outcomes_.row(0).end()};
}

void MoveFinder::expand(State from, Moves& moves) {
  try {
    uses_summaries_ = !moves_are_passes_;
    list_moves(from, moves);
  } catch (const Fault& first) {
    // Once more, with the story and the true value of every variable.
    try {
      Moves noted(true);
      uses_summaries_ = false;
      list_moves(from, noted);
    } catch (const Fault& fault) {
      report(fault, true);
    }
    report(first, false);
  }
}

void MoveFinder::report(const Fault& fault, bool is_in_state) {
  const Bytecode& bytecode = game_.bytecode;
  diagnose(machine_, symbols_.tape().inputs(), symbols_.real_reader());
  std::vector<bool> is_counted(bytecode.kinds.size());
  for (const CheckpointFormat& format : game_.format.checkpoints) {
    for (const RegisterUse* use : format.additive) is_counted[use->source] = true;
  }
  const auto is_shown = [&](Register r) {
    return is_in_state && !moves_are_passes_ && !bytecode.is_invariant[r] && !is_counted[r];
  };
  const std::string values = in_words(game_.named_values(is_shown));
  throw InputError(bytecode.location(machine_.pc), "{}{}{}", fault.what(),
                   values.empty() ? "" : "\n  with " + values,
                   story_.empty() ? "" : "\n  after " + story_);
}

void MoveFinder::list_moves(State from, Moves& moves) {
  if (game_.codec.scratch_bytes() + summary_bytes_ > kScratchBytesKept) {
    game_.codec.clear_scratch();
    summary_keys_.clear();
    summaries_.clear();
    summary_bytes_ = 0;
  }
  moves_ = &moves;
  game_.is_detailed = moves.noted();
  is_summarising_ = false;
  ways_followed_ = 0;
  story_.clear();
  later_.clear();
  outcomes_.clear();
  symbols_.forget_draws();
  game_.refuel();

  const CodePosition place = game_.read_state(from, Lifetime::kGraph);
  if (place.checkpoint == kNone) return moves.finish(place.ending);
  is_split_ = place.is_split;
  if (moves_are_passes_) ++machine_.pc;
  play_out({.is_new = true, .may_choose = true}, 0);
}

MoveFinder::Frame& MoveFinder::frame(std::size_t depth) {
  if (depth == frames_.size()) frames_.emplace_back();
  return frames_[depth];
}

void MoveFinder::play_out(const MoveSoFar& path, std::size_t depth) {
  follow(path, depth);
  if (moves_are_passes_) return;
  follow_later_draws(depth);
  for (std::size_t r = 0; r < outcomes_.size(); ++r) {
    add_move(outcomes_.row(r), outcomes_.chance(r), *moves_);
    if (moves_->noted()) moves_->note_move(outcomes_.story(r));
  }
  outcomes_.clear();
}

void MoveFinder::add_move(std::span<const Word> row, Term chance, Moves& moves) {
  const std::size_t width = game_.format.width();
  for (std::size_t c = 0; c < costs_.size(); ++c) {
    costs_[c] = symbols_.term(row[width + c]);
    if (std::isfinite(costs_[c].value)) continue;
    throw Fault("a total comes to {}, but it must be finite", costs_[c].value);
  }
  if (chance.value <= 0) {
    slots_.tape().sign(chance);
    throw TooLarge("a move has a chance below the least that a double can hold, about 1e-308");
  }
  moves.add(slots_.intern(chance, costs_), row.first(width));
}

void MoveFinder::follow(MoveSoFar path, std::size_t depth) {
  for (;;) {
    switch (game_.run(path.passed_head)) {
      case Opcode::kHead:
        if (moves_are_passes_ || is_summarising_) return arrive({game_.checkpoint()}, path);
        path.passed_head = true;
        ++machine_.pc;
        break;
      case Opcode::kTurn:
        if (!moves_are_passes_) return arrive({game_.checkpoint()}, path);
        path.passed_head = false;
        break;
      case Opcode::kFinish:
        return finish(path);
      case Opcode::kFail:
        throw Fault("{}", caption());
      case Opcode::kNote:
        take_note();
        break;
      case Opcode::kChoose:
        if (!pass_choice(path, depth)) return;
        break;
      case Opcode::kDrawUniform:
        if (!pass_draw(path, depth)) return;
        path.is_new = path.may_choose = false;
        machine_.registers[machine_.instruction().a] = symbols_.new_draw({.pc = machine_.pc});
        ++machine_.pc;
        break;
      case Opcode::kShuffle:
      case Opcode::kSample:
        game_.compact();  // A copy of a card in a list that is no longer used must not count.
        [[fallthrough]];
      default:
        if (!pass_fork(path, depth)) return;
    }
  }
}

void MoveFinder::finish(const MoveSoFar& path) {
  const auto ending = static_cast<EndingId>(machine_.registers[machine_.instruction().b]);
  if (!moves_are_passes_) return arrive({.ending = ending}, path);
  CHECK(path.may_choose);
  moves_->finish(ending);
}

std::string MoveFinder::caption() const { return statement_text(machine_, symbols_.real_reader()); }

void MoveFinder::take_note() {
  std::string text = caption();
  machine_.instruction().field == 1 ? moves_->note_option(std::move(text)) : tell(text);
  ++machine_.pc;
}

void MoveFinder::tell(const std::string& event) {
  if (!event.empty()) story_ += (story_.empty() ? "" : moves_are_passes_ ? ", " : "; ") + event;
}

bool MoveFinder::pass_choice(const MoveSoFar& path, std::size_t depth) {
  const Instruction& i = machine_.instruction();
  const std::uint64_t count = machine_.option_count();
  if (count == 1 && !is_summarising_) {
    machine_.registers[i.a] = 0;
    ++machine_.pc;
    return true;
  }
  if (!path.may_choose || path.passed_head) {
    arrive({game_.checkpoint()}, path);
    return false;
  }
  if (!symbols_.draws.empty()) {
    game_.write_row({game_.checkpoint()}, Lifetime::kScratch, row_.data());
    if (const std::optional<std::uint32_t> pc = game_.codec.written_draw()) {
      refuse_continuous_draw(game_.bytecode, *pc, "is known to a choice, and used after it");
    }
  }
  if (count > Forks::kMaxWays) {
    throw TooLarge("{}: this choice has more options than the limit of {}",
                   game_.bytecode.location(machine_.pc).text(), with_commas(Forks::kMaxWays));
  }
  if (machine_.registers[i.c] != 0) moves_->opponent_chooses();
  PausedGame::Snapshot& snapshot = frame(depth).snapshot;
  game_.save(snapshot);
  const std::string story = story_;
  for (std::uint64_t option = 0; option < count; ++option) {
    if (option > 0) game_.restore(snapshot);
    moves_->option();
    machine_.registers[i.a] = static_cast<Word>(option);
    if (game_.is_detailed) {
      story_ = story;
      moves_->note_option(caption());
    }
    ++machine_.pc;
    play_out({.is_new = true}, depth + 1);
  }
  return false;
}

bool MoveFinder::pass_draw(const MoveSoFar& path, std::size_t depth) {
  if (moves_are_passes_) return true;
  if (path.passed_head || (is_split_ && path.ways > 1)) {
    arrive({.checkpoint = game_.checkpoint(), .is_split = !path.passed_head}, path);
  } else if (path.ways > kWaysDepthFirst) {
    add_row(later_, {game_.checkpoint()}, Lifetime::kScratch, path.chance);
  } else if (path.is_new && uses_summaries_ && !is_split_ && !carried_here().empty()) {
    follow_by_summary(path, depth);
  } else {
    return true;
  }
  return false;
}

bool MoveFinder::pass_fork(MoveSoFar& path, std::size_t depth) {
  Frame& own = frame(depth);
  Fork& fork = own.fork;
  if (!forks_.open(fork)) return true;
  std::string event;
  std::string* told = game_.is_detailed ? &event : nullptr;
  if (fork.count == 1) {
    forks_.take(fork, 0, told);
    tell(event);
    return true;
  }
  if (!pass_draw(path, depth)) return false;
  // Where no outcomes merge, the first path already shows how many there will be.
  if ((ways_followed_ += fork.count) > kMaxWaysOfState ||
      (moves_are_passes_ && path.ways * fork.count > kMaxWaysOfPass)) {
    throw TooLarge(
        "{}: the draws of one move have more outcomes than the limit of {}; use "
        "`method = \"simulate\"`",
        game_.bytecode.location(machine_.pc).text(),
        with_commas(moves_are_passes_ ? kMaxWaysOfPass : kMaxWaysOfState));
  }
  game_.save(own.snapshot);
  const std::size_t story_size = story_.size();
  for (std::uint64_t way = 0; way < fork.count; ++way) {
    if (way > 0) game_.restore(own.snapshot);
    const Term chance = forks_.take(fork, way, told);
    if (told != nullptr) {
      story_.resize(story_size);
      tell(event);
    }
    follow({symbols_.multiply(path.chance, chance), path.ways * fork.count}, depth + 1);
  }
  return false;
}

void MoveFinder::arrive(const CodePosition& place, const MoveSoFar& path) {
  if (is_summarising_) return add_row(new_summary_, place, Lifetime::kScratch, path.chance);
  if (!moves_are_passes_ || moves_ == nullptr) {
    return add_row(outcomes_, place, Lifetime::kGraph, path.chance);
  }
  CHECK(place.checkpoint == game_.format.only_head);
  game_.write_row(place, Lifetime::kGraph, row_.data());
  add_move(row_, path.chance, *moves_);
  if (game_.is_detailed) moves_->note_move(story_);
}

void MoveFinder::add_row(OutcomeTable& table, const CodePosition& place, Lifetime lifetime,
                         Term chance) {
  game_.write_row(place, lifetime, table.next_row());
  const std::size_t before = table.size();
  const std::size_t r = table.add();
  table.chance(r) = r == before ? chance : symbols_.add(table.chance(r), chance);
  if (game_.is_detailed) {
    constexpr std::string_view kMore = " (or other draws)";
    std::string& story = table.story(r);
    if (r == before) story = story_;
    if (r < before && !story.ends_with(kMore)) story += kMore;
  }
  if (table.bytes() + game_.codec.scratch_bytes() <= kMaxRowBytes) return;
  throw TooLarge(
      "{}: the outcomes of one move take more than the limit of {}; use "
      "`method = \"simulate\"`",
      game_.bytecode.location(machine_.pc).text(), readable_bytes(kMaxRowBytes));
}

void MoveFinder::follow_later_draws(std::size_t depth) {
  for (std::size_t levels = 1, positions = 0; later_.size() > 0; ++levels) {
    std::swap(level_, later_);
    later_.clear();
    positions += level_.size();
    const bool splits = levels > kMostLevels || positions > kMostPositions;
    for (std::size_t r = 0; r < level_.size(); ++r) {
      const CodePosition place = game_.read_row(level_.row(r), Lifetime::kScratch);
      if (game_.is_detailed) story_ = level_.story(r);
      const MoveSoFar path{level_.chance(r)};
      splits ? arrive({.checkpoint = place.checkpoint, .is_split = true}, path)
             : follow(path, depth);
    }
  }
}

const std::vector<Register>& MoveFinder::carried_here() {
  std::optional<std::vector<Register>>& carried = carried_[game_.checkpoint()];
  if (!carried) {
    carried = carried_registers(game_.bytecode, game_.bytecode.checkpoints[game_.checkpoint()]);
  }
  return *carried;
}

OutcomeTable& MoveFinder::summary_here(std::size_t depth) {
  game_.write_row({game_.checkpoint()}, Lifetime::kScratch, summary_keys_.next_row());
  const std::size_t key = summary_keys_.add();
  if (key == summaries_.size()) summaries_.emplace_back();
  if (summaries_[key].size() > 0 && !game_.is_detailed) return summaries_[key];

  // From the key itself, so that the order of the outcomes depends on nothing else.
  game_.read_row(summary_keys_.row(key), Lifetime::kScratch);
  new_summary_.clear();
  is_summarising_ = true;
  follow({}, depth);
  follow_later_draws(depth);
  is_summarising_ = false;
  summary_bytes_ += 2 * new_summary_.bytes() + sizeof(OutcomeTable);
  return summaries_[key] = new_summary_;
}

void MoveFinder::follow_by_summary(const MoveSoFar& path, std::size_t depth) {
  const std::vector<Register>& carried = carried_here();
  game_.pay_out(game_.checkpoint());
  bases_.clear();
  for (const Register r : carried) bases_.push_back(std::exchange(machine_.registers[r], 0));
  for (Word& counter : game_.counters()) bases_.push_back(std::exchange(counter, 0));

  OutcomeTable& summary = summary_here(depth);
  for (std::size_t r = 0; r < summary.size(); ++r) {
    const CodePosition place = game_.read_row(summary.row(r), Lifetime::kScratch);
    const Word* base = bases_.data();
    for (const Register source : carried) {
      const Word shift = *base++;
      if (place.checkpoint == kNone ||
          !std::ranges::binary_search(game_.bytecode.checkpoints[place.checkpoint].live, source, {},
                                      &RegisterUse::source)) {
        continue;
      }
      Word& value = machine_.registers[source];
      if (__builtin_add_overflow(value, shift, &value)) throw Fault("an int outgrows 64 bits");
    }
    for (Word& counter : game_.counters()) {
      counter = symbols_.word(symbols_.add(symbols_.term(*base++), symbols_.term(counter)));
    }
    if (game_.is_detailed) story_ = summary.story(r);
    const MoveSoFar rest{symbols_.multiply(path.chance, summary.chance(r)), kWaysDepthFirst + 1};
    place.checkpoint == kNone || place.is_split ? arrive(place, rest) : follow(rest, depth);
  }
}

}  // namespace oddsmith::program

#include "program/generator.h"

#include <algorithm>
#include <utility>

#include "base/override.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "program/captions.h"
#include "program/generator/move_finder.h"
#include "program/generator/native_moves.h"
#include "program/generator/start_inputs.h"

namespace oddsmith::program {
namespace {

constexpr std::size_t kStatesBetweenOffers = 256;

/// Whether the register only ever gets one list, which never changes.
bool is_always_the_same(const Bytecode& bytecode, Register list) {
  if (bytecode.is_invariant[list]) return true;
  const auto sets = [&](const Instruction& i) { return has_destination(i.op) && i.a == list; };
  const auto first = std::ranges::find_if(bytecode.code, sets);
  return std::ranges::count_if(bytecode.code, sets) == 1 && first->op == Opcode::kMove &&
         bytecode.is_invariant[first->b];
}

class Generator final : public Rules {
 public:
  Generator(Executable executable, const Point& point, std::shared_ptr<const StateFormat> format,
            SharedLists lists)
      : Rules(point, executable.program().counter_count),
        executable_(std::move(executable)),
        point_(point),
        format_(std::move(format)),
        game_(executable_.bytecode(), *format_, slots().tape(), std::move(lists)),
        finder_(game_, slots()) {
    point_.inputs = slots().tape().inputs();
  }

  GameTraits traits() const override {
    return {.ending_count = program().ending_count, .aim = program().aim};
  }
  std::vector<std::string> variables() const override { return format_->names; }
  bool has_readable_variables() const override {
    return std::ranges::count(format_->is_coded, true) == 0;
  }
  bool is_plain_number(std::size_t variable) const override { return !format_->is_coded[variable]; }
  std::size_t stored_bytes() const override { return game_.codec.lists().store().bytes(); }

  bool is_affine_between(State a, State b) override {
    const auto trace_from = [&](State state) {
      ExecutionTrace trace;
      const Override<ExecutionTrace*> following(game_.trace, &trace);
      Moves noted(true);  // With notes, no outcomes are taken from memory.
      expand(state, noted);
      return trace;
    };
    first_row();
    return trace_from(a).is_affine_with(trace_from(b), game_.bytecode);
  }

  std::vector<std::int64_t> start() const override {
    std::vector<Word> state = first_row();
    const bool is_direct = is_free(state);
    state.resize(format_->width());
    if (!is_direct) state[format_->place_column] = format_->number_of({});
    return state;
  }

  void expand(State from, Moves& moves) override {
    const std::vector<Word>& first = first_row();
    if (!is_before_start(from)) return finder_.expand(from, moves);
    try {
      finder_.add_move(first, {1}, moves);
    } catch (const Fault& fault) {
      throw InputError(executable_.bytecode().location(0), "{}", fault.what());
    }
  }

  bool expand_packed(const StateTable& states, StateId from, PackedMoves& moves) override {
    if (!native_ && interpreted_states_++ % kStatesBetweenOffers == 0) ask_for_native_code();
    return native_ && native_->expand(states, from, moves);
  }

  std::vector<NamedValue> named_values(State state) const override {
    if (program().moves_are_passes) return Rules::named_values(state);
    if (format_->place_of(state).checkpoint == kNone) return {};
    first_row();
    game_.is_detailed = true;
    const CodePosition place = game_.read_state(state, Lifetime::kGraph);
    const std::vector<StateColumn>& columns = format_->checkpoints[place.checkpoint].columns;
    const auto is_state = [&](Register r) {
      return std::ranges::count(program().observed, VariableId{r}) > 0 ||
             std::ranges::count(columns, r, &StateColumn::source) > 0;
    };
    std::vector<NamedValue> values = game_.named_values(is_state);
    // States that differ only in what has no name must not read alike.
    for (const auto& [counter, line] : format_->loop_counters) {
      if (!is_state(counter)) continue;
      std::string name = fmt::format("loop of line {}", line);
      while (std::ranges::count(values, name, &NamedValue::name) > 0) name += "'";
      values.push_back({name, std::to_string(game_.machine.registers[counter])});
    }
    if (has_own_options(is_state)) values.push_back({"the options", options_text()});
    return values;
  }

  std::string describe(State state) const override {
    if (program().state_text) return program().state_text(state);
    if (program().moves_are_passes) return Rules::describe(state);
    if (is_before_start(state)) return "the start";
    const CodePosition place = format_->place_of(state);
    if (place.checkpoint == kNone) return "";
    std::string values = in_words(named_values(state));
    const Bytecode& bytecode = executable_.bytecode();
    const std::uint32_t pc = bytecode.checkpoints[place.checkpoint].pc;
    const bool is_only_loop =
        bytecode.code[pc].op == Opcode::kTurn &&
        std::ranges::count(bytecode.code, Opcode::kHead, &Instruction::op) == 1;
    if (is_only_loop && !values.empty()) return values;
    return fmt::format("{}{}at line {}", values, values.empty() ? "" : " ",
                       bytecode.location(pc).line);
  }

  std::unique_ptr<Rules> clone() const override {
    if (!game_.symbols.states_are_portable()) return nullptr;
    game_.symbols.keep_states_portable();
    auto copy = std::make_unique<Generator>(executable_, point_, format_, game_.codec.lists());
    copy->game_.symbols.keep_states_portable();
    return copy;
  }

  InputSet start_inputs() const override { return find_start_inputs(executable_.bytecode()); }

  std::optional<std::vector<std::int64_t>> start_at(Inputs inputs) override {
    first_row();
    for (const InputRegister& input : executable_.bytecode().inputs) {
      if (input.is_shape && !is_whole(inputs[input.input])) return std::nullopt;
    }
    std::optional<std::vector<Word>> state;
    try {
      state = finder_.first_row(inputs);
    } catch (const std::runtime_error&) {
      finder_.first_row(point_.inputs);  // The invariant registers must be set again.
      return std::nullopt;
    }
    if (!is_free(*state)) return std::nullopt;
    state->resize(format_->width());
    return state;
  }

 private:
  const Program& program() const { return executable_.program(); }

  void ask_for_native_code() {
    if (!program().moves_are_passes || slots().tape().for_fractions()) return;
    const double seconds = std::exchange(since_offer_, {}).seconds();
    if (const native::PassCode* code = executable_.pass_code().after(seconds, game_.bytecode)) {
      first_row();
      native_.emplace(*code, game_, slots());
    }
  }

  /// Nothing is played until it is needed, since rules are also made just for their traits.
  const std::vector<Word>& first_row() const {
    if (first_row_.empty()) first_row_ = finder_.first_row(point_.inputs);
    return first_row_;
  }

  /// Whether the game gets to the row's state with nothing counted.
  bool is_free(std::span<const Word> row) const {
    const bool is_zero = std::ranges::all_of(row.subspan(format_->width()),
                                             [](Word cost) { return real_of(cost) == 0; });
    CHECK(is_zero || !program().moves_are_passes);
    return is_zero;
  }

  /// A state of its own, whose one move has the costs of the prologue.
  bool is_before_start(State state) const {
    const CodePosition place = format_->place_of(state);
    return place.checkpoint == kNone && place.ending == kNotEnded;
  }

  /// Whether the machine is at a choice whose options differ from state to state.
  bool has_own_options(const std::function<bool(Register)>& is_state) const {
    const std::optional<Caption>& caption = game_.bytecode.statement(game_.machine.pc).caption;
    return game_.machine.instruction().op == Opcode::kChoose && caption &&
           std::ranges::any_of(caption->variables, [&](VariableId shown) {
             const auto list = static_cast<Register>(shown);
             return program().variables[index(shown)].is_list() && is_state(list) &&
                    !is_always_the_same(game_.bytecode, list);
           });
  }

  std::string options_text() const {
    constexpr std::size_t kOptionsShown = 12;
    Machine& machine = game_.machine;
    std::vector<std::string> options(machine.option_count());
    for (std::size_t option = 0; option < std::min(options.size(), kOptionsShown); ++option) {
      machine.registers[machine.instruction().a] = static_cast<Word>(option);
      options[option] = statement_text(machine, game_.symbols.real_reader());
    }
    return fmt::format("[{}]", abridged(options, kOptionsShown));
  }

  Executable executable_;
  Point point_;
  std::shared_ptr<const StateFormat> format_;
  mutable PausedGame game_;
  mutable MoveFinder finder_;
  mutable std::vector<Word> first_row_;
  std::optional<NativeMoves> native_;
  std::size_t interpreted_states_ = 0;
  Stopwatch since_offer_;
};

}  // namespace

std::unique_ptr<Rules> make_generator(const Executable& executable, const Point& point) {
  return std::make_unique<Generator>(
      executable, point, std::make_shared<const StateFormat>(executable.bytecode()), SharedLists());
}

}  // namespace oddsmith::program

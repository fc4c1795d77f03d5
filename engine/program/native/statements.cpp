#include "program/native/statements.h"

#include <algorithm>

#include "base/numbers.h"
#include "program/native/lane_lists.h"
#include "program/native/pooled_lists.h"

namespace oddsmith::native {
namespace {

constexpr StateKey kGameNumber{StateKey::Kind::kGame, 0};
constexpr StateKey kGameEnding{StateKey::Kind::kGame, 1};
constexpr StateKey kGameClock{StateKey::Kind::kCounter, 0};

/// On lanes, a side of a branch that is longer than this is jumped over when no lane takes it.
/// Running a shorter one costs less than the jumps that the processor fails to predict.
constexpr std::size_t kLongestUnskipped = 100;
/// Two sides that both draw share the steps of the generator, unless they are jumped over.
constexpr std::size_t kLongestUnskippedOfPair = 300;

/// Unrolling pays most where it makes positions in lists known.
std::size_t unrolled_size_of(const Contents& loop) {
  return !loop.has_lists ? 300 : loop.has_draws ? 1200 : 5000;
}

}  // namespace

GameWriter::GameWriter(const program::Executable& executable, const CodeTerms& terms,
                       const std::deque<PooledList>& tables, CodePath& path, FlowWriter& flow,
                       LoopWriter& loops)
    : program_(executable.program()),
      terms_(terms),
      outline_(executable),
      narrows_(terms.holds_wholes_as_ints && path.ir.has_lanes()),
      path_(path),
      flow_(flow),
      loops_(loops),
      operations_(path),
      draws_(path, flow, operations_),
      lists_(path.ir.has_lanes() ? lane_lists(path, operations_, draws_, executable, terms.lists)
                                 : pooled_lists(path, flow, draws_, tables)),
      list_actions_(path, flow, loops, operations_, draws_, *lists_) {}

void GameWriter::open() {
  IrWriter& ir = path_.ir;
  max_turns_ = ir.splat(IrType::kReal, "%max_turns");
  if (outline_.has_whole_turns()) {
    const std::int64_t longest = ir.most_int() / 2 + 1;
    const IrValue most = real_constant(static_cast<double>(longest));
    max_turns_ = ir.cast("fptosi", operations_.apply(program::Operation::kMin, max_turns_, most),
                         IrType::kInt);
    max_turns_.low = 0;
    max_turns_.high = longest;
  }
  for (const auto& [number, is_real] : outline_.inputs()) {
    std::string input = ir.raw("load double, double* {}",
                               ir.raw("getelementptr double, double* %inputs, i64 {}", number));
    if (!is_real) input = ir.raw("fptosi double {} to {}", input, ir.element(IrType::kInt));
    IrValue& value = inputs_[{number, is_real}] =
        ir.splat(is_real ? IrType::kReal : IrType::kInt, input);
    if (!is_real && ir.has_lanes()) value.low = -kRoomyInt, value.high = kRoomyInt;
  }
  for (std::uint32_t v = 0; v < program_.variables.size(); ++v) {
    const program::VariableId variable{v};
    if (!outline_.live_at_start()[v]) continue;
    path_.state[variable_key(variable)] =
        narrows_ && outline_.is_whole(variable) ? int_constant(0) : zero_of(program_.variables[v]);
  }
  write(std::span(program_.body).first(outline_.opening_size()));
  if (!path_.is_reachable) throw Unsuited("every game fails");
  path_.write_back();
  if (ir.has_lanes() && std::ranges::none_of(terms_.lists, &ListPlan::is_in_memory)) return;
  // The next game needs these lists, so their memory must not be reused.
  for (const auto& [key, value] : GameState(path_.state)) {
    if (value.is_list && key.kind == StateKey::Kind::kVariable)
      path_.state[flow_.new_scratch()] = value;
  }
}

std::vector<IrValue> GameWriter::play(const IrValue& game) {
  begin(game);
  flow_.block(&outline_.live_at_finish(), [&](Join& finish) {
    finish_ = &finish;
    write(std::span(program_.body).subspan(outline_.opening_size()));
    if (path_.is_reachable) flow_.give_up();
  });
  return path_.is_reachable ? results() : std::vector<IrValue>();
}

IrValue GameWriter::zero_of(const program::WordType& type) {
  return type.is_list() ? lists_->table(program_.tables.size()) : int_constant(0, ir_type_of(type));
}

void GameWriter::begin(const IrValue& game) {
  GameState& state = path_.state;
  state[kGameNumber] = game;
  draws_.seed(game);
  for (std::uint32_t c = 0; c < program_.counter_count; ++c) {
    const bool is_int = narrows_ && c > 0 && outline_.is_whole_counter(c);
    state[{StateKey::Kind::kCounter, c}] = is_int ? int_constant(0) : real_constant(0);
  }
  if (outline_.has_whole_turns()) state[kGameClock] = int_constant(0);
}

std::vector<IrValue> GameWriter::results() {
  const GameState state = path_.state;
  std::vector<IrValue> row{state.at(kGameNumber), state.at(kGameEnding)};
  for (std::uint32_t c = 0; c < program_.counter_count; ++c) {
    const IrValue total = state.at({StateKey::Kind::kCounter, c});
    row.push_back(total.type == IrType::kReal
                      ? total
                      : operations_.apply(program::Operation::kToReal, total));
  }
  for (const program::VariableId variable : program_.observed)
    row.push_back(state.at(variable_key(variable)));
  return row;
}

void GameWriter::write(std::span<const program::Statement> statements) {
  for (const program::Statement& statement : statements) {
    if (path_.is_reachable) write(statement);
  }
}

void GameWriter::write(const program::Statement& statement) {
  using enum program::Action;
  if (statement.action == kIf) return write_if(statement);
  if (statement.action == kAssign && narrows_ && outline_.is_whole(statement.target)) {
    const IrValue value = held_value(*statement.operands[0]);
    path_.state[variable_key(statement.target)] = value;
    return;
  }
  if (statement.action == kCount) return add_count(statement.index, *statement.operands[0]);
  std::vector<IrValue> operands;
  for (const program::Expression& operand : statement.operands)
    operands.push_back(value_of(*operand));
  const auto assign = [&](const IrValue& value) {
    path_.state[variable_key(statement.target)] = value;
  };
  switch (statement.action) {
    case kAssign:
    case kAnyOrder:
      return assign(operands[0]);
    case kLoop:
      return write_loop(statement);
    case kBlock:
      return flow_.block(&outline_.live_after(statement), [&](Join& end) {
        labels_[statement.index] = {.of_break = &end};
        write(statement.body);
      });
    case kBreak:
      return flow_.jump(*labels_.at(statement.index).of_break);
    case kContinue:
      return flow_.jump(*labels_.at(statement.index).of_continue);
    case kNewList:
      return assign(lists_->create(program_.variables[index(statement.target)], statement.target));
    case kAppend:
    case kSet:
    case kInsert:
    case kErase:
    case kExtend:
    case kShuffle:
    case kSample:
      return list_actions_.change(statement, operands);
    case kTurn:
      add_turn(operands[0]);
      return loops_.count_pass();
    case kPass:
      return loops_.count_pass();

    case kSeries:
      return lists_->keep_series(statement.index, path_.state.at(kGameNumber),
                                 statement.operands[0]->type, operands[0]);
    case kNote:
      return;
    case kFinish:
      for (std::uint32_t c = 1; c < program_.counter_count; ++c) {
        const IrValue total = path_.state.at({StateKey::Kind::kCounter, c});
        if (total.type != IrType::kReal) continue;
        const IrValue size = operations_.apply(program::Operation::kAbs, total);
        path_.require(path_.less(size, real_constant(kInfinity)));
      }
      path_.state[kGameEnding] = operands[0];
      return flow_.jump(*finish_);
    case kFail:
      return flow_.give_up();
    default:
      return assign(draw(statement, operands));
  }
}

bool GameWriter::leaves_all_loops(const program::Statements& statements) const {
  if (statements.empty()) return false;
  const program::Statement& last = statements.back();
  if (last.action == program::Action::kFinish) return flow_.leaves_all_loops(*finish_);
  return last.action == program::Action::kBreak &&
         flow_.leaves_all_loops(*labels_.at(last.index).of_break);
}

void GameWriter::write_if(const program::Statement& statement) {
  const Contents& then = outline_.contents(statement.body);
  const Contents& otherwise = outline_.contents(statement.otherwise);
  const bool is_even =
      !then.has_lists && !otherwise.has_lists && then.has_draws && otherwise.has_draws;
  const std::size_t longest_unskipped = is_even ? kLongestUnskippedOfPair : kLongestUnskipped;
  const auto side_of = [&](const program::Statements& statements) {
    const Contents& contents = outline_.contents(statements);
    const bool is_rare =
        terms_.has_long_games && !contents.has_main_loop && leaves_all_loops(statements);
    // Lanes that are parked in a loop must be reached even if none enters it.
    return FlowWriter::BranchArm{
        .write = [this, &statements] { write(statements); },
        .is_skipped = is_rare || (contents.size > longest_unskipped && !contents.has_main_loop),
        .is_rare = is_rare};
  };
  flow_.branch(truth_of(*statement.operands[0]), &outline_.live_after(statement),
               side_of(statement.body), side_of(statement.otherwise));
}

void GameWriter::write_loop(const program::Statement& statement) {
  const LoopPlan plan{.identity = &statement,
                      .live_in = &outline_.live_in(statement),
                      .live_after = &outline_.live_after(statement),
                      .unrolled_size = unrolled_size_of(outline_.contents(statement.body)),
                      .refills = path_.ir.has_lanes() && outline_.is_main(statement)};
  loops_.loop(plan, [&](Join& again, Join& done) {
    labels_[statement.index] = {.of_break = &done, .of_continue = &again};
    write(statement.body);
  });
}

IrValue GameWriter::draw(const program::Statement& statement,
                         const std::vector<IrValue>& operands) {
  using enum program::Action;
  const std::int64_t most = path_.ir.most_int();
  switch (statement.action) {
    case kDrawUniform:
      return draws_.uniform();
    case kDrawInt: {
      const IrValue span =
          path_.require_within(operations_.subtract(operands[1], operands[0]), 0, most - 1);
      return operations_.add(operands[0], draws_.below(operations_.add(span, int_constant(1))));
    }
    case kChoose:
      return draws_.below(path_.require_within(path_.as_int(operands[0]), 1, most));
    case kDrawWeighted:
      return list_actions_.draw_weighted(statement, operands[0]);
    case kDrawCase:
      return draws_.pick_case(operands, statement.index);
    case kDrawFace:
      return draw_face(statement.index, operands);
    case kDrawNormal:
      return draws_.normal();
    case kDrawExponential:
      return draws_.exponential();
    default:
      check_failed("a draw", __FILE__, __LINE__);
  }
}

IrValue GameWriter::draw_face(std::uint32_t die, std::vector<IrValue> arguments) {
  const std::optional<program::FaceTable>& faces = terms_.dice[die];
  if (!faces) {
    for (IrValue& argument : arguments) {
      if (argument.type != IrType::kReal)
        argument = operations_.apply(program::Operation::kToReal, argument, argument);
    }
    arguments.insert(arguments.begin(), int_constant(std::ssize(arguments)));
    return draws_.in_host(HostTask::kDrawFace, IrType::kInt, arguments, die);
  }
  std::vector<IrValue> pips;
  for (const std::int64_t number : faces->pips) pips.push_back(operations_.int_literal(number));
  const IrValue position = draws_.pick(faces->sums);
  const auto has_gap = [](const IrValue& a, const IrValue& b) { return b.low - 1 != a.low; };
  if (std::ranges::adjacent_find(pips, has_gap) == pips.end())
    return operations_.add(position, pips[0]);
  return path_.lookup(pips, position);
}

void GameWriter::add_count(std::uint32_t counter, const program::Node& amount) {
  const IrValue value =
      narrows_ && outline_.is_whole_counter(counter) ? held_value(amount) : value_of(amount);
  const StateKey key{StateKey::Kind::kCounter, counter};
  const IrValue total = operations_.add(path_.state.at(key), value);
  path_.state[key] = total;
}

void GameWriter::add_turn(const IrValue& length) {
  const bool is_whole = outline_.has_whole_turns();
  const IrValue turns = is_whole ? int_constant(static_cast<std::int64_t>(length.real())) : length;
  const IrValue before = path_.state.at(kGameClock);
  const IrValue after = path_.state[kGameClock] = operations_.add(before, turns);
  // The interpreter tells a loop that never ends from a long game, and looks for traps in rules.
  if (outline_.may_idle() || program_.moves_are_passes)
    return path_.require(path_.at_most(after, max_turns_));
  const auto stop = [&] {
    path_.state[kGameClock] = before;
    cut_off();
  };
  flow_.branch(path_.negation(path_.at_most(after, max_turns_)), nullptr,
               {.write = stop, .is_skipped = true, .is_rare = true}, {});
}

void GameWriter::cut_off() {
  // A limit that is too large for the lanes' ints was lowered.
  if (outline_.has_whole_turns())
    path_.require(path_.less(max_turns_, int_constant(max_turns_.high)));

  for (std::uint32_t c = 1; c < program_.counter_count && !program_.moves_are_passes; ++c) {
    path_.state[{StateKey::Kind::kCounter, c}] = real_constant(-kInfinity);
  }
  path_.state[kGameEnding] = int_constant(kCutOffInRow);
  flow_.jump(*finish_);
}

}  // namespace oddsmith::native

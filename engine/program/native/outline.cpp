#include "program/native/outline.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "base/numbers.h"
#include "program/bytecode.h"

namespace oddsmith::native {
namespace {

using program::Action;
using program::Operation;
using program::Statement;
using program::Statements;

constexpr std::size_t kSizeOfDraw = 15;
constexpr std::size_t kSizeOfLoop = 20;

void add_reads(const program::Node& node, LiveSet& live) {
  if (node.operation == Operation::kVariable) live[node.word] = true;
  for (const program::Expression& operand : node.operands) add_reads(*operand, live);
}

bool is_whole_literal(const program::Node& node) {
  const auto number = std::bit_cast<double>(node.word);
  return node.operation == Operation::kLiteral && is_whole(number) && number >= 0 && number < 1000;
}

bool has_continue(const Statement& statement) {
  return statement.action == Action::kContinue ||
         std::ranges::any_of(statement.body, has_continue) ||
         std::ranges::any_of(statement.otherwise, has_continue);
}

/// Unless the loop that they are in is left.
bool surely_draws(const Statements& statements) {
  for (const Statement& statement : statements) {
    if (is_draw(statement.action) && sets_target(statement.action)) return true;
    if (has_continue(statement)) return false;
    if (statement.action == Action::kIf && surely_draws(statement.body) &&
        surely_draws(statement.otherwise))
      return true;
  }
  return false;
}

bool takes_turns(const Statement& statement) {
  return statement.action == Action::kTurn ||
         (statement.action != Action::kLoop &&
          (std::ranges::any_of(statement.body, takes_turns) ||
           std::ranges::any_of(statement.otherwise, takes_turns)));
}

/// Notes the position of `statement` for it and all within. Returns whether they could run before
/// any game.
bool note_position(const Statement& statement, std::size_t position,
                   std::unordered_map<const Statement*, std::size_t>& positions) {
  using enum Action;
  positions[&statement] = position;
  const Action action = statement.action;
  bool is_early = !is_draw(action) && action != kTurn && action != kCount && action != kSeries &&
                  action != kFinish;
  for (const Statements* part : {&statement.body, &statement.otherwise}) {
    for (const Statement& inner : *part) is_early &= note_position(inner, position, positions);
  }
  return is_early;
}

std::size_t opening_size_of(const program::Bytecode& bytecode) {
  const Statements& body = bytecode.program->body;
  std::unordered_map<const Statement*, std::size_t> positions;
  std::size_t size = body.size();
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (!note_position(body[i], i, positions)) size = std::min(size, i);
  }
  // By class of lists: where the first is made, and where the last is changed.
  std::vector<std::pair<std::size_t, std::size_t>> spans(bytecode.classes.size(), {body.size(), 0});
  for (std::size_t pc = 0; pc < bytecode.code.size(); ++pc) {
    const program::Instruction& i = bytecode.code[pc];
    const bool makes = i.op == program::Opcode::kNewList;
    if (!makes && !changes_list(i.op)) continue;
    auto& [first, last] =
        spans[bytecode.class_of[makes || i.op == program::Opcode::kExtend ? i.a : i.b]];
    const std::size_t position = positions.at(&bytecode.statement(pc));
    if (makes) first = std::min(first, position);
    last = std::max(last, position);
  }
  std::ranges::sort(spans, std::greater());
  for (const auto& [first, last] : spans) {
    if (first < size && last >= size) size = first;
  }
  return size;
}

}  // namespace

Outline::Outline(const program::Executable& executable)
    : live_at_finish_(executable.program().variables.size()),
      opening_size_(opening_size_of(executable.bytecode())) {
  const program::Program& program = executable.program();
  for (const program::VariableId id : program.observed) live_at_finish_[index(id)] = true;
  while (std::exchange(has_grown_, false)) {
    live_at_start_ = live_at_finish_;
    trace_back(program.body, live_at_start_);
  }
  measure(program.body);
  find_main_loops(program.body);
  for (const program::WordType& type : program.variables) is_whole_.push_back(type.is_real());
  for (has_grown_ = true; std::exchange(has_grown_, false);) {
    for_each_statement(program.body,
                       [&](const Statement& statement) { find_fractions(statement); });
  }
}

bool Outline::is_whole(const program::Node& node) const {
  using enum Operation;
  if (!node.type.is_real()) return false;
  const auto whole = [&](std::size_t i) { return is_whole(*node.operands[i]); };
  switch (node.operation) {
    case kLiteral: {
      const auto number = std::bit_cast<double>(node.word);
      return std::floor(number) == number && std::abs(number) <= kMaxWhole;
    }
    case kVariable:
      return is_whole_[node.word];
    case kToReal:
    case kRealFloor:
      return true;
    case kNegate:
    case kAbs:
      return whole(0);
    case kAdd:
    case kSubtract:
    case kMultiply:
    case kModulo:
    case kMin:
    case kMax:
      return whole(0) && whole(1);
    case kPower:
      return whole(0) && is_whole_literal(*node.operands[1]);
    case kSelect:
      return whole(1) && whole(2);
    default:
      return false;
  }
}

void Outline::find_fractions(const Statement& statement) {
  if (statement.action == Action::kCount && !is_whole(*statement.operands[0])) {
    counters_of_fractions_.insert(statement.index);
  }
  if (!sets_target(statement.action) || !is_whole(statement.target)) return;
  if (statement.action == Action::kAssign && is_whole(*statement.operands[0])) return;
  is_whole_[index(statement.target)] = false;
  has_grown_ = true;
}

const LiveSet& Outline::live_after(const Statement& statement) const {
  return live_after_.at(&statement);
}

const Contents& Outline::contents(const Statements& statements) const {
  return contents_.at(&statements);
}

void Outline::trace_back(const Statements& statements, LiveSet& live) {
  for (auto statement = statements.rbegin(); statement != statements.rend(); ++statement) {
    trace_back(*statement, live);
  }
}

void Outline::trace_back(const Statement& statement, LiveSet& live) {
  switch (statement.action) {
    case Action::kIf: {
      LiveSet otherwise = live_after_[&statement] = live;
      trace_back(statement.body, live);
      trace_back(statement.otherwise, otherwise);
      for (std::size_t v = 0; v < live.size(); ++v) live[v] = live[v] || otherwise[v];
      break;
    }
    case Action::kBlock:
      labels_[statement.index] = {.of_break = &(live_after_[&statement] = live)};
      trace_back(statement.body, live);
      break;
    case Action::kLoop: {
      LiveSet& in_loop = live_in_.try_emplace(&statement, live.size()).first->second;
      labels_[statement.index] = {&(live_after_[&statement] = live), &in_loop};
      live = in_loop;
      trace_back(statement.body, live);
      has_grown_ |= live != in_loop;
      in_loop = live;
      break;
    }
    case Action::kBreak:
      live = *labels_.at(statement.index).of_break;
      break;
    case Action::kContinue:
      live = *labels_.at(statement.index).of_continue;
      break;
    case Action::kTurn:  // The game may be cut off there.
      for (std::size_t v = 0; v < live.size(); ++v) live[v] = live[v] || live_at_finish_[v];
      break;
    case Action::kFinish:
    case Action::kFail:
      live = live_at_finish_;
      break;
    default:
      if (sets_target(statement.action)) live[index(statement.target)] = false;
  }
  for (const program::Expression& operand : statement.operands) add_reads(*operand, live);
}

void Outline::measure(const program::Node& node, Contents& contents) {
  contents.size += node.operands.empty() ? 0 : 2;
  contents.has_lists |= node.type.is_list();
  if (node.operation == Operation::kInput) inputs_.emplace(node.word, node.type.is_real());
  for (const program::Expression& operand : node.operands) measure(*operand, contents);
}

Contents Outline::measure(const Statements& statements) {
  Contents all;
  for (const Statement& statement : statements) {
    for (const Statements* part : {&statement.body, &statement.otherwise}) {
      const Contents inner = measure(*part);
      all.size += inner.size;
      all.has_draws |= inner.has_draws;
      all.has_lists |= inner.has_lists;
    }
    for (const program::Expression& operand : statement.operands) measure(*operand, all);
    all.size += statement.action == Action::kLoop ? kSizeOfLoop : 1;
    may_idle_ |= statement.action == Action::kLoop &&
                 std::ranges::any_of(statement.body, takes_turns) && !surely_draws(statement.body);
    if (is_draw(statement.action)) all.size += kSizeOfDraw, all.has_draws = true;
    if (statement.action == Action::kDrawFace && !statement.operands.empty()) {
      dice_with_arguments_.insert(statement.index);
    }
    if (statement.action == Action::kTurn)
      has_whole_turns_ &= is_whole_literal(*statement.operands[0]);
  }
  return contents_[&statements] = all;
}

void Outline::find_main_loops(const Statements& statements) {
  const Statement* largest = nullptr;
  std::vector<const Statements*> around_largest;
  std::vector<const Statements*> around;
  const std::function<void(const Statements&)> search = [&](const Statements& part) {
    around.push_back(&part);
    for (const Statement& statement : part) {
      const Contents& inner = contents(statement.body);
      if (statement.action != Action::kLoop) {
        search(statement.body);
        search(statement.otherwise);
      } else if (inner.has_draws && (!largest || inner.size > contents(largest->body).size)) {
        largest = &statement;
        around_largest = around;
      }
    }
    around.pop_back();
  };
  search(statements);
  if (largest == nullptr) return;
  main_loops_.insert(largest);
  for (const Statements* part : around_largest) contents_[part].has_main_loop = true;
  find_main_loops(largest->body);
}

}  // namespace oddsmith::native

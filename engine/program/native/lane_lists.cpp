#include "program/native/lane_lists.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "program/bytecode.h"
#include "program/native/lane_memory.h"

namespace oddsmith::native {
namespace {

constexpr std::int64_t kMaxLengthOnLanes = 128;
constexpr std::int64_t kMaxGrownLength = 32;
/// Longer lists than this are kept in memory, unless they never change. A shuffle by selects takes
/// the square of the length.
constexpr std::int64_t kLongestOfSelects = 24;
constexpr std::int64_t kLongestShuffledBySelects = 12;
/// A list is changed at a varying position only if there are at most so many that it may be.
constexpr std::int64_t kMaxVaryingPositions = 64;
constexpr std::int64_t kMaxTableWords = std::int64_t{1} << 20;

/// Returns a bit for each list that is left.
std::uint64_t drop_unreachable(GameState& state) {
  std::uint64_t reached = 0;
  const auto is_reached = [&](StateKey key) {
    return key.kind != StateKey::Kind::kList || (reached >> key.index & 1) != 0;
  };
  for (std::uint64_t before = 1; std::exchange(before, reached) != reached;) {
    for (const auto& [key, value] : state) reached |= is_reached(key) ? value.lists : 0;
  }
  std::erase_if(state, [&](const auto& entry) { return !is_reached(entry.first); });
  return reached;
}

void renumber(GameState& state, std::int64_t from, std::int64_t to) {
  while (true) {
    const auto cell = state.lower_bound(cell_key(from, 0));
    if (cell == state.end() || cell->first.index != from) break;
    auto moved = state.extract(cell);
    moved.key().index = static_cast<std::uint32_t>(to);
    state.insert(std::move(moved));
  }
  for (auto& [key, value] : state) {
    if (value.is_list && value.is(from)) value = reference_to(to);
  }
}

class LaneListWriter final : public ListWriter {
 public:
  LaneListWriter(CodePath& path, OperationWriter& operations, DrawWriter& draws,
                 const program::Executable& executable, std::span<const ListPlan> plans)
      : path_(path),
        operations_(operations),
        memory_(path, operations, draws),
        tables_(executable.program().tables),
        class_of_(executable.bytecode().class_of),
        plans_(plans) {
    path.write_back = [this] {
      for (const std::int64_t number : numbers_in(in_memory_))
        memory_.write_back(kinds_[number].first, number);
    };
  }

  IrValue create(const WordType& type, program::VariableId variable) override {
    const std::pair kind(type, plans_[class_of_[index(variable)]]);
    const std::uint64_t taken = drop_unreachable(path_.state);
    std::int64_t number = 0;
    while (number < std::ssize(kinds_) && ((taken >> number & 1) != 0 || kinds_[number] != kind))
      ++number;
    if (number == kFirstTable) throw Unsuited("it has too many lists");
    if (number == std::ssize(kinds_)) {
      kinds_.push_back(kind);
      path_.most_grown.push_back(kind.second.is_in_memory ? LaneMemoryWriter::capacity(type)
                                                          : kind.second.most_grown);
    }
    path_.state[cell_key(number, 0)] = int_constant(0);
    if (kind.second.is_in_memory) {
      memory_.create(number, taken & in_memory_);
      in_memory_ |= std::uint64_t{1} << number;
    }
    return reference_to(number);
  }

  IrValue table(std::size_t number) override {
    return reference_to(kFirstTable + static_cast<std::int64_t>(number));
  }

  IrValue length(const WordType& type, const IrValue& list) override {
    const auto of_tables = [&](const IrValue& table) {
      std::vector<IrValue> lengths;
      for (std::int64_t t = 0; t <= table.high; ++t)
        lengths.push_back(int_constant(length_of(type, t)));
      return path_.lookup(lengths, table);
    };
    return of_any(list, of_tables,
                  [&](std::int64_t number) {
                    return std::optional(path_.state.at(cell_key(number, 0)));
                  })
        .value_or(int_constant(0));
  }

  IrValue get(const WordType& type, const IrValue& list, const IrValue& position,
              std::size_t field) override {
    const auto of_tables = [&](const IrValue& table) {
      return get_from_tables(type, table, position, field);
    };
    const auto of_list = [&](std::int64_t number) -> std::optional<IrValue> {
      if (is_in_memory(list)) return memory_.get(type, reference_to(number), position, field);
      std::vector<IrValue> column;
      const std::int64_t length = path_.state.at(cell_key(number, 0)).high;
      // Of a record that no lane has yet, any value will do.
      for (std::int64_t i = 0; i < length; ++i) {
        const auto cell = path_.state.find(field_key(type, number, i, field));
        if (cell == path_.state.end()) break;
        column.push_back(cell->second);
      }
      if (position.low >= std::ssize(column)) return std::nullopt;
      return path_.lookup(column, position);
    };
    return of_any(list, of_tables, of_list).value_or(zero_of(type.fields[field]));
  }

  void set(const WordType& type, const IrValue& list, const IrValue& position, std::size_t field,
           const IrValue& value) override {
    if (is_in_memory(list))
      return memory_.set(type, list, position, field, value, bit_constant(true));
    for (const std::int64_t number : numbers_in(list.lists)) {
      for (const std::int64_t i : positions(number, position.low, position.high)) {
        const IrValue is_here =
            path_.both(is(list, number), path_.equal(position, int_constant(i)));
        put(field_key(type, number, i, field), is_here, value);
      }
    }
  }

  void lengthen(const WordType& type, const IrValue& list, const IrValue& length) override {
    if (list.lists == 0) return path_.require(bit_constant(false));
    std::int64_t most = path_.most_grown[std::countr_zero(list.lists)];
    if (!is_in_memory(list)) {
      most = std::max(most, length.low);
      // A list may always become as long as it has been.
      for (const std::int64_t number : numbers_in(list.lists)) {
        while (path_.state.contains(field_key(type, number, most, 0))) ++most;
      }
      if (most > kMaxLengthOnLanes) throw Unsuited("it has a long list");
    }
    shorten(list, path_.require_within(length, 0, most));
  }

  void shorten(const IrValue& list, const IrValue& length) override {
    for (const std::int64_t number : numbers_in(list.lists)) {
      put(cell_key(number, 0), is(list, number), length);
    }
  }

  void copy(const WordType& type, const IrValue& list, const IrValue& first, const IrValue& end,
            const IrValue& source, const IrValue& shift) override {
    if (path_.at_most(end, first).is(1)) return;
    if (is_in_memory(list)) return copy_to_memory(type, list, first, end, source, shift);
    std::vector<std::tuple<StateKey, IrValue, IrValue>> changes;
    for (const std::int64_t number : numbers_in(list.lists)) {
      const bool is_known = first.is_constant() && end.is_constant();
      for (const std::int64_t i : positions(number, first.low, end.high - 1, is_known)) {
        const IrValue at = int_constant(i);
        const IrValue is_here =
            path_.both(is(list, number), path_.both(path_.at_most(first, at), path_.less(at, end)));
        const IrValue from = operations_.add(shift, at);
        for (std::size_t field = 0; field < type.fields.size(); ++field) {
          changes.emplace_back(field_key(type, number, i, field), is_here,
                               get(type, source, from, field));
        }
      }
    }
    for (const auto& [key, is_here, value] : changes) put(key, is_here, value);
  }

  void drop_front(const WordType& type, const IrValue& list, const IrValue& count,
                  const IrValue& length) override {
    if (is_in_memory(list)) return memory_.drop_front(type, list, count);
    ListWriter::drop_front(type, list, count, length);
  }

  bool shuffle(const WordType& type, const IrValue& list, const IrValue* kept) override {
    if (is_in_memory(list)) memory_.shuffle(type, list, length(type, list), kept);
    return is_in_memory(list);
  }

  void keep_series(std::uint32_t series, const IrValue& game, const WordType& type,
                   const IrValue& list) override {
    if (!is_in_memory(list)) throw Unsuited("it returns a constant list");
    path_.require(path_.less(list, int_constant(kFirstTable)));
    memory_.keep_series(series, game, list, length(type, list));
  }

 private:
  /// The lists that one reference may be to are of one class, and so are kept alike.
  bool is_in_memory(const IrValue& list) const { return (list.lists & in_memory_) != 0; }

  void copy_to_memory(const WordType& type, const IrValue& list, const IrValue& first,
                      const IrValue& end, IrValue source, const IrValue& shift) {
    IrValue is_short = bit_constant(true);
    if (is_in_memory(source)) {
      memory_.copy(type, list, first, end, source, shift);
      if (source.high < kFirstTable) return;
      is_short = path_.at_most(int_constant(kFirstTable), source);
      source.low = std::max(source.low, kFirstTable);
      source.lists = 0;
    }
    const std::int64_t last = std::min(length(type, source).high, end.high + shift.high);
    for (std::int64_t i = std::max<std::int64_t>(first.low + shift.low, 0); i < last; ++i) {
      const IrValue to = operations_.subtract(int_constant(i), shift);
      const IrValue is_copied =
          path_.both(is_short, path_.both(path_.at_most(first, to), path_.less(to, end)));
      for (std::size_t field = 0; field < type.fields.size(); ++field) {
        memory_.set(type, list, to, field, get(type, source, int_constant(i), field), is_copied);
      }
    }
  }

  static StateKey field_key(const WordType& type, std::int64_t list, std::int64_t position,
                            std::size_t field) {
    return cell_key(list,
                    1 + position * std::ssize(type.fields) + static_cast<std::int64_t>(field));
  }

  IrValue is(const IrValue& list, std::int64_t number) {
    return path_.equal(list, int_constant(number));
  }

  IrValue zero_of(const WordType& type) {
    return type.is_list() ? table(tables_.size()) : int_constant(0, ir_type_of(type));
  }

  void put(StateKey key, const IrValue& condition, const IrValue& value) {
    const auto [cell, is_new] = path_.state.try_emplace(key, value);
    if (!is_new) cell->second = path_.select(condition, value, cell->second);
  }

  /// Those from `first` to `last` that the list may have.
  std::vector<std::int64_t> positions(std::int64_t list, std::int64_t first, std::int64_t last,
                                      bool is_known = false) const {
    last = std::min(last, path_.state.at(cell_key(list, 0)).high - 1);
    std::vector<std::int64_t> all;
    for (std::int64_t i = std::max<std::int64_t>(first, 0); i <= last; ++i) all.push_back(i);
    if (std::ssize(all) > kMaxVaryingPositions && !is_known)
      throw Unsuited("it changes a long list");
    return all;
  }

  /// Selects among what the tables and the lists give that `list` may refer to.
  template <typename OfTables, typename OfList>
  std::optional<IrValue> of_any(const IrValue& list, OfTables of_tables, OfList of_list) {
    std::optional<IrValue> found;
    if (list.high >= kFirstTable) {
      IrValue table = operations_.subtract(list, int_constant(kFirstTable));
      table.low = std::max<std::int64_t>(table.low, 0);
      found = of_tables(table);
    }
    for (const std::int64_t number : numbers_in(list.lists)) {
      const std::optional<IrValue> value = of_list(number);
      if (value) found = found ? path_.select(is(list, number), *value, *found) : *value;
    }
    return found;
  }

  /// A table of another type lies between two that a reference may be to, but is never meant.
  std::int64_t length_of(const WordType& type, std::int64_t table) const {
    if (table == std::ssize(tables_) || tables_[table].type != type) return 0;
    return std::ssize(tables_[table].words) / std::ssize(type.fields);
  }

  /// Reads the tables as the rows of one matrix.
  std::optional<IrValue> get_from_tables(const WordType& type, const IrValue& table,
                                         const IrValue& position, std::size_t field) {
    std::int64_t columns = 0;
    for (std::int64_t t = table.low; t <= table.high; ++t)
      columns = std::max(columns, length_of(type, t));
    if (columns == 0) return std::nullopt;
    if (columns * (table.high - table.low + 1) > kMaxTableWords)
      throw Unsuited("it has a huge table");
    std::vector<IrValue> matrix;
    std::size_t gap = 0;  // Of cells that no table has. They repeat the next, to keep the range.
    for (std::int64_t t = table.low; t <= table.high; ++t) {
      for (std::int64_t i = 0; i < length_of(type, t); ++i) {
        const program::Word word = tables_[t].words[i * type.fields.size() + field];
        matrix.insert(matrix.end(), std::exchange(gap, 0) + 1,
                      constant_of(type.fields[field], word));
      }
      gap += columns - length_of(type, t);
    }
    const IrValue row = operations_.subtract(table, int_constant(table.low));
    const IrValue first =
        operations_.apply(program::Operation::kMultiply, row, int_constant(columns));
    return path_.lookup(matrix, operations_.add(first, position));
  }

  IrValue constant_of(const WordType& type, program::Word word) {
    if (type.is_list()) return table(word);
    return type.is_real() ? int_constant(word, IrType::kReal) : operations_.int_literal(word);
  }

  CodePath& path_;
  OperationWriter& operations_;
  LaneMemoryWriter memory_;
  const std::vector<program::ConstantTable>& tables_;
  std::span<const std::uint32_t> class_of_;  ///< By variable.
  std::span<const ListPlan> plans_;
  std::vector<std::pair<WordType, ListPlan>> kinds_;  ///< By list.
  std::uint64_t in_memory_ = 0;                       ///< A bit for each list.
};

/// The numbers of a list and of the list that it replaced, if it may take that one's.
std::optional<std::pair<std::int64_t, std::int64_t>> find_replacement(const GameState& state,
                                                                      const GameState& before,
                                                                      std::uint64_t taken) {
  const auto is_one_list = [](const IrValue& value) {
    return value.lists != 0 && value.is_constant();
  };
  std::uint64_t fixed = 0;
  for (const auto& [key, value] : state) {
    // A reference that differs by lane holds the number at run time.
    const auto old = before.find(key);
    if (!value.is_constant() || (old != before.end() && old->second.is(value.low)))
      fixed |= value.lists;
  }
  for (const auto& [key, value] : state) {
    const auto old = before.find(key);
    if (!is_one_list(value) || old == before.end() || !is_one_list(old->second)) continue;
    if ((value.lists & fixed) == 0 && (old->second.lists & taken) == 0) {
      return std::pair(value.low, old->second.low);
    }
  }
  return std::nullopt;
}

}  // namespace

StateKey cell_key(std::int64_t list, std::int64_t cell) {
  return {StateKey::Kind::kList, static_cast<std::uint32_t>(list),
          static_cast<std::uint32_t>(cell)};
}

IrValue reference_to(std::int64_t number) {
  return {.is_list = true,
          .low = number,
          .high = number,
          .lists = number < kFirstTable ? std::uint64_t{1} << number : 0};
}

std::vector<std::int64_t> numbers_in(std::uint64_t lists) {
  std::vector<std::int64_t> numbers;
  for (; lists != 0; lists &= lists - 1) numbers.push_back(std::countr_zero(lists));
  return numbers;
}

std::vector<ListPlan> plan_lists(const program::Executable& executable,
                                 std::span<const std::uint32_t> longest) {
  const program::Bytecode& bytecode = executable.bytecode();
  std::vector<std::int64_t> longest_of_selects;
  for (const program::ListClass& lists : bytecode.classes) {
    longest_of_selects.push_back(lists.is_frozen ? kMaxLengthOnLanes : kLongestOfSelects);
  }
  for (const program::Instruction& i : bytecode.code) {
    const bool shuffles = shuffles_list(i.op);
    if (!shuffles && i.op != program::Opcode::kSeries) continue;
    std::int64_t& most = longest_of_selects[bytecode.class_of[i.b]];
    most = std::min(most, shuffles ? kLongestShuffledBySelects : -1);
  }
  std::vector<ListPlan> plans;
  for (std::size_t c = 0; c < bytecode.classes.size(); ++c) {
    const std::int64_t length = longest[c];
    const bool is_nested =
        std::ranges::count(bytecode.classes[c].fields, program::WordType::Kind::kList) > 0;
    if (length > longest_of_selects[c] && !is_nested) {
      plans.push_back({.is_in_memory = true});
    } else {
      // Few games were seen, so there is room for more.
      plans.push_back({.most_grown = std::min(kMaxGrownLength, length + 2 + length / 4)});
    }
  }
  return plans;
}

std::unique_ptr<ListWriter> lane_lists(CodePath& path, OperationWriter& operations,
                                       DrawWriter& draws, const program::Executable& executable,
                                       std::span<const ListPlan> plans) {
  return std::make_unique<LaneListWriter>(path, operations, draws, executable, plans);
}

void tidy_lists(GameState& state, const GameState& before) {
  if (state.empty() || state.rbegin()->first.kind != StateKey::Kind::kList) return;
  while (const auto replacement = find_replacement(state, before, drop_unreachable(state))) {
    renumber(state, replacement->first, replacement->second);
  }
}

}  // namespace oddsmith::native
